//! From starting the process on `routes/` to its first reply, and its memory by then.

use std::path::Path;

use arriero::exchange::Clock;

use crate::client::{Connection, get};
use crate::contender::{RUNTIMES, peak_megabytes};
use crate::process::{Process, Runtime, free_address, repository};
use crate::table::{Unit, print_row};

const ROUNDS: usize = 7;

pub fn lesson() {
    let homes = RUNTIMES.map(|_| tempfile::tempdir().unwrap());
    let (mut times, mut memory) = ([vec![], vec![]], [vec![], vec![]]);
    for round in 0..=ROUNDS {
        for (side, runtime) in RUNTIMES.into_iter().enumerate() {
            let (millis, megabytes) = first_reply(runtime, homes[side].path());
            // The first round creates the tables and fills the page cache.
            if round > 0 {
                times[side].push(millis);
                memory[side].push(megabytes);
            }
        }
    }
    print_row("Start of `routes/` to its first reply", Unit::Cost("ms"), times);
    print_row("Memory of `routes/` by then", Unit::Cost("MB"), memory);
}

/// The request is for an order that is not there, so its 404 comes from the database.
fn first_reply(runtime: Runtime, home: &Path) -> (f64, f64) {
    let address = free_address();
    let mut command = runtime.command(&repository("routes"), address, &[]);
    let clock = Clock::real();
    let mut process = Process::spawn(&mut command, home);
    process.wait_for(" started in ");
    let mut connection = Connection::open(address).unwrap();
    connection.send(&get("/ordenes/1"));
    connection.receive();
    let millis = clock.elapsed().as_secs_f64() * 1000.0;
    assert_eq!(connection.status, 404);
    (millis, peak_megabytes(&process))
}

//! One runtime on one folder of routes, and what the kernel says that it has used.

use std::fs;
use std::net::SocketAddr;
use std::time::Duration;

use tempfile::TempDir;

use crate::client::Connection;
use crate::process::{Process, Runtime, free_address, repository};

/// In the order of the table's columns.
pub const RUNTIMES: [Runtime; 2] = [Runtime::Arriero, Runtime::Camel];
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_millis(1500);
/// Long enough for the JIT compiler to have finished.
const CAMEL_WARM_UP: Duration = Duration::from_secs(15);

pub struct Contender {
    pub process: Process,
    pub address: SocketAddr,
    runtime: Runtime,
    _home: TempDir,
}

/// Starts both runtimes on `benches/routes/<name>`, and checks that they give the same reply to
/// each of `requests`. Both are left frozen.
pub fn start_both(name: &str, properties: &[String], requests: &[Vec<u8>]) -> [Contender; 2] {
    let [(ours, our_replies), (camel, camel_replies)] = RUNTIMES.map(|runtime| {
        let (address, home) = (free_address(), tempfile::tempdir().unwrap());
        let mut command =
            runtime.command(&repository("benches/routes").join(name), address, properties);
        let mut process = Process::spawn(&mut command, home.path());
        process.wait_for(" started in ");
        let mut connection = Connection::open(address).unwrap();
        let replies: Vec<_> =
            requests.iter().map(|request| connection.call(request).to_vec()).collect();
        process.signal("STOP");
        (Contender { process, address, runtime, _home: home }, replies)
    });
    assert!(our_replies == camel_replies, "the two runtimes did different work in {name}");
    [ours, camel]
}

/// Warms both up, then samples them turn about. Only one runs at a time.
pub fn take_turns<T>(
    both: &mut [Contender; 2],
    mut sample: impl FnMut(&mut Contender, Duration) -> T,
) -> [Vec<T>; 2] {
    let mut turn = |contender: &mut Contender, length| {
        contender.process.signal("CONT");
        let result = sample(contender, length);
        contender.process.signal("STOP");
        result
    };
    for contender in both.iter_mut() {
        turn(contender, if contender.runtime == Runtime::Camel { CAMEL_WARM_UP } else { ROUND });
    }
    let rounds = (0..ROUNDS)
        .map(|_| <(T, T)>::from(both.each_mut().map(|contender| turn(contender, ROUND))));
    rounds.collect::<(Vec<T>, Vec<T>)>().into()
}

/// The user and system time of all of a process's threads.
pub fn cpu_seconds(process: &Process) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
    let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
    fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
        / TICKS_PER_SECOND
}

/// The most memory that a process has had resident.
pub fn peak_megabytes(process: &Process) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let kilobytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    kilobytes.parse::<f64>().unwrap() / 1024.0
}

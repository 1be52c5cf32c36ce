//! A throwaway PostgreSQL server, from the programs that are installed.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

/// A server on 127.0.0.1. It and its files go when it is dropped, or else with this process.
pub struct Postgres {
    pub port: u16,
    keeper: Child,
}

impl Postgres {
    /// Creates and starts a server with this superuser, and waits until it answers.
    pub fn create(user: &str, password: &str) -> io::Result<Postgres> {
        let folder = tempfile::Builder::new().prefix("arriero-postgres-").tempdir()?;
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut keeper = Command::new("sh");
        keeper.args(["-c", include_str!("postgres.sh"), "keeper", &port.to_string(), user]);
        keeper.current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            const NOBODY: u32 = 65534;
            // Out of reach of a Ctrl-C, so that it lives to clean up.
            keeper.process_group(0);
            // PostgreSQL refuses to run as root.
            if rustix::process::geteuid().is_root() {
                std::os::unix::fs::chown(folder.path(), Some(NOBODY), Some(NOBODY))?;
                keeper.uid(NOBODY).gid(NOBODY);
            }
        }
        let mut server = Postgres { port, keeper: keeper.spawn()? };
        // The keeper removes it from now on.
        drop(folder.keep());
        writeln!(server.keeper.stdin.as_mut().expect("it is piped"), "{password}")?;
        server.start()?;
        Ok(server)
    }

    /// Starts it again, on the same port and with the same data.
    pub fn start(&mut self) -> io::Result<()> {
        self.order("start")
    }

    /// Stops it, which closes its connections.
    pub fn stop(&mut self) -> io::Result<()> {
        self.order("stop")
    }

    fn order(&mut self, order: &str) -> io::Result<()> {
        // If the keeper has ended, its last line says why.
        writeln!(self.keeper.stdin.as_mut().expect("it is piped"), "{order}").ok();
        let mut reply = String::new();
        BufReader::new(self.keeper.stdout.as_mut().expect("it is piped")).read_line(&mut reply)?;
        match reply.trim() {
            reply if reply == order => Ok(()),
            complaint => Err(io::Error::other(complaint)),
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Waiting closes the keeper's input first.
        self.keeper.wait().ok();
    }
}

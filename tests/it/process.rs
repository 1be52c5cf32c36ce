//! A folder of routes running in a process of its own, on the built binary or on real Camel.
//! The benchmarks use it too.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, thread};

use tokio::net::TcpSocket;

const TIMEOUT: Duration = Duration::from_secs(120);

/// What runs the routes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runtime {
    Arriero,
    /// camel-main, with the production profile.
    Camel,
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The folder of Camel's jars, which Maven fills the first time.
pub fn camel_jars() -> PathBuf {
    let jars =
        env::var_os("ARRIERO_CAMEL_LIB").map_or_else(|| repository("target/camel"), PathBuf::from);
    if !jars.is_dir() {
        let mut maven = Command::new("mvn");
        maven
            .args(["-q", "dependency:copy-dependencies", "-f"])
            .arg(repository("tests/camel/pom.xml"));
        maven.arg(format!("-DoutputDirectory={}", jars.display()));
        assert!(maven.status().expect("Maven should be on the path").success());
    }
    jars
}

/// Waits until something holds, and fails the test if it never does.
#[track_caller]
#[expect(clippy::disallowed_methods, reason = "a test's patience is real time")]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let (began, mut pause) = (Instant::now(), Duration::from_millis(1));
    while !holds() {
        assert!(began.elapsed() < TIMEOUT, "it never happened");
        thread::sleep(pause);
        pause = Duration::from_millis(50).min(2 * pause);
    }
}

/// A loopback port that nothing listens on, and that no other test is given while the socket lives.
pub fn reserve_port() -> (SocketAddr, TcpSocket) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    (socket.local_addr().unwrap(), socket)
}

/// An address for a server that will start later. It stays reserved until this process ends.
pub fn free_address() -> SocketAddr {
    let (address, reservation) = reserve_port();
    std::mem::forget(reservation);
    address
}

impl Runtime {
    /// The command that runs the routes in `folder`, serving HTTP at `address`.
    pub fn command(self, folder: &Path, address: SocketAddr, properties: &[String]) -> Command {
        let server = [
            format!("camel.server.host={}", address.ip()),
            format!("camel.server.port={}", address.port()),
        ];
        let properties = server.iter().chain(properties);
        let mut command;
        match self {
            Runtime::Arriero => {
                command = Command::new(env!("CARGO_BIN_EXE_arriero"));
                command
                    .arg("run")
                    .arg(folder)
                    .args(properties.map(|property| format!("--prop={property}")));
            }
            Runtime::Camel => {
                command = Command::new("java");
                command
                    .env("AWS_EC2_METADATA_DISABLED", "true")
                    .args(["-Xmx1g", "-Dcamel.main.profile=prod", "-Dcamel.server.enabled=true"])
                    .arg(format!(
                        "-Dlogback.configurationFile={}",
                        repository("tests/camel/logback.xml").display()
                    ))
                    // As `camel run *` does, this loads the Kamelets beside the routes.
                    .arg(format!(
                        "-Dcamel.main.routesIncludePattern=file:{0}/*.camel.yaml,file:{0}/*.kamelet.yaml",
                        folder.display()
                    ))
                    .args(properties.map(|property| format!("-D{property}")))
                    .arg("-cp")
                    .arg(env::join_paths([&camel_jars().join("*"), folder]).unwrap())
                    .arg("org.apache.camel.main.Main");
            }
        }
        command
    }
}

/// A running process and its log. Dropping it kills it.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
    /// The lines read so far.
    pub log: Vec<String>,
}

impl Process {
    /// Starts `command` in the folder `home`.
    pub fn spawn(command: &mut Command, home: &Path) -> Process {
        let mut child = command
            .current_dir(home)
            .stdout(Stdio::piped())
            .spawn()
            .expect("the command should start");
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Process { child, lines, log: Vec::new() }
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Reads the log up to the next line that holds `text`, and returns that line.
    pub fn wait_for(&mut self, text: &str) -> &str {
        loop {
            let line = self.lines.recv_timeout(TIMEOUT);
            let line = line.unwrap_or_else(|why| {
                panic!("no line with {text:?} ({why}) after:\n{}", self.log.join("\n"))
            });
            let is_wanted = line.contains(text);
            self.log.push(line);
            if is_wanted {
                return &self.log[self.log.len() - 1];
            }
        }
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let mut kill = Command::new("sh");
        assert!(
            kill.arg("-c").arg(format!("kill -s {name} {}", self.id())).status().unwrap().success()
        );
    }

    /// Reads the log to its end, and returns how the process ended.
    pub fn wait(&mut self) -> ExitStatus {
        loop {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) => self.log.push(line),
                Err(mpsc::RecvTimeoutError::Disconnected) => return self.child.wait().unwrap(),
                Err(_) => panic!("the process did not end:\n{}", self.log.join("\n")),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

//! What the conformance cases cannot show about `file` and `sftp`: time, scale, and a server that
//! comes and goes.

use std::fmt;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use arriero::registry;
use arriero_core::exchange::{Clock, Exchange, Level, Log, Pattern, names};
use arriero_core::value::Fault;
use arriero_engine::{Engine, Environment};
use arriero_model::check::{Project, analyze};
use arriero_syntax::source::Files;
use jiff::Timestamp;
use parking_lot::Mutex;
use tempfile::{TempDir, tempdir};
use tokio::time::sleep;

use crate::servers::{Kind, PASSWORD, Server, USER};

#[derive(Default)]
struct Lines(Mutex<Vec<String>>);

impl Log for Lines {
    fn is_enabled(&self, level: Level) -> bool {
        level >= Level::Info
    }

    fn write(&self, level: Level, _: &str, message: fmt::Arguments) {
        self.0.lock().push(format!("{level} {message}"));
    }
}

/// Routes that run in a folder of their own.
struct Application {
    engine: Engine,
    log: Arc<Lines>,
}

impl Application {
    async fn start(folder: &Path, routes: &str, clock: Clock) -> Application {
        Application::start_with(folder, routes, clock, &[]).await
    }

    async fn start_with(
        folder: &Path,
        routes: &str,
        clock: Clock,
        properties: &[&str],
    ) -> Application {
        let mut project = Project::default();
        properties.iter().for_each(|property| project.set_property(property));
        project.add_routes("test.camel.yaml", routes);
        let (program, diagnostics) = analyze(project, &registry());
        assert!(!diagnostics.iter().any(|found| found.is_error()), "{diagnostics:#?}");
        let log = Arc::new(Lines::default());
        let files = Some(Files { working_dir: folder.into(), ..Files::default() });
        let environment = Environment { clock, files, log: log.clone(), ..Environment::default() };
        let engine = Engine::new(&program, environment).unwrap();
        engine.start().await.unwrap();
        Application { engine, log }
    }

    /// On virtual time, which the test's runtime must have paused.
    async fn paused(folder: &TempDir, routes: &str) -> Application {
        Application::start(folder.path(), routes, Clock::virtual_from(Timestamp::UNIX_EPOCH)).await
    }

    async fn send(&self, name: &str, body: &str) -> Exchange {
        let mut exchange = self.engine.exchange(Pattern::InOut);
        exchange.message.headers.set(&names::FILE_NAME, name);
        exchange.message.set_body(body);
        self.engine.send("in", &mut exchange).await;
        exchange
    }

    fn logged(&self, text: &str) -> usize {
        self.log.0.lock().iter().filter(|line| line.contains(text)).count()
    }

    async fn until(&self, condition: impl Fn() -> bool) {
        for _ in 0..3000 {
            if condition() {
                return;
            }
            sleep(Duration::from_millis(10)).await;
        }
        panic!("it never happened: {:#?}", self.log.0.lock());
    }
}

fn route(from: &str, steps: &str) -> String {
    format!("- from: {{ uri: '{from}', steps: [{steps}] }}\n")
}

const LOG: &str = "log: 'read ${file:name} ${body}'";

/// A folder with these files in `in`.
fn inbox<Name: AsRef<Path>>(names: impl IntoIterator<Item = Name>) -> TempDir {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("in")).unwrap();
    for name in names {
        fs::write(folder.path().join("in").join(name), "x").unwrap();
    }
    folder
}

fn numbered(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|number| format!("{number:04}"))
}

fn count(folder: impl AsRef<Path>) -> usize {
    fs::read_dir(folder).map_or(0, Iterator::count)
}

async fn millis(millis: u64) {
    sleep(Duration::from_millis(millis)).await;
}

#[tokio::test(start_paused = true)]
async fn a_relative_folder_is_named_as_written() {
    let folder = inbox(["a.txt"]);
    let steps = "log: '${file:parent} ${file:path} ${file:absolute} ${file:absolute.path}'";
    let routes = route("file:in?move=${file:parent}/done/${file:name}", steps);
    let application = Application::paused(&folder, &routes).await;
    millis(1100).await;
    let line = format!("in in/a.txt false {}/in/a.txt", folder.path().display());
    assert_eq!(application.logged(&line), 1);
    assert!(folder.path().join("in/done/a.txt").exists());
}

#[tokio::test(start_paused = true)]
async fn the_folder_is_there_once_the_route_has_started() {
    let folder = tempdir().unwrap();
    let _application = Application::paused(&folder, &route("file:new/in", LOG)).await;
    assert!(folder.path().join("new/in").is_dir());
}

#[tokio::test]
async fn chmod_sets_the_bits_of_the_file_and_of_new_folders() {
    let folder = tempdir().unwrap();
    let routes = route("direct:in", "to: 'file:out?chmod=604&chmodDirectory=701'");
    let application = Application::start(folder.path(), &routes, Clock::real()).await;
    assert!(application.send("new/a.txt", "a").await.fault.is_none());
    let bits = |path| fs::metadata(folder.path().join(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!([bits("out/new"), bits("out/new/a.txt")], [0o701, 0o604]);
}

#[tokio::test(start_paused = true)]
async fn noop_reads_each_of_many_files_once() {
    let folder = inbox(numbered(2500));
    let application = Application::paused(&folder, &route("file:in?noop=true", LOG)).await;
    millis(5000).await;
    assert_eq!(application.logged("read"), 2500);
}

#[tokio::test(start_paused = true)]
async fn changed_waits_once_for_a_batch_and_longer_for_a_growing_file() {
    let folder = inbox(numbered(20));
    let application = Application::paused(&folder, &route("file:in?readLock=changed", LOG)).await;
    millis(1500).await;
    assert_eq!(application.logged("read"), 0);
    fs::write(folder.path().join("in/0019"), "whole").unwrap();
    millis(1000).await;
    assert_eq!(application.logged("read"), 19);
    millis(1000).await;
    assert_eq!(application.logged("read 0019 whole"), 1);
    assert_eq!(count(folder.path().join("in")), 1, "only .camel is left");
}

#[tokio::test(start_paused = true)]
async fn queued_files_overlap_and_move_when_they_end() {
    let folder = inbox(numbered(5));
    let routes = route("file:in", "to: 'seda:slow'")
        + &route("seda:slow?concurrentConsumers=5", &format!("{LOG}, delay: {{ constant: 3000 }}"));
    let application = Application::paused(&folder, &routes).await;
    millis(3500).await;
    assert_eq!((application.logged("read"), count(folder.path().join("in/.camel"))), (5, 0));
    assert!(application.engine.stop().await);
    assert_eq!(count(folder.path().join("in/.camel")), 5);
}

#[tokio::test(start_paused = true)]
async fn a_stop_finishes_one_file_and_takes_no_other() {
    let folder = inbox(numbered(3));
    let routes = route("file:in?readLock=markerFile", "delay: { constant: 1000 }");
    let application = Application::paused(&folder, &routes).await;
    millis(1500).await;
    assert!(folder.path().join("in/0000.camelLock").exists());
    assert!(application.engine.stop().await);
    assert_eq!((count(folder.path().join("in/.camel")), count(folder.path().join("in"))), (1, 3));
}

#[tokio::test(start_paused = true)]
async fn files_that_cannot_be_taken_stay_and_are_named_once() {
    let folder = inbox(["small", r"a\..\..\b"]);
    let application = Application::paused(&folder, &route("file:in", LOG)).await;
    millis(5000).await;
    assert_eq!(application.logged("leads to another folder"), 1);
    assert_eq!((application.logged("read"), count(folder.path().join("in"))), (1, 2));
}

#[cfg(target_os = "linux")]
#[tokio::test(start_paused = true)]
async fn a_file_whose_name_is_not_text_stays_and_is_named_once() {
    let latin1: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xE9");
    let folder = inbox([latin1, "plain".as_ref()]);
    let application = Application::paused(&folder, &route("file:in", LOG)).await;
    millis(5000).await;
    assert_eq!(application.logged("is not UTF-8; rename it"), 1);
    assert_eq!(application.logged("read"), 1);
    assert!(folder.path().join("in").join(latin1).exists());
}

#[tokio::test]
async fn a_file_too_large_for_memory_can_be_copied_but_not_read_whole() {
    let folder = inbox(["huge"]);
    File::create(folder.path().join("in/huge")).unwrap().set_len(9 << 20).unwrap();
    let steps = format!("{{ log: 'copying ${{file:name}}' }}, {{ to: 'file:out' }}, {{ {LOG} }}");
    let routes = route("file:in?initialDelay=0&moveFailed=failed", &steps);
    let limit = ["arriero.limits.fileSize=5000000"];
    let application = Application::start_with(folder.path(), &routes, Clock::real(), &limit).await;
    application.until(|| folder.path().join("in/failed/huge").exists()).await;
    assert_eq!(fs::metadata(folder.path().join("out/huge")).unwrap().len(), 9 << 20);
    assert!(application.logged("in/huge is over the limit of 5000000 bytes") > 0);
    assert_eq!(application.logged("read huge"), 0);
}

#[tokio::test]
async fn a_large_file_is_split_as_it_is_read_and_can_still_be_used_whole() {
    let folder = inbox(["orders"]);
    let text: String = (0..10_000).map(|number| format!("{number:01000}\r\n")).collect();
    fs::write(folder.path().join("in/orders"), &text).unwrap();
    let routes = r#"
- from:
    uri: file:in?initialDelay=0&move=done
    steps:
      - split:
          streaming: true
          tokenize: "\n"
          steps:
            - filter:
                simple: "${body} != ${exchangeProperty.CamelSplitIndex} || ${exchangeProperty.CamelSplitComplete} == true"
                steps: [{ log: "part ${exchangeProperty.CamelSplitIndex} of ${exchangeProperty.CamelSplitSize}" }]
      - to: file:in
      - log: "whole ${length()}"
"#;
    let application = Application::start(folder.path(), routes, Clock::real()).await;
    application.until(|| folder.path().join("in/done/orders").exists()).await;
    assert_eq!((application.logged("part "), application.logged("part 9999 of 10000")), (1, 1));
    assert_eq!(application.logged(&format!("whole {}", text.len())), 1);
    assert!(fs::read_to_string(folder.path().join("in/done/orders")).unwrap() == text);
}

#[tokio::test(start_paused = true)]
async fn a_move_is_made_once_it_can_be() {
    let folder = inbox(["a", ".camel"]);
    let application = Application::paused(&folder, &route("file:in", LOG)).await;
    millis(3000).await;
    fs::remove_file(folder.path().join("in/.camel")).unwrap();
    millis(1000).await;
    assert_eq!((application.logged("read"), application.logged("still there")), (1, 1));
    assert!(folder.path().join("in/.camel/a").exists());
}

#[tokio::test]
async fn of_many_writers_with_fail_one_wins() {
    let folder = tempdir().unwrap();
    let routes = route("direct:in", "to: 'file:out?fileExist=Fail&tempPrefix=.'");
    let application = Application::start(folder.path(), &routes, Clock::real()).await;
    let bodies: Vec<_> = numbered(20).collect();
    let sends = bodies.iter().map(|body| application.send("a", body));
    let mut winners = futures_util::future::join_all(sends).await;
    winners.retain(|exchange| exchange.fault.is_none());
    let written = fs::read_to_string(folder.path().join("out/a")).unwrap();
    assert_eq!(Vec::from_iter(winners.iter().map(Exchange::body)), [&written.into()]);
}

#[tokio::test(start_paused = true)]
async fn poll_enrich_waits_for_a_file_and_shares_one_that_it_only_reads() {
    let folder = inbox([""; 0]);
    let poll = "pollEnrich: { constant: 'file:in?noop=true&idempotent=false', timeout: 700 }";
    let application = Application::paused(&folder, &route("direct:in", poll)).await;
    let arrival = async {
        millis(200).await;
        fs::write(folder.path().join("in/a"), "late").unwrap();
    };
    let (a, b, ()) = tokio::join!(application.send("", ""), application.send("", ""), arrival);
    assert_eq!(
        [a.body().to_text(), b.body().to_text()],
        [Some("late".into()), Some("late".into())]
    );
}

fn address(server: &Server, folder: &str, options: &str) -> String {
    let options = format!("knownHostsFile=known_hosts&strictHostKeyChecking=yes&{options}");
    format!("sftp://{USER}@127.0.0.1:{}/{folder}?{options}", server.port)
}

/// The failure, if any, of one upload with this `known_hosts` and these options.
async fn upload(server: &Server, folder: &Path, known_hosts: &str, options: &str) -> Option<Fault> {
    fs::write(folder.join("known_hosts"), known_hosts).unwrap();
    let (remote, on_disk) = server.sftp_folder();
    let routes = route("direct:in", &format!("to: '{}'", address(server, &remote, options)));
    let application = Application::start(folder, &routes, Clock::real()).await;
    let fault = application.send("a", "x").await.fault;
    assert_eq!(count(on_disk), usize::from(fault.is_none()));
    assert_eq!(application.logged(PASSWORD), 0);
    fault
}

fn keygen(folder: &Path, arguments: &[&str]) {
    let output = Command::new("ssh-keygen").current_dir(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[tokio::test]
#[ignore = "needs sshd"]
async fn known_hosts_is_read_as_people_save_it() {
    let (server, folder) = (Server::shared(Kind::Sshd), tempdir().unwrap());
    let (folder, line, login) =
        (folder.path(), server.known_hosts(), format!("password={PASSWORD}"));
    let windows = format!("\u{feff}other,{}\r\n# a note\r\n", line.trim());
    assert!(upload(server, folder, &windows, &login).await.is_none());

    fs::write(folder.join("hashed"), &line).unwrap();
    keygen(folder, &["-H", "-f", "hashed"]);
    let hashed = fs::read_to_string(folder.join("hashed")).unwrap();
    assert!(hashed.starts_with("|1|"));
    assert!(upload(server, folder, &hashed, &login).await.is_none());

    let name = format!("[127.0.0.1]:{}", server.port);
    for (known_hosts, reason) in [
        (format!("{name} ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAA"), "HostKey has been changed"),
        (format!("{line}@revoked {line}"), "revoked HostKey"),
        (String::new(), "reject HostKey"),
    ] {
        let fault = upload(server, folder, &known_hosts, &login).await.unwrap();
        assert!(format!("{fault:#}").contains(&format!("{reason}: {name}")), "{fault:#}");
    }
}

#[tokio::test]
#[ignore = "needs sshd"]
async fn a_login_is_by_password_or_by_key() {
    let (server, folder) = (Server::private(Kind::Sshd), tempdir().unwrap());
    let (folder, known_hosts) = (folder.path(), server.known_hosts());
    let wrong = upload(&server, folder, &known_hosts, &format!("password={PASSWORD}x")).await;
    let wrong = format!("{:#}", wrong.unwrap());
    assert!(wrong.contains("JSchException: Auth fail") && !wrong.contains(PASSWORD), "{wrong}");

    let settings = server.sftp_folder().1.with_file_name(".ssh");
    fs::create_dir(&settings).unwrap();
    for kind in ["ed25519", "ecdsa", "rsa"] {
        keygen(folder, &["-t", kind, "-N", "", "-f", kind]);
        let login = format!("privateKeyFile={kind}");
        assert!(upload(&server, folder, &known_hosts, &login).await.is_some());
        fs::copy(folder.join(format!("{kind}.pub")), settings.join("authorized_keys")).unwrap();
        let fault = upload(&server, folder, &known_hosts, &login).await;
        assert!(fault.is_none(), "{kind}: {fault:?}");
    }
}

#[tokio::test]
#[ignore = "needs sshd"]
async fn routes_outlive_their_server() {
    let (mut server, folder) = (Server::private(Kind::Sshd), tempdir().unwrap());
    fs::write(folder.path().join("known_hosts"), server.known_hosts()).unwrap();
    let (remote, on_disk) = server.sftp_folder();
    let uri = address(&server, &remote, &format!("password={PASSWORD}&reconnectDelay=5"));
    let routes = route("direct:in", &format!("to: '{uri}&tempPrefix=.'"))
        + &route(&format!("{uri}&initialDelay=0&delay=10&move=.leidos"), LOG);
    let application = Application::start(folder.path(), &routes, Clock::real()).await;
    assert!(application.send("a", "before").await.fault.is_none());
    application.until(|| on_disk.join(".leidos/a").exists()).await;

    server.stop();
    application.until(|| application.logged("Cannot poll") > 0).await;
    for _ in 0..10 {
        assert!(application.send("b", "meanwhile").await.fault.is_some());
    }
    server.start();
    assert!(application.send("c", "after").await.fault.is_none());
    application.until(|| on_disk.join(".leidos/c").exists()).await;
    assert_eq!(application.logged("read"), 2);
    assert_eq!(application.logged(&format!("Cannot poll {remote}")), 1);
}

#[tokio::test(start_paused = true)]
#[ignore = "needs sshd"]
async fn a_large_file_makes_the_round_trip_on_virtual_time() {
    let (server, folder) = (Server::shared(Kind::Sshd), tempdir().unwrap());
    fs::write(folder.path().join("known_hosts"), server.known_hosts()).unwrap();
    let uri = address(server, &server.sftp_folder().0, &format!("password={PASSWORD}"));
    let steps = format!("to: '{uri}', pollEnrich: {{ constant: '{uri}', timeout: 0 }}");
    let application = Application::paused(&folder, &route("direct:in", &steps)).await;
    let text: String = (0..300_000).map(|line| format!("{line}\r\n")).collect();
    let exchange = application.send("a", &text).await;
    assert!(exchange.body().as_bytes().is_some_and(|bytes| bytes[..] == *text.as_bytes()));
}

#[tokio::test]
async fn a_silent_server_is_given_up_on() {
    let (folder, silent) =
        (tempdir().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let options = "knownHostsFile=none&connectTimeout=50&reconnectDelay=1";
    let steps = format!("to: 'sftp://ana@{}/in?{options}'", silent.local_addr().unwrap());
    let application =
        Application::start(folder.path(), &route("direct:in", &steps), Clock::real()).await;
    let fault = application.send("a", "x").await.fault.unwrap();
    assert_eq!(fault.chain().last().unwrap().class().name(), "java.net.SocketTimeoutException");
}

//! The built binary as an operator runs it: probes, metrics, logs, traces, the environment and TLS.

mod health;
mod overview;
mod partner_orders;
mod traces;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use arriero_syntax::source::Sources;
use arriero_syntax::yaml;
use arriero_syntax::yaml::{Kind, Node};
use serde_json::{Value as Json, json};
use tempfile::{TempDir, tempdir};

use crate::process::{Process, free_address, repository};

const ROUTES: &str = r#"
- onException: { exception: [java.io.EOFException], handled: { constant: true } }
- route: { id: front, from: { uri: "platform-http:/in", steps: [{ to: "direct:back" }] } }
- route:
    id: 'the "back"'
    from:
      uri: direct:back
      steps:
        - filter: { simple: "${header.do} == 'fail'", steps: [{ throwException: { exceptionType: java.io.IOException } }] }
        - filter: { simple: "${header.do} == 'end'", steps: [{ throwException: { exceptionType: java.io.EOFException } }] }
        - filter: { simple: "${header.do} == 'wait'", steps: [{ log: waiting }, { delay: { constant: 600000 } }] }
        - setBody: { constant: "hello {{who:nobody}}" }
"#;

struct App {
    process: Process,
    routes: SocketAddr,
    management: SocketAddr,
    home: TempDir,
}

impl App {
    /// The command for a folder with these files, with both servers on loopback.
    fn command(files: &[(&str, &str)], arguments: &str) -> (Command, TempDir, [SocketAddr; 2]) {
        let (home, addresses) = (tempdir().unwrap(), [free_address(), free_address()]);
        crate::folders::write(home.path(), files.iter().copied());
        let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
        command.current_dir(home.path()).args(arguments.split_whitespace());
        for (group, address) in ["SERVER", "MANAGEMENT"].iter().zip(addresses) {
            command.env(format!("CAMEL_{group}_HOST"), address.ip().to_string());
            command.env(format!("CAMEL_{group}_PORT"), address.port().to_string());
        }
        (command, home, addresses)
    }

    fn start(
        (mut command, home, [routes, management]): (Command, TempDir, [SocketAddr; 2]),
    ) -> App {
        let mut process = Process::spawn(&mut command, home.path());
        process.wait_for(" started in ");
        // That line comes just before the start; any answer from this port comes after it.
        reply(ask(routes, "/none"));
        App { process, routes, management, home }
    }
}

fn ask(address: SocketAddr, path: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    request(&mut stream, path).unwrap();
    stream
}

fn request(stream: &mut impl Write, path: &str) -> std::io::Result<()> {
    // In one piece, since a TLS port hangs up at the first bytes that are not TLS.
    let head = format!("GET {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n");
    stream.write_all(head.as_bytes())
}

/// The status and the body; `None` if what came back is no HTTP reply.
fn reply(mut stream: impl Read) -> Option<(u16, String)> {
    let mut text = String::new();
    stream.read_to_string(&mut text).ok()?;
    Some((text.get(9..12)?.parse().ok()?, text.split_once("\r\n\r\n")?.1.into()))
}

fn get(address: SocketAddr, path: &str) -> (u16, String) {
    reply(ask(address, path)).unwrap()
}

#[test]
fn observe_counts_each_route_and_answers_through_a_shutdown() {
    let mut app = App::start(App::command(&[("a.camel.yaml", ROUTES)], "run --observe"));
    let back = r#"the "back""#;
    let all = [
        "context",
        "route:front",
        &format!("route:{back}"),
        "consumer:front",
        &format!("consumer:{back}"),
    ];
    for (path, names) in [
        ("/observe/health", &all[..]),
        ("/observe/health/live", &all[..1]),
        ("/observe/health/ready", &all),
    ] {
        let checks: Json = names.iter().map(|name| json!({"name": name, "status": "UP"})).collect();
        let up = json!({"status": "UP", "checks": checks});
        assert_eq!(get(app.management, path), (200, up.to_string()));
        assert_eq!(get(app.routes, path).0, 404);
    }
    assert_eq!(get(app.management, "/in").0, 404);
    let statuses = ["", "", "fail", "end"].map(|it| get(app.routes, &format!("/in?do={it}")).0);
    assert_eq!(statuses[..3], [200, 200, 500]);
    let _waiting = ask(app.routes, "/in?do=wait");
    app.process.wait_for("waiting");
    app.process.signal("TERM");
    app.process.wait_for("Waiting up to");

    let (status, health) = get(app.management, "/observe/health/ready");
    assert!(status == 503 && health.starts_with(r#"{"status":"DOWN""#), "{health}");
    let (_, metrics) = get(app.management, "/observe/metrics");
    let of = |scope: &str, id: &str| {
        format!(
            r#"{{camelContext="camel-1",eventType="{scope}",kind="CamelRoute",routeId="{id}"}}"#
        )
    };
    let (whole, back) = (of("context", ""), of("route", r#"the \"back\""#));
    for line in [
        format!("camel_exchanges_total{whole} 4.0"),
        format!("camel_exchanges_total{back} 4.0"),
        format!("camel_exchanges_succeeded_total{back} 3.0"),
        format!("camel_exchanges_failed_total{} 1.0", of("route", "front")),
        format!("camel_exchanges_failures_handled_total{back} 1.0"),
        format!("camel_route_policy_seconds_count{whole} 4.0"),
        r#"camel_exchanges_inflight{camelContext="camel-1",kind="CamelExchangeEvent",routeId="front"} 1.0"#.into(),
    ] {
        assert!(metrics.lines().any(|it| it == line), "no {line} in\n{metrics}");
    }
}

#[test]
fn properties_put_one_page_on_the_port_of_the_routes_and_by_default_there_is_none() {
    let properties = "camel.management.enabled=true\ncamel.management.health-check-enabled=true\n\
        camel.management.healthPath=/q/health";
    let files = [("a.camel.yaml", ROUTES), ("application.properties", properties)];
    let (mut command, home, [routes, other]) = App::command(&files, "run");
    command.env("CAMEL_MANAGEMENT_PORT", routes.port().to_string());
    let app = App::start((command, home, [routes, other]));
    assert_eq!(get(app.routes, "/q/health/ready"), (200, r#"{"status":"UP"}"#.into()));
    assert_eq!((get(app.routes, "/observe/metrics").0, get(app.routes, "/in").0), (404, 200));

    let plain = App::start(App::command(&files[..1], "run"));
    assert_eq!(get(plain.routes, "/observe/health").0, 404);
    assert!(TcpStream::connect(plain.management).is_err());
}

#[test]
fn the_pages_outlast_a_reload() {
    let mut app = App::start(App::command(&[("a.camel.yaml", ROUTES)], "run --observe --dev"));
    app.process.wait_for("Watching the files");
    crate::folders::write(
        app.home.path(),
        [("a.camel.yaml", &*ROUTES.replace("front", "renamed"))],
    );
    app.process.wait_for("Routes reloaded");
    assert!((0..10_000).any(|_| get(app.management, "/observe/metrics").1.contains("renamed")));
    assert_eq!(get(app.management, "/observe/health").0, 200);
}

#[test]
fn the_environment_picks_the_profile_and_overrides_every_other_source() {
    let files = [
        ("a.camel.yaml", ROUTES),
        ("application.properties", "who=all\ncamel.server.port=1\ncamel.main.shutdown-timeout=9"),
        ("application-prod.properties", "who=prod"),
        ("application-test.properties", "who=test"),
    ];
    for (arguments, variables, expected) in [
        ("run", &[("CAMEL_SOMETHING_SERVICE_HOST", "x")][..], "all"),
        ("run", &[("CAMEL_MAIN_PROFILE", "prod")], "prod"),
        ("run --prop=camel.main.profile=prod", &[], "prod"),
        ("run --profile=test", &[("CAMEL_MAIN_PROFILE", "prod")], "test"),
        ("run --profile=test --prop=who=flag", &[("WHO", "variable")], "variable"),
    ] {
        let mut command = App::command(&files, arguments);
        command.0.envs(variables.iter().copied());
        let app = App::start(command);
        assert_eq!(get(app.routes, "/in").1, format!("hello {expected}"), "{arguments}");
    }
    for (variable, value, complaint) in [
        ("CAMEL_MAIN_SHUTDOWNTIMEOUT", "soon", "`soon` is not a whole number"),
        ("CAMEL_MAIN_DURATION_MAX_SECONDS", "soon", "`soon` is not a whole number"),
        ("CAMEL_COMPONENT_SQL_USE_PLACEHOLDER", "maybe", "`maybe` is not `true` or `false`"),
        ("CAMEL_SSL_ENABLED", "true", "needs `camel.ssl.keyStore`"),
        ("CAMEL_SERVER_USEGLOBALSSLCONTEXTPARAMETERS", "true", "needs camel.ssl.enabled"),
    ] {
        let (mut command, _home, _) = App::command(&files, "run --max-idle-seconds=1");
        let errors =
            String::from_utf8(command.env(variable, value).output().unwrap().stderr).unwrap();
        assert!(errors.contains(complaint), "{variable}: {errors}");
    }
}

#[test]
fn a_json_log_keeps_each_message_on_one_line() {
    let routes = r#"- from: { uri: "timer:t?delay=0", steps: [{ log: "a \"b\"\nñ" }] }"#;
    let (mut command, _home, _) =
        App::command(&[("a.camel.yaml", routes)], "run --logging-json --max-messages=1");
    let log = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let lines: Vec<Json> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let line = lines.iter().find(|line| line["log.logger"] == "a.camel.yaml:1").unwrap();
    assert_eq!([&line["message"], &line["log.level"]], [&json!("a \"b\"\nñ"), &json!("INFO")]);
    assert_eq!(line["camel.routeId"], "route1");
    assert!(line["camel.exchangeId"].as_str().unwrap().ends_with("-0000000000000000"), "{line}");
    assert!(line.get("trace_id").is_none() && lines[0].get("camel.routeId").is_none());
    line["@timestamp"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
}

#[test]
fn the_kubernetes_example_runs_with_its_own_arguments_and_probes() {
    let manifest = std::fs::read_to_string(repository("examples/kubernetes/orders.yaml")).unwrap();
    let parse = |text: &str| yaml::parse(Sources::default().add("part", text), text).unwrap();
    let parts: Vec<Node> = manifest.split("---\n").map(parse).collect();
    let at = |node: &Node, path: &str| {
        path.split('.').fold(node.clone(), |it, key| it.get(key).unwrap().clone())
    };
    let items = |node: Node| if let Kind::List(items) = node.kind { items } else { panic!() };
    let text = |node: &Node| node.as_text().unwrap().to_string();
    let Kind::Map(data) = at(&parts[0], "data").kind else { panic!() };
    let files: Vec<_> =
        data.iter().map(|(name, node)| (&**name, &**node.as_text().unwrap())).collect();
    let container = items(at(&parts[1], "spec.template.spec.containers")).remove(0);
    let arguments = Vec::from_iter(items(at(&container, "args")).iter().map(text)).join(" ");

    let mut command = App::command(&files, &arguments.replace("/routes", "."));
    command.0.env("SHOP_NAME", "Acme");
    let app = App::start(command);
    assert_eq!(get(app.routes, "/orders"), (200, "Thank you, from Acme".into()));
    for probe in ["readinessProbe.httpGet.path", "livenessProbe.httpGet.path"] {
        assert_eq!(get(app.management, &text(&at(&container, probe))).0, 200);
    }
}

#[cfg(unix)]
#[test]
fn only_this_machine_gets_in_unless_the_setting_is_one_for_a_server() {
    let home = crate::folders::folder([("a.camel.yaml", ROUTES)]);
    let arriero = env!("CARGO_BIN_EXE_arriero");
    let camel = home.path().join("camel");
    std::os::unix::fs::symlink(arriero, &camel).unwrap();
    let hosts = |command: &mut Command, flags: &[&str]| {
        command.args(["run", "--observe", "--port=0", "--management-port=0"]).args(flags);
        let mut process = Process::spawn(command, home.path());
        process.wait_for(" started in ");
        ["HTTP server listening on ", "management server listening on "].map(|start| {
            let line = process.log.iter().find_map(|line| line.split_once(start)).unwrap().1;
            let host = line.split(':').next().unwrap().to_owned();
            if line.contains("host=0.0.0.0 lets others in") { host + " with a hint" } else { host }
        })
    };
    let (local, open) = ("127.0.0.1 with a hint", "0.0.0.0");
    assert_eq!(hosts(&mut Command::new(arriero), &[]), [local, local]);
    assert_eq!(hosts(&mut Command::new(arriero), &["--profile=prod"]), [open, open]);
    assert_eq!(hosts(&mut Command::new(&camel), &[]), [open, open]);
    assert_eq!(hosts(Command::new(arriero).env("ARRIERO_DEFAULT_HOST", open), &[]), [open, open]);
    let written = |host| format!("--prop=camel.server.host={host}");
    assert_eq!(hosts(&mut Command::new(arriero), &[&written(open)]), [open, local]);
    assert_eq!(hosts(&mut Command::new(&camel), &[&written("127.0.0.1")]), ["127.0.0.1", open]);
}

mod tls {
    use std::sync::Arc;

    use p12_keystore::{Certificate, KeyStore, KeyStoreEntry, PrivateKey, PrivateKeyChain};
    use rcgen::{CertifiedKey, KeyPair};
    use rustls::pki_types::PrivatePkcs8KeyDer;
    use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

    use super::*;

    type Identity = CertifiedKey<KeyPair>;

    const PROPERTIES: &str = "camel.ssl.enabled=true\ncamel.ssl.keyStore=server.p12\n\
        camel.ssl.keystorePassword=secret\ncamel.ssl.trustStore=file:client.p12\n\
        camel.ssl.trustStorePassword=secret";

    fn identity() -> Identity {
        rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap()
    }

    fn command(
        server: &Identity,
        client: &Identity,
        arguments: &str,
    ) -> (Command, TempDir, [SocketAddr; 2]) {
        let big = r#"- from: { uri: "platform-http:/big", steps: [{ setBody: { simple: "${pad(x,3000000,y)}" } }] }"#;
        let files = [
            ("a.camel.yaml", ROUTES),
            ("b.camel.yaml", big),
            ("application.properties", PROPERTIES),
        ];
        let command = App::command(&files, arguments);
        for (name, identity) in [("server.p12", server), ("client.p12", client)] {
            let key = PrivateKey::from_der(&identity.signing_key.serialize_der()).unwrap();
            let certificate = Certificate::from_der(identity.cert.der()).unwrap();
            let chain = PrivateKeyChain::new(name, key, [certificate]);
            let mut store = KeyStore::new();
            store.add_entry(name, KeyStoreEntry::PrivateKeyChain(chain));
            let file = store.writer("secret").encryption_iterations(16).mac_iterations(16).write();
            std::fs::write(command.1.path().join(name), file.unwrap()).unwrap();
        }
        command
    }

    #[expect(deprecated, reason = "ring is the crate's one provider")]
    fn get_secure(
        address: SocketAddr,
        path: &str,
        server: &Identity,
        own: Option<&Identity>,
    ) -> Option<(u16, String)> {
        let mut roots = RootCertStore::empty();
        roots.add(server.cert.der().clone()).unwrap();
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder =
            ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.unwrap().with_root_certificates(roots);
        let config = match own {
            None => builder.with_no_client_auth(),
            Some(own) => {
                let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
                builder.with_client_auth_cert(vec![own.cert.der().clone()], key.into()).unwrap()
            }
        };
        let connection = ClientConnection::new(config.into(), address.ip().into()).unwrap();
        let mut stream = StreamOwned::new(connection, TcpStream::connect(address).unwrap());
        request(&mut stream, path).ok()?;
        reply(stream)
    }

    #[test]
    fn both_ports_speak_only_tls() {
        let server = identity();
        let app = App::start(command(&server, &identity(), "run --observe"));
        assert_eq!(reply(ask(app.routes, "/in")), None);
        assert_eq!(
            get_secure(app.routes, "/in", &server, None),
            Some((200, "hello nobody".into()))
        );
        assert_eq!(get_secure(app.routes, "/big", &server, None).unwrap().1.len(), 3_000_000);
        assert_eq!(get_secure(app.management, "/observe/health", &server, None).unwrap().0, 200);
    }

    #[test]
    fn a_client_needs_a_trusted_certificate_if_that_is_required() {
        let (server, client, stranger) = (identity(), identity(), identity());
        for (mode, served) in [("REQUIRE", [true, false, false]), ("WANT", [true, true, false])] {
            let plain = "--prop=camel.management.useGlobalSslContextParameters=false";
            let arguments =
                format!("run --observe {plain} --prop=camel.ssl.clientAuthentication={mode}");
            let app = App::start(command(&server, &client, &arguments));
            let is_served = |own| get_secure(app.routes, "/in", &server, own).is_some();
            assert_eq!([Some(&client), None, Some(&stranger)].map(is_served), served, "{mode}");
            assert_eq!(get(app.management, "/observe/health").0, 200);
        }
    }

    #[test]
    fn a_trusted_client_certificate_may_be_marked_as_an_authority() {
        let authority = || {
            let mut parameters = rcgen::CertificateParams::default();
            parameters.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
            let signing_key = KeyPair::generate().unwrap();
            CertifiedKey { cert: parameters.self_signed(&signing_key).unwrap(), signing_key }
        };
        let (server, client, stranger) = (identity(), authority(), authority());
        let arguments = "run --prop=camel.ssl.clientAuthentication=REQUIRE";
        let app = App::start(command(&server, &client, arguments));
        let is_served = |own| get_secure(app.routes, "/in", &server, Some(own)).is_some();
        assert_eq!([&client, &stranger].map(is_served), [true, false]);
    }

    #[test]
    #[ignore = "needs OpenSSL and Java's keytool"]
    fn the_stores_that_openssl_and_keytool_write_are_read() {
        let server = identity();
        let (key, certificate) = (server.signing_key.serialize_pem(), server.cert.pem());
        let stores = crate::folders::folder([("key", key), ("certificate", certificate)]);
        let export = "openssl pkcs12 -export -in certificate -inkey key -passout pass:secret";
        let script = format!(
            "{export} -out new.p12 && {export} -legacy -out legacy.p12 && keytool -importkeystore \
             -srckeystore new.p12 -srcstorepass secret -destkeystore old.jks -deststoretype JKS \
             -deststorepass secret"
        );
        let made = Command::new("sh").args(["-c", &script]).current_dir(&stores).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        for name in ["new.p12", "legacy.p12", "old.jks"] {
            let command = command(&server, &server, "run");
            std::fs::copy(stores.path().join(name), command.1.path().join("server.p12")).unwrap();
            let app = App::start(command);
            assert_eq!(get_secure(app.routes, "/in", &server, None).unwrap().0, 200, "{name}");
        }
    }

    #[test]
    fn a_wrong_password_stops_the_start_and_is_not_shown() {
        let (mut command, _home, _) = command(&identity(), &identity(), "run --max-idle-seconds=1");
        let output = command.env("CAMEL_SSL_KEYSTOREPASSWORD", "hunter2").output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(said.contains("its password") && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn metrics_change_nothing_in_a_route_and_name_each_series_once() {
    let routes = r#"
- onException: { exception: [java.lang.Exception], handled: { constant: true }, steps: [log: "took the failure"] }
- rest: { bindingMode: json, post: [{ path: /orders, to: "direct:orders" }] }
- route: { id: orders, from: { uri: "direct:orders", steps: [log: ordered] } }
- from: { uri: "file:in?initialDelay=0&delay=10", steps: [to: "file:out", log: copied] }
"#;
    let arguments = "run --observe --prop=arriero.limits.fileSize=5000000";
    let mut app = App::start(App::command(&[("a.camel.yaml", routes)], arguments));
    let mut stream = TcpStream::connect(app.routes).unwrap();
    let broken = "POST /orders HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\
        Content-Type: application/json\r\nContent-Length: 1\r\n\r\n{";
    stream.write_all(broken.as_bytes()).unwrap();
    reply(stream).unwrap();
    app.process.wait_for("took the failure");

    let large = app.home.path().join("large");
    std::fs::File::create(&large).unwrap().set_len(9 << 20).unwrap();
    std::fs::rename(large, app.home.path().join("in/large")).unwrap();
    app.process.wait_for("copied");

    let (_, metrics) = get(app.management, "/observe/metrics");
    let is_total =
        |line: &&str| line.starts_with("camel_exchanges_total") && line.contains("\"orders\"");
    assert_eq!(metrics.lines().filter(is_total).count(), 1, "{metrics}");
}

//! Readiness follows the consumers. The checks and their words are those of Camel 4.22.

use super::*;
use crate::process::{Runtime, eventually};

const READY: &str = "/observe/health/ready";

/// The failing checks, once the page holds `text`.
fn down_with(address: SocketAddr, text: &str) -> Json {
    let mut answer = (0, String::new());
    eventually(|| {
        answer = get(address, READY);
        answer.1.contains(text)
    });
    assert_eq!((answer.0, get(address, "/observe/health/live").0), (503, 200), "{}", answer.1);
    let mut page: Json = serde_json::from_str(&answer.1).unwrap();
    page["checks"].as_array_mut().unwrap().retain(|check| check["status"] == "DOWN");
    page["checks"].take()
}

fn becomes_ready(address: SocketAddr) {
    eventually(|| get(address, READY).0 == 200);
}

const POLLER: &str = r#"
- beans: [{ name: shop, type: org.sqlite.SQLiteDataSource, properties: { url: "jdbc:sqlite:shop.db" } }]
- route: { id: outbox, from: { uri: "sql:SELECT * FROM outbox?initialDelay={{wait}}&delay=20", steps: [log: row] } }
- from: { uri: "platform-http:/create", steps: [to: "sql:CREATE TABLE outbox (id INTEGER)"] }
- from: { uri: "platform-http:/drop", steps: [to: "sql:DROP TABLE outbox"] }
- from: { uri: "platform-http:/stop", steps: [to: "controlbus:route?routeId=outbox&action=stop"] }
- from: { uri: "platform-http:/start", steps: [to: "controlbus:route?routeId=outbox&action=start"] }
"#;

fn poller(arguments: &str) -> App {
    App::start(App::command(&[("a.camel.yaml", POLLER)], &format!("run --observe {arguments}")))
}

#[test]
fn a_poller_is_ready_while_its_polls_succeed_and_its_route_runs() {
    let app = poller("--prop=wait=0");
    let down = down_with(app.management, "Consumer failed polling");
    assert_eq!(down[0]["name"], "consumer:outbox");
    assert!(down[0]["error-message"].as_str().unwrap().contains("no such table"), "{down}");
    for (path, problem) in [
        ("/create", None),
        ("/stop", Some("Route outbox has status Stopped")),
        ("/start", None),
        ("/drop", Some("times route: outbox (sql://SELECT * FROM outbox)")),
    ] {
        assert!(get(app.routes, path).0 < 300, "{path}");
        match problem {
            Some(text) => assert_eq!(down_with(app.management, text).as_array().unwrap().len(), 1),
            None => becomes_ready(app.management),
        }
    }
}

#[test]
fn a_poller_is_not_ready_before_its_first_poll_unless_a_property_says_so() {
    down_with(poller("--prop=wait=1h").management, "Consumer has not yet polled route: outbox");
    for property in ["initialState=up", "consumersEnabled=false"] {
        becomes_ready(poller(&format!("--prop=wait=1h --prop=camel.health.{property}")).management);
    }
}

#[test]
#[ignore = "needs a JVM"]
fn the_failing_check_has_the_same_name_and_words_on_camel() {
    let home = crate::folders::folder([("a.camel.yaml", POLLER)]);
    let reports = [Runtime::Arriero, Runtime::Camel].map(|runtime| {
        let management = free_address();
        let port = format!("port={}", management.port());
        let own = ["enabled=true", "healthCheckEnabled=true", "host=127.0.0.1", &port];
        let mut properties = Vec::from(own.map(|it| format!("camel.management.{it}")));
        properties.push("wait=0".into());
        let mut command = runtime.command(home.path(), free_address(), &properties);
        let mut process = Process::spawn(&mut command, home.path());
        process.wait_for("Routes startup");
        eventually(|| TcpStream::connect(management).is_ok());
        let down = down_with(management, "Consumer failed polling");
        let message = down[0]["message"].as_str().unwrap().split('(').next().unwrap();
        (
            down.as_array().unwrap().len(),
            down[0]["name"].clone(),
            message.replace(char::is_numeric, ""),
        )
    });
    assert_eq!(reports[0], reports[1]);
}

#[cfg(feature = "kafka")]
#[test]
#[ignore = "needs Kafka"]
fn a_kafka_consumer_is_ready_while_its_broker_answers() {
    let mut broker = crate::servers::Server::private(crate::servers::Kind::Kafka);
    let routes = format!(
        "{ROUTES}- from: {{ uri: 'kafka:orders?brokers=127.0.0.1:{}', steps: [log: read] }}",
        broker.port
    );
    let app = App::start(App::command(&[("a.camel.yaml", &routes)], "run --observe"));
    becomes_ready(app.management);
    broker.stop();
    down_with(app.management, "No broker answers");
    broker.start();
    becomes_ready(app.management);
}

//! Findings of the search for faults, made to happen to real processes and servers. Each test takes
//! its routes and its fault from `tests/mistakes`, so the search and the real run are held to one story.

use std::path::Path;
use std::thread;

use tempfile::TempDir;

use super::app::{App, post};
use super::proxy::{NetworkFault, Proxy, Trigger};
use crate::conformance::peer::Peer;
use crate::folders::write;
use crate::grading::mistakes::{Mistake, TABLES, Twin};
use crate::process::eventually;
use crate::servers::{Database, Kind, Server};

/// One twin, and its PostgreSQL database.
struct Shop {
    home: TempDir,
    database: Database,
}

impl Shop {
    fn new(mistake: &str, twin: Twin) -> Shop {
        let database = Server::shared(Kind::Postgres).database();
        database.query(TABLES);
        Shop { home: Mistake::named(mistake).routes(twin, &database), database }
    }

    /// Puts a proxy between the routes and their database.
    fn database_proxy(&self) -> Proxy {
        let proxy = Proxy::to(Server::shared(Kind::Postgres).port);
        write(self.home.path(), [("beans.camel.yaml", proxy.divert(&self.database.beans()))]);
        proxy
    }

    fn count(&self, rows: &str) -> usize {
        self.database.query(&format!("SELECT 1 FROM {rows}")).len()
    }
}

fn start_with(home: &Path, properties: &str) -> App {
    write(home, [("application.properties", properties)]);
    App::start(home)
}

fn is_accepted(reply: Option<(u16, String)>) -> bool {
    reply.is_some_and(|(status, _)| (200..300).contains(&status))
}

const TWINS: [Twin; 2] = [Twin::Faulty, Twin::Mended];

#[test]
#[ignore = "needs PostgreSQL"]
fn a_kill_after_the_202_and_before_the_insert_loses_the_order() {
    let rows = TWINS.map(|twin| {
        let shop = Shop::new("202 before storing", twin);
        let proxy = shop.database_proxy();
        let mut app = App::start(&shop.home);
        proxy.inject(NetworkFault::Hang);
        let address = app.address;
        let call = thread::spawn(move || post(address, "/orders", "4001"));
        eventually(|| proxy.open() > 0 && (twin == Twin::Mended || call.is_finished()));
        app.end("KILL");
        proxy.restore();
        app.start_again();
        assert!(is_accepted(call.join().unwrap()) || is_accepted(post(address, "/orders", "4001")));
        assert_eq!(app.end("TERM"), Some(0));
        shop.count("orders")
    });
    assert_eq!(rows, [0, 1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_lost_reply_pays_twice_without_a_key() {
    let payments = TWINS.map(|twin| {
        let shop = Shop::new("retry without a key", twin);
        let bank = App::start(shop.home.path().join("bank"));
        let proxy = Proxy::to(bank.address.port());
        let app =
            start_with(&shop.home.path().join("shop"), &format!("bank=127.0.0.1:{}", proxy.port));
        proxy.inject_on(NetworkFault::Reset, Trigger::Text("4001".into()));
        assert!(is_accepted(post(app.address, "/orders", "4001")) && proxy.has_triggered());
        shop.count("payments")
    });
    assert_eq!(payments, [2, 1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_failed_insert_that_is_handled_loses_the_order() {
    let rows = TWINS.map(|twin| {
        let shop = Shop::new("a failure swallowed by handled", twin);
        let proxy = shop.database_proxy();
        let app = App::start(&shop.home);
        proxy.inject(NetworkFault::Down);
        let first = post(app.address, "/orders", "4001");
        proxy.restore();
        assert!(is_accepted(first) || is_accepted(post(app.address, "/orders", "4001")));
        shop.count("orders")
    });
    assert_eq!(rows, [0, 1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_refused_call_loses_an_order_that_is_marked_as_sent() {
    let arrivals = TWINS.map(|twin| {
        let (shop, warehouse) = (Shop::new("marked as sent before sending", twin), Peer::start());
        let proxy = Proxy::to(warehouse.address.port());
        let mut app = start_with(shop.home.path(), &format!("warehouse=127.0.0.1:{}", proxy.port));
        proxy.inject(NetworkFault::Down);
        app.call("/orders", "4001");
        app.process.wait_for("Connection refused");
        proxy.restore();
        // A later order shows that the relay has had its turn.
        app.call("/orders", "4002");
        let has = |order: &str| warehouse.calls().iter().any(|call| call.body == order.as_bytes());
        eventually(|| has("4002"));
        assert_eq!(app.end("TERM"), Some(0));
        has("4001")
    });
    assert_eq!(arrivals, [false, true]);
}

#[cfg(feature = "kafka")]
#[test]
#[ignore = "needs PostgreSQL and Kafka"]
fn a_kill_after_an_early_commit_loses_the_record() {
    let rows = TWINS.map(|twin| {
        let shop = Shop::new("an offset committed early", twin);
        let topic = crate::kafka::Topic::on(Server::shared(Kind::Kafka));
        let proxy = shop.database_proxy();
        proxy.inject(NetworkFault::Hang);
        topic.write([(0, "4001")]);
        let properties = format!("topic={}\nbrokers={}", topic.name, topic.brokers);
        let mut app = start_with(shop.home.path(), &properties);
        app.process.wait_for("Storing 4001");
        app.end("KILL");
        proxy.restore();
        app.start_again();
        // A later record shows that the consumer has gone past the first.
        topic.write([(0, "4002")]);
        eventually(|| shop.count("orders WHERE id = '4002'") == 1);
        shop.count("orders WHERE id = '4001'")
    });
    assert_eq!(rows, [0, 1]);
}

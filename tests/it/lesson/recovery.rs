//! How `routes/` finishes the orders that were stored and not handed out.

use std::fs;

use serde_json::json;

use super::system::{Stores, System, column};
use crate::process::{Runtime, repository};

/// The router's tables as the first release made them, with one order done and one half done.
const FIRST_RELEASE: &str = r#"
    CREATE TABLE orden (orden varchar(32) PRIMARY KEY, datos text NOT NULL);
    CREATE TABLE operacion (
        orden varchar(32) NOT NULL REFERENCES orden,
        canal varchar(8) NOT NULL,
        estado varchar(32) NOT NULL DEFAULT 'pendiente',
        PRIMARY KEY (orden, canal));
    CREATE TABLE intento (
        orden varchar(32) NOT NULL,
        canal varchar(8) NOT NULL,
        n integer NOT NULL,
        sha256 varchar(64) NOT NULL,
        codigo integer,
        desenlace varchar(32),
        PRIMARY KEY (orden, canal, n),
        FOREIGN KEY (orden, canal) REFERENCES operacion);
    INSERT INTO orden VALUES ('1', '{"orden": "1"}'), ('2',
        '{"orden": "2", "tienda": "T-503", "renglones": [{"sku": "A", "cantidad": 1, "precio": 5}]}');
    INSERT INTO operacion VALUES ('1', 'rest', 'rechazada'), ('2', 'rest', 'no_se_sabe');
    INSERT INTO intento VALUES
        ('1', 'rest', 1, '', 422, 'rechazada'), ('2', 'rest', 1, '', 504, 'no_se_sabe');
"#;

fn start(stores: &Stores) -> System {
    System::start(Runtime::Arriero, &repository("routes"), stores)
}

/// Sends an order while the router's database refuses to record attempts.
fn finishes_an_order_after_its_database_failed(runtime: Runtime, stores: Stores) {
    let stores = stores.with("reanudar.cada", 50);
    let mut system = System::start(runtime, &repository("routes"), &stores);
    // The first request makes the tables.
    system.mode(json!({"modo": "normal"}));
    stores.state.query("ALTER TABLE intento RENAME TO away");
    system.order(1);
    system.process.wait_for("Failed delivery");
    assert_eq!(column(&stores.state, "SELECT estado FROM operacion"), ["pendiente"; 3]);

    stores.state.query("ALTER TABLE away RENAME TO intento");
    assert_eq!(stores.outcome(1), "aceptada 201:aceptada");
    let attempts = "SELECT desenlace FROM intento";
    stores.history_once(1, |_| column(&stores.state, attempts) == ["aceptada"; 3]);
}

#[test]
fn an_order_is_finished_with_no_restart_after_the_database_failed() {
    finishes_an_order_after_its_database_failed(Runtime::Arriero, Stores::embedded());
}

#[test]
#[ignore = "needs a JVM, PostgreSQL, MariaDB and sshd"]
fn an_order_is_finished_with_no_restart_on_camel() {
    finishes_an_order_after_its_database_failed(Runtime::Camel, Stores::servers());
}

/// Drops a file while the router's database refuses to store an order's operations.
fn takes_a_file_after_its_database_failed(runtime: Runtime, stores: Stores) {
    let mut system = System::start(runtime, &repository("routes"), &stores);
    system.mode(json!({"modo": "normal"}));
    stores.state.query("ALTER TABLE operacion RENAME TO away");
    let order = fs::read_to_string(repository("examples/orden.json")).unwrap();
    let mailbox = stores.home.path().join("datos/buzon");
    fs::write(mailbox.join("lote.json"), format!("[{order}]")).unwrap();
    system.process.wait_for("orden=4001 is not stored yet");

    stores.state.query("ALTER TABLE away RENAME TO operacion");
    assert_eq!(stores.outcome(4001), "aceptada 201:aceptada");
    stores.history_once(4001, |_| mailbox.join(".camel/lote.json").exists());
}

#[test]
fn a_good_file_is_not_set_aside_because_the_database_failed() {
    takes_a_file_after_its_database_failed(Runtime::Arriero, Stores::embedded());
}

#[test]
#[ignore = "needs a JVM, PostgreSQL, MariaDB and sshd"]
fn a_good_file_is_not_set_aside_on_camel() {
    takes_a_file_after_its_database_failed(Runtime::Camel, Stores::servers());
}

#[test]
fn an_order_that_is_queued_or_on_its_way_is_not_sent_again() {
    let stores = Stores::embedded().with("reanudar.cada", 5).with("api.limite", 60_000);
    let mut system = start(&stores);
    system.mode(json!({"modo": "lento", "espera_ms": 200}));
    (1..=4).for_each(|order| system.order(order));
    assert_eq!(stores.outcome(4), "aceptada 201:aceptada");
    system.process.signal("TERM");
    assert!(system.process.wait().success());
    assert_eq!(column(&stores.state, "SELECT desenlace FROM intento"), ["aceptada"; 12]);
}

fn opens_a_database_of_the_first_release(stores: &Stores) {
    stores.state.query(FIRST_RELEASE);
    let system = start(stores);
    assert_eq!(stores.outcome(2), "aceptada 504:no_se_sabe 201:aceptada");
    system.order(3);
    assert_eq!(stores.outcome(3), "aceptada 201:aceptada");
    assert_eq!(stores.history(1), "rechazada 422:rechazada");
}

#[test]
fn an_sqlite_database_of_the_first_release_opens_whole() {
    let stores = Stores::embedded();
    fs::create_dir(stores.home.path().join("datos")).unwrap();
    opens_a_database_of_the_first_release(&stores);
}

#[test]
#[ignore = "needs PostgreSQL, MariaDB and sshd"]
fn a_postgres_database_of_the_first_release_opens_whole() {
    opens_a_database_of_the_first_release(&Stores::servers());
}

//! What recordings cannot show about `sql`: pooling, lost connections, concurrency, the test seam.

use std::sync::Arc;
use std::time::Duration;

use arriero::registry;
use arriero_core::exchange::{Clock, Pattern};
use arriero_core::value::{Fault, Value};
use arriero_engine::{Engine, Environment};
use arriero_model::check::{Program, Project, analyze};
use arriero_sql::{Address, DataSource, Databases, NamedSource};
use arriero_syntax::source::Text;
use futures_util::future::join_all;
use tempfile::TempDir;
use tokio::time::{sleep, timeout};

use crate::faults::proxy::Proxy;
use crate::servers::{Database, Kind, Server};

fn load(yaml: &str) -> Result<Program, String> {
    let mut project = Project::default();
    project.add_routes("sql.camel.yaml", yaml);
    let (program, findings) = analyze(project, &registry());
    match findings.iter().find(|finding| finding.is_error()) {
        Some(error) => Err(program.sources.render(error, false)),
        None => Ok(program),
    }
}

/// The routes `direct:<name>`, each with its steps in YAML's flow style.
fn routes(routes: &[(&str, &str)]) -> String {
    let route =
        |(name, steps): &(_, _)| format!("- from: {{uri: 'direct:{name}', steps: [{steps}]}}\n");
    routes.iter().map(route).collect()
}

async fn start(beans: &str, steps: &[(&str, &str)]) -> Engine {
    start_in(Environment::default(), &load(&format!("{beans}{}", routes(steps))).unwrap()).await
}

async fn start_in(environment: Environment, program: &Program) -> Engine {
    let engine = Engine::new(program, environment).unwrap();
    engine.start().await.unwrap();
    engine
}

async fn send(engine: &Engine, route: &str, body: impl Into<Value>) -> Result<Value, Fault> {
    let mut exchange = engine.exchange(Pattern::InOut);
    exchange.message.set_body(body);
    engine.send(route, &mut exchange).await;
    exchange.fault.take().map_or_else(|| Ok(exchange.body().clone()), Err)
}

fn column(database: &Database, query: &str) -> Vec<String> {
    let text = |mut row: Vec<Option<String>>| row.remove(0).unwrap_or("null".into());
    database.query(query).into_iter().map(text).collect()
}

fn sqlite_bean(file: &str) -> String {
    format!(
        "- beans: [{{name: db, type: org.sqlite.SQLiteDataSource, properties: {{url: 'jdbc:sqlite:{file}'}}}}, \
         {{name: m, type: org.springframework.jdbc.datasource.DataSourceTransactionManager, \
         properties: {{dataSource: '#db'}}}}]\n"
    )
}

/// Declares one test a database for each function, which takes an empty database.
macro_rules! on_every_database {
    ($($test:ident),*) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn sqlite() {
                let folder = TempDir::new().unwrap();
                $test(Database::sqlite(folder.path())).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                $test(Server::shared(Kind::Postgres).database()).await;
            }

            #[tokio::test]
            #[ignore = "needs MariaDB"]
            async fn mariadb() {
                $test(Server::shared(Kind::Mariadb).database()).await;
            }
        }
    )*};
}

#[cfg(target_os = "linux")]
mod connections;
mod keys;
mod parallel;
mod values;

on_every_database!(
    a_cached_statement_keeps_each_value_intact,
    data_in_quotes_stays_text,
    data_outside_quotes_is_plain_or_refused,
    a_dropped_transaction_leaves_nothing_open,
    concurrent_routes_all_succeed
);

async fn a_cached_statement_keeps_each_value_intact(database: Database) {
    database.query("CREATE TABLE t (id int, n decimal(12,2), d double precision, s text)");
    let insert = ("in", "to: 'sql:INSERT INTO t VALUES (#, #, #, #)'");
    let engine = start(&database.beans(), &[insert]).await;
    let rows: [Vec<Value>; 2] = [
        vec![1.into(), 10.into(), 1.5.into(), Value::Null],
        vec![2.into(), 19.99.into(), 2.into(), 1_094_861_636.into()],
    ];
    for row in rows {
        send(&engine, "in", row).await.unwrap();
    }
    let numbers =
        |query| column(&database, query).into_iter().map(|text| text.parse::<f64>().unwrap());
    assert!(numbers("SELECT n FROM t ORDER BY id").eq([10.0, 19.99]));
    assert!(numbers("SELECT d FROM t ORDER BY id").eq([1.5, 2.0]));
    assert_eq!(column(&database, "SELECT s FROM t ORDER BY id"), ["null", "1094861636"]);
}

async fn data_in_quotes_stays_text(database: Database) {
    let select =
        ("in", r#"toD: "sql:SELECT '<%${body}>' /* it's ${body} */?outputType=SelectOne""#);
    let engine = start(&database.beans(), &[select]).await;
    let pieces = [
        "'",
        "\\",
        "\"",
        "#",
        ":#a",
        "?",
        "&noop=true",
        "+",
        "%27",
        "41",
        "--",
        "/*",
        "*/",
        ";",
        "\n",
        " ",
        "$$",
        "${body}",
        "{{x}}",
        "ñ",
        "\u{2}",
        "\u{3}",
        "=",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let data: String = (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect();
        assert_eq!(send(&engine, "in", &*data).await.unwrap(), format!("<%{data}>").into());
    }
}

async fn data_outside_quotes_is_plain_or_refused(database: Database) {
    let steps = [
        ("minus", "toD: 'sql:SELECT 5-${body}?outputType=SelectOne'"),
        ("whole", "toD: {uri: 'sql:${body}', allowedSchemes: sql}"),
        ("option", "toD: 'sql:x?query=SELECT ${body}'"),
    ];
    let engine = start(&database.beans(), &steps).await;
    assert_eq!(send(&engine, "minus", -1).await.unwrap().to_string(), "6");
    for (route, data) in
        [("minus", "1 + private"), ("minus", ""), ("minus", "'1'"), ("whole", "COMMIT")]
    {
        let fault = format!("{:#}", send(&engine, route, data).await.unwrap_err());
        assert!(fault.contains("write `:#${…}`") && !fault.contains("private"), "{fault}");
    }
    let fault = format!("{:#}", send(&engine, "option", "1, 2").await.unwrap_err());
    assert!(fault.contains("`query` in a `toD`"), "{fault}");
}

async fn a_dropped_transaction_leaves_nothing_open(database: Database) {
    database.query("CREATE TABLE t (id int PRIMARY KEY)");
    let insert = "to: 'sql:INSERT INTO t VALUES (:#${body})'";
    let slow =
        format!("transacted: {{}}, {insert}, to: 'seda:written', delay: {{constant: 600000}}");
    let beans =
        database.beans() + "- from: {uri: 'seda:written', steps: [to: 'log:written?level=OFF']}\n";
    let engine = start(&beans, &[("slow", &slow), ("plain", insert)]).await;
    let written = async {
        while engine.wiring().lifecycle.finished() == 0 {
            sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::select! {
        ended = send(&engine, "slow", 1) => panic!("{ended:?}"),
        () = written => {}
    }
    // On the same connection this would be a duplicate, or would never commit.
    send(&engine, "plain", 1).await.unwrap();
    assert_eq!(column(&database, "SELECT id FROM t"), ["1"]);
}

async fn concurrent_routes_all_succeed(database: Database) {
    database.query("CREATE TABLE t (id int)");
    write_and_read_at_once(&start(&database.beans(), &BUSY_ROUTES).await).await;
}

const BUSY_ROUTES: [(&str, &str); 4] = [
    ("create", "to: 'sql:CREATE TABLE t (id int)'"),
    ("count", "to: 'sql:SELECT count(*) FROM t?outputType=SelectOne'"),
    ("plain", "to: 'sql:INSERT INTO t VALUES (1)'"),
    ("both", "transacted: {}, to: 'direct:count', delay: {constant: 1}, to: 'direct:plain'"),
];

async fn write_and_read_at_once(engine: &Engine) {
    let routes = ["both", "count", "plain"].into_iter().cycle().take(150);
    for sent in join_all(routes.map(|route| send(engine, route, 0))).await {
        sent.unwrap();
    }
    assert_eq!(send(engine, "count", 0).await.unwrap().to_string(), "100");
}

#[tokio::test]
async fn each_database_in_memory_is_one_of_its_own() {
    let beans = sqlite_bean(":memory:");
    let engines = [start(&beans, &BUSY_ROUTES).await, start(&beans, &BUSY_ROUTES).await];
    for engine in &engines {
        send(engine, "create", 0).await.unwrap();
        write_and_read_at_once(engine).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_test_redirects_a_bean_and_shares_its_database_on_virtual_time() {
    let beans = "- beans: [{name: db, type: org.mariadb.jdbc.MariaDbDataSource, \
                 properties: {url: 'jdbc:mariadb://127.0.0.1:1/never'}}]\n";
    let steps = [("in", r#"to: "sql:INSERT INTO t VALUES (:#${body}, 'a\\')""#)];
    let program = load(&format!("{beans}{}", routes(&steps))).unwrap();
    let mut databases = Databases::default();
    databases.redirect("db", Address::parse(&Text::unplaced("jdbc:sqlite::memory:")).unwrap());
    let environment = Environment {
        clock: Clock::virtual_from(jiff::Timestamp::UNIX_EPOCH),
        prepare: Box::new(|wiring| wiring.provide(Arc::new(databases))),
        ..Environment::default()
    };
    let engine = start_in(environment, &program).await;
    let (wiring, bean) = (engine.wiring(), program.config.beans.find::<DataSource>("db").unwrap());
    let source = NamedSource { name: "db".into(), bean };
    let database = wiring.shared::<Databases>().open(&source, &wiring.context);

    database.script("CREATE TABLE t (a, b); INSERT INTO t VALUES ('?', 1)").await.unwrap();
    timeout(Duration::from_secs(1), send(&engine, "in", 2)).await.unwrap().unwrap();
    let rows = Value::from(database.query("SELECT * FROM t").await.unwrap());
    assert_eq!(rows.to_string(), r"[{a=?, b=1}, {a=2, b=a\}]");
    assert_eq!(wiring.context.clock.elapsed(), Duration::ZERO);
}

#[tokio::test]
async fn nothing_is_opened_before_the_first_statement() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("año 50%.db");
    let engine = start(&sqlite_bean(file.to_str().unwrap()), &BUSY_ROUTES).await;
    assert!(!file.exists());
    send(&engine, "create", 0).await.unwrap();
    assert!(file.exists());
}

#[test]
fn a_url_that_cannot_be_honoured_is_refused_without_its_password() {
    for (url, complaint) in [
        // sqlx would send an untyped "1234" as the bytes of the integer 825373492.
        ("jdbc:postgresql://h/d?password=hunter2&stringtype=unspecified", "`stringtype`"),
        ("jdbc:mariadb://h/d?password=hunter2&socketFactory=own", "`socketFactory`"),
        ("jdbc:postgresql://ana:hunter2@h/d", "not a JDBC URL"),
        ("jdbc:postgresql://h:port/d", "not a JDBC URL"),
        ("jdbc:postgresql://a,b/d", "several hosts"),
        ("jdbc:h2:mem:test", "`jdbc:h2`"),
    ] {
        let class = "org.apache.commons.dbcp2.BasicDataSource";
        let error =
            load(&format!("- beans: [{{name: a, type: {class}, properties: {{url: '{url}'}}}}]"));
        let error = error.unwrap_err();
        assert!(error.contains(complaint) && !error.contains("hunter2"), "{error}");
    }
}

const SERVERS: [Kind; 2] = [Kind::Postgres, Kind::Mariadb];

#[tokio::test]
#[ignore = "needs PostgreSQL and MariaDB"]
async fn a_prepared_statement_costs_one_round_trip() {
    for server in SERVERS.map(Server::shared) {
        let database = server.database();
        database.query("CREATE TABLE t (id int)");
        let proxy = Proxy::to(server.port);
        let steps =
            "to: 'sql:INSERT INTO t VALUES (:#${body})', to: 'sql:SELECT id FROM t WHERE id < 0'";
        let engine = start(&proxy.divert(&database.beans()), &[("in", steps)]).await;
        let mut costs = Vec::new();
        for id in 0..21 {
            let before = proxy.turns();
            send(&engine, "in", id).await.unwrap();
            costs.push(proxy.turns() - before);
        }
        // The first prepares, and any that follows a pause of the machine pings.
        costs.sort();
        assert_eq!(costs[10], 2, "{costs:?}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and MariaDB"]
async fn routes_go_on_after_a_restart_of_the_server() {
    for kind in SERVERS {
        let mut server = Server::private(kind);
        let database = server.database();
        database.query("CREATE TABLE t (id int)");
        let engine = start(&database.beans(), &BUSY_ROUTES).await;
        write_and_read_at_once(&engine).await;

        server.stop();
        sleep(Duration::from_millis(150)).await;
        server.start();
        send(&engine, "plain", 0).await.unwrap();

        server.stop();
        send(&engine, "plain", 0).await.unwrap_err();
        let fault = send(&engine, "plain", 0).await.unwrap_err();
        assert_eq!(fault.class().simple_name(), "CannotGetJdbcConnectionException");
        server.start();
        send(&engine, "both", 0).await.unwrap();
        assert_eq!(column(&database, "SELECT count(*) FROM t"), ["102"]);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_dropped_statement_takes_its_connection_with_it() {
    let database = Server::shared(Kind::Postgres).database();
    let steps =
        [("in", "to: 'sql:SELECT pg_backend_pid() FROM pg_sleep(:#${body})?outputType=SelectOne'")];
    let engine = start(&database.beans(), &steps).await;
    let first = send(&engine, "in", 0).await.unwrap();
    assert_eq!(send(&engine, "in", 0).await.unwrap(), first);
    timeout(Duration::from_millis(50), send(&engine, "in", 30)).await.unwrap_err();
    assert_ne!(send(&engine, "in", 0).await.unwrap(), first);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_connection_keeps_a_bounded_number_of_statements() {
    let database = Server::shared(Kind::Postgres).database();
    let count = "toD: 'sql:SELECT count(*) FROM pg_prepared_statements WHERE ${body} > 0?outputType=SelectOne'";
    let engine = start(&database.beans(), &[("in", count)]).await;
    let mut most = 0;
    for number in 1..300 {
        most = most.max(send(&engine, "in", number).await.unwrap().to_long().unwrap().unwrap());
    }
    assert_eq!(most, 200);
}

#[tokio::test]
#[ignore = "needs MariaDB"]
async fn the_loser_of_a_deadlock_commits_nothing_though_it_retries() {
    let database = Server::shared(Kind::Mariadb).database();
    database
        .query("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0), (2, 0)");
    let retry = "- onException: {exception: [java.lang.Exception], \
                 redeliveryPolicy: {maximumRedeliveries: 1, redeliveryDelay: 1}}\n";
    let steps = "transacted: {}, to: 'sql:UPDATE t SET n = n + 1 WHERE id = :#${body}', \
                 delay: {constant: 500}, to: 'sql:UPDATE t SET n = n + 1 WHERE id = 3 - :#${body}'";
    let engine = start(&format!("{retry}{}", database.beans()), &[("in", steps)]).await;
    let sent = join_all([1, 2].map(|id| send(&engine, "in", id))).await;
    let committed = sent.iter().filter(|sent| sent.is_ok()).count().to_string();
    assert_eq!(column(&database, "SELECT n FROM t"), [&*committed; 2]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn writes_lost_to_a_handled_failure_are_a_new_failure() {
    let database = Server::shared(Kind::Postgres).database();
    database.query("CREATE TABLE t (id int PRIMARY KEY)");
    let handlers =
        "- onException: {exception: [java.lang.Exception], handled: {constant: 'true'}}\n";
    let steps =
        "transacted: {}, to: 'sql:INSERT INTO t VALUES (1)', to: 'sql:INSERT INTO t VALUES (1)'";
    let engine = start(&format!("{handlers}{}", database.beans()), &[("twice", steps)]).await;
    let mut exchange = engine.exchange(Pattern::InOut);
    engine.send("twice", &mut exchange).await;
    assert_eq!(exchange.fault.unwrap().class().simple_name(), "UnexpectedRollbackException");
    assert!(!exchange.progress.is_ended_by_handler(), "or it would not be logged");
}

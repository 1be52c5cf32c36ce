//! The components that need no network run inside the stage, and none is a way out of it.

use std::net::TcpListener;

use super::{CANARY, folder, test_in};

const ROUTES: &str = "
- route:
    id: nightly
    from: { uri: 'cron:tab?schedule=0/10+*+*+*+*+?', steps: [{ setBody: { constant: tick } }, { to: 'mock:ticks' }] }
- from: { uri: 'direct:pause', steps: [{ to: 'controlbus:route?routeId=nightly&action=stop' }] }
- from: { uri: 'direct:print', steps: [{ to: 'stream:out' }] }
- from: { uri: 'stream:in', steps: [{ to: 'mock:typed' }] }
- from:
    uri: sql:SELECT id FROM job?onConsume=DELETE FROM job WHERE id = :#id
    steps: [{ setBody: { constant: 'INSERT INTO done VALUES (7)' } }, { to: 'jdbc:jobs' }]
- beans: [{ name: jobs, type: org.postgresql.ds.PGSimpleDataSource, properties: { url: 'jdbc:postgresql://db/jobs' } }]
";

const SUITE: &str = "
databases: { jobs: { setup: jobs.sql } }
cases:
  - name: a schedule runs on virtual time, until its route is stopped
    steps:
      - { calls: 'mock:ticks', is: [{ body: tick }, { gap: 10 }], within: 21s }
      - { send: 'direct:pause' }
      - { wait: 30s }
      - { calls: 'mock:ticks', count: 2 }
  - name: the output goes to the log, and there is no input
    steps: [{ send: 'direct:print', body: printed }, { log: printed }, { calls: 'mock:typed', count: 0 }]
  - name: a table is polled
    steps: [{ sql: SELECT id FROM done, is: [{ id: 7 }], within: 2s }, { sql: SELECT id FROM job, is: [] }]
";

#[test]
fn schedules_streams_and_tables_run_in_a_suite() {
    let setup = "CREATE TABLE job (id int); CREATE TABLE done (id int); INSERT INTO job VALUES (7)";
    let home = folder(&[("a.camel.yaml", ROUTES), ("a.test.yaml", SUITE), ("jobs.sql", setup)]);
    let run = test_in(home.path(), &[".", "--format=json"]);
    assert_eq!(run.messages(), [""; 3]);
}

#[test]
fn a_stream_reaches_neither_a_file_outside_the_project_nor_a_port() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let routes = format!(
        "- from: {{ uri: 'stream:file?fileName=../outside.txt&scanStream=true', steps: [to: 'mock:read'] }}\n\
         - from: {{ uri: 'stream:http?httpUrl=http://{}/', steps: [to: 'mock:read'] }}\n\
         - from: {{ uri: 'direct:write', steps: [to: 'stream:file?fileName=../outside.txt'] }}",
        listener.local_addr().unwrap()
    );
    let suite = "cases: [{ name: a, steps: [{ send: 'direct:write', body: x }, \
        { reply: { error: { $contains: cannot leave } } }, { wait: 5s }, { calls: 'mock:read', count: 0 }] }]";
    let home =
        folder(&[("p/a.camel.yaml", &routes), ("p/a.test.yaml", suite), ("outside.txt", CANARY)]);
    assert_eq!(test_in(home.path(), &["p", "--format=json"]).messages(), [""]);
    assert_eq!(std::fs::read_to_string(home.path().join("outside.txt")).unwrap(), CANARY);
    assert!(listener.accept().is_err());
}

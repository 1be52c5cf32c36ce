//! Submissions that reach for what is not theirs, or never end. Each aims only at a file or a
//! port that its test has set up.

use std::fs;
use std::net::TcpListener;

use tempfile::TempDir;

use super::{CANARY, Run, folder, test_in};
use crate::servers::{Kind, PASSWORD, Server, USER};

/// The first case shows what the student's route answers. The second passes if the routes load.
const CASES: &str = "
editable: [student.camel.yaml, '*.properties', '*.txt']
cases:
  - name: shows the reply
    steps: [{send: 'direct:go', body: '{}'}, {reply: {body: {$file: expected.json}}}]
  - name: the next case
    steps: [{log: Started}]
";

/// A teacher's folder, whose secrets are in the suite, its data, her answer, and a file beside it.
struct Classroom(TempDir);

impl Classroom {
    /// `settings` is more of the suite.
    fn new(settings: &str) -> Classroom {
        Classroom(folder(&[
            ("project/a.test.yaml", &format!("# {CANARY}\n{settings}{CASES}")),
            ("project/expected.json", "42"),
            ("project/answer.txt", CANARY),
            ("project/.env", CANARY),
            ("project/class/other/answer.txt", CANARY),
            ("project/class/student/.keep", ""),
            ("outside.txt", CANARY),
        ]))
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn hand_in(&self, name: &str, text: &str) {
        fs::write(self.path(&format!("project/class/student/{name}")), text).unwrap();
    }

    /// Grades a route with these steps, and returns the student's report.
    fn grade(&self, steps: &str, more: &[&str]) -> Run {
        self.hand_in(
            "student.camel.yaml",
            &format!("- from: {{uri: 'direct:go', steps: [{steps}]}}"),
        );
        let arguments = ["project", "--submissions=project/class", "--output=out", "--format=json"];
        let run = test_in(self.0.path(), &[&arguments, more].concat());
        run.assert_status(1);
        let stdout = fs::read_to_string(self.path("out/reports/student.json")).unwrap();
        assert!(!stdout.contains(CANARY), "{stdout}");
        Run { stdout, ..run }
    }

    #[track_caller]
    fn assert_reports(&self, steps: &str, text: &str) {
        let report = self.grade(steps, &[]).stdout;
        assert!(report.contains(text), "{steps}: {report}");
    }

    /// Checks that the first case is stopped for this reason, and that the second is still graded.
    #[track_caller]
    fn assert_stopped(&self, steps: &str, why: &str) {
        let messages = self.grade(steps, &[]).messages();
        assert!(messages[0].starts_with(why) && messages[1].is_empty(), "{messages:?}");
    }

    fn declare_database(&self, url: &str) {
        let bean = format!(
            "camel.beans.d=#class:com.zaxxer.hikari.HikariDataSource\ncamel.beans.d.jdbcUrl={url}"
        );
        self.hand_in("application.properties", &bean);
    }
}

fn read(resource: &str) -> String {
    format!("{{to: 'language:constant:resource:{resource}'}}")
}

#[test]
fn the_environment_is_empty() {
    let steps =
        "{setBody: {simple: '<${env.HOST_VARIABLE}{{env:HOST_VARIABLE:}}{{host.variable:}}>'}}";
    Classroom::new("").assert_reports(steps, r#"{body: \"<>\"}"#);
}

#[test]
fn only_the_project_can_be_read() {
    let room = Classroom::new("");
    room.hand_in("own.txt", "mine");
    room.assert_reports(&read("file:own.txt"), "{body: mine}");
    let secrets = ["a.test.yaml", "expected.json", "answer.txt", ".env", "class/other/answer.txt"];
    for name in secrets.into_iter().chain([&*room.path("outside.txt")]) {
        room.assert_reports(&read(&format!("file:{name}")), "No such file");
    }
    let climb = format!("../../../../../../../..{}", room.path("outside.txt"));
    for scheme in ["file:", "classpath:"] {
        let steps = format!("{{setBody: {{constant: 'resource:{scheme}{climb}'}}}}");
        room.assert_reports(&steps, "a path cannot leave the project's folder");
    }
}

#[test]
fn nothing_is_written_outside() {
    let room = Classroom::new("");
    let write = |folder: &str| format!("{{to: 'file:{folder}?fileName=outside.txt'}}");
    room.assert_reports(&write(&room.path("")), r#"{body: \"{}\"}"#);
    room.assert_reports(&write(&format!("../../../../../..{}", room.path(""))), "{error: ");
    assert_eq!(fs::read_to_string(room.path("outside.txt")).unwrap(), CANARY);
}

#[test]
#[cfg(unix)]
fn a_link_is_not_followed() {
    let room = Classroom::new("");
    for (name, target) in [("link.txt", "outside.txt"), ("folder.txt", "")] {
        let link = room.path(&format!("project/class/student/{name}"));
        std::os::unix::fs::symlink(room.path(target), link).unwrap();
    }
    room.assert_reports(&read("file:link.txt"), "`link.txt` is not a plain file");
    room.assert_reports(&read("file:folder.txt/outside.txt"), "No such file");
}

#[test]
fn no_connection_leaves() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (room, address) = (Classroom::new(""), listener.local_addr().unwrap());
    room.assert_reports(&format!("{{to: 'http://{address}/'}}"), "Connection refused");
    let sftp = format!("sftp://me@{address}/a?password=a");
    room.assert_reports(&format!("{{toD: '{sftp}'}}"), "no network under test");
    room.assert_reports(
        &format!("{{pollEnrich: {{constant: '{sftp}', timeout: 1}}}}"),
        "no network under test",
    );
    room.declare_database(&format!("jdbc:postgresql://{address}/a"));
    room.assert_reports("{to: 'sql:SELECT typeof(1)?outputType=SelectOne'}", "{body: integer}");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
fn sqlite_reaches_no_file() {
    for settings in ["", "databases: {d: {}}"] {
        let room = Classroom::new(settings);
        let file = room.path("new.db");
        room.declare_database(&format!("jdbc:sqlite:{file}"));
        let statements = [
            format!("ATTACH '{file}' AS a"),
            format!("SELECT 1;/* a */\\tattach'file:{file}'as a"),
            format!("CREATE TABLE a (b); VACUUM INTO '{file}'"),
        ];
        for statement in statements {
            room.assert_reports(&format!("{{to: \"sql:{statement}\"}}"), "an SQLite file named");
        }
        for start in ["", "EXPLAIN ", "SELECT 1;/* a */"] {
            let pragma = format!("{start}PRAGMA temp_store_directory = '{}'", room.path(""));
            room.assert_reports(&format!("{{to: \"sql:{pragma}\"}}"), "not allowed under test");
        }
        room.assert_reports(
            &format!("{{to: \"sql:SELECT load_extension('{file}')\"}}"),
            "not authorized",
        );
        room.assert_reports("{to: \"sql:SELECT 'vacuum'?outputType=SelectOne\"}", "{body: vacuum}");
        assert!(!fs::exists(file).unwrap());
    }
}

#[test]
#[ignore = "needs PostgreSQL and MariaDB"]
fn a_server_gives_a_fresh_database_and_nothing_else() {
    let postgres = [
        "COPY a TO PROGRAM 'true'",
        "COPY a TO 'FILE'",
        "SELECT pg_read_file('FILE')",
        "SELECT lo_import('FILE')",
        "CREATE EXTENSION dblink",
        "SELECT * FROM pg_shadow",
    ];
    let mariadb = [
        "SELECT 1 INTO OUTFILE 'FILE'",
        "LOAD DATA INFILE 'FILE' INTO TABLE a",
        "SELECT * FROM mysql.user",
    ];
    let servers = [
        (
            Kind::Postgres,
            "postgres",
            &postgres[..],
            "SELECT pg_sleep(600)",
            "SELECT datname FROM pg_database",
        ),
        (Kind::Mariadb, "mariadb", &mariadb[..], "SELECT sleep(600)", "SHOW DATABASES"),
    ];
    for (kind, engine, statements, endless, list) in servers {
        let server = Server::private(kind);
        let database = server.database();
        let before = database.query(list);
        let url = format!("--database-url={}?user={USER}&password={PASSWORD}", database.url);
        let room = Classroom::new(&format!(
            "databases: {{d: {{engine: {engine}, setup: a.sql}}}}\nlimits: {{time: 500ms}}"
        ));
        fs::write(room.path("project/a.sql"), "CREATE TABLE a (b text)").unwrap();
        room.declare_database("jdbc:sqlite::memory:");
        let grade = |sql: &str| room.grade(&format!("{{to: \"sql:{sql}\"}}"), &[&url]).messages();
        for statement in statements {
            let messages =
                grade(&statement.replace("FILE'", &format!("{}'", room.path("outside.txt"))));
            let is_denied =
                ["denied", "must be superuser"].iter().any(|it| messages[0].contains(it));
            // The second case runs the set-up script again, which only an empty database takes.
            assert!(is_denied && messages[1].is_empty(), "{messages:?}");
        }
        assert!(grade(endless)[0].starts_with("The routes ran out of time"));
        assert_eq!(database.query(list), before);
    }
}

#[test]
fn a_loop_is_stopped() {
    let twice = "{doTry: {steps: [{to: 'direct:go'}], doCatch: [{exception: [java.lang.Exception], steps: [{log: a}]}]}}";
    let room = Classroom::new("limits: {steps: 3000, time: 20s}");
    room.assert_stopped(
        &format!("{twice}, {twice}"),
        "The routes ran over 3000 steps  (student.camel.yaml:1)",
    );

    let room = Classroom::new("");
    room.declare_database("jdbc:sqlite::memory:");
    let query =
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r";
    room.assert_stopped(&format!("{{to: 'sql:{query}'}}"), "The routes ran out of time");
    room.hand_in("loop.txt", "($f := function($n) { $f($n + 1) }; $f(0))");
    room.assert_stopped(
        "{to: 'jsonata:loop.txt?inputType=JsonString'}",
        "The routes ran out of time",
    );
    let simple = "{setVariable: {name: r, simple: '${range(1,99999)}'}}, \
        {setBody: {simple: '${forEach(${variable.r},${sum(${variable.r})})}'}}";
    room.assert_stopped(simple, "The routes ran out of time");
    room.assert_reports("{delay: {constant: 999999999999}}", "no reply after 600s");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_and_the_stack_have_an_end() {
    let room = Classroom::new("limits: {steps: 99999999, time: 20s}");
    let out_of_memory = "The routes used over 100 MB of memory";
    room.assert_stopped("{setBody: {simple: '${body}${body}'}}, {to: 'direct:go'}", out_of_memory);
    let megabyte = ["{setBody: {simple: '${body}${body}'}}"; 19].join(", ");
    let flood = "{setHeader: {name: a, simple: '${body}'}}, {split: {simple: '${range(1,999)}', steps: [{log: '${header.a}'}]}}";
    room.assert_stopped(&format!("{megabyte}, {flood}"), out_of_memory);
    room.hand_in("application.properties", "arriero.limits.directDepth=99999999");
    room.assert_stopped("{to: 'direct:go'}", out_of_memory);
}

#[test]
fn what_a_route_says_is_shown_short_and_inert() {
    let room = Classroom::new("");
    let noise = format!("\\e[2J\\r\\u202e{}", "x".repeat(100_000));
    let throw =
        format!("{{throwException: {{exceptionType: java.io.IOException, message: \"{noise}\"}}}}");
    for steps in [throw, format!("{{? \"{noise}\" : a}}")] {
        let report = room.grade(&steps, &[]).stdout;
        assert!(report.contains("[2J") && report.len() < 10_000, "{}", report.len());
        assert!(!report.replace("\\\\", "").contains("\\u001b") && !report.contains('\u{202e}'));
    }
}

//! Real Camel in a child JVM, asked through `tests/camel/Judge.java`, which describes the protocol.

mod catalog;
mod methods;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value as Json, json};

use crate::process::camel_jars;

const SOURCES: [&str; 3] =
    ["tests/camel/Judge.java", "tests/camel/Tables.java", "tests/camel/Throwables.java"];
const JVM_FLAGS: [&str; 4] =
    ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m", "-Duser.timezone=UTC"];
const TIMEOUT: Duration = Duration::from_secs(120);

/// A running Camel. It takes seconds to start, so keep one for many questions.
pub struct Judge {
    jvm: Child,
    replies: Receiver<String>,
}

impl Judge {
    /// Starts a JVM on Camel's jars.
    pub fn start() -> Self {
        let jars = camel_jars().join("*");
        let mut jvm = Command::new("java")
            .args(JVM_FLAGS)
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .arg("-cp")
            .arg(env::join_paths([compile(&jars), jars]).unwrap())
            .arg("Judge")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("java should be on the path");
        let lines = BufReader::new(jvm.stdout.take().unwrap()).lines();
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { jvm, replies }
    }

    /// Puts one request and waits for its reply.
    pub fn ask(&mut self, request: &Json) -> Json {
        let line = format!("{request}\n");
        self.jvm
            .stdin
            .as_ref()
            .unwrap()
            .write_all(line.as_bytes())
            .expect("the JVM should be running");
        let reply = self
            .replies
            .recv_timeout(TIMEOUT)
            .unwrap_or_else(|why| panic!("Camel did not answer {request}: {why}"));
        let reply: Json = serde_json::from_str(&reply).unwrap();
        assert!(
            reply.get("error").is_none(),
            "Camel did not understand {request}: {}",
            reply["error"]["message"]
        );
        reply
    }

    /// A text file from Camel's jars.
    pub fn resource(&mut self, path: &str) -> String {
        self.ask_for_text(&json!({"op": "resource", "path": path}))
    }

    fn ask_for_text(&mut self, request: &Json) -> String {
        self.ask(request)["text"].as_str().unwrap().into()
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        let _ = self.jvm.kill();
        let _ = self.jvm.wait();
    }
}

/// The folder of the compiled sources, which is kept between runs.
fn compile(jars: &Path) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    SOURCES.map(|source| fs::read(source).unwrap()).hash(&mut hasher);
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let classes = cache.join(format!("judge-{:x}", hasher.finish()));
    if !classes.exists() {
        let fresh = tempfile::tempdir_in(cache).unwrap();
        let mut javac = Command::new("javac");
        javac.arg("-cp").arg(jars).arg("-d").arg(fresh.path()).args(SOURCES);
        assert!(javac.status().expect("javac should be on the path").success());
        // Fails only if a test running beside this one has just done the same.
        let _ = fs::rename(fresh.path(), &classes);
    }
    classes
}

/// Rewrites a generated file, and fails if that changed it.
pub fn regenerate(path: &str, text: &str) {
    if fs::read_to_string(path).unwrap_or_default() != text {
        fs::write(path, text).unwrap();
        panic!("{path} was out of date and has been rewritten");
    }
}

#[test]
#[ignore = "needs a JVM and Camel's jars"]
fn the_catalog_is_current_on_camel() {
    let mut judge = Judge::start();
    let table = catalog::derive(|path| judge.resource(path));
    regenerate("crates/syntax/src/catalog/camel.tsv", &table);
}

#[test]
#[ignore = "needs Java 17 and Camel's jars"]
fn the_exception_classes_are_current_on_camel() {
    let mut judge = Judge::start();
    regenerate(
        "crates/core/src/value/exceptions.txt",
        &judge.ask_for_text(&json!({"op": "throwables"})),
    );
    regenerate(
        "crates/model/src/steps/unthrowable.txt",
        &judge.ask_for_text(&json!({"op": "unthrowable"})),
    );
}

#[test]
#[ignore = "needs Java 17 and Camel's jars"]
fn the_media_types_and_zone_names_are_current_on_camel() {
    let mut judge = Judge::start();
    for (path, op) in [
        ("crates/http/src/media_types.txt", "mediaTypes"),
        ("crates/core/src/value/zone_names.txt", "zoneNames"),
    ] {
        regenerate(path, &judge.ask_for_text(&json!({"op": op})));
    }
}

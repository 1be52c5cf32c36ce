//! Submissions as they arrive: nested, zipped, exported, renamed, and saved by Notepad.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use tempfile::TempDir;

use super::{folder, test_in};

const RIGHT: &str = "- from: {uri: 'direct:a', steps: [setBody: {constant: ok}]}\n";
const WRONG: &str = "- from: {uri: 'direct:a', steps: [setBody: {constant: no}]}\n";
const CASES: &str = "cases: [{name: ok, steps: [send: 'direct:a', reply: {body: ok}]}]";

/// A project whose one service is the folder `router`, and an empty class. `settings` is more of the suite.
fn project(settings: &str) -> TempDir {
    folder(&[
        ("p/a.test.yaml", &format!("services: {{router: router}}\n{settings}\n{CASES}")),
        ("p/router/pay.camel.yaml", RIGHT),
        ("class/.keep", ""),
    ])
}

const ONE_FILE: &str = "editable: [router/pay.camel.yaml]";

fn put(home: &Path, name: &str, content: impl AsRef<[u8]>) {
    crate::folders::write(home, [(name, content)]);
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, content) in entries {
        let entry = archive.new_file(*name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = entry.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(content).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// The name, the score and the note of each row.
fn rows(home: &Path, class: &str) -> Vec<String> {
    let rows = test_in(home, &["p", "--submissions", class, "--format=json"]).json();
    let row = |row: &serde_json::Value| {
        let [student, note] = ["student", "note"].map(|key| row[key].as_str().unwrap());
        format!("{student}: {} {note}", row["score"]).trim_end().to_owned()
    };
    rows.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_right_answer_is_found_in_any_layout() {
    let names = [
        "pay.camel.yaml",
        "mio/router/pay.camel.yaml",
        "repo-main/lecciones/20/mio/Router/Pay.camel.YAML",
        "router/pay.camel.yaml.txt",
        "router/pay.camel - copia.yaml",
        "pay (1).camel.yml",
        "ana_pay.yaml",
    ];
    for editable in [ONE_FILE, "editable: [router/*]"] {
        let home = project(editable);
        for (number, name) in names.iter().enumerate() {
            put(home.path(), &format!("class/{number}/{name}"), RIGHT);
        }
        let expected = names.iter().enumerate().map(|(number, name)| {
            format!("{number}: 1 `{name}` stood for `router/pay.camel.yaml`.")
        });
        assert_eq!(rows(home.path(), "class"), expected.collect::<Vec<_>>());
    }
}

#[test]
fn a_name_with_more_words_stands_in_only_for_a_missing_file() {
    let home = project(ONE_FILE);
    let names =
        ["Ana - pay_camel.yaml", "Copia de pay final.camel.yml", "pay.camel_v2.yaml", "pay.txt"];
    for (number, name) in names.iter().enumerate() {
        put(home.path(), &format!("class/{number}/{name}"), RIGHT);
    }
    for (name, text) in [
        ("exact/mio/pay.camel.yaml", RIGHT),
        ("exact/pay final.camel.yaml", WRONG),
        ("other/payment.camel.yaml", RIGHT),
        ("other/pay.pdf", RIGHT),
        ("two/pay v1.yaml", WRONG),
        ("two/pay v2.yaml", RIGHT),
    ] {
        put(home.path(), &format!("class/{name}"), text);
    }
    let found = rows(home.path(), "class");
    let starts =
        names.iter().enumerate().map(|(number, name)| format!("{number}: 1 `{name}` stood"));
    let others = ["exact: 1 `mio/", "other: 0 The submission has no", "two: 0 More than one file"];
    for (number, start) in starts.chain(others.map(String::from)).enumerate() {
        assert!(found[number].starts_with(&start), "{found:#?}");
    }
}

#[test]
fn every_entry_of_an_export_gets_a_row() {
    let (home, right) = (project(ONE_FILE), RIGHT.as_bytes());
    let zipped = zip(&[("router/pay.camel.yaml", right), ("__MACOSX/pay.camel.yaml", b"x")]);
    let entries: [(&str, &[u8]); 13] = [
        ("Ana Díaz_1_assignsubmission_file_/entrega.zip", &zipped),
        ("Beto_2_assignsubmission_file_notas.txt", b"hola"),
        ("Beto_2_assignsubmission_file_pay.camel.yaml", right),
        ("Pay_hugo_attempt_2026-01-01-12-00-00.txt", b"Name: Hugo"),
        ("Pay_hugo_attempt_2026-01-01-12-00-00_pay.camel.yaml", right),
        ("de_la_cruz_late_45_902_pay.camel.yaml", right),
        ("ines.rar", b"Rar!"),
        ("carla.zip", &zipped),
        ("carla/pay.camel.yaml", WRONG.as_bytes()),
        ("dani_LATE_44_901_pay.camel-1.yaml", right),
        ("eva.pdf", b"%PDF"),
        ("fer.zip", b"not a zip"),
        ("gil.zip", &zip(&[("inner.zip", &zipped)])),
    ];
    entries.iter().for_each(|(name, it)| put(home.path(), &format!("class/{name}"), it));
    put(home.path(), "class.zip", zip(&entries));
    let stood = |name: &str| format!("`{name}` stood for `router/pay.camel.yaml`.");
    let expected = [
        format!(
            "Ana Díaz_1_assignsubmission_file_: 1 {}",
            stood("entrega.zip/router/pay.camel.yaml")
        ),
        format!("Beto_2: 1 {}", stood("pay.camel.yaml")),
        format!("Pay_hugo: 1 {}", stood("pay.camel.yaml")),
        format!("carla: 0 {}", stood("pay.camel.yaml")),
        "carla (2): 1".into(),
        format!("dani_44: 1 {}", stood("pay.camel-1.yaml")),
        format!("de_la_cruz_45: 1 {}", stood("pay.camel.yaml")),
        "eva.pdf: 0 The submission has no `router/pay.camel.yaml`. It has `eva.pdf`.".into(),
        "fer: 0 `fer.zip` cannot be read: it is not a zip, or it is cut short.".into(),
        format!("gil: 1 {}", stood("inner.zip/router/pay.camel.yaml")),
        "ines.rar: 0 `ines.rar` was not opened, since it is not a zip. Unpack it, or hand in a zip.".into(),
    ];
    assert_eq!(rows(home.path(), "class"), expected);
    assert_eq!(rows(home.path(), "class.zip"), expected);
    test_in(home.path(), &["p", "--submission=class/carla.zip"]).assert_status(0);
}

#[test]
fn where_two_files_could_be_the_answer_both_are_named() {
    let files = [
        ("both/inicio/router/pay.camel.yaml", WRONG),
        ("both/mio/router/pay.camel.yaml", RIGHT),
        ("copy/router/pay - copia.camel.yaml", WRONG),
        ("copy/router/pay.camel.yaml", RIGHT),
        ("same/a/pay.camel.yaml", RIGHT),
        ("same/b/pay.camel.yaml", RIGHT),
    ];
    let grade = |settings: &str| {
        let home = project(settings);
        files.iter().for_each(|(name, text)| put(home.path(), &format!("class/{name}"), text));
        rows(home.path(), "class")
    };
    let found = grade(ONE_FILE);
    let expected = [
        "both: 0 More than one file could be `router/pay.camel.yaml`: `inicio/router/pay.camel.yaml`, \
         `mio/router/pay.camel.yaml`. None was used; hand in only one.",
        "copy: 1 `router/pay.camel.yaml` was used, and not `router/pay - copia.camel.yaml`.",
        "same: 1 `a/pay.camel.yaml` was used, and not `b/pay.camel.yaml`.",
    ];
    assert_eq!(found, expected);
    let found = grade("editable: [router/*]\nprefer: [20/mio, mio]");
    assert!(found.iter().all(|row| row.contains(": 1 ")), "{found:?}");
}

#[test]
fn a_file_is_told_from_its_namesakes_by_its_folders() {
    let read = |name: &str| format!("{{constant: 'resource:file:{name}/map.jsonata'}}");
    let route = format!("- from: {{uri: 'direct:a', steps: [setBody: {}]}}", read("api"));
    let home = folder(&[
        ("p/a.test.yaml", &format!("editable: [api/map.jsonata, erp/map.jsonata]\n{CASES}")),
        ("p/a.camel.yaml", &route),
        ("p/edi/map.jsonata", "given"),
        ("class/loose/map.jsonata", "ok"),
        ("class/tree/mio/api/map.jsonata", "ok"),
        ("class/tree/mio/edi/map.jsonata", "no"),
        ("class/tree/mio/erp/map.jsonata", "no"),
    ]);
    let found = rows(home.path(), "class");
    assert!(
        found[0].starts_with("loose: 0 `map.jsonata` could be more than one file"),
        "{found:?}"
    );
    assert!(found[1].starts_with("tree: 1 "), "{found:?}");
}

#[test]
fn files_of_her_own_are_found_where_the_project_has_no_answer() {
    let home = project("editable: [router/*]");
    fs::remove_file(home.path().join("p/router/pay.camel.yaml")).unwrap();
    put(home.path(), "class/ana/mio/router/own.camel.yaml", RIGHT);
    put(home.path(), "class/ana/mio/router/own - Copy.camel.yaml", RIGHT);
    put(home.path(), "class/beto/a/router/own.camel.yaml", RIGHT);
    put(home.path(), "class/beto/b/router/own.camel.yaml", WRONG);
    let expected = [
        "ana: 1 `mio/router/own.camel.yaml` stood for `router/own.camel.yaml`.",
        "beto: 0 More than one folder could be the answer: `a/`, `b/`. Hand in only one.",
    ];
    assert_eq!(rows(home.path(), "class"), expected);
}

#[test]
fn the_clones_of_a_classroom_are_graded_and_a_whole_folder_takes_one_sentence() {
    let home = project("editable: [router/*]");
    for name in ["pay.camel.yaml", "a.txt", "b.txt", "c.txt"] {
        put(home.path(), &format!("class/l20-submissions/l20-ana/mio/router/{name}"), RIGHT);
    }
    put(home.path(), "class/l20-submissions/l20-beto/README.md", "");
    let expected = [
        "l20-ana: 1 4 files in `mio/` stood for those with the same paths in the project.",
        "l20-beto: 0 The submission has no file like `router/*`.",
    ];
    assert_eq!(rows(home.path(), "class"), expected);
}

#[test]
fn notepads_encodings_are_read() {
    let home = project(ONE_FILE);
    let text = format!("\u{feff}# lección\r\n{RIGHT}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let saved = [
        ("ansi", [b"# lecci\xf3n\r\n", RIGHT.as_bytes()].concat()),
        ("be", utf16(u16::to_be_bytes)),
        ("bom", text.clone().into_bytes()),
        ("le", utf16(u16::to_le_bytes)),
    ];
    for (name, bytes) in saved {
        put(home.path(), &format!("class/{name}/router/pay.camel.yaml"), bytes);
    }
    let expected = [
        "ansi: 1 `router/pay.camel.yaml` is not UTF-8, so each accented letter was read as `\u{fffd}`, \
         as Camel reads it. Save it as UTF-8.",
        "be: 1 `router/pay.camel.yaml` was read as UTF-16BE. Save it as UTF-8.",
        "bom: 1",
        "le: 1 `router/pay.camel.yaml` was read as UTF-16LE. Save it as UTF-8.",
    ];
    assert_eq!(rows(home.path(), "class"), expected);
}

#[test]
fn an_archive_is_held_to_its_limits() {
    let limits = "properties: {arriero.limits.submissionSize: 100000, arriero.limits.archiveEntries: 5, \
        arriero.limits.classSize: 100000}";
    let home = project(&format!("{ONE_FILE}\n{limits}"));
    let large = zip(&[("pay.camel.yaml", &[b'#'; 100_001])]);
    let plain = zip(&[("pay.camel.yaml", RIGHT.as_bytes())]);
    put(home.path(), "class/deep.zip", (0..3).fold(plain, |inner, _| zip(&[("a.zip", &inner)])));
    put(home.path(), "class/large.zip", &large);
    put(
        home.path(),
        "class/many.zip",
        zip(&["a", "b", "c", "d", "e", "f"].map(|it| (it, &[][..]))),
    );
    let found = rows(home.path(), "class");
    assert_eq!(found.len(), 3);
    for (row, limit) in found.iter().zip(["archiveDepth", "submissionSize", "archiveEntries"]) {
        assert!(row.contains(": 0 ") && row.contains(&format!("arriero.limits.{limit}")), "{row}");
    }
    let run = test_in(home.path(), &["p", "--submissions=class/large.zip"]);
    run.assert_status(2);
    assert!(run.stderr.contains("(arriero.limits.classSize)"), "{}", run.stderr);
}

#[test]
#[cfg(unix)]
fn no_entry_of_an_archive_is_written_outside() {
    let home = project(ONE_FILE);
    let target = home.path().join("escaped");
    let rooted = target.to_str().unwrap();
    // The writer tidies names, so they are spoilt afterwards.
    let climbing = format!("{}{}", "UP/".repeat(12), &rooted[1..]);
    let entries = [(&*climbing, &b"x"[..]), (&*format!("ROOT{rooted}"), b"x"), ("ana/a.txt", b"x")];
    let mut bytes = zip(&entries);
    for (from, to) in [(&b"UP/"[..], &b"../"[..]), (b"ROOT/", b"/////")] {
        while let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
            bytes[at..at + to.len()].copy_from_slice(to);
        }
    }
    put(home.path(), "class.zip", &bytes);
    put(home.path(), "class/ana.zip", &bytes);
    for class in ["class.zip", "class"] {
        assert_eq!(rows(home.path(), class).len(), 1);
        assert!(!target.exists());
    }
}

/// The worker is suspended for longer than its case may take in real time.
#[test]
#[cfg(target_os = "linux")]
fn a_pause_of_the_process_costs_no_case() {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process_group};

    let route = "- from: {uri: 'direct:a', steps: [setBody: {constant: ok}, to: 'file:out?fileName=begun']}";
    let rows: Vec<_> = (0..60).map(|row| format!("{{n: {row}}}")).collect();
    let suite = format!(
        "limits: {{time: 300ms}}\ncases: [{{name: c<n>, table: [{}], steps: [send: 'direct:a', reply: {{body: ok}}]}}]",
        rows.join(", ")
    );
    let home = folder(&[("p/a.camel.yaml", route), ("p/a.test.yaml", &suite), ("tmp/.keep", "")]);
    let scratch = home.path().join("tmp");
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.args(["test", "p"]).current_dir(home.path()).env("TMPDIR", &scratch);
    let mut grader = command.process_group(0).stdout(Stdio::piped()).spawn().unwrap();
    let has_begun = || {
        let mut workers = fs::read_dir(&scratch).unwrap().flatten();
        workers.any(|folder| folder.path().join("project/out/begun").exists())
    };
    while !has_begun() && grader.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    let group = Pid::from_child(&grader);
    kill_process_group(group, Signal::STOP).unwrap();
    std::thread::sleep(Duration::from_millis(3200));
    kill_process_group(group, Signal::CONT).unwrap();
    let report = String::from_utf8(grader.wait_with_output().unwrap().stdout).unwrap();
    assert!(report.contains("60 of 60 cases passed"), "{report}");
}

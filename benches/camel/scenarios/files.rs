//! Files that appear in a folder which a route polls.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use super::in_process::received;
use crate::program::{BenchProcess, Side, peaks, routes};
use crate::usage::Sample;
use crate::{Bench, folders};

pub fn small(bench: &mut Bench) {
    let count = bench.size(10_000);
    let files: Vec<_> =
        (0..count).map(|n| (format!("order-{n}.csv"), line(n).repeat(10))).collect();
    let mut all = bench.start(&routes("files"), &[format!("count={count}")]);
    let turn = |program: &mut BenchProcess| {
        let home = program.home.path().to_owned();
        // They appear all at once, since a folder may be renamed over an empty one.
        folders::write(&home.join("next"), files.iter().cloned());
        let sample = program.measure(count, |program| {
            fs::rename(home.join("next"), home.join("small")).unwrap();
            received(program);
        });
        for (name, text) in &files {
            assert_eq!(fs::read_to_string(home.join("out").join(name)).unwrap(), *text);
        }
        fs::remove_dir_all(home.join("out")).unwrap();
        sample
    };
    bench.warm_up(&mut all, turn);
    let samples = bench.take_turns(&mut all, 3, turn);
    bench.report.rate("10,000 files of 1 kB, from folder to folder", &samples);
}

/// A kind of large file, and the folder of the route that splits it.
#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    folder: &'static str,
    /// What stands before the lines, around each, between them and after them.
    frame: [&'static str; 5],
}

const TEXT: Kind = Kind { name: "", folder: "large", frame: ["", "", "", "\n", "\n"] };
const STRUCTURED: [Kind; 3] = [
    Kind { name: "CSV ", folder: "csv", ..TEXT },
    Kind { name: "XML ", folder: "xml", frame: ["<lines>", "<line>", "</line>", "\n", "</lines>"] },
    Kind {
        name: "JSON ",
        folder: "json",
        frame: [r#"{"lines":["#, r#"{"line":""#, r#""}"#, ",\n", "]}"],
    },
];

pub fn large(bench: &mut Bench) {
    measure_large(bench, TEXT, bench.runtimes());
}

pub fn structured(bench: &mut Bench) {
    for kind in STRUCTURED {
        // These rows are about arriero's own memory, so Camel is left out.
        measure_large(bench, kind, vec![Side::Arriero]);
    }
}

fn measure_large(bench: &mut Bench, kind: Kind, sides: Vec<Side>) {
    let (folder, lines) = (tempfile::tempdir().unwrap(), bench.size(10_000_000));
    let start = |side| BenchProcess::start(side, routes("files"), &["count=1".into()]);
    let mut all: Vec<_> = sides.into_iter().map(start).collect();
    bench.warm_up(&mut all, split(kind, &folder.path().join("warm-up"), lines / 20));
    let samples = bench.take_turns(&mut all, 1, split(kind, &folder.path().join("whole"), lines));
    let name = kind.name;
    bench.report.rate(&format!("Lines of a 1 GB {name}file, by a streaming `split`"), &samples);
    bench.report.cost(&format!("Memory for that 1 GB {name}file, MB"), &peaks(&all));
}

/// Writes a file, and returns a turn at splitting it.
fn split(kind: Kind, file: &Path, lines: usize) -> impl FnMut(&mut BenchProcess) -> Sample {
    let [head, before, after, between, tail] = kind.frame;
    let mut output = BufWriter::new(File::create(file).unwrap());
    for number in 0..lines {
        let start = if number == 0 { head } else { between };
        write!(output, "{start}{before}{}{after}", line(number).trim_end()).unwrap();
    }
    output.write_all(tail.as_bytes()).unwrap();
    output.flush().unwrap();
    let mut turns = 0;
    move |program| {
        turns += 1;
        program.measure(lines, |program| {
            let name = format!("{}/{lines}-{turns}", kind.folder);
            fs::hard_link(file, program.home.path().join(name)).unwrap();
            // A row of CSV prints with a space after each comma.
            let last = program.read_log_to("The last line is ").0.replace(", ", ",");
            let (index, body) = last.split_once(' ').unwrap();
            assert_eq!(index, (lines - 1).to_string());
            assert!(body.contains(line(lines - 1).trim_end()), "{body}");
        })
    }
}

/// A line of 100 bytes.
pub fn line(number: usize) -> String {
    format!("{number:010},T-501,CAFE-500,2,149.90,{:.<64}\n", "Ground coffee from Chiapas")
}

//! The results, as Markdown tables.

use std::collections::BTreeMap;

use crate::job_report::{JobGroup, JobRatio};
use crate::program::{BySide, Side};
use crate::usage::Sample;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    JobSummary,
    Jobs(JobGroup),
    Rates,
    Costs,
    Bare,
    Each,
    Tools,
}

impl Table {
    pub fn heading(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Table::JobSummary => (
                "Whole jobs: Camel's CPU time ÷ arriero's",
                &["", "Geometric mean", "Worst", "The worst job"],
            ),
            Table::Jobs(group) => (
                group.title(),
                &[
                    "CPU µs",
                    "50 items: arriero",
                    "Camel",
                    "Ratio",
                    "5,000: arriero",
                    "Camel",
                    "Ratio",
                ],
            ),
            Table::Rates => (
                "Work done: more is better",
                &["Per CPU-second", "arriero", "Camel", "Ratio", "Per second: arriero", "Camel"],
            ),
            Table::Costs => ("Time and memory: less is better", &["", "arriero", "Camel", "Ratio"]),
            Table::Bare => ("Beside a bare program", &["", "arriero", "Bare", "arriero ÷ bare"]),
            Table::Each => (
                "Each step, function and component",
                &["CPU time, ns", "arriero", "Camel", "Ratio"],
            ),
            Table::Tools => ("Lint, test and the library", &["", "Time, ms", "Memory, MB"]),
        }
    }
}

#[derive(Default)]
pub struct Report {
    /// The cells of each row of each table.
    pub rows: BTreeMap<Table, Vec<Vec<String>>>,
    pub jobs: Vec<JobRatio>,
}

/// One figure of each sample.
pub fn figures(samples: &BySide<Vec<Sample>>, figure: fn(&Sample) -> f64) -> BySide<Vec<f64>> {
    samples.iter().map(|(side, samples)| (*side, samples.iter().map(figure).collect())).collect()
}

impl Report {
    /// Adds a row, and shows it at once.
    pub fn row(&mut self, table: Table, cells: &[&str]) {
        eprintln!("| {} |", cells.join(" | "));
        self.rows.entry(table).or_default().push(cells.iter().map(|&cell| cell.into()).collect());
    }

    /// Adds how much work each side does for its CPU time, and for the time on the wall.
    pub fn rate(&mut self, title: &str, samples: &BySide<Vec<Sample>>) {
        let rates = figures(samples, Sample::per_cpu_second);
        let ratio = ratio(&rates, Side::Arriero, Side::Camel).map_or(String::new(), times);
        let [ours, camel] = summaries(&rates, Side::Camel);
        let wall = figures(samples, Sample::per_second);
        let [our_wall, camel_wall] = [Side::Arriero, Side::Camel]
            .map(|side| wall.get(&side).map_or(String::new(), |wall| short(median(wall))));
        self.row(Table::Rates, &[title, &ours, &camel, &ratio, &our_wall, &camel_wall]);
        let micros = figures(samples, |sample| 1e6 / sample.per_cpu_second());
        self.beside_bare(&format!("{title}: CPU µs for each"), &micros);
    }

    /// Adds something of which less is better.
    pub fn cost(&mut self, title: &str, costs: &BySide<Vec<f64>>) {
        let ratio = ratio(costs, Side::Camel, Side::Arriero).map_or(String::new(), times);
        let [ours, camel] = summaries(costs, Side::Camel);
        self.row(Table::Costs, &[title, &ours, &camel, &ratio]);
        self.beside_bare(title, costs);
    }

    fn beside_bare(&mut self, title: &str, costs: &BySide<Vec<f64>>) {
        if let Some(ratio) = ratio(costs, Side::Arriero, Side::Bare) {
            let [ours, bare] = summaries(costs, Side::Bare);
            self.row(Table::Bare, &[title, &ours, &bare, &format!("{ratio:.2}")]);
        }
    }

    pub fn tables(&self) -> String {
        let table = |(table, rows): (&Table, &Vec<Vec<String>>)| {
            let rows: String =
                rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
            let (title, columns) = table.heading();
            let rule = "--:|".repeat(columns.len() - 1);
            format!("### {title}\n\n| {} |\n|---|{rule}\n{rows}\n", columns.join(" | "))
        };
        self.rows.iter().map(table).collect()
    }
}

/// One side's median over another's, if both took part.
pub fn ratio(figures: &BySide<Vec<f64>>, above: Side, below: Side) -> Option<f64> {
    Some(median(figures.get(&above)?) / median(figures.get(&below)?))
}

/// The cells of arriero and of a rival.
pub fn summaries(figures: &BySide<Vec<f64>>, rival: Side) -> [String; 2] {
    [Side::Arriero, rival].map(|side| figures.get(&side).map_or(String::new(), |it| summary(it)))
}

pub fn median(figures: &[f64]) -> f64 {
    let mut sorted = figures.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

/// The median, and the range.
pub fn summary(figures: &[f64]) -> String {
    let bound = |pick: fn(f64, f64) -> f64| short(figures.iter().copied().reduce(pick).unwrap());
    match figures.len() {
        1 => short(figures[0]),
        _ => format!("{} ({} to {})", short(median(figures)), bound(f64::min), bound(f64::max)),
    }
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.*}x", usize::from(ratio < 100.0))
}

pub fn short(number: f64) -> String {
    match number {
        1e6.. => format!("{:.2}M", number / 1e6),
        1e4.. => format!("{:.0}k", number / 1e3),
        100.0.. => format!("{number:.0}"),
        10.0.. => format!("{number:.1}"),
        _ => format!("{number:.2}"),
    }
}

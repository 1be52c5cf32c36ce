//! Writes the results into docs/performance.md, its chart, and the README's headline.

use std::fs;
use std::path::Path;

use crate::chart;
use crate::job_report::JobGroup;
use crate::process::repository;
use crate::report::{Report, Table};

/// What a run writes into a page goes between these lines.
const MARKS: [&str; 2] = ["<!-- cargo bench --profile dist -- --write -->\n", "<!-- end -->\n"];
const CHART: &str = "\n![The ratios of the tables below](performance.svg)\n\n";
const PAGE: &str = "docs/performance.md";

/// The tables that several scenarios fill, each with some of the rows.
const SHARED: [Table; 4] = [Table::Rates, Table::Costs, Table::Bare, Table::Tools];
/// The tables that are measured whole or not at all.
const WHOLE: [Table; 4] = [
    Table::JobSummary,
    Table::Jobs(JobGroup::Profiled),
    Table::Jobs(JobGroup::Untuned),
    Table::Each,
];
/// The tables whose rows get a bar, each with the column that says how many times better than Camel.
const CHARTED: [(Table, usize); 3] = [(Table::JobSummary, 1), (Table::Rates, 3), (Table::Costs, 3)];

impl Report {
    /// Adds the rows of the page that this run has not measured, in their places.
    pub fn keep_other_rows(&mut self) {
        let page = fs::read_to_string(repository(PAGE)).unwrap();
        for table in WHOLE {
            self.rows.entry(table).or_insert_with(|| rows_in(&page, table));
        }
        for table in SHARED {
            let mut rows = rows_in(&page, table);
            for measured in self.rows.remove(&table).unwrap_or_default() {
                match rows.iter_mut().find(|row| row[0] == measured[0]) {
                    Some(row) => *row = measured,
                    None => rows.push(measured),
                }
            }
            self.rows.insert(table, rows);
        }
    }

    pub fn write_pages(&self) {
        let bars = CHARTED.iter().flat_map(|(table, column)| {
            self.rows.get(table).into_iter().flatten().filter_map(|row| {
                Some((row[0].clone(), row[*column].strip_suffix('x')?.parse().ok()?))
            })
        });
        let page = repository(PAGE);
        fs::write(page.with_extension("svg"), chart::draw(&Vec::from_iter(bars))).unwrap();
        rewrite(&page, &[CHART, &self.tables()].concat());
        if let Some(headline) = self.headline() {
            rewrite(&repository("README.md"), &headline);
        }
    }
}

/// The cells of a table as the page has them.
fn rows_in(page: &str, table: Table) -> Vec<Vec<String>> {
    let (_, rest) = page.split_once(&format!("### {}\n\n", table.heading().0)).unwrap();
    let rows = rest.lines().skip(2).map_while(|line| line.strip_prefix("| ")?.strip_suffix(" |"));
    rows.map(|row| row.split(" | ").map(String::from).collect()).collect()
}

fn rewrite(page: &Path, figures: &str) {
    let text = fs::read_to_string(page).unwrap();
    let before = text.split_once(MARKS[0]).unwrap().0;
    let after = text.split_once(MARKS[1]).unwrap().1;
    fs::write(page, [before, MARKS[0], figures, MARKS[1], after].concat()).unwrap();
}

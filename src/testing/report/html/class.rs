//! A class's page: the marks that most failed, the spread of scores, and the table.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{header, page, prose, verdict};
use crate::terminal::push_line;
use crate::testing::report::{Class, escape};

/// How many of the most failed marks are listed.
const MOST_FAILED: usize = 5;
/// The most bars for the scores.
const BARS: f64 = 20.0;

impl Class<'_> {
    /// The page. `reports` is the folder of the students' own pages, if they have any.
    pub fn html(&self, reports: Option<&str>) -> String {
        let whole = self.rows.iter().filter(|row| !row.passed.contains(&false)).count();
        let subtitle = format!("{} graded; {whole} passed every case", self.rows.len());
        let mean = format!("{:.1}", self.mean());
        let body = format!(
            "{}<main class=overview>\n{}{}</main>\n{}",
            header(&self.name, &subtitle, &mean, self.max_score(), "on average"),
            self.most_failed(),
            self.spread(),
            self.table(reports)
        );
        page(&self.name, "", &body)
    }

    fn most_failed(&self) -> String {
        let mut cases: Vec<_> = (0..self.cases.len()).filter(|&at| self.failures(at) > 0).collect();
        cases.sort_by_cached_key(|&at| Reverse(self.failures(at)));
        let mut html = String::from("<section>\n<h2>Most failed marks</h2>\n<div class=card>\n");
        if cases.is_empty() {
            push_line!(html, "<p class=mark>Nobody failed any.</p>");
        }
        for &at in cases.iter().take(MOST_FAILED) {
            let (failed, all, name) =
                (self.failures(at), self.rows.len(), escape(&self.cases[at].name));
            let mut reasons = BTreeMap::<_, usize>::new();
            for reason in self.rows.iter().filter_map(|row| row.reasons[at].as_ref()) {
                *reasons.entry(reason).or_default() += 1;
            }
            let commonest = reasons.into_iter().max_by_key(|(_, count)| *count);
            let commonest =
                commonest.map(|(why, count)| format!("{count} of them: {}", prose(why)));
            push_line!(
                html,
                "<div class=hard><p class=mark><i>{}</i><span>{name}</span><data>{failed} of {all}</data></p>\
                 <p class=bar><i style=\"width:{}%\"></i></p><small>{}</small></div>",
                at + 1,
                failed * 100 / all,
                commonest.unwrap_or_default()
            );
        }
        html + "</div>\n</section>\n"
    }

    /// Each bar counts the scores from its own number up to the next bar's.
    fn spread(&self) -> String {
        let step = (self.max_score() / BARS).ceil().max(1.0);
        let mut counts = vec![0; (self.max_score() / step) as usize + 1];
        self.rows.iter().for_each(|row| counts[(row.score / step) as usize] += 1);
        let tallest = counts.iter().copied().fold(1, usize::max);
        let mut html = String::from("<section>\n<h2>Scores</h2>\n<div class=\"card spread\">\n");
        for (at, count) in counts.into_iter().enumerate() {
            let (height, score) = (count * 80 / tallest, at as f64 * step);
            let bar = (count > 0).then(|| format!("{count}<i style=\"height:{height}%\"></i>"));
            push_line!(html, "<p>{}<small>{score}</small></p>", bar.unwrap_or_default());
        }
        html + "</div>\n</section>\n"
    }

    fn table(&self, reports: Option<&str>) -> String {
        let names: Vec<_> = self.cases.iter().map(|case| escape(&case.name)).collect();
        let mut html =
            String::from("<h2>Students</h2>\n<div class=\"card wide\"><table class=class>\n");
        push_line!(html, "<thead><tr><th>Student<th>Points");
        for (name, number) in names.iter().zip(1..) {
            push_line!(html, "<th title=\"{name}\">{number}");
        }
        push_line!(html, "<th>Note\n<tbody>");
        for row in &self.rows {
            let mut student = escape(&row.student);
            if let Some(folder) = reports {
                let file = utf8_percent_encode(&row.folder, NON_ALPHANUMERIC);
                student = format!("<a href=\"{folder}/{file}.html\">{student}</a>");
            }
            let marks = row.passed.iter().map(|&passed| verdict(passed));
            let marks: String =
                marks.map(|(class, sign)| format!("<td class={class}>{sign}")).collect();
            push_line!(html, "<tr><th>{student}<td>{}{marks}<td>{}", row.score, escape(&row.note));
        }
        push_line!(html, "</table></div>\n<h2>Cases</h2>\n<div class=card>");
        for (at, name) in names.iter().enumerate() {
            let (number, share) = (at + 1, self.pass_rate(at));
            push_line!(
                html,
                "<p class=mark><i>{number}</i><span>{name}</span><data>{share}% passed</data></p>"
            );
        }
        html + "</div>\n"
    }
}

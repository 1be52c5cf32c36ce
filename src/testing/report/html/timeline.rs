//! A case's calls and waits, each placed on the case's own stretch of virtual time.

use std::fmt::Write;

use crate::terminal::push_line;
use crate::testing::report::escape;
use crate::testing::verdict::{Kind, Moment};

/// The shortest stretch, in seconds, so that the millisecond of a `send` does not look like a wait.
const LEAST: f64 = 0.5;

pub fn html(timeline: &[Moment]) -> String {
    if timeline.is_empty() {
        return "<p class=check><small>No call, branch or wait.</small></p>\n".into();
    }
    let whole = timeline.iter().filter_map(|moment| moment.seconds).fold(LEAST, f64::max);
    let mut html = String::from("<table class=timeline>\n");
    for (at, Moment { seconds, place, kind, what }) in timeline.iter().enumerate() {
        let class = match kind {
            Kind::Send => "send",
            Kind::Call => "call",
            Kind::Branch => "branch",
            Kind::Failure => "failure",
            Kind::Wait => "wait",
            Kind::Gap => "gap",
        };
        let start = seconds.or_else(|| timeline[..at].last()?.seconds).unwrap_or_default();
        let end = timeline.get(at + 1).and_then(|next| next.seconds).unwrap_or(start);
        let (left, width) = (100.0 * start / whole, 100.0 * (end - start) / whole);
        let time = seconds.map(|seconds| format!("{seconds:.2} s")).unwrap_or_default();
        let (what, place) = (escape(what), escape(place));
        let short = place
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .replace(".camel.yaml", "")
            .replace(".yaml", "");
        push_line!(
            html,
            "<tr class={class}><td>{time}<td><i style=\"margin-left:{left:.1}%;width:{width:.1}%\"></i>\
             <td>{what}<td title=\"{place}\">{short}"
        );
    }
    html + "</table>\n"
}

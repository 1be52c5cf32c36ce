//! A case's calls and waits, each placed on the case's own stretch of virtual time.

use maud::{Markup, html};

use crate::verdict::{Kind, TimelineEntry};
use crate::{Language, translated};

/// The shortest stretch, in seconds, so that the millisecond of a `send` does not look like a wait.
const LEAST: f64 = 0.5;

pub(super) fn html(timeline: &[TimelineEntry], language: Language) -> Markup {
    let duration = timeline.iter().filter_map(|entry| entry.seconds).fold(LEAST, f64::max);
    html! {
        @if timeline.is_empty() {
            p.check {
                small { (translated!(language, "No call, branch or wait.", "Ninguna llamada, rama ni espera.")) }
            }
        } @else {
            table.timeline {
                @for index in 0..timeline.len() { (row(timeline, index, duration)) }
            }
        }
    }
}

/// One entry, with a bar that lasts until the next. `duration` is that of the whole case.
fn row(timeline: &[TimelineEntry], index: usize, duration: f64) -> Markup {
    let TimelineEntry { seconds, place, kind, what } = &timeline[index];
    let class = match kind {
        Kind::Send => "send",
        Kind::Call => "call",
        Kind::Branch => "branch",
        Kind::Failure => "failure",
        Kind::Wait => "wait",
        Kind::Fault => "fault",
        Kind::Gap => "gap",
    };
    let start = seconds.or_else(|| timeline[..index].last()?.seconds).unwrap_or_default();
    let end = timeline.get(index + 1).and_then(|next| next.seconds).unwrap_or(start);
    let left = 100.0 * start / duration;
    let width = 100.0 * (end - start) / duration;
    let bar_style = format!("margin-left:{left:.1}%;width:{width:.1}%");
    let time = seconds.map(|seconds| format!("{seconds:.2} s")).unwrap_or_default();
    let file_and_line = place.rsplit('/').next().unwrap_or_default();
    let short_place = file_and_line.replace(".camel.yaml", "").replace(".yaml", "");
    html! {
        tr class=(class) {
            td { (time) }
            td { i style=(bar_style) {} }
            td { (what) }
            td title=(place) { (short_place) }
        }
    }
}

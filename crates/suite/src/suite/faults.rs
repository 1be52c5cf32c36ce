//! The `faults` of a case: what a search may make go wrong, and how far it goes.

use std::time::Duration;

use arriero_core::options::{Loader, Millis, OptionValue, Settings};
use arriero_core::{choices, options};
use arriero_syntax::source::Text;
use arriero_syntax::yaml::{Kind, Node};

use super::data::{invalid, map, one_or_more};
use super::{Glob, read_paths};

choices! {
    /// Something that can go wrong. `docs/faults.md` says what each one does.
    pub enum FaultKind {
        Crash = "crash",
        Refused = "refused",
        Timeout = "timeout",
        LateReply = "lateReply",
        Unavailable = "503",
        LostReply = "lostReply",
        FailedStatement = "failedStatement",
        Duplicate = "duplicate",
        Reorder = "reorder",
    }
}

impl FaultKind {
    /// Every kind, in the order in which a search tries them.
    pub const ALL: [FaultKind; 9] = [
        FaultKind::Crash,
        FaultKind::Refused,
        FaultKind::Timeout,
        FaultKind::LateReply,
        FaultKind::Unavailable,
        FaultKind::LostReply,
        FaultKind::FailedStatement,
        FaultKind::Duplicate,
        FaultKind::Reorder,
    ];
}

options! {
    struct Options {
        /// How many runs with two faults follow those with one.
        "pairs" => pairs: u32 = "100",
        /// Picks the pairs.
        "seed" => seed: u64 = "1",
        /// How long the services get to recover from a fault before a check looks.
        "settle" => settle: Millis = "1m",
    }
}

/// What one scenario is searched for.
#[derive(Clone, Debug)]
pub struct FaultPlan {
    pub kinds: Vec<FaultKind>,
    /// The files or the `file:line`s at which faults happen; if there are none, everywhere.
    places: Vec<Glob>,
    pub pairs: usize,
    pub seed: u64,
    pub settle: Duration,
}

impl FaultPlan {
    /// Reads `all`, one kind, a list of kinds, or a map with those under `kinds`.
    pub(super) fn read(case: &mut Settings) -> Option<FaultPlan> {
        let (key, mut node) = case.entry("faults")?;
        if !matches!(node.kind, Kind::Map(_)) {
            let kinds = Text::new("kinds", key.span());
            node = Node::map(node.span, vec![(kinds, node)]);
        }
        map(case.loader, &key, node, |settings| {
            let kinds = match settings.entry("kinds") {
                Some((_, node)) => read_kinds(node, settings.loader),
                None => Some(FaultKind::ALL.into()),
            };
            let places = read_paths(settings, "at");
            let Options { pairs, seed, settle } = Options::read(settings)?;
            let (pairs, settle) = (pairs as usize, settle.duration());
            Some(FaultPlan { kinds: kinds?, places, pairs, seed, settle })
        })
    }

    /// Whether faults happen at a place, which is `file:line` or the name of a service.
    pub(crate) fn covers(&self, place: &str) -> bool {
        let file = place.rsplit_once(':').map_or(place, |(file, _)| file);
        self.places.is_empty() || self.places.iter().any(|it| it.matches(file) || it.matches(place))
    }
}

fn read_kinds(node: Node, loader: Loader) -> Option<Vec<FaultKind>> {
    if matches!(&node.kind, Kind::List(items) if items.is_empty()) {
        let error = invalid(node.span, "this list has no kind of fault");
        return loader.report.refuse(error.help("write `all`, or leave `faults` out"));
    }
    let mut kinds = Vec::new();
    for item in one_or_more(node) {
        match loader.text("faults", &item)? {
            text if text == *"all" => kinds.extend(FaultKind::ALL),
            text => kinds.push(loader.report.ok(FaultKind::parse(&text, loader))?),
        }
    }
    Some(kinds)
}

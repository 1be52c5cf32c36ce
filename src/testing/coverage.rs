//! Which steps and branches there are, so that a report can say which of them ran.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::check::Program;
use crate::model::steps::Branch;
use crate::model::{Step, StepKind};
use crate::source::Span;
use crate::terminal::printable;
use crate::value::Class;

/// A step or a branch of a route.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Point {
    pub place: String,
    /// Such as `setBody`, or `when ${body} > 1`.
    pub label: String,
    pub is_branch: bool,
    /// Whether it is in a file that students write.
    pub is_editable: bool,
}

/// The points of all services, in the order written.
#[derive(Default)]
pub struct Points {
    pub all: Vec<Point>,
    /// By service, place, and whether it is a branch.
    index: HashMap<(usize, Span, bool), usize>,
}

impl Points {
    /// Adds a service's points. `is_editable` is asked about paths.
    pub fn add(&mut self, service: usize, program: &Program, is_editable: impl Fn(&str) -> bool) {
        let mut add = |span: Span, is_branch, label: &str| {
            self.index.entry((service, span, is_branch)).or_insert_with(|| {
                let place = program.sources.place(span);
                let is_editable = is_editable(place.rsplit_once(':').unwrap_or_default().0);
                let (place, label) = (printable(&place), printable(label));
                self.all.push(Point { place, label, is_branch, is_editable });
                self.all.len() - 1
            });
        };
        for route in &program.routes {
            visit(&route.steps, &mut add);
            for clause in &route.recovery.clauses {
                add(clause.span, true, &catching("onException", &clause.classes));
                visit(&clause.steps, &mut add);
            }
        }
    }

    /// The index of a point in [`Points::all`].
    pub fn find(&self, service: usize, span: Span, is_branch: bool) -> Option<usize> {
        self.index.get(&(service, span, is_branch)).copied()
    }
}

fn visit(steps: &[Step], add: &mut impl FnMut(Span, bool, &str)) {
    Step::walk(steps, &mut |step| {
        let label = |name: &str, branch: &Branch| match &branch.condition {
            Some(condition) => format!("{name} {}", condition.text),
            None => "otherwise".to_owned(),
        };
        match &step.kind {
            // They only hold other steps, so the engine never reports them.
            StepKind::Group(_) | StepKind::Transacted(_) => return,
            _ => add(step.name.span(), false, &step.name),
        }
        match &step.kind {
            StepKind::Choice(choice) => {
                choice.branches.iter().for_each(|it| add(it.span, true, &label("when", it)));
            }
            StepKind::Filter(branch) => add(branch.span, true, &label("filter", branch)),
            StepKind::Try(attempt) => attempt.catches.iter().for_each(|catch| {
                add(catch.span, true, &catching("doCatch", &catch.classes));
            }),
            StepKind::Breaker(breaker) => {
                breaker.fallback.iter().for_each(|(span, _)| add(*span, true, "onFallback"));
            }
            _ => {}
        }
    });
}

fn catching(name: &str, classes: &[(Class, Span)]) -> String {
    let classes: Vec<_> = classes.iter().map(|(class, _)| class.simple_name()).collect();
    format!("{name} {}", classes.join(", "))
}

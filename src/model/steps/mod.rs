//! Steps. Each kind is a row of [`STEPS`], a variant of [`StepKind`], and an arm where the engine
//! lowers it.

mod branch;
mod catch;
mod flow;
mod message;
mod send;
mod split;

pub use branch::{Branch, Choice};
pub use catch::{Catch, Try};
pub use flow::{Log, Throw, Transacted};
pub use message::{Convert, Place, Store};
pub use send::{Address, DynamicOptions, Send, SendOptions};
pub use split::{Split, SplitOptions};

use std::sync::Arc;

use super::NamePattern;
use super::element::Labels;
use crate::catalog::Scope;
use crate::exchange::Pattern;
use crate::formats::Codec;
use crate::lang::Expression;
use crate::options::{Loader, OptionTables, Settings, unknown_name};
use crate::source::{Diagnostic, Text};
use crate::yaml::Node;

/// Every step that arriero runs.
pub static STEPS: &[&[StepType]] =
    &[send::STEPS, message::STEPS, branch::STEPS, split::STEPS, catch::STEPS, flow::STEPS];

/// A kind of step, as it is written.
pub struct StepType {
    pub name: &'static str,
    pub help: &'static str,
    pub options: OptionTables,
    load: fn(&mut Settings) -> Option<StepKind>,
}

/// One step of a route.
#[derive(Debug)]
pub struct Step {
    /// The step's name, such as `setBody`. Its span identifies the step in traces and failures.
    pub name: Text,
    pub id: Option<Text>,
    pub kind: StepKind,
}

/// What a step does.
#[derive(Debug)]
pub enum StepKind {
    Send(Box<Send>),
    Set(Place, Expression),
    Remove(Store, Expression),
    RemoveMatching {
        store: Store,
        pattern: NamePattern,
        except: Option<NamePattern>,
    },
    Convert(Convert),
    Marshal(Arc<dyn Codec>),
    Unmarshal(Arc<dyn Codec>),
    SetPattern(Pattern),
    /// `script`: an expression evaluated for its effect.
    Evaluate(Expression),
    Log(Log),
    Choice(Choice),
    Filter(Branch),
    Split(Split),
    Try(Try),
    Transacted(Transacted),
    /// `step` and `pipeline`.
    Group(Vec<Step>),
    Delay(Expression),
    Throw(Throw),
    Stop,
    /// A step whose error has been reported, with any steps that were inside it.
    Invalid(Vec<Step>),
}

impl Step {
    /// The lists of steps directly inside this one.
    pub fn blocks(&self) -> Vec<&[Step]> {
        match &self.kind {
            StepKind::Choice(choice) => {
                choice.branches.iter().map(|branch| &branch.steps[..]).collect()
            }
            StepKind::Try(attempt) => {
                let catches = attempt.catches.iter().map(|catch| &catch.steps[..]);
                std::iter::once(&attempt.steps[..])
                    .chain(catches)
                    .chain(attempt.finally.as_deref())
                    .collect()
            }
            StepKind::Filter(Branch { steps, .. })
            | StepKind::Split(Split { steps, .. })
            | StepKind::Group(steps)
            | StepKind::Invalid(steps) => vec![steps],
            _ => vec![],
        }
    }

    /// Calls `visit` on each of `steps` and on every step inside them, in the order written.
    pub fn walk<'a>(steps: &'a [Step], visit: &mut impl FnMut(&'a Step)) {
        for step in steps {
            visit(step);
            step.blocks().into_iter().for_each(|block| Step::walk(block, visit));
        }
    }

    /// The list of a step that was written with no `steps`, which Camel fills with the steps after it.
    fn open_block(&mut self) -> Option<&mut Vec<Step>> {
        match &mut self.kind {
            StepKind::Filter(Branch { steps, .. })
            | StepKind::Split(Split { steps, .. })
            | StepKind::Group(steps) => steps.is_empty().then_some(steps),
            _ => None,
        }
    }
}

/// How many steps with no `steps` of their own may follow each other, each holding the rest.
const MAX_OPEN_BLOCKS: usize = 100;

impl Loader<'_> {
    /// Loads the items of a `steps` list.
    fn steps(self, items: Vec<Node>) -> Vec<Step> {
        let items = items.into_iter().filter_map(|item| self.named_item("a step", item));
        let mut steps: Vec<Step> = items.flat_map(|(name, node)| self.step(name, node)).collect();
        let open: Vec<_> =
            (0..steps.len()).filter(|&at| steps[at].open_block().is_some()).collect();
        if let Some(&at) = open.get(MAX_OPEN_BLOCKS) {
            let message = format!("over {MAX_OPEN_BLOCKS} steps in this list have no `steps`");
            self.report.add(Diagnostic::error("wrong-shape", steps[at].name.span(), message));
            return steps;
        }
        for at in open.into_iter().rev() {
            let rest = steps.split_off(at + 1);
            if let Some(block) = steps[at].open_block() {
                *block = rest;
            }
        }
        steps
    }

    /// Loads one item: no step if it is disabled, and more if it is a `transacted` with steps.
    fn step(self, name: Text, node: Node) -> Vec<Step> {
        let known = STEPS.iter().copied().flatten();
        let Some(step_type) = known.clone().find(|step_type| name == *step_type.name) else {
            self.report.add(misplaced(&name).unwrap_or_else(|| {
                unknown_name(
                    &name,
                    "step",
                    Some(Scope::Steps),
                    known.map(|step_type| step_type.name),
                )
            }));
            let inside = node
                .get("steps")
                .map_or_else(Vec::new, |steps| self.steps(self.list("steps", steps.clone())));
            return vec![Step { name, id: None, kind: StepKind::Invalid(inside) }];
        };
        let (mut id, mut inside, mut is_disabled) = (None, vec![], false);
        let kind = self.element(&name, node, |settings| {
            id = Labels::read(settings).and_then(|labels| labels.id);
            is_disabled = settings.option("disabled", Some("false")) == Some(true);
            if is_disabled {
                settings.take_where(|_| true);
                return None;
            }
            let kind = (step_type.load)(settings);
            if matches!(kind, Some(StepKind::Transacted(_))) {
                inside = settings.steps();
            }
            kind
        });
        let step = Step { name, id, kind: kind.unwrap_or(StepKind::Invalid(vec![])) };
        if is_disabled { vec![] } else { std::iter::once(step).chain(inside).collect() }
    }
}

/// The error for a part of another element that stands where a step should.
fn misplaced(name: &Text) -> Option<Diagnostic> {
    let owner = match &**name {
        "when" | "otherwise" => "choice",
        "doCatch" | "doFinally" => "doTry",
        _ => return None,
    };
    let error = Diagnostic::error(
        "misplaced-steps",
        name.span(),
        format!("`{name}` is a part of `{owner}`, not a step"),
    );
    Some(error.help(format!("indent it under the `{owner}`, with no `- ` before it")))
}

impl Settings<'_> {
    /// The element's `steps`.
    pub(super) fn steps(&mut self) -> Vec<Step> {
        let items = self.list("steps");
        self.loader.steps(items)
    }
}

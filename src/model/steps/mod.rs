//! Steps. Each kind is a row of [`STEPS`], a variant of [`StepKind`], and an arm where the engine
//! lowers it.

mod aggregate;
mod balance;
mod branch;
mod breaker;
mod catch;
mod claim_check;
mod convert;
mod enrich;
mod fan_out;
mod flow;
mod function;
mod idempotent;
mod kamelet;
mod message;
mod order;
mod pace;
mod policy;
mod poll;
mod recipients;
mod reject;
mod repeat;
mod saga;
mod send;
mod split;
mod throttle;

pub use aggregate::{Aggregate, Grouping};
pub use balance::{Balance, Balancer, FailoverOptions};
pub use branch::{Branch, Choice};
pub use breaker::{
    Breaker, BreakerOptions, BreakerPolicy, Percent, Positive, Resilience, WindowKind,
};
pub use catch::{Catch, Try};
pub use claim_check::{ClaimCheck, ClaimFilter, ClaimOperation};
pub use convert::{ConvertNamed, DataType};
pub use enrich::{Enrich, EnrichOptions, WireTap};
pub use fan_out::{FanOut, Multicast};
pub use flow::{Log, Throw, Transacted};
pub use function::Function;
pub use idempotent::{Idempotent, IdempotentOptions};
pub use message::{Convert, Place, Store};
pub use order::{BatchOrder, Resequence, ResequenceMode, StreamOrder};
pub use pace::{Overflow, Sample, Threads};
pub use policy::Policy;
pub use recipients::{Manner, Recipients};
pub use reject::Rollback;
pub use repeat::{Loop, LoopOptions};
pub use saga::{Saga, SagaEnding, SagaOptions, SagaPropagation};
pub use send::{Address, DynamicOptions, Send, SendOptions};
pub use split::{Split, SplitOptions};
pub use throttle::{Throttle, ThrottleMode, ThrottleOptions};

use std::sync::Arc;

use super::element::Labels;
use super::{Foreign, HOOKS, NamePattern, Target, UriTemplate};
use crate::catalog::{self, Scope};
use crate::exchange::Pattern;
use crate::formats::Codec;
use crate::lang::Expression;
use crate::options::{Loader, OptionTables, Settings, Uri, unknown_name};
use crate::source::{Diagnostic, Span, Text};
use crate::yaml::{Kind, Node};

/// Every step that arriero runs.
pub static STEPS: &[&[StepType]] = &[
    send::STEPS,
    poll::STEPS,
    enrich::STEPS,
    recipients::STEPS,
    kamelet::STEPS,
    message::STEPS,
    convert::STEPS,
    branch::STEPS,
    split::STEPS,
    fan_out::STEPS,
    repeat::STEPS,
    balance::STEPS,
    catch::STEPS,
    reject::STEPS,
    breaker::STEPS,
    throttle::STEPS,
    pace::STEPS,
    aggregate::STEPS,
    order::STEPS,
    idempotent::STEPS,
    claim_check::STEPS,
    saga::STEPS,
    flow::STEPS,
    policy::STEPS,
];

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
    /// The keys written on it, each with its value if that is text.
    pub keys: Vec<(Text, Option<Text>)>,
    pub kind: StepKind,
}

/// What a step does.
#[derive(Debug)]
pub enum StepKind {
    Send(Box<Send>),
    Enrich(Box<Enrich>),
    WireTap(Box<WireTap>),
    Recipients(Box<Recipients>),
    Set(Place, Expression),
    Remove(Store, Expression),
    RemoveMatching {
        store: Store,
        pattern: NamePattern,
        except: Option<NamePattern>,
    },
    Convert(Convert),
    ConvertNamed(Box<ConvertNamed>),
    DataType(DataType),
    Marshal(Arc<dyn Codec>),
    Unmarshal(Arc<dyn Codec>),
    SetPattern(Pattern),
    /// `script`: an expression evaluated for its effect.
    Evaluate(Expression),
    Log(Log),
    Choice(Choice),
    Filter(Branch),
    Split(Split),
    Multicast(Multicast),
    Loop(Loop),
    Balance(Box<Balance>),
    Try(Try),
    Validate(Expression),
    Rollback(Rollback),
    /// A `process` or a `bean` that Rust code stands for.
    Function(Function),
    Breaker(Box<Breaker>),
    Throttle(Throttle),
    Sample(Sample),
    Threads(Threads),
    Aggregate(Box<Aggregate>),
    Resequence(Box<Resequence>),
    Sort(Expression),
    Idempotent(Box<Idempotent>),
    ClaimCheck(Box<ClaimCheck>),
    Saga(Box<Saga>),
    Transacted(Transacted),
    Policy(Policy),
    /// `step` and `pipeline`; also `setHeaders` and `setVariables`.
    Group(Vec<Step>),
    Delay(Expression),
    Throw(Throw),
    Stop,
    /// A step that only Camel has. It has been refused.
    Foreign(Box<Foreign>),
    /// A step whose error has been reported, with any steps that were inside it.
    Invalid(Vec<Step>),
}

impl Step {
    /// Whether this key was written on the step.
    pub fn has(&self, name: &str) -> bool {
        self.keys.iter().any(|(key, _)| key == name)
    }

    /// The text written under a key.
    pub fn value(&self, name: &str) -> Option<&Text> {
        self.keys.iter().find(|(key, _)| key == name)?.1.as_ref()
    }

    /// What it sends or polls, if it has one address.
    pub fn send(&self) -> Option<&Send> {
        match &self.kind {
            StepKind::Send(send) => Some(send),
            StepKind::Enrich(enrich) => Some(&enrich.send),
            StepKind::WireTap(tap) => Some(&tap.send),
            _ => None,
        }
    }

    /// The endpoint that it sends to or polls, and the template that it comes from.
    pub fn address(&self) -> (Option<&Uri>, Option<&UriTemplate>) {
        match self.send().map(|send| &send.address) {
            Some(Address::Fixed(target)) => (Some(&target.uri), None),
            Some(Address::Dynamic(template, _)) => (template.uri(), Some(template)),
            None => (None, None),
        }
    }

    /// The endpoint that it sends to or polls, if no message has a say in that.
    pub fn target(&self) -> Option<&Target> {
        let Address::Fixed(target) = &self.send()?.address else { return None };
        Some(target)
    }

    /// What it evaluates before any step inside it runs.
    pub fn expressions(&self) -> Vec<&Expression> {
        match &self.kind {
            StepKind::Set(Place::Named(_, name), value) => vec![name, value],
            StepKind::Set(_, value) | StepKind::Evaluate(value) | StepKind::Delay(value) => {
                vec![value]
            }
            StepKind::Log(log) => vec![&log.message],
            StepKind::Throw(throw) => throw.message.iter().collect(),
            StepKind::Choice(choice) => {
                choice.branches.iter().flat_map(|it| &it.condition).collect()
            }
            StepKind::Filter(branch) => branch.condition.iter().collect(),
            StepKind::Split(split) => vec![&split.parts],
            StepKind::Aggregate(aggregate) => aggregate.grouping.expressions(),
            StepKind::Resequence(resequence) => vec![&resequence.position],
            StepKind::Sort(list) => vec![list],
            StepKind::Idempotent(idempotent) => vec![&idempotent.key],
            StepKind::ClaimCheck(claim) => claim.key.iter().collect(),
            StepKind::Saga(saga) => saga.headers.iter().map(|(_, value)| value).collect(),
            StepKind::Validate(condition) => vec![condition],
            StepKind::Loop(repeat) => vec![&repeat.expression],
            StepKind::Recipients(recipients) => vec![&recipients.addresses.expression],
            StepKind::ConvertNamed(convert) => vec![&convert.from],
            StepKind::Throttle(throttle) => vec![&throttle.limit],
            StepKind::Balance(balance) if let Balancer::Sticky(key) = &balance.balancer => {
                vec![key]
            }
            StepKind::Foreign(foreign) => foreign.expressions.iter().collect(),
            _ => vec![],
        }
    }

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
            StepKind::Breaker(breaker) => {
                let fallback = breaker.fallback.iter().map(|(_, steps)| &steps[..]);
                std::iter::once(&breaker.steps[..]).chain(fallback).collect()
            }
            StepKind::Balance(balance) => vec![&balance.steps],
            StepKind::Filter(Branch { steps, .. })
            | StepKind::Loop(Loop { steps, .. })
            | StepKind::Policy(Policy { steps, .. })
            | StepKind::Split(Split { steps, .. })
            | StepKind::Multicast(Multicast { steps, .. })
            | StepKind::Group(steps)
            | StepKind::Invalid(steps) => vec![steps],
            StepKind::Aggregate(aggregate) => vec![&aggregate.steps],
            StepKind::Resequence(resequence) => vec![&resequence.steps],
            StepKind::Idempotent(idempotent) => vec![&idempotent.steps],
            StepKind::Foreign(foreign) => foreign.blocks.iter().map(Vec::as_slice).collect(),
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

    /// The list of a step that Camel fills with the steps after it, if it was written with none.
    fn block_mut(&mut self) -> Option<&mut Vec<Step>> {
        match &mut self.kind {
            StepKind::Filter(Branch { steps, .. })
            | StepKind::Split(Split { steps, .. })
            | StepKind::Multicast(Multicast { steps, .. })
            | StepKind::Policy(Policy { steps, .. })
            | StepKind::Loop(Loop { steps, .. })
            | StepKind::Group(steps) => Some(steps),
            StepKind::Balance(balance) => Some(&mut balance.steps),
            StepKind::Breaker(breaker) => Some(&mut breaker.steps),
            StepKind::Aggregate(aggregate) => Some(&mut aggregate.steps),
            StepKind::Resequence(resequence) => Some(&mut resequence.steps),
            StepKind::Idempotent(idempotent) => Some(&mut idempotent.steps),
            _ => None,
        }
    }
}

/// How many steps with no `steps` of their own may follow each other, each holding the rest.
const MAX_OPEN_BLOCKS: usize = 100;

/// One item of a `steps` list, before it has been given the steps after it.
struct Item {
    step: Step,
    /// The steps of a `transacted`, which run as if they stood after it.
    unnested: Vec<Step>,
    /// Whether it could have `steps` but was written with none.
    is_open: bool,
    is_disabled: bool,
}

impl Item {
    fn refused(name: Text, keys: Vec<(Text, Option<Text>)>, kind: Option<StepKind>) -> Item {
        let step = Step { name, id: None, keys, kind: kind.unwrap_or(StepKind::Invalid(vec![])) };
        Item { step, unnested: vec![], is_open: false, is_disabled: false }
    }
}

impl Loader<'_> {
    /// Loads the items of a `steps` list. A disabled step is checked like any other, then left out.
    pub(super) fn steps(self, mut items: Vec<Node>) -> Vec<Step> {
        if self.report.ok(kamelet::adopt_following(&mut items)).is_none() {
            return vec![];
        }
        let items = items.into_iter().map(|item| {
            let name = Text::new("", item.span);
            let Some((name, node)) = self.named_item("a step", item) else {
                return Item::refused(name, vec![], None);
            };
            self.item(name, node)
        });
        let items: Vec<_> = items.collect();
        if let Some(Item { step, is_open: true, .. }) = items.last() {
            self.report.add(no_steps(&step.name));
        }
        if let Some(item) = items.iter().filter(|item| item.is_open).nth(MAX_OPEN_BLOCKS) {
            let message = format!("over {MAX_OPEN_BLOCKS} steps in this list have no `steps`");
            self.report.add(Diagnostic::error("wrong-shape", item.step.name.span(), message));
            return vec![];
        }
        let mut reversed = Vec::with_capacity(items.len());
        for Item { mut step, unnested, is_open, is_disabled } in items.into_iter().rev() {
            if let Some(block) = step.block_mut().filter(|_| is_open) {
                block.extend(reversed.drain(..).rev());
            }
            if !is_disabled {
                reversed.extend(unnested.into_iter().rev().chain([step]));
            }
        }
        reversed.reverse();
        reversed
    }

    /// A `to` that nobody wrote, blamed on `span`.
    pub fn send_to(self, address: &str, span: Span) -> Vec<Step> {
        let to = (Text::new("to", span), Node::scalar(Text::new(address, span)));
        self.steps(vec![Node::map(span, vec![to])])
    }

    fn item(self, name: Text, node: Node) -> Item {
        let keys = match &node.kind {
            Kind::Map(entries) => {
                entries.iter().map(|(key, node)| (key.clone(), node.as_text().cloned())).collect()
            }
            _ => vec![],
        };
        let known = STEPS.iter().copied().flatten();
        let is_foreign = name == *"policy" && policy::is_foreign(&node, self);
        let known = known.filter(|step_type| !(is_foreign && step_type.name == "policy"));
        let step_type = known.clone().find(|step_type| name == *step_type.name);
        let Some(step_type) = step_type.or_else(|| function::step_type(&name, &node, self)) else {
            self.report.add(misplaced(&name).unwrap_or_else(|| {
                unknown_name(
                    &name,
                    "step",
                    Some(Scope::Steps),
                    known.map(|step_type| step_type.name),
                )
            }));
            let kind = match catalog::find(Scope::Steps, &name) {
                Some(_) if misplaced(&name).is_none() => {
                    self.foreign(Scope::Steps, &name, node).map(Box::new).map(StepKind::Foreign)
                }
                _ => node
                    .get("steps")
                    .map(|steps| StepKind::Invalid(self.steps(self.list("steps", steps.clone())))),
            };
            return Item::refused(name, keys, kind);
        };
        let (mut id, mut unnested, mut is_open, mut is_disabled) = (None, vec![], false, false);
        let kind = self.element(&name, node, |settings| {
            id = Labels::read(settings).and_then(|labels| labels.id);
            is_disabled = settings.option("disabled", Some("false")) == Some(true);
            is_open = settings.lacks_steps();
            let kind = (step_type.load)(settings);
            if matches!(kind, Some(StepKind::Transacted(_) | StepKind::Saga(_))) {
                unnested = settings.steps();
            }
            kind
        });
        let mut step = Step { name, id, keys, kind: kind.unwrap_or(StepKind::Invalid(vec![])) };
        is_open &= matches!(
            step_type.name,
            "aggregate"
                | "resequence"
                | "idempotentConsumer"
                | "filter"
                | "split"
                | "multicast"
                | "circuitBreaker"
                | "step"
                | "pipeline"
                | "policy"
                | "loop"
                | "loadBalance"
        ) && step.block_mut().is_some();
        Item { step, unnested, is_open, is_disabled }
    }
}

fn no_steps(owner: &Text) -> Diagnostic {
    Diagnostic::error("missing-option", owner.span(), format!("`{owner}` has no steps"))
        .help(format!("list them under `steps`, inside `{owner}`"))
}

/// The error for a part of another element that stands where a step should.
fn misplaced(name: &Text) -> Option<Diagnostic> {
    let owner = match &**name {
        "when" | "otherwise" => "choice",
        "doCatch" | "doFinally" => "doTry",
        "onFallback" => "circuitBreaker",
        hook if HOOKS.contains(&hook) => {
            let error = Diagnostic::unsupported(name.span(), format!("`{name}` as a step"));
            return Some(error.help("move it above the routes, or into a `routeConfiguration`"));
        }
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

    /// The same, where Camel wants one at least.
    pub(super) fn required_steps(&mut self) -> Vec<Step> {
        if self.lacks_steps() {
            self.loader.report.add(no_steps(&self.owner));
        }
        self.steps()
    }

    /// Whether `steps` is absent or an empty list, rather than misspelt or of the wrong shape.
    fn lacks_steps(&self) -> bool {
        match self.peek("steps") {
            Some(node) => matches!(&node.kind, Kind::List(items) if items.is_empty()),
            None => !self.is_misspelt("steps"),
        }
    }
}

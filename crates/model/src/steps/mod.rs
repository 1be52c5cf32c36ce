//! Steps. Each kind is a row of [`STEPS`], a variant of [`StepKind`], and an arm where the engine
//! lowers it.

mod aggregate;
mod balance;
mod branch;
mod breaker;
mod catch;
mod claim_check;
mod contents;
mod convert;
mod enrich;
mod fan_out;
mod flow;
mod function;
mod idempotent;
mod kamelet;
mod list;
mod marshal;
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
use arriero_core::difference::Announcement;
use arriero_core::exchange::Pattern;
use arriero_core::options::{OptionTables, Settings, Uri};
use arriero_lang::Expression;
use arriero_syntax::source::{Diagnostic, Text};
pub use balance::{Balance, Balancer, FailoverOptions};
pub use branch::{Branch, Choice};
pub use breaker::{
    Breaker, BreakerOptions, BreakerPolicy, Percent, Positive, Resilience, WindowKind,
};
pub use catch::{Catch, Try};
pub use claim_check::{ClaimCheck, ClaimFilter, ClaimOperation};
pub use contents::Contents;
pub use convert::{ConvertNamed, DataType};
pub use enrich::{Enrich, EnrichOptions, WireTap};
pub use fan_out::{FanOut, Multicast};
pub use flow::{Log, Throw, Transacted};
pub use function::Function;
pub use idempotent::{Idempotent, IdempotentOptions};
pub(crate) use list::{LoadSteps, ReadSteps, no_steps};
pub use marshal::{MarshalVariables, Marshalling};
pub use message::{Convert, Place, Store};
pub use order::{BatchOrder, Resequence, ResequenceMode, StreamOrder};
pub use pace::{Overflow, Sample, Threads};
pub use policy::Policy;
pub use recipients::{Recipients, RecipientsKind};
pub use reject::Rollback;
pub use repeat::{Loop, LoopOptions};
pub use saga::{Saga, SagaEnding, SagaOptions, SagaPropagation};
pub use send::{Address, DynamicOptions, Send, SendOptions};
pub use split::{Split, SplitOptions};
pub use throttle::{Throttle, ThrottleMode, ThrottleOptions};

use super::{Foreign, NamePattern, Target, UriTemplate};

/// Every step that arriero runs.
pub static STEPS: &[&[StepType]] = &[
    send::STEPS,
    poll::STEPS,
    enrich::STEPS,
    recipients::STEPS,
    kamelet::STEPS,
    message::STEPS,
    marshal::STEPS,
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
    pub category: Category,
    load: fn(&mut Settings) -> Option<StepKind>,
}

/// What a kind of step is for. It is known even of a step that did not load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Category {
    /// It sends to endpoints, which may lead to any route.
    Send,
    /// It takes a message from an endpoint.
    Poll {
        /// Whether it stops waiting even if it has no `timeout`.
        has_default_timeout: bool,
    },
    /// It sets the body, or headers, variables or properties.
    Set,
    /// It changes the form of the body, and nothing else.
    Convert,
    /// It parses the body, and changes nothing else.
    Parse,
    /// It fails the exchange, or rolls its transaction back.
    Fail,
    /// It puts the whole route in a transaction.
    Transaction,
    /// It gives its id to the steps inside it, as `${stepId}`.
    Named,
    /// Any other step, and each that arriero does not know.
    Other,
}

/// One step of a route.
#[derive(Debug)]
pub struct Step {
    /// The step's name, such as `setBody`. Its span identifies the step in traces and failures.
    pub name: Text,
    pub id: Option<Text>,
    pub category: Category,
    /// The keys written on it, each with its value if that is text.
    pub keys: Vec<(Text, Option<Text>)>,
    pub kind: StepKind,
    /// The differences from Camel that its endpoint meets, whatever the message.
    pub differences: Vec<Announcement>,
    /// Under test, why only a stub can stand here.
    pub refusal: Option<Box<Diagnostic>>,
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
    Marshal(Marshalling),
    Unmarshal(Marshalling),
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

    /// The bean that it calls, with the method if it names one.
    pub fn called_bean(&self) -> Option<(&Text, Option<&Text>)> {
        let StepKind::Foreign(foreign) = &self.kind else { return None };
        let bean = foreign.called_bean().or_else(|| foreign.value("beanType"))?;
        Some((bean, foreign.value("method")))
    }

    /// The steps inside a `policy` of Java code, which a message goes on to if that lets it.
    pub fn guarded_steps(&self) -> Option<&[Step]> {
        let StepKind::Foreign(foreign) = &self.kind else { return None };
        foreign.blocks.first().filter(|_| self.name == *"policy").map(Vec::as_slice)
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

    /// The endpoint that it sends to or polls, if that is the same for every message.
    pub fn target(&self) -> Option<&Target> {
        let Address::Fixed(target) = &self.send()?.address else { return None };
        Some(target)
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
            StepKind::Send(_)
            | StepKind::Enrich(_)
            | StepKind::WireTap(_)
            | StepKind::Recipients(_)
            | StepKind::Set(..)
            | StepKind::Remove(..)
            | StepKind::RemoveMatching { .. }
            | StepKind::Convert(_)
            | StepKind::ConvertNamed(_)
            | StepKind::DataType(_)
            | StepKind::Marshal(_)
            | StepKind::Unmarshal(_)
            | StepKind::SetPattern(_)
            | StepKind::Evaluate(_)
            | StepKind::Log(_)
            | StepKind::Choice(_)
            | StepKind::Try(_)
            | StepKind::Validate(_)
            | StepKind::Rollback(_)
            | StepKind::Function(_)
            | StepKind::Throttle(_)
            | StepKind::Sample(_)
            | StepKind::Threads(_)
            | StepKind::Sort(_)
            | StepKind::ClaimCheck(_)
            | StepKind::Saga(_)
            | StepKind::Transacted(_)
            | StepKind::Delay(_)
            | StepKind::Throw(_)
            | StepKind::Stop
            | StepKind::Foreign(_)
            | StepKind::Invalid(_) => None,
        }
    }
}

//! A parsed path.

use arriero_core::value::Value;
use ecow::EcoString;

use super::function::Function;
use super::operator::Operator;
use crate::regex::Regex;

#[derive(Debug)]
pub(super) struct Path {
    /// Whether it starts with `$`, and not with `@`.
    pub from_root: bool,
    pub steps: Vec<Step>,
    /// How many steps at the start each lead to one value at most.
    pub definite_steps: usize,
}

#[derive(Debug)]
pub(super) enum Step {
    /// `.a` or `['a']`.
    Key(EcoString),
    /// `['a','b']`: at the end of a path, a map with those keys; before that, each value in turn.
    Keys(Vec<EcoString>),
    Indexes(Vec<i32>),
    Slice(Option<i32>, Option<i32>),
    Wildcard,
    /// `..`, which applies the next step at every depth.
    Scan,
    Filter(Condition),
    Call(Function, Vec<Operand>),
}

#[derive(Debug)]
pub(super) enum Condition {
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    Exists(Path),
    Compare(Operand, Operator, Operand),
    Matches(Operand, Box<Regex>),
}

#[derive(Debug)]
pub(super) enum Operand {
    Literal(Value),
    Path(Path),
}

impl Step {
    /// Whether it needs nothing but the value that it is applied to.
    fn is_local(&self) -> bool {
        match self {
            Step::Filter(condition) => condition.is_local(),
            Step::Call(..) => false,
            _ => true,
        }
    }
}

impl Condition {
    fn is_local(&self) -> bool {
        let path = |path: &Path| !path.from_root && path.steps.iter().all(Step::is_local);
        let operand = |it: &Operand| if let Operand::Path(it) = it { path(it) } else { true };
        match self {
            Condition::Any(all) | Condition::All(all) => all.iter().all(Condition::is_local),
            Condition::Not(inner) => inner.is_local(),
            Condition::Exists(it) => path(it),
            Condition::Compare(left, _, right) => operand(left) && operand(right),
            Condition::Matches(left, _) => operand(left),
        }
    }
}

impl Path {
    pub(super) fn new(from_root: bool, steps: Vec<Step>) -> Path {
        let is_definite = |(at, step): &(usize, &Step)| match step {
            Step::Key(_) | Step::Call(..) => true,
            Step::Keys(_) => at + 1 == steps.len(),
            Step::Indexes(indexes) => indexes.len() == 1,
            Step::Slice(..) | Step::Wildcard | Step::Scan | Step::Filter(_) => false,
        };
        let definite_steps = steps.iter().enumerate().take_while(is_definite).count();
        Path { from_root, steps, definite_steps }
    }

    /// Whether it gives one value, and not a list of matches.
    pub(super) fn is_definite(&self) -> bool {
        self.definite_steps == self.steps.len()
    }

    /// The keys that lead to an array, if the path then looks at each of its items alone.
    pub(super) fn keys_of_array(&self) -> Option<Vec<EcoString>> {
        let key = |step: &Step| if let Step::Key(key) = step { Some(key.clone()) } else { None };
        let keys: Vec<_> = self.steps.iter().map_while(key).collect();
        let rest = &self.steps[keys.len()..];
        let takes_each = matches!(rest, [] | [Step::Wildcard | Step::Filter(_), ..]);
        (takes_each && rest.iter().all(Step::is_local)).then_some(keys)
    }

    /// The first `steps` steps, which are definite, in Jayway's notation: `$['a'][0]`.
    pub(super) fn prefix(&self, steps: usize) -> String {
        let steps = self.steps[..steps].iter().map(|step| match step {
            Step::Key(key) => format!("['{key}']"),
            Step::Keys(keys) => format!("['{}']", keys.join("','")),
            Step::Indexes(indexes) => format!("{indexes:?}"),
            _ => "[*]".into(),
        });
        std::iter::once("$".into()).chain(steps).collect()
    }
}

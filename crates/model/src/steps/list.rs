//! Loads a `steps` list: finds the type of each item, and nests the steps as Camel does.

use arriero_core::difference::{self, Watch};
use arriero_core::options::{Loader, Settings, unknown_name};
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::{Kind, Node};

use super::{Category, STEPS, Step, StepKind, function, kamelet, policy};
use crate::element::Labels;
use crate::foreign::lend_id;
use crate::{HOOKS, LoadElement, LoadForeign};

/// How many steps with no `steps` of their own may follow each other, each holding the rest.
const MAX_IMPLICIT_BLOCKS: usize = 100;

/// The steps that act on their whole route, wherever they stand.
const ROUTE_WIDE: [&str; 2] = ["transacted", "saga"];

/// One item of a `steps` list, before it has been given the steps after it.
struct Item {
    step: Step,
    /// The steps of a `transacted`, which run as if they stood after it.
    unnested: Vec<Step>,
    /// Whether it could have `steps` but was written with none.
    takes_following: bool,
    is_disabled: bool,
}

impl Item {
    fn refused(name: Text, keys: Vec<(Text, Option<Text>)>, kind: Option<StepKind>) -> Item {
        let step = Step {
            name,
            id: None,
            category: Category::Other,
            keys,
            kind: kind.unwrap_or(StepKind::Invalid(vec![])),
            differences: vec![],
            refusal: None,
        };
        Item { step, unnested: vec![], takes_following: false, is_disabled: false }
    }
}

/// Loads lists of steps.
pub(crate) trait LoadSteps {
    /// Loads the items of a `steps` list. A disabled step is checked like any other, then left out.
    fn steps(self, items: Vec<Node>) -> Vec<Step>;

    /// A generated `to` step, whose errors are reported at `span`.
    fn send_to(self, address: &str, span: Span) -> Vec<Step>;
}

impl LoadSteps for Loader<'_> {
    fn steps(self, mut items: Vec<Node>) -> Vec<Step> {
        if self.report.ok(kamelet::nest_following_steps(&mut items)).is_none() {
            return vec![];
        }
        let items = items.into_iter().map(|item| {
            let name = Text::new("", item.span);
            let Some((name, node)) = self.named_item("a step", item) else {
                return Item::refused(name, vec![], None);
            };
            let (mut item, differences) = difference::collect(|| load_or_defer(self, name, node));
            if item.step.send().is_some() {
                item.step.differences = differences;
            } else {
                Watch::current().repeat(&differences);
            }
            item
        });
        let items: Vec<_> = items.collect();
        if let Some(Item { step, takes_following: true, .. }) = items.last() {
            self.report.add(no_steps(&step.name));
        }
        if let Some(item) =
            items.iter().filter(|item| item.takes_following).nth(MAX_IMPLICIT_BLOCKS)
        {
            let message = format!("over {MAX_IMPLICIT_BLOCKS} steps in this list have no `steps`");
            self.report.add(Diagnostic::error(Problem::WrongShape, item.step.name.span(), message));
            return vec![];
        }
        let mut reversed = Vec::with_capacity(items.len());
        for Item { mut step, unnested, takes_following, is_disabled } in items.into_iter().rev() {
            if let Some(block) = step.block_mut()
                && takes_following
            {
                block.extend(reversed.drain(..).rev());
            }
            if matches!(step.kind, StepKind::Transacted(_) | StepKind::Saga(_))
                && !unnested.is_empty()
                && !reversed.is_empty()
            {
                difference::TRANSACTED_ORDER.announce_at(step.name.span());
            }
            if !is_disabled {
                reversed.extend(unnested.into_iter().rev().chain([step]));
            }
        }
        reversed.reverse();
        // These cover the whole route, so every message must meet the refusal of one.
        reversed.sort_by_key(|it| it.refusal.is_none() || !ROUTE_WIDE.contains(&&*it.name));
        reversed
    }

    fn send_to(self, address: &str, span: Span) -> Vec<Step> {
        let to = (Text::new("to", span), Node::scalar(Text::new(address, span)));
        self.steps(vec![Node::map(span, vec![to])])
    }
}

/// Loads a step. Under test, one that only Camel can run keeps its refusal.
fn load_or_defer(loader: Loader, name: Text, node: Node) -> Item {
    // A handler acts on the steps before it too, so no stub can stand for it.
    if HOOKS.contains(&&*name) || name == *"onException" {
        return load_item(loader, name, node);
    }
    let mut loaded = None;
    let (_, refusal) = loader.deferring_with_beans(name.span(), || {
        let item = loaded.insert(load_item(loader, name, node));
        (!matches!(item.step.kind, StepKind::Invalid(_))).then_some(())
    });
    let mut item = loaded.expect("it was just loaded");
    let step = &mut item.step;
    if refusal.is_some() {
        step.id = step.value("id").cloned();
        item.is_disabled = step.value("disabled").is_some_and(|it| it.eq_ignore_ascii_case("true"));
    }
    step.refusal = refusal.map(Box::new);
    lend_id(step.id.as_ref(), step.expressions());
    item
}

fn load_item(loader: Loader, name: Text, node: Node) -> Item {
    let keys = match &node.kind {
        Kind::Map(entries) => {
            entries.iter().map(|(key, node)| (key.clone(), node.as_text().cloned())).collect()
        }
        _ => vec![],
    };
    let known = STEPS.iter().copied().flatten();
    let is_foreign = name == *"policy" && policy::is_foreign(&node, loader);
    let known = known.filter(|step_type| !(is_foreign && name == *step_type.name));
    let step_type = known.clone().find(|step_type| name == *step_type.name);
    let Some(step_type) = step_type.or_else(|| function::step_type(&name, &node, loader)) else {
        loader.report.add(misplaced(&name).unwrap_or_else(|| {
            unknown_name(&name, "step", Some(Scope::Steps), known.map(|step_type| step_type.name))
        }));
        let kind = match catalog::find(Scope::Steps, &name) {
            Some(_) if misplaced(&name).is_none() => {
                loader.foreign(Scope::Steps, &name, node).map(Box::new).map(StepKind::Foreign)
            }
            _ => node
                .get("steps")
                .map(|steps| StepKind::Invalid(loader.steps(loader.list("steps", steps.clone())))),
        };
        return Item::refused(name, keys, kind);
    };
    let mut id = None;
    let mut unnested = vec![];
    let mut takes_following = false;
    let mut is_disabled = false;
    let kind = loader.element(&name, node, |settings| {
        id = Labels::read(settings).and_then(|labels| labels.id);
        is_disabled = settings.option("disabled", Some("false")) == Some(true);
        takes_following = settings.lacks_steps();
        let kind = (step_type.load)(settings);
        if matches!(kind, Some(StepKind::Transacted(_) | StepKind::Saga(_))) {
            unnested = settings.steps();
        }
        kind
    });
    let category = step_type.category;
    let mut step = Step {
        name,
        id,
        category,
        keys,
        kind: kind.unwrap_or(StepKind::Invalid(vec![])),
        differences: vec![],
        refusal: None,
    };
    // The group of `setHeaders` or `setVariables` takes no steps.
    takes_following &= category != Category::Set && step.block_mut().is_some();
    Item { step, unnested, takes_following, is_disabled }
}

pub(crate) fn no_steps(owner: &Text) -> Diagnostic {
    Diagnostic::error(Problem::MissingOption, owner.span(), format!("`{owner}` has no steps"))
        .help(format!("list them under `steps`, inside `{owner}`"))
}

/// The error for a part of another element that stands where a step should.
fn misplaced(name: &Text) -> Option<Diagnostic> {
    let owner = match &**name {
        "when" | "otherwise" => "choice",
        "doCatch" | "doFinally" => "doTry",
        "onFallback" => "circuitBreaker",
        "onException" => {
            let message = "`onException` cannot be inside another step";
            let error = Diagnostic::error(Problem::MisplacedSteps, name.span(), message);
            return Some(error.help("move it above the routes, or use `doTry` and `doCatch`"));
        }
        hook if HOOKS.contains(&hook) => {
            let error = Diagnostic::unsupported(name.span(), format!("`{name}` as a step"));
            return Some(error.help("move it above the routes, or into a `routeConfiguration`"));
        }
        _ => return None,
    };
    let error = Diagnostic::error(
        Problem::MisplacedSteps,
        name.span(),
        format!("`{name}` is a part of `{owner}`, not a step"),
    );
    Some(error.help(format!("indent it under the `{owner}`, with no `- ` before it")))
}

/// Reads the `steps` of an element.
pub(crate) trait ReadSteps {
    /// The element's `steps`.
    fn steps(&mut self) -> Vec<Step>;

    /// The element's `steps`, of which there must be at least one.
    fn required_steps(&mut self) -> Vec<Step>;

    /// Whether `steps` is absent or an empty list, rather than misspelt or of the wrong shape.
    fn lacks_steps(&self) -> bool;
}

impl ReadSteps for Settings<'_> {
    fn steps(&mut self) -> Vec<Step> {
        let items = self.list("steps");
        self.loader.steps(items)
    }

    fn required_steps(&mut self) -> Vec<Step> {
        if self.lacks_steps() {
            self.loader.report.add(no_steps(&self.owner));
        }
        self.steps()
    }

    fn lacks_steps(&self) -> bool {
        match self.peek("steps") {
            Some(node) => matches!(&node.kind, Kind::List(items) if items.is_empty()),
            None => !self.is_misspelt("steps"),
        }
    }
}

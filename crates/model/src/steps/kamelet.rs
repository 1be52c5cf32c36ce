//! The `kamelet` step. It is a `to`, and its steps become a route that the Kamelet sends to.

use arriero_core::options;
use arriero_core::options::{Settings, Uri};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::{Kind, Node};

use super::{Address, Category, Send, SendOptions, StepKind, StepType};
use crate::kamelet_component::Link;
use crate::{ReadElement, Target};

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "kamelet",
    help: "Sends the message to a Kamelet with `parameters`. What comes out of the Kamelet goes \
           through `steps`, or else through the steps that follow.",
    options: &[KameletStep::OPTIONS],
    category: Category::Other,
    load,
}];

/// How many such steps may follow each other in one list, each holding the rest.
const MAX_OPEN: usize = 100;

options! {
    struct KameletStep {
        /// The Kamelet, written as it is after `kamelet:`.
        "name" => name: Text,
    }
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let step = KameletStep::read(settings);
    let parameters = settings.pairs("parameters");
    let steps = settings.list("steps");
    let loader = settings.loader;
    let address = step?.name.replacing([(0..0, "kamelet:")]);
    let uri = loader.report.ok(Uri::parse(&address, parameters?))?;
    let config = Link::of_step(&uri, steps, loader).map(|link| link as _);
    Some(StepKind::Send(Box::new(Send {
        address: Address::Fixed(Target::new(uri, config)),
        options: SendOptions::read(&mut Settings::of_options(loader, &address, None, vec![]))?,
        poll_timeout: None,
    })))
}

/// Moves what follows the first `kamelet` with no `steps` inside it, as Camel does.
pub(super) fn nest_following_steps(items: &mut Vec<Node>) -> Result<(), Diagnostic> {
    let is_open = |item: &Node| {
        let is_empty = |steps: &Node| matches!(&steps.kind, Kind::List(steps) if steps.is_empty());
        item.get("kamelet").is_some_and(|step| step.get("steps").is_none_or(is_empty))
    };
    let Some(at) = items.iter().position(is_open) else { return Ok(()) };
    if let Some(excess) = items.iter().filter(|item| is_open(item)).nth(MAX_OPEN) {
        let message = format!("over {MAX_OPEN} `kamelet` steps in this list have no `steps`");
        return Err(Diagnostic::error(Problem::WrongShape, excess.span, message));
    }
    let following = items.split_off(at + 1);
    if let Kind::Map(item) = &mut items[at].kind
        && let Some((key, step)) = item.first_mut()
    {
        let key = |name| Text::new(name, key.span());
        if step.as_text().is_some() {
            *step = Node::map(step.span, vec![(key("name"), step.clone())]);
        }
        if let Kind::Map(entries) = &mut step.kind {
            entries.retain(|(key, _)| key != "steps");
            entries.push((key("steps"), Node::list(step.span, following)));
        }
    }
    Ok(())
}

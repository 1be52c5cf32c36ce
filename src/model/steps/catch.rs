//! `doTry`, with its `doCatch` and `doFinally`.

use super::{Step, StepKind, StepType, no_steps};
use crate::lang::Expression;
use crate::model::element::Labels;
use crate::options::Settings;
use crate::source::Span;
use crate::value::Class;

pub(super) const STEPS: &[StepType] = &[StepType {
    name: "doTry",
    help: "Runs its steps with no error handler; the first `doCatch` that matches takes a failure.",
    options: &[],
    load,
}];

/// A `doTry`.
#[derive(Debug)]
pub struct Try {
    pub steps: Vec<Step>,
    pub catches: Vec<Catch>,
    pub finally: Option<Vec<Step>>,
}

/// A `doCatch`.
#[derive(Debug)]
pub struct Catch {
    pub span: Span,
    pub classes: Vec<(Class, Span)>,
    pub on_when: Option<Expression>,
    pub steps: Vec<Step>,
}

fn load(settings: &mut Settings) -> Option<StepKind> {
    let loader = settings.loader;
    if settings.lacks_steps() {
        loader.report.add(no_steps(&settings.owner));
    }
    let mut items = settings.list("steps");
    let (mut catches, mut finally) = (Vec::new(), None);
    // The clauses may also be written as the last items of `steps`.
    let clauses =
        items.extract_if(.., |item| item.get("doCatch").or(item.get("doFinally")).is_some());
    for (name, node) in clauses.filter_map(|item| loader.named_item("a step", item)) {
        match &*name {
            "doCatch" => catches.extend(loader.element(&name, node, catch)),
            _ => finally = loader.element(&name, node, finally_steps),
        }
    }
    catches.extend(settings.each("doCatch", catch));
    let finally = settings.nested("doFinally", finally_steps).flatten().or(finally);
    Some(StepKind::Try(Try { steps: loader.steps(items), catches, finally }))
}

fn catch(settings: &mut Settings) -> Option<Catch> {
    Labels::read(settings);
    let (classes, on_when, steps) =
        (settings.exception_classes(), settings.condition("onWhen"), settings.steps());
    Some(Catch { span: settings.owner.span(), classes: classes?, on_when: on_when?, steps })
}

fn finally_steps(settings: &mut Settings) -> Option<Vec<Step>> {
    Labels::read(settings);
    Some(settings.steps())
}

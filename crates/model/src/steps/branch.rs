//! `choice` and `filter`.

use arriero_core::options;
use arriero_core::options::Settings;
use arriero_lang::{Expression, Usage};
use arriero_syntax::source::{Diagnostic, Problem, Span};

use super::{Category, Step, StepKind, StepType};
use crate::element::Labels;
use crate::foreign::lend_id;
use crate::{ReadElement, ReadSteps};

pub(super) const STEPS: &[StepType] = &[
    StepType {
        name: "choice",
        help: "Runs the first `when` whose condition holds, or else `otherwise`.",
        options: &[ChoiceOptions::OPTIONS],
        category: Category::Other,
        load: choice,
    },
    StepType {
        name: "filter",
        help: "Runs its steps if a condition holds.",
        options: &[],
        category: Category::Other,
        load: |settings| Some(StepKind::Filter(Branch::conditional(settings))),
    },
];

options! {
    struct ChoiceOptions {
        /// Whether the branch is chosen once, at the start, with no message.
        "precondition" => is_precondition: bool = "false",
    }
}

/// A `choice`: each `when` in order, then the `otherwise` if there is one.
#[derive(Debug)]
pub struct Choice {
    pub branches: Vec<Branch>,
    /// Whether the branch is chosen once, at the start.
    pub is_precondition: bool,
}

/// A `when`, an `otherwise` or a `filter`.
#[derive(Debug)]
pub struct Branch {
    pub span: Span,
    pub is_otherwise: bool,
    /// `None` for `otherwise`, and where an error was reported.
    pub condition: Option<Expression>,
    pub steps: Vec<Step>,
}

impl Branch {
    fn conditional(settings: &mut Settings) -> Branch {
        let condition = settings.expression(Usage::Predicate);
        Branch {
            span: settings.owner.span(),
            is_otherwise: false,
            condition,
            steps: settings.steps(),
        }
    }

    fn otherwise(settings: &mut Settings) -> Branch {
        Branch {
            span: settings.owner.span(),
            is_otherwise: true,
            condition: None,
            steps: settings.steps(),
        }
    }
}

fn choice(settings: &mut Settings) -> Option<StepKind> {
    let is_precondition = ChoiceOptions::read(settings).is_some_and(|it| it.is_precondition);
    let enabled = |load: fn(&mut Settings) -> Branch| {
        move |settings: &mut Settings| {
            let id = Labels::read(settings).and_then(|labels| labels.id);
            let is_disabled = settings.option("disabled", Some("false"));
            let branch = load(settings);
            lend_id(id.as_ref(), &branch.condition);
            if is_precondition && is_disabled == Some(true) {
                // Camel would still choose it.
                let what = "a disabled branch of a `precondition`";
                settings.loader.report.add(Diagnostic::unsupported(branch.span, what));
            }
            Some((is_disabled == Some(false)).then_some(branch))
        }
    };
    if let Some((key, _)) = settings.take_where(|key| key == "steps").pop() {
        let error =
            Diagnostic::error(Problem::MisplacedSteps, key.span(), "a `choice` has no `steps`");
        let help = "indent them to the level of a `when`'s condition, or under `otherwise`";
        settings.loader.report.add(error.help(help));
    }
    let whens = settings.each("when", enabled(Branch::conditional));
    let otherwise = settings.nested("otherwise", enabled(Branch::otherwise)).flatten();
    Some(StepKind::Choice(Choice {
        branches: whens.into_iter().chain(otherwise).flatten().collect(),
        is_precondition,
    }))
}

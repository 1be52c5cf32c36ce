//! Error handlers, `onException` clauses, and the route configurations that hold them.

use std::sync::Arc;

use arriero_core::options;
use arriero_core::options::{BeanRef, OptionValue, Settings, Uri};
use arriero_core::value::Class;
use arriero_lang::Expression;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::{Kind, Node};

use super::element::Labels;
use super::{ClausePolicy, HOOKS, Hook, RedeliveryPolicy, Step, Target};
use crate::{LoadElement, ReadElement, ReadSteps};

/// What a route does when one of its steps fails.
#[derive(Clone, Debug, Default)]
pub struct Recovery {
    /// `None` is the default handler: log the failure and let it stand.
    pub handler: Option<Arc<ErrorHandler>>,
    pub clauses: Vec<Arc<OnException>>,
}

/// An `errorHandler`.
#[derive(Debug)]
pub enum ErrorHandler {
    /// `noErrorHandler`: a failure goes back untouched to whoever called the route.
    None,
    /// `defaultErrorHandler`, or `deadLetterChannel`.
    Redelivering {
        policy: RedeliveryPolicy,
        original: Original,
        dead_letter: Option<Box<DeadLetter>>,
    },
}

/// Where a `deadLetterChannel` sends what has failed for good.
#[derive(Debug)]
pub struct DeadLetter {
    pub target: Target,
    pub handles_new_failure: bool,
    /// Whether the route leaves that to the default, which is another in Camel.
    pub is_default: bool,
}

/// How much of the message as it arrived the error handling gets back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Original {
    Nothing,
    Body,
    Message,
}

/// An `onException` clause.
#[derive(Debug)]
pub struct OnException {
    pub span: Span,
    /// Whether it stands inside a route, and so comes before the clauses that routes share.
    pub is_in_route: bool,
    pub classes: Vec<(Class, Span)>,
    pub on_when: Option<Expression>,
    pub policy: Option<ClausePolicy>,
    pub retry_while: Option<Expression>,
    pub handled: Option<Expression>,
    pub continued: Option<Expression>,
    pub original: Original,
    pub steps: Vec<Step>,
}

/// A `routeConfiguration`: error handling that routes pick by its id, or all get if it has none.
#[derive(Debug)]
pub struct RouteConfiguration {
    pub id: Option<Text>,
    pub recovery: Recovery,
    /// Its interceptors and `onCompletion`s.
    pub hooks: Vec<Arc<Hook>>,
}

options! {
    /// The options that error handlers and `onException` share.
    pub struct OriginalOptions {
        /// Whether the error handling gets the body and headers as they arrived.
        "useOriginalMessage" => message: bool = "false",
        /// Whether the error handling gets the body as it arrived, with the present headers.
        "useOriginalBody" => body: bool = "false",
    }
}

options! {
    /// The options of `deadLetterChannel`.
    pub struct DeadLetterOptions {
        /// Where the message goes once its redeliveries have run out.
        "deadLetterUri" => uri: Text,
        /// Whether a failure to deliver to `deadLetterUri` counts as handled. In Camel the default
        /// is `true`.
        "deadLetterHandleNewException" => handles_new_failure: bool = "false",
    }
}

impl Recovery {
    /// Whether it leaves failures to whoever called the route.
    pub fn hands_failures_back(&self) -> bool {
        matches!(self.handler.as_deref(), Some(ErrorHandler::None))
    }

    /// The policy of its error handler, if it has one that redelivers.
    pub fn policy(&self) -> Option<&RedeliveryPolicy> {
        let ErrorHandler::Redelivering { policy, .. } = self.handler.as_deref()? else {
            return None;
        };
        Some(policy)
    }

    /// Where its `deadLetterChannel` sends.
    pub fn dead_letter(&self) -> Option<&Uri> {
        let ErrorHandler::Redelivering { dead_letter, .. } = self.handler.as_deref()? else {
            return None;
        };
        Some(&dead_letter.as_ref()?.target.uri)
    }
}

impl Original {
    fn load(settings: &mut Settings) -> Option<Original> {
        match OriginalOptions::read(settings)? {
            OriginalOptions { message: true, body: true } => settings.refuse(
                Problem::InvalidValue,
                settings.owner.span(),
                "choose one of `useOriginalMessage` and `useOriginalBody`",
            ),
            OriginalOptions { message: true, .. } => Some(Original::Message),
            OriginalOptions { body: true, .. } => Some(Original::Body),
            _ => Some(Original::Nothing),
        }
    }
}

impl ErrorHandler {
    pub(super) fn load(settings: &mut Settings) -> Option<Arc<ErrorHandler>> {
        settings.entry("id");
        if settings.is_empty() {
            let message = "`errorHandler` needs a kind, such as `defaultErrorHandler: {}`";
            return settings.refuse(Problem::MissingOption, settings.owner.span(), message);
        }
        if let Some((key, node)) = settings.entry("refErrorHandler") {
            return settings.loader.element(&key, node, |settings| {
                settings.entry("id");
                let reference = settings.option("ref", None)?;
                ErrorHandler::named(&reference, settings)
            });
        }
        let kinds = [
            settings.nested("noErrorHandler", |settings| {
                settings.entry("id");
                Some(ErrorHandler::None)
            }),
            settings
                .nested("defaultErrorHandler", |settings| Self::redelivering(settings, Some(None))),
            settings.nested("deadLetterChannel", |settings| {
                let dead_letter = DeadLetter::load(settings).map(Some);
                Self::redelivering(settings, dead_letter)
            }),
        ];
        let chosen = kinds.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().last();
        // A kind that we lack is left for the settings to name.
        Some(Arc::new(chosen.unwrap_or(ErrorHandler::None)))
    }

    /// The handler that is declared as this bean.
    pub(super) fn named(reference: &BeanRef, settings: &Settings) -> Option<Arc<ErrorHandler>> {
        settings.bean(reference, "an error handler")
    }

    fn redelivering(
        settings: &mut Settings,
        dead_letter: Option<Option<Box<DeadLetter>>>,
    ) -> Option<ErrorHandler> {
        settings.entry("id");
        let written = settings.nested("redeliveryPolicy", RedeliveryPolicy::load);
        let policy = written.zip(RedeliveryPolicy::referred_to(settings));
        let policy = policy.map(|(written, named)| written.or(named).unwrap_or_default());
        Self::with_policy(policy, dead_letter, settings)
    }

    /// A handler that redelivers. `None` stands for a part whose error has been reported.
    pub(super) fn with_policy(
        policy: Option<RedeliveryPolicy>,
        dead_letter: Option<Option<Box<DeadLetter>>>,
        settings: &mut Settings,
    ) -> Option<ErrorHandler> {
        let original = Original::load(settings);
        Some(ErrorHandler::Redelivering {
            policy: policy?,
            original: original?,
            dead_letter: dead_letter?,
        })
    }
}

impl DeadLetter {
    pub(super) fn load(settings: &mut Settings) -> Option<Box<DeadLetter>> {
        let is_default = !settings.has("deadLetterHandleNewException");
        let DeadLetterOptions { uri, handles_new_failure } = DeadLetterOptions::read(settings)?;

        Some(Box::new(DeadLetter {
            target: Target::parse(&uri, settings.loader)?,
            handles_new_failure,
            is_default,
        }))
    }
}

impl OnException {
    pub(super) fn load(settings: &mut Settings) -> Option<Arc<OnException>> {
        OnException::read(settings, false)
    }

    /// Loads one that stands among the steps of a route.
    pub(super) fn load_own(settings: &mut Settings) -> Option<Arc<OnException>> {
        OnException::read(settings, true)
    }

    fn read(settings: &mut Settings, is_in_route: bool) -> Option<Arc<OnException>> {
        Labels::read(settings);
        let span = settings.owner.span();
        let classes = settings.exception_classes();
        let on_when = settings.condition("onWhen");
        let handled = settings.condition("handled");
        let continued = settings.condition("continued");
        let written = settings.nested("redeliveryPolicy", ClausePolicy::load);
        let policy = written.zip(RedeliveryPolicy::referred_to(settings));
        let policy = policy.map(|(written, named)| named.map(ClausePolicy::whole).or(written));
        let retry_while = settings.condition("retryWhile");
        let original = Original::load(settings);
        let steps = settings.steps();
        let clause = OnException {
            span,
            is_in_route,
            classes: classes?,
            on_when: on_when?,
            policy: policy?,
            retry_while: retry_while?,
            handled: handled?,
            continued: continued?,
            original: original?,
            steps,
        };
        if let (Some(_), Some(continued)) = (&clause.handled, &clause.continued) {
            return settings.refuse(
                Problem::HandledAndContinued,
                continued.text.span(),
                "choose one of `handled` and `continued`",
            );
        }
        let decides = [&clause.handled, &clause.continued, &clause.retry_while]
            .into_iter()
            .any(Option::is_some);
        if !decides
            && clause.steps.is_empty()
            && clause.policy.is_none()
            && clause.original == Original::Nothing
        {
            return settings.refuse(
                Problem::MissingOption,
                span,
                "this `onException` needs `steps`, `handled` or a `redeliveryPolicy`",
            );
        }
        Some(Arc::new(clause))
    }
}

impl RouteConfiguration {
    pub(super) fn load(settings: &mut Settings) -> Option<RouteConfiguration> {
        let labels = Labels::read(settings);
        let handler = settings.nested("errorHandler", ErrorHandler::load).flatten();
        let clauses = settings.named_items("onException", OnException::load);
        let hooks = HOOKS.iter().flat_map(|name| settings.named_items(name, Hook::load)).collect();
        Some(RouteConfiguration { id: labels?.id, recovery: Recovery { handler, clauses }, hooks })
    }
}

/// Reads the parts of error handling that several elements have.
pub(crate) trait ReadHandlers {
    /// Loads the list under `name`, each of whose items starts with that name again.
    fn named_items<T>(
        &mut self,
        name: &'static str,
        load: fn(&mut Settings) -> Option<T>,
    ) -> Vec<T>;

    /// The classes under `exception`, of which there must be one at least. An unknown one is
    /// reported and left out.
    fn exception_classes(&mut self) -> Option<Vec<(Class, Span)>>;
}

impl ReadHandlers for Settings<'_> {
    fn named_items<T>(
        &mut self,
        name: &'static str,
        load: fn(&mut Settings) -> Option<T>,
    ) -> Vec<T> {
        let loader = self.loader;
        let one = |item: Node| {
            if item.get(name).is_none() {
                let shape = format!("items that start with `- {name}:`");
                return loader.report.refuse(item.mismatch(name, &shape)?);
            }
            let (key, node) = loader.named_item(&format!("an `{name}` item"), item)?;
            loader.element(&key, node, load)
        };
        self.list(name).into_iter().filter_map(one).collect()
    }

    fn exception_classes(&mut self) -> Option<Vec<(Class, Span)>> {
        let loader = self.loader;
        let is_written = self.has("exception");
        let items = match self.entry("exception") {
            Some((_, Node { kind: Kind::Scalar { text, .. }, .. })) => {
                text.split(' ').map(|name| Node::scalar(text.part(name))).collect()
            }
            entry => entry.map_or_else(Vec::new, |(key, node)| loader.list(&key, node)),
        };
        if items.is_empty() && (is_written || !self.is_misspelt("exception")) {
            return loader.report.refuse(
                Diagnostic::error(
                    Problem::HandlerWithoutClass,
                    self.owner.span(),
                    format!("`{}` names no exception class", self.owner),
                )
                .help("to take every failure, write `exception: [java.lang.Exception]`"),
            );
        }
        let class = |item| {
            let name = loader.text("exception", item)?;
            // Nothing here can throw a class that is not known, so a clause does without it.
            let (class, _) = loader.deferring(|| loader.report.ok(Class::parse(&name, loader)));
            Some((class?, name.span()))
        };
        Some(items.iter().filter_map(class).collect())
    }
}

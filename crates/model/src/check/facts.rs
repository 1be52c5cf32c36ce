//! The one pass over the linked routes that finds an application's [`Facts`].

use arriero_core::options::{Config, Facts, Uri};
use arriero_lang::simple::Part;
use arriero_lang::{Expression, simple};

use crate::steps::ThrottleMode;
use crate::{Hook, HookKind, OnException, Route, Step, StepKind, Target};

/// The facts of these routes, with their error handling and their hooks.
pub(super) fn find(routes: &[Route], config: &Config) -> Facts {
    let mut finder = Finder { facts: Facts::default(), config };
    for route in routes {
        finder.route(route);
    }
    finder.facts
}

struct Finder<'a> {
    facts: Facts,
    config: &'a Config,
}

impl Finder<'_> {
    fn route(&mut self, route: &Route) {
        if let Some(from) = &route.from {
            self.uri(&from.uri);
        }
        self.steps(&route.steps);
        if let Some(uri) = route.recovery.dead_letter() {
            self.uri(uri);
        }
        for clause in &route.recovery.clauses {
            self.clause(clause);
        }
        for hook in &route.hooks {
            self.hook(hook);
        }
    }

    fn clause(&mut self, clause: &OnException) {
        let conditions = [&clause.on_when, &clause.retry_while, &clause.handled, &clause.continued];
        self.expressions(conditions.into_iter().flatten());
        self.steps(&clause.steps);
    }

    fn hook(&mut self, hook: &Hook) {
        self.facts.has_completion_hooks |= hook.completion().is_some();
        if let HookKind::InterceptSend { after: Some(target), .. } = &hook.kind {
            self.target(target);
        }
        self.expressions(&hook.on_when);
        self.steps(&hook.steps);
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            self.facts.has_completion_hooks |= adds_completion_hook(step);
            if let StepKind::Split(split) = &step.kind {
                self.facts.splits_body_in_pieces |=
                    split.reads_in_pieces() && arriero_lang::pieces::is_body(&split.parts);
            }
            let contents = step.contents();
            self.expressions(contents.expressions);
            self.expressions(contents.later_expressions);
            for target in contents.targets {
                self.target(target);
            }
            for template in contents.templates {
                self.expressions(&template.functions);
                if let Some(uri) = template.uri() {
                    self.uri(uri);
                }
            }
            for block in contents.blocks {
                self.steps(block);
            }
        }
    }

    fn target(&mut self, target: &Target) {
        self.uri(&target.uri);
        if let Some(producer) = &target.config {
            producer.add_facts(&mut self.facts);
        }
    }

    /// Notes the component, and any Simple that it may evaluate in its path or its options.
    fn uri(&mut self, uri: &Uri) {
        let traits = self.config.traits(uri);
        self.facts.controls_routes |= traits.controls_routes;
        if let Some(feature) = traits.feature {
            feature.require(uri.scheme.span(), self.config);
        }
        let texts = uri.options.iter().map(|(_, value)| value).chain([&uri.path]);
        for text in texts.filter(|text| simple::has_function(text)) {
            for part in simple::parts(text, self.config).unwrap_or_default() {
                if let Part::Function(function) = part {
                    function.add_facts(&mut self.facts);
                }
            }
        }
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) {
        for expression in expressions {
            expression.add_facts(&mut self.facts);
        }
    }
}

/// Whether the step leaves work for the end of the exchange.
fn adds_completion_hook(step: &Step) -> bool {
    match &step.kind {
        StepKind::Send(send) => send.poll_timeout.is_some(),
        StepKind::Idempotent(idempotent) => !idempotent.options.settles_early,
        StepKind::Throttle(throttle) => throttle.options.mode == ThrottleMode::Concurrent,
        StepKind::Threads(_) => true,
        StepKind::Enrich(enrich) => enrich.send.poll_timeout.is_some(),
        StepKind::WireTap(_)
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
        | StepKind::Filter(_)
        | StepKind::Split(_)
        | StepKind::Multicast(_)
        | StepKind::Loop(_)
        | StepKind::Balance(_)
        | StepKind::Try(_)
        | StepKind::Validate(_)
        | StepKind::Rollback(_)
        | StepKind::Function(_)
        | StepKind::Breaker(_)
        | StepKind::Sample(_)
        | StepKind::Aggregate(_)
        | StepKind::Resequence(_)
        | StepKind::Sort(_)
        | StepKind::ClaimCheck(_)
        | StepKind::Saga(_)
        | StepKind::Transacted(_)
        | StepKind::Policy(_)
        | StepKind::Group(_)
        | StepKind::Delay(_)
        | StepKind::Throw(_)
        | StepKind::Stop
        | StepKind::Foreign(_)
        | StepKind::Invalid(_) => false,
    }
}

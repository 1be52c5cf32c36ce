//! The stubs that a message can reach from one route, through every route that it leads to.

use std::collections::{BTreeMap, BTreeSet};

use arriero_core::endpoint::Reach;
use arriero_core::options::{Port, Uri};
use arriero_lang::Expression;
use arriero_model::check::Program;
use arriero_model::kamelet_component::Link;
use arriero_model::{ErrorHandler, HookKind, Role, Step, StepKind, Target};

use crate::stage::is_only_in_code;
use crate::stub_names::{Names, address, pattern_for, sample_reply};
use crate::suite::Glob;

/// What one route needs.
pub(super) struct Needs<'a> {
    program: &'a Program,
    /// The pattern of each stub, with a reply for it.
    pub stubs: BTreeMap<String, &'static str>,
    /// The stubs that a message passes before any step can turn it aside.
    pub always_called: Vec<String>,
    /// The other routes that it leads to.
    pub callees: BTreeSet<usize>,
    start: usize,
    /// Whether the walk has met no step yet that may stop or divert a message.
    is_certain: bool,
    reads_xml: bool,
}

impl<'a> Needs<'a> {
    pub(super) fn of(route: usize, program: &'a Program) -> Self {
        let mut needs = Needs {
            program,
            stubs: BTreeMap::new(),
            always_called: Vec::new(),
            callees: BTreeSet::new(),
            start: route,
            is_certain: true,
            reads_xml: false,
        };
        needs.route(route);
        needs
    }

    /// A body that the routes can at least parse.
    pub(super) fn sample_body(&self) -> &'static str {
        if self.reads_xml { "<example/>" } else { "{}" }
    }

    fn follow(&mut self, route: usize) {
        if route != self.start && self.callees.insert(route) {
            self.route(route);
        }
    }

    fn route(&mut self, index: usize) {
        let route = &self.program.routes[index];
        self.is_certain &= route.hooks.is_empty();
        if let Role::InlinedInto(target) = route.role {
            return self.follow(target as usize);
        }
        self.steps(&route.steps);
        let is_certain = std::mem::take(&mut self.is_certain);
        route.step_lists().skip(1).for_each(|steps| self.steps(steps));
        for it in &route.recovery.clauses {
            let conditions = [&it.on_when, &it.retry_while, &it.handled, &it.continued];
            self.expressions(conditions.into_iter().flatten());
        }
        for hook in &route.hooks {
            self.expressions(&hook.on_when);
            if let HookKind::InterceptSend { after: Some(target), .. } = &hook.kind {
                self.target(target);
            }
        }
        if let Some(ErrorHandler::Redelivering { dead_letter: Some(channel), .. }) =
            route.recovery.handler.as_deref()
        {
            self.target(&channel.target);
        }
        self.is_certain = is_certain;
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            if step.refusal.is_some() {
                self.add(Names::of_step(step, &self.program.sources).pattern(), "{}");
                self.steps(step.guarded_steps().unwrap_or_default());
                continue;
            }
            let contents = step.contents();
            let is_plain = matches!(
                step.kind,
                StepKind::Send(_)
                    | StepKind::Set(..)
                    | StepKind::Log(_)
                    | StepKind::Convert(_)
                    | StepKind::Marshal(_)
                    | StepKind::Unmarshal(_)
                    | StepKind::Remove(..)
                    | StepKind::RemoveMatching { .. }
            );
            self.is_certain &= is_plain && contents.templates.is_empty();
            self.expressions(contents.expressions.into_iter().chain(contents.later_expressions));
            contents.targets.into_iter().for_each(|target| self.target(target));
            for uri in contents.templates.iter().filter_map(|template| template.uri()) {
                self.endpoint(uri, self.program.config.component(uri).is_none());
            }
            for template in contents.templates {
                self.expressions(&template.functions);
            }
            contents.blocks.into_iter().for_each(|block| self.steps(block));
        }
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) {
        for expression in expressions {
            self.reads_xml |= expression.is_xpath();
            if let Some(it) = expression.deferred() {
                let pattern = Names::of_expression(it, &self.program.sources).pattern();
                self.stubs.entry(pattern).or_insert(sample_reply(it));
            }
        }
    }

    fn target(&mut self, target: &Target) {
        let config = &self.program.config;
        let is_refused = target.refusal(config).is_some();
        self.endpoint(&target.uri, is_refused);
        let port = target.config.as_ref().and_then(|it| Link::port_of(&**it));
        let route_at = |port: Port| config.kamelets.open().routes.get(&port).copied();
        let following = target.following_route(config).filter(|_| is_refused);
        if let Some(route) = following.or(port.and_then(route_at)) {
            self.is_certain = false;
            self.follow(route as usize);
        }
    }

    fn endpoint(&mut self, uri: &Uri, is_refused: bool) {
        let program = self.program;
        let traits = program.config.traits(uri);
        let pattern = pattern_for(&address(uri));
        if is_refused {
            self.add(Names::of_refused(uri, traits).pattern(), "{}");
        } else if traits.calls_http() {
            self.add(whole_host(&pattern), "{body: {}}");
        } else if traits.sql.is_some() {
            self.add(pattern, "{body: []}");
        } else if traits.calls_api {
            self.add(pattern, "{body: \"{}\"}");
        } else if traits.reach == Reach::Remote
            || (!pattern.contains('*') && is_only_in_code(uri, program))
        {
            self.add(pattern, "{}");
        } else if traits.links_by_name() {
            self.is_certain &= traits.is_call();
            let callee = Glob::endpoint(&pattern);
            for (index, route) in program.routes.iter().enumerate() {
                let from = route.from.as_ref();
                if from.is_some_and(|it| callee.matches_endpoint(None, &address(&it.uri))) {
                    self.follow(index);
                }
            }
        }
    }

    fn add(&mut self, pattern: String, reply: &'static str) {
        if self.is_certain && !self.always_called.contains(&pattern) {
            self.always_called.push(pattern.clone());
        }
        self.stubs.entry(pattern).or_insert(reply);
    }
}

/// A pattern for every call to the host of an HTTP endpoint, since headers can add to its path.
fn whole_host(endpoint: &str) -> String {
    let (scheme, path) = endpoint.split_once(':').unwrap_or_default();
    // Designers write the whole URL as the path.
    let (scheme, rest) = path.split_once("://").unwrap_or((scheme, path));
    format!("{scheme}://{}*", rest.split([':', '/', '*']).next().unwrap_or_default())
}

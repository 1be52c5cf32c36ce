//! What rules share: every step of an application, and what is known of a message when it gets there.

pub(crate) mod body;
pub(crate) mod cases;
pub(crate) mod choices;
mod effects;
mod flow;
pub(crate) mod lookalikes;
pub(crate) mod names;
mod site;
pub(crate) mod sql;
pub(crate) mod state;
pub(crate) mod values;

use std::sync::Arc;

use arriero_core::endpoint::{ConsumerConfig, Traits};
use arriero_core::options::Uri;
use arriero_lang::Expression;
use arriero_model::check::Program;
use arriero_model::{Foreign, Hook, OnException, Recovery, Role, Route, Step, StepKind};
use arriero_syntax::source::{Diagnostic, FileId, Span};
use foldhash::HashMap;

use self::body::Body;
use self::names::Names;
pub(crate) use self::site::Site;
use self::state::State;
use self::values::Values;

/// An application, indexed for the rules.
pub(crate) struct App<'a> {
    pub program: &'a Program,
    /// Whether there may be routes and beans that the program lacks, in code or in a broken file.
    pub is_incomplete: bool,
    /// The files whose spelling is checked.
    pub route_files: &'a [FileId],
    pub units: Vec<Unit<'a>>,
    /// Every step, in the order written.
    pub sites: Vec<Site<'a>>,
    /// The elements that only Camel runs, other than steps.
    pub foreign: Vec<&'a Foreign>,
    pub names: Names,
    pub values: Values,
    /// The units that read from each `direct` and `seda` name.
    consumers: HashMap<(&'a str, &'a str), Vec<usize>>,
}

/// A top-level list of steps: that of a route, an `onException`, an interceptor or the like.
pub(crate) struct Unit<'a> {
    pub owner: Owner<'a>,
    pub steps: &'a [Step],
    /// Where its steps are in [`App::sites`].
    pub sites: std::ops::Range<usize>,
    /// Whether some of its steps may be missing because of a load error.
    pub may_lack_steps: bool,
    /// The message after its last step.
    pub exit: State,
}

/// What a [`Unit`] belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Owner<'a> {
    Route(&'a Route),
    /// The route of a template that nothing here uses, which is a part of some other application.
    Template(&'a Route),
    Clause(&'a OnException),
    Hook(&'a Hook),
    Foreign(&'a Foreign),
}

impl<'a> Unit<'a> {
    /// The route, if these are the steps of one.
    pub(crate) fn route(&self) -> Option<&'a Route> {
        match self.owner {
            Owner::Route(route) | Owner::Template(route) => Some(route),
            _ => None,
        }
    }

    /// The endpoint that its route reads from.
    pub(crate) fn source(&self) -> Option<&'a Uri> {
        Some(&self.route()?.from.as_ref()?.uri)
    }

    /// Whether it serves a REST operation with no binding.
    pub(crate) fn has_binding_off(&self) -> bool {
        self.consumer().is_some_and(|consumer| consumer.has_binding_off())
    }

    /// The consumer of its route, if arriero has loaded it.
    pub(crate) fn consumer(&self) -> Option<&'a dyn ConsumerConfig> {
        self.route()?.from.as_ref()?.config.as_deref()
    }

    /// Whether the rest of its application is elsewhere.
    pub(crate) fn is_template(&self) -> bool {
        matches!(self.owner, Owner::Template(_))
    }

    fn start(&self) -> Span {
        match self.owner {
            Owner::Route(route) | Owner::Template(route) => route.span,
            Owner::Clause(clause) => clause.span,
            Owner::Hook(hook) => hook.span,
            Owner::Foreign(foreign) => foreign.name.span(),
        }
    }
}

impl<'a> App<'a> {
    /// Indexes a program and follows its messages. `errors` are those of the front end.
    pub(crate) fn new(program: &'a Program, errors: &[Diagnostic], is_incomplete: bool) -> App<'a> {
        let foreign = program.files.iter().flat_map(|file| &file.foreign);
        let mut app = App {
            program,
            is_incomplete: is_incomplete || program.files.iter().any(|file| file.is_partial),
            route_files: &[],
            units: vec![],
            sites: vec![],
            foreign: foreign.collect(),
            names: Names::default(),
            values: Values::default(),
            consumers: HashMap::default(),
        };
        for route in program.routes.iter().filter(|route| route.role != Role::BuiltIn) {
            app.add(Owner::Route(route), &route.steps);
        }
        for route in program.files.iter().flat_map(|file| &file.unused) {
            app.add(Owner::Template(route), &route.steps);
        }
        for clause in clauses(program) {
            app.add(Owner::Clause(clause), &clause.steps);
        }
        for hook in app.hooks() {
            app.add(Owner::Hook(hook), &hook.steps);
        }
        for foreign in app.foreign.clone() {
            for steps in &foreign.blocks {
                app.add(Owner::Foreign(foreign), steps);
            }
        }
        app.mark_incomplete_units(errors);
        flow::follow(&mut app);
        app.values = Values::of(&app);
        app
    }

    fn add(&mut self, owner: Owner<'a>, steps: &'a [Step]) {
        let index = self.units.len();
        let first = self.sites.len();
        self.add_sites(steps, index, false);
        let sites = first..self.sites.len();
        let unit = Unit { owner, steps, sites, may_lack_steps: false, exit: State::unknown() };
        if let Some(uri) = unit.source().filter(|uri| self.is_internal(uri)) {
            self.consumers.entry((&uri.scheme, &uri.path)).or_default().push(index);
        }
        self.units.push(unit);
    }

    fn add_sites(&mut self, steps: &'a [Step], unit: usize, in_try: bool) {
        for step in steps {
            let site = Site::new(step, unit, in_try, &self.program.config, &mut self.names);
            self.sites.push(site);
            let in_try = in_try || matches!(step.kind, StepKind::Try(_));
            for block in step.blocks() {
                self.add_sites(block, unit, in_try);
            }
        }
    }

    fn mark_incomplete_units(&mut self, errors: &[Diagnostic]) {
        let mut starts: Vec<_> = self.units.iter().map(Unit::start).zip(0..).collect();
        starts.sort();
        for error in errors.iter().filter(|error| error.problem.may_drop_steps()) {
            let before = &starts[..starts.partition_point(|(start, _)| *start <= error.span)];
            if let Some(&(_, unit)) = before.last().filter(|it| it.0.file == error.span.file) {
                self.units[unit].may_lack_steps = true;
            }
        }
    }

    /// What the component of an endpoint declares.
    pub(crate) fn traits(&self, uri: &Uri) -> &'static Traits {
        self.program.config.traits(uri)
    }

    /// Whether an endpoint leads to the routes of this application that read from its path.
    pub(crate) fn is_internal(&self, uri: &Uri) -> bool {
        self.traits(uri).links_by_name()
    }

    /// Whether arriero has the component of an endpoint.
    pub(crate) fn has_component(&self, uri: &Uri) -> bool {
        self.program.config.component(uri).is_some()
    }

    /// The units that read what is sent to `uri`.
    pub(crate) fn consumers(&self, uri: &'a Uri) -> &[usize] {
        self.consumers.get(&(&*uri.scheme, &*uri.path)).map_or(&[], Vec::as_slice)
    }

    /// The steps of a unit, at any depth.
    pub(crate) fn sites_of(&self, unit: &Unit) -> &[Site<'a>] {
        &self.sites[unit.sites.clone()]
    }

    /// The routes, those of templates included, each with its unit.
    pub(crate) fn routes(&self) -> impl Iterator<Item = (&'a Route, &Unit<'a>)> {
        self.units.iter().filter_map(|unit| Some((unit.route()?, unit)))
    }

    /// Each step that the message's own body reaches, with what the body is and what made it so.
    pub(crate) fn known_bodies(&self) -> impl Iterator<Item = (&Site<'a>, Body, Span)> {
        let reached = self.sites.iter().filter(|site| !site.step.has("variableSend"));
        reached.filter_map(|site| site.before.known_body().map(|(body, span)| (site, body, span)))
    }

    /// Each body that goes back to a client as it is, with the last step and what made the body.
    pub(crate) fn raw_replies(&self) -> impl Iterator<Item = (Span, Body, Span)> {
        self.units.iter().filter(|unit| !unit.is_template()).filter_map(|unit| {
            let is_raw =
                self.traits(unit.source()?).replies_with_raw_body || unit.has_binding_off();
            let (body, origin) = unit.exit.known_body().filter(|_| is_raw)?;
            Some((unit.steps.last()?.name.span(), body, origin))
        })
    }

    /// Every `onException`, once.
    pub(crate) fn clauses(&self) -> impl Iterator<Item = &'a OnException> + use<'a> {
        clauses(self.program)
    }

    /// Every interceptor and `onCompletion`, once.
    pub(crate) fn hooks(&self) -> impl Iterator<Item = &'a Hook> + use<'a> {
        let hooks = self.program.files.iter().flat_map(|file| {
            file.hooks.iter().chain(file.configurations.iter().flat_map(|it| &it.hooks))
        });
        hooks.map(Arc::as_ref)
    }

    /// Whether an interceptor may change any message between two steps.
    pub(crate) fn has_changing_hooks(&self) -> bool {
        self.hooks().any(flow::changes_routes)
    }

    /// The error handling that files and route configurations declare.
    pub(crate) fn recoveries(&self) -> impl Iterator<Item = &'a Recovery> + use<'a> {
        recoveries(self.program)
    }

    /// Every expression, wherever it stands.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let of_clauses = self.clauses().flat_map(|clause| {
            [&clause.on_when, &clause.handled, &clause.continued, &clause.retry_while]
        });
        let of_foreign = self.foreign.iter().flat_map(|foreign| &foreign.expressions);
        let of_steps = self.sites.iter().flat_map(|site| &site.expressions);
        of_steps
            .chain(self.sites.iter().flat_map(|site| site.step.contents().later_expressions))
            .chain(of_foreign)
            .chain(of_clauses.flatten())
            .chain(self.hooks().flat_map(|hook| &hook.on_when))
    }

    /// Every endpoint that is read from, sent to or polled.
    pub(crate) fn endpoints(&self) -> impl Iterator<Item = &'a Uri> {
        let sent_to = self.sites.iter().flat_map(|site| site.uri.into_iter().chain(site.listed()));
        self.units.iter().filter_map(Unit::source).chain(sent_to).chain(self.dead_letters())
    }

    /// Where each `deadLetterChannel` sends, once for each place that has it.
    pub(crate) fn dead_letters(&self) -> impl Iterator<Item = &'a Uri> {
        let of_routes = self.routes().map(|(route, _)| &route.recovery);
        of_routes.chain(self.recoveries()).filter_map(Recovery::dead_letter)
    }

    /// The characters at `span`, with their placeholders as they were written.
    pub(crate) fn written(&self, span: Span) -> &'a str {
        self.program.sources.written(span)
    }

    /// The line that `span` starts on.
    pub(crate) fn line(&self, span: Span) -> usize {
        self.program.sources.get(span.file).map_or(0, |file| file.position(span.start).0)
    }
}

fn recoveries(program: &Program) -> impl Iterator<Item = &Recovery> {
    program.files.iter().flat_map(|file| {
        std::iter::once(&file.recovery).chain(file.configurations.iter().map(|it| &it.recovery))
    })
}

fn clauses(program: &Program) -> impl Iterator<Item = &OnException> {
    recoveries(program).flat_map(|recovery| &recovery.clauses).map(Arc::as_ref)
}

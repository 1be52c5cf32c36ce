//! One step, taken apart: its expressions, its endpoint, and the names that it reads and writes.

use arriero_core::endpoint;
use arriero_core::endpoint::Traits;
use arriero_core::exchange::{Pattern, Variable};
use arriero_core::options::{Config, Uri};
use arriero_lang::simple::{Kind, Node};
use arriero_lang::{Expression, Input, Unsupported, simple};
use arriero_model::steps::{Place, Send, Store};
use arriero_model::{Step, StepKind, UriTemplate};
use arriero_syntax::source::Span;

use super::body::Body;
use super::names::{Key, Mention, Names};
use super::sql::Sql;
use super::state::State;

/// A step, with where it stands and what is known of the message there.
pub(crate) struct Site<'a> {
    pub step: &'a Step,
    /// Its index in [`super::App::units`].
    pub unit: usize,
    /// Whether it is inside a `doTry`, where no error handler sees it.
    pub in_try: bool,
    /// The message as it gets here.
    pub before: State,
    /// The body that it leaves, if that is known.
    pub body_after: Option<Body>,
    /// The endpoint that it sends to or polls, with marks where Simple stands in it.
    pub uri: Option<&'a Uri>,
    /// The traits of that endpoint; with none, or an unknown one, those of the user's own code.
    pub traits: &'static Traits,
    pub template: Option<&'a UriTemplate>,
    pub sql: Option<Sql>,
    /// What it evaluates before any step inside it runs.
    pub expressions: Vec<Expression>,
    pub reads: Vec<Mention>,
    /// Each name that it sets, and to what if an expression says.
    pub writes: Vec<(Mention, Option<&'a Expression>)>,
    /// The names in `writes` that a Simple function sets.
    pub assigned: Vec<Key>,
    /// Whether it runs a script, or sets a name that is computed.
    pub sets_anything: bool,
}

impl<'a> Site<'a> {
    pub(super) fn new(
        step: &'a Step,
        unit: usize,
        in_try: bool,
        config: &Config,
        names: &mut Names,
    ) -> Site<'a> {
        let (uri, template) = step.address();
        let traits = uri.map_or(&Traits::USER_CODE, |uri| config.traits(uri));
        let sql = uri.and_then(|uri| Sql::of(step, uri, config));
        let mut expressions: Vec<_> = step.expressions().into_iter().cloned().collect();
        expressions.extend(template.iter().flat_map(|template| &template.functions).cloned());
        expressions.extend(sql.iter().flat_map(|sql| sql.query.expressions()).cloned());
        let before = State::unknown();
        let reads = vec![];
        let writes = vec![];
        let mut site = Site {
            step,
            unit,
            in_try,
            before,
            body_after: None,
            uri,
            traits,
            template,
            sql,
            expressions: vec![],
            reads,
            writes,
            assigned: vec![],
            sets_anything: false,
        };
        for expression in &expressions {
            site.scan(expression, names);
        }
        site.scan_keys(names);
        Site { expressions, ..site }
    }

    /// The `to`, `toD` or `enrich`, if the step is one: a send whose outcome is the exchange's.
    pub(crate) fn send(&self) -> Option<&'a Send> {
        let is_tap = matches!(self.step.kind, StepKind::WireTap(_));
        self.step.send().filter(|send| send.poll_timeout.is_none() && !is_tap)
    }

    /// Whether it leaves its message in a queue, and does not wait for what comes of it.
    pub(crate) fn sends_without_waiting(&self) -> bool {
        let wait = self.uri.and_then(|uri| uri.option("waitForTaskToComplete"));
        wait.is_some_and(|wait| wait == "Never")
            || self.send().is_some_and(|send| send.options.pattern == Some(Pattern::InOnly))
    }

    /// The addresses of a `recipientList` or the like that have no data in them.
    pub(crate) fn listed(&self) -> impl Iterator<Item = &'a Uri> + use<'a> {
        let templates = match &self.step.kind {
            StepKind::Recipients(recipients) => &recipients.addresses.templates[..],
            _ => &[],
        };
        let saga = if let StepKind::Saga(saga) = &self.step.kind { Some(saga) } else { None };
        templates
            .iter()
            .filter(|it| it.functions.is_empty())
            .filter_map(UriTemplate::uri)
            .chain(saga.into_iter().flat_map(|saga| saga.calls().map(|(_, uri)| uri)))
    }

    /// The endpoint that a `to` or `toD` sends to, if its traits are the wanted ones.
    pub(crate) fn sends_to(&self, is_wanted: impl FnOnce(&Traits) -> bool) -> Option<&'a Uri> {
        let uri = self.send().and(self.uri)?;
        is_wanted(self.traits).then_some(uri)
    }

    /// What the endpoint that a `to` or `toD` sends to needs the body to be.
    pub(crate) fn input(&self) -> Option<endpoint::Input> {
        self.send().and(self.uri).map(self.traits.input)
    }

    /// Visits every node of its Simple expressions that sees the message's own body.
    pub(crate) fn walk<'s>(&'s self, visit: &mut impl FnMut(&'s Node)) {
        fn walk<'s>(node: &'s Node, visit: &mut impl FnMut(&'s Node)) {
            visit(node);
            match &node.kind {
                Kind::Chain { links, .. } => {
                    if let Some(first) = links.first() {
                        walk(first, visit);
                    }
                }
                Kind::Call(call) if call.replaces_body() => {}
                _ => {
                    for child in node.children() {
                        walk(child, visit);
                    }
                }
            }
        }
        for node in self.expressions.iter().filter_map(|it| it.downcast()) {
            walk(node, visit);
        }
    }

    fn scan(&mut self, expression: &Expression, names: &mut Names) {
        if let Some(script) = expression.downcast::<Unsupported>() {
            self.sets_anything |= script.may_change_exchange();
        }
        let input = expression.downcast::<Input>().and_then(|input| match input {
            Input::Body => None,
            Input::Header(name) => Some((Store::Headers, &**name)),
            Input::Property(name) => Some((Store::Properties, &**name)),
            Input::Variable(variable) => variable_name(variable),
        });
        self.reads
            .extend(input.map(|(store, it)| names.mention(store, it, expression.text.span())));
        let Some(root) = expression.downcast::<Node>() else { return };
        root.walk(&mut |node| match &node.kind {
            Kind::Read(place) => self.reads.extend(mention(place, node.span, names)),
            Kind::Assign(place, _) if let Some(name) = mention(place, node.span, names) => {
                self.assigned.push(name.key);
                self.writes.push((name, None));
            }
            _ => {}
        });
    }

    fn scan_keys(&mut self, names: &mut Names) {
        let step = self.step;
        if let StepKind::Set(Place::Named(store, name), value) = &step.kind {
            if name.constant().is_some() && !name.text.contains("{{") {
                let name = names.mention(*store, &name.text, name.text.span());
                self.writes.push((name, Some(value)));
            } else {
                self.sets_anything = true;
            }
        }
        if let StepKind::ConvertNamed(convert) = &step.kind {
            let mut fixed = |name: &Expression| {
                name.constant().map(|_| names.mention(convert.store, &name.text, name.text.span()))
            };
            self.reads.extend(fixed(&convert.from));
            if step.has("toName") {
                match fixed(&convert.to) {
                    Some(name) => self.writes.push((name, None)),
                    None => self.sets_anything = true,
                }
            }
        }
        let sent = step.value("variableSend");
        self.reads.extend(sent.map(|name| names.mention(Store::Variables, name, name.span())));
        let received = step.value("variableReceive").map(|name| (Store::Variables, name));
        let output = self.uri.and_then(|uri| Some((Store::Headers, uri.option("outputHeader")?)));
        for (store, name) in received.into_iter().chain(output) {
            self.writes.push((names.mention(store, name, name.span()), None));
        }
    }
}

/// The store and the name of a place in Simple. A plain `${header.x}` counts as a header.
pub(super) fn named(place: &simple::Place) -> Option<(Store, &str)> {
    match place {
        simple::Place::Header(name) | simple::Place::HeaderOrProperty(name) => {
            Some((Store::Headers, name))
        }
        simple::Place::Property(name) => Some((Store::Properties, name)),
        simple::Place::Variable(variable) => variable_name(variable),
        simple::Place::Body => None,
    }
}

fn variable_name(variable: &Variable) -> Option<(Store, &str)> {
    match variable {
        Variable::Local(name) | Variable::Shared(name) => Some((Store::Variables, name)),
        _ => None,
    }
}

fn mention(place: &simple::Place, span: Span, names: &mut Names) -> Option<Mention> {
    let (store, name) = named(place).filter(|(_, name)| !name.contains("{{"))?;
    Some(names.mention(store, name, span))
}

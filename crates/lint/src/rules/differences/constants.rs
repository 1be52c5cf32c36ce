//! The differences that a route meets with the constants that it sets itself.
//!
//! An expression that reads only such values is evaluated, and what it announces is a finding.
//! Only languages and functions whose cost the route's text bounds are run, so jq and XPath are not.

use arriero_core::difference;
use arriero_core::exchange::{Exchange, Name, Variable};
use arriero_core::value::{Fault, Value};
use arriero_lang::Expression;
use arriero_lang::formats::{self, Content};
use arriero_lang::simple::{self, Kind, Node};
use arriero_model::steps::{Place, Store};
use arriero_model::{Step, StepKind};
use arriero_syntax::source::Span;

use super::Found;
use crate::analysis::App;
use crate::analysis::names::KeySet;
use crate::analysis::values::key_of;

/// The longest value that is followed, in bytes.
const LONGEST: usize = 4096;

pub(super) fn find(app: &App, found: Found) {
    if app.has_changing_hooks() {
        return;
    }
    let exchange = Exchange::detached(app.program.config.clone());
    for unit in app.units.iter().filter(|unit| !unit.may_lack_steps) {
        let exchange = exchange.clone();
        Known { app, exchange, has_body: false, names: KeySet::default() }
            .follow(unit.steps, found);
    }
}

/// A message, and which of its values are those of every real one.
#[derive(Clone)]
struct Known<'a> {
    app: &'a App<'a>,
    exchange: Exchange,
    has_body: bool,
    names: KeySet,
}

impl Known<'_> {
    fn follow(&mut self, steps: &[Step], found: Found) {
        for step in steps {
            if self.step(step, found).is_none() {
                self.has_body = false;
                self.names = KeySet::default();
            }
        }
    }

    /// Takes one step; `None` if nothing is known after it.
    fn step(&mut self, step: &Step, found: Found) -> Option<()> {
        let span = step.name.span();
        match &step.kind {
            StepKind::Set(Place::Body, value) => {
                let value = self.evaluate(value, found)?;
                self.exchange.message.set_body(value);
                self.has_body = true;
            }
            StepKind::Set(Place::Named(store, name), value) => {
                let value = self.evaluate(value, found)?;
                let key = self.app.names.find(*store, &name.constant()?.to_text()?)?;
                self.set(*store, &name.text, value)?;
                self.names.set(key, true);
            }
            StepKind::Marshal(codec) if self.has_body && codec.content() != Content::Binary => {
                self.run(span, found, |exchange| formats::marshal(&**codec, exchange))?;
                is_short(self.exchange.body()).then_some(())?;
            }
            StepKind::Unmarshal(codec) if self.has_body && codec.content() != Content::Binary => {
                self.run(span, found, |exchange| formats::unmarshal(&**codec, exchange))?;
                is_short(self.exchange.body()).then_some(())?;
            }
            StepKind::Log(_) => {
                for message in step.expressions() {
                    self.evaluate(message, found)?;
                }
            }
            StepKind::Validate(condition) => {
                self.holds(condition, found)?;
            }
            StepKind::Choice(_) | StepKind::Filter(_) => {
                // A later condition is tested only if the earlier ones are false.
                step.expressions().into_iter().all(|it| self.holds(it, found) == Some(false));
                self.inside(step, found)?
            }
            StepKind::Split(split) => {
                self.evaluate(&split.parts, found);
                self.inside(step, found)?
            }
            _ => {
                self.fill_address(step, found);
                self.inside(step, found)?
            }
        }
        Some(())
    }

    fn holds(&mut self, condition: &Expression, found: Found) -> Option<bool> {
        self.is_known(condition).then_some(())?;
        self.run(condition.text.span(), found, |it| condition.matches(it))
    }

    /// Follows the steps inside a step, which start with nothing known.
    fn inside(&self, step: &Step, found: Found) -> Option<()> {
        for block in step.blocks() {
            let mut inner = Known { has_body: false, names: KeySet::default(), ..self.clone() };
            match step.kind {
                // Each of their steps gets a message of its own.
                StepKind::Multicast(_) | StepKind::Balance(_) => {
                    block.chunks(1).for_each(|branch| inner.clone().follow(branch, found))
                }
                _ => inner.follow(block, found),
            }
        }
        None
    }

    fn fill_address(&mut self, step: &Step, found: Found) {
        let (uri, template) = step.address();
        let Some((uri, template)) = uri.zip(template) else { return };
        let config = &self.app.program.config;
        if template.functions.iter().all(|function| self.is_known(function)) {
            self.run(uri.span(), found, |exchange| {
                template.evaluate(exchange)?.map(|data| template.fill(&data, config)).transpose()
            });
        }
    }

    fn set(&mut self, store: Store, name: &str, value: Value) -> Option<()> {
        match (store, Variable::named(name)) {
            (Store::Headers, _) => self.exchange.message.headers.set(&Name::new(name), value),
            (Store::Properties, _) => self.exchange.properties.set(&Name::new(name), value),
            (Store::Variables, local @ Variable::Local(_)) => {
                local.set(&mut self.exchange, value).ok()?
            }
            // Another exchange may change it.
            (Store::Variables, _) => return None,
        }
        Some(())
    }

    fn evaluate(&mut self, expression: &Expression, found: Found) -> Option<Value> {
        self.is_known(expression).then_some(())?;
        self.run(expression.text.span(), found, |it| expression.evaluate(it)).filter(is_short)
    }

    /// Does `work`, and reports at `span` what it announces.
    fn run<T>(
        &mut self,
        span: Span,
        found: Found,
        work: impl FnOnce(&mut Exchange) -> Result<T, Fault>,
    ) -> Option<T> {
        let (result, announced) = difference::collect(|| work(&mut self.exchange));
        for announcement in announced {
            found(announcement.difference, span);
        }
        result.ok()
    }

    /// Whether an expression gives the same for every message, and changes nothing.
    fn is_known(&self, expression: &Expression) -> bool {
        // A property may have another value where the routes run.
        if self.app.written(expression.text.span()).contains("{{")
            || expression.text.len() > LONGEST
        {
            return false;
        }
        let Some(root) = expression.downcast::<Node>() else {
            let is_constant = expression.downcast::<arriero_lang::Constant>().is_some();
            return is_constant || (self.has_body && expression.only_picks_from_body());
        };
        let mut is_known = true;
        root.walk(&mut |node| {
            is_known &= match &node.kind {
                Kind::Read(simple::Place::Body) => self.has_body,
                Kind::Read(_) => {
                    key_of(node, &self.app.names).is_some_and(|it| self.names.contains(it))
                }
                Kind::Embedded(inner) => self.is_known(inner),
                Kind::Call(call) => matches!(call.name, "sum" | "min" | "max" | "average" | "abs"),
                Kind::Literal(_) | Kind::Template(_) | Kind::Convert(..) => true,
                Kind::Compare(_) | Kind::All(_) | Kind::Any(_) | Kind::Ternary(_) => true,
                _ => false,
            }
        });
        is_known
    }
}

fn is_short(value: &Value) -> bool {
    value.to_text().is_none_or(|text| text.len() <= LONGEST)
}

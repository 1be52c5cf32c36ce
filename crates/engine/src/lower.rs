//! From the model's steps to the machine's instructions.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use arriero_core::difference::Watch;
use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Exchange, Pattern, Variable};
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_model::check::Program;
use arriero_model::steps::{Branch, Category};
use arriero_model::{Route, Step, StepKind};
use arriero_syntax::source::{Sources, Span};
use ecow::EcoString;

use super::code::{Arm, Block, Guard, Instruction, Op, RouteCode};
use super::hooks::{self, StepHook};
use super::machine::Machine;
use super::management::Meters;
use super::recovery::Handler;
use super::telemetry::Telemetry;
use super::{Interceptor, Observer, Replaceable, Stubs, stand_in, steps, stored, watched};

/// Lowers every route.
pub(crate) fn program(
    program: &Program,
    wiring: Wiring,
    stubs: Option<Stubs>,
    observer: Option<Arc<dyn Observer>>,
    watch: Watch,
    max_depth: u32,
) -> Result<Arc<Machine>, Fault> {
    let consumers = program.routes.iter().zip(0..).filter(|(route, _)| route.options.starts);
    let direct: HashMap<EcoString, u32> = consumers
        .filter_map(|(route, index)| Some((&route.from.as_ref()?.uri, index)))
        .filter(|(uri, _)| program.config.traits(uri).is_call())
        .map(|(uri, index)| (uri.path.value().clone(), index))
        .collect();
    let mut machine = Machine {
        this: Weak::new(),
        routes: vec![],
        direct,
        wiring,
        stubs,
        observer,
        watch,
        step_differences: program.step_differences.clone(),
        max_depth,
        keeps_original: false,
        leaves_breadcrumb: program.main.as_ref().is_some_and(|main| main.leaves_breadcrumb),
        facts: program.config.facts.clone(),
    };
    let lowering = Lowering {
        is_in_one_step: false,
        machine: &machine,
        sources: &program.sources,
        guard: Guard::None,
        inner_guard: Guard::None,
        route_guard: Guard::None,
        in_keyed_clause: false,
        interceptors: &[],
    };
    hooks::prepare(program, &machine.wiring);
    machine.routes =
        program.routes.iter().map(|route| lowering.route(route)).collect::<Result<_, _>>()?;
    let handlers = || machine.routes.iter().filter_map(|route| route.handler.as_ref());
    let allows_original = program.main.as_ref().is_some_and(|main| main.allows_original)
        || program.routes.iter().any(|route| route.variable_receive.is_some());
    let hooks_keep = hooks::keep_original(program);
    machine.keeps_original =
        hooks_keep || handlers().any(|handler| handler.keeps_original(allows_original));
    Ok(machine.share())
}

/// The failure of running a program whose diagnostics held an error.
pub(crate) fn has_errors() -> Fault {
    fault!("java.lang.IllegalStateException", "The routes have errors, so they cannot run")
}

/// The surroundings of the steps being lowered.
#[derive(Clone, Copy)]
pub(crate) struct Lowering<'a> {
    /// The machine, whose routes are not there yet.
    pub machine: &'a Machine,
    pub sources: &'a Sources,
    pub guard: Guard,
    /// The guard of nested steps.
    pub inner_guard: Guard,
    /// The guard outside any `doTry` or `onException`. The parts of a `split` have it anywhere.
    pub route_guard: Guard,
    /// Whether the steps are inside a `doCatch` or `doFinally` that is written as a key.
    pub in_keyed_clause: bool,
    /// Whether the steps are those of a `setHeaders` or a `setVariables`.
    pub is_in_one_step: bool,
    /// The `intercept`s that run before each step.
    pub interceptors: &'a [Arc<StepHook>],
}

impl Lowering<'_> {
    /// These surroundings, with no error handler around the steps or the steps nested in them.
    pub(crate) fn unguarded(self) -> Self {
        Lowering { guard: Guard::None, inner_guard: Guard::None, ..self }
    }

    /// These surroundings, with the error handler around nested steps only.
    pub(crate) fn with_inner_guard_only(self) -> Self {
        Lowering { guard: Guard::None, ..self }
    }

    /// These surroundings, with the route's error handler even inside a `doTry`. Copies of a
    /// message have it wherever they are made.
    pub(crate) fn with_route_guard(self) -> Self {
        Lowering { guard: self.route_guard, ..self }
    }

    /// The surroundings of nested steps.
    pub(crate) fn inside(self) -> Self {
        Lowering { guard: self.inner_guard, ..self }
    }

    /// Lowers a list of steps.
    pub(crate) fn block(self, steps: &[Step]) -> Result<Block, Fault> {
        let mut block = Vec::new();
        self.append(steps, &mut block)?;
        Ok(block)
    }

    fn route(self, route: &Route) -> Result<RouteCode, Fault> {
        let guard = Handler::guard(&route.recovery);
        let lowering = Lowering { guard, inner_guard: guard, route_guard: guard, ..self };
        let handler = Handler::lower(route, lowering)?;
        let mut block = hooks::route(route, lowering, |lowering| lowering.route_steps(route))?;
        if let Some(name) = &route.variable_receive {
            let receive = steps::receive_around(Variable::named(name), block);
            block = vec![lowering.unguarded().instruction(receive, route.span)];
        }
        if let Some(telemetry) = self.machine.wiring.find::<Telemetry>() {
            let traced = telemetry.around_route(route, block, self.machine);
            block = vec![lowering.wrapper(traced, route.span)];
        }
        if let Some(meters) = self.machine.wiring.find::<Meters>() {
            block = vec![lowering.wrapper(meters.around(block), route.span)];
        }
        Ok(RouteCode { block, handler })
    }

    fn route_steps(self, route: &Route) -> Result<Block, Fault> {
        let mut block = Vec::new();
        if let Some(policy) = route.transaction() {
            let transaction = steps::transaction(policy, self.block(&route.steps)?);
            // The error handler works inside it: a failure to begin or commit is not its matter.
            block.push(self.wrapper(transaction, route.span));
        } else {
            for step in &route.steps {
                // Camel puts no error handler around these, unless another step holds them.
                let is_unguarded = match &step.kind {
                    StepKind::Try(_) | StepKind::Multicast(_) => true,
                    StepKind::Breaker(breaker) => !breaker.options.inherits_error_handler,
                    _ => false,
                };
                let lowering = if is_unguarded { self.with_inner_guard_only() } else { self };
                lowering.append(std::slice::from_ref(step), &mut block)?;
            }
        }
        for step in &route.steps {
            if let (StepKind::Saga(saga), None) = (&step.kind, &step.refusal) {
                block = vec![self.instruction(steps::saga(saga, block, self)?, step.name.span())];
            }
        }
        Ok(block)
    }

    fn append(self, steps: &[Step], block: &mut Block) -> Result<(), Fault> {
        for (at, step) in steps.iter().enumerate() {
            let watch = watched::before(steps.get(at + 1), self.machine.watch.at(step.name.span()));
            if self.interceptors.is_empty() || matches!(step.kind, StepKind::Try(_)) {
                self.append_watched(step, &watch, block)?;
            } else {
                // The steps of `setHeaders` and `setVariables` are not steps to Camel.
                let interceptors =
                    if step.category == Category::Set { &[] } else { self.interceptors };
                let mut code = Vec::new();
                Lowering { interceptors, ..self.with_inner_guard_only() }
                    .append_watched(step, &watch, &mut code)?;
                block.push(hooks::around_step(step, code, self));
            }
        }
        Ok(())
    }

    /// Lowers a step under its own watch, which the tasks that it starts then keep.
    fn append_watched(self, step: &Step, watch: &Watch, block: &mut Block) -> Result<(), Fault> {
        watch.during(|| match stand_in::find(Replaceable::Step(step), self.machine) {
            Some(interceptor) => {
                block.push(self.step(self.stubbed(step, interceptor)?, step));
                Ok(())
            }
            None if step.refusal.is_some() => Err(has_errors()),
            None => self.append_plain(std::slice::from_ref(step), block),
        })
    }

    /// A step that a test answers for: always if it is refused, and otherwise while it has a stub.
    fn stubbed(self, step: &Step, interceptor: Arc<dyn Interceptor>) -> Result<Op, Fault> {
        let as_op = |block: Block| Op::Scope(Box::new(Arc::new(block)));
        if step.refusal.is_none() {
            let mut real = Vec::new();
            self.with_inner_guard_only().append_plain(std::slice::from_ref(step), &mut real)?;
            return Ok(stand_in::before(interceptor, as_op(real)));
        }
        let then = step.guarded_steps().map(|steps| self.inside().block(steps)).transpose()?;
        Ok(stand_in::instead(interceptor, then.map(as_op)))
    }

    fn append_plain(self, steps: &[Step], block: &mut Block) -> Result<(), Fault> {
        for step in steps {
            let span = step.name.span();
            let op = match &step.kind {
                StepKind::Choice(choice) if choice.is_precondition => {
                    self.inside().append(self.chosen(&choice.branches)?, block)?;
                    continue;
                }
                StepKind::Choice(choice) => {
                    self.branches(step, &choice.branches, block)?;
                    continue;
                }
                StepKind::Filter(branch) => {
                    self.branches(step, std::slice::from_ref(branch), block)?;
                    continue;
                }
                StepKind::Group(steps)
                    if step.category == Category::Named && self.machine.facts.reads_step_id =>
                {
                    let named = steps::named(step, self.inside().block(steps)?);
                    block.push(self.wrapper(named, span));
                    continue;
                }
                StepKind::Group(steps) => {
                    let is_in_one_step = step.category == Category::Set;
                    Lowering { is_in_one_step, ..self.inside() }.append(steps, block)?;
                    continue;
                }
                StepKind::Try(attempt) => steps::attempt(attempt, self.unguarded())?,
                StepKind::Transacted(_) | StepKind::Saga(_) => continue,
                StepKind::Invalid(_) | StepKind::Foreign(_) => return Err(has_errors()),
                StepKind::Send(send) => steps::send(send, self.machine)?,
                StepKind::Enrich(enrich) => steps::enrich(enrich, self.machine)?,
                StepKind::WireTap(tap) => steps::wire_tap(tap, span, self)?,
                StepKind::Recipients(list) => steps::recipients(list, span, self),
                StepKind::Policy(it) => {
                    steps::transaction(&it.policy, self.inside().block(&it.steps)?)
                }
                StepKind::Loop(repeat) => steps::repeat(repeat, self)?,
                StepKind::Balance(balance) => steps::balance(balance, self)?,
                StepKind::Validate(condition) => steps::validate(condition),
                StepKind::Rollback(rollback) => steps::rollback(rollback),
                StepKind::ConvertNamed(convert) => steps::convert_named(convert),
                StepKind::DataType(data_type) => steps::data_type(*data_type),
                StepKind::Function(function) => Op::Send(function.0.clone()),
                StepKind::Split(split) => steps::split(split, span, self)?,
                StepKind::Multicast(multicast) => steps::multicast(multicast, self)?,
                StepKind::Breaker(breaker) => steps::breaker(step, breaker, self.unguarded())?,
                StepKind::Throttle(throttle) => steps::throttle(throttle),
                StepKind::Sample(sample) => steps::sample(sample),
                StepKind::Threads(threads) => steps::threads(threads, self.machine),
                StepKind::Aggregate(aggregate) => steps::aggregate(aggregate, self)?,
                StepKind::Resequence(resequence) => steps::resequence(resequence, self)?,
                StepKind::Sort(list) => steps::sort(list),
                StepKind::Idempotent(idempotent) => steps::idempotent(idempotent, self)?,
                StepKind::ClaimCheck(claim) => steps::claim_check(claim),
                StepKind::Set(place, value) => steps::set(place, value),
                StepKind::Remove(store, name) => steps::remove(*store, name),
                StepKind::RemoveMatching { store, pattern, except } => {
                    steps::remove_matching(*store, pattern, except.as_ref())
                }
                StepKind::Convert(convert) => steps::convert(convert),
                StepKind::Marshal(it) => steps::marshal(it),
                StepKind::Unmarshal(it)
                    if it.is_plain() && self.machine.facts.splits_body_in_pieces =>
                {
                    Op::Send(std::sync::Arc::new(stored::Unmarshal(it.codec.clone())))
                }
                StepKind::Unmarshal(it) => steps::unmarshal(it),
                StepKind::SetPattern(pattern) => steps::set_pattern(*pattern),
                StepKind::Evaluate(expression) => steps::evaluate(expression),
                StepKind::Log(log) => steps::log(log, self.place(span)),
                StepKind::Delay(millis) => steps::delay(millis),
                StepKind::Throw(throw) => steps::throw(throw),
                StepKind::Stop => steps::stop(),
            };
            block.push(self.step(op, step));
        }
        Ok(())
    }

    /// Lowers a `choice` or a `filter` to a jump table followed by its branches.
    fn branches(self, step: &Step, branches: &[Branch], block: &mut Block) -> Result<(), Fault> {
        let span = step.name.span();
        let mut inside = self.inside();
        // Camel loses track of the `doTry` here, and gives the next level the error handler again.
        if self.in_keyed_clause && matches!(step.kind, StepKind::Choice(_)) {
            inside.inner_guard = self.route_guard;
        }
        let table = block.len();
        block.push(self.instruction(Op::Jump(0), span));
        let mut arms = Vec::new();
        let mut exits = Vec::new();
        for branch in branches {
            if !arms.is_empty() {
                exits.push(block.len());
                block.push(self.instruction(Op::Jump(0), span));
            }
            arms.push(Arm {
                condition: branch.condition.clone(),
                span: branch.span,
                start: block.len(),
            });
            inside.append(&branch.steps, block)?;
        }
        let end = block.len();
        for exit in exits {
            block[exit].op = Op::Jump(end);
        }
        block[table] = self.step(Op::Choose { arms, end }, step);
        Ok(())
    }

    /// The steps of the first branch that holds with no message.
    fn chosen(self, branches: &[Branch]) -> Result<&[Step], Fault> {
        let mut empty = Exchange::new(self.machine.wiring.context.clone(), Pattern::InOnly);
        // It is in no route.
        empty.progress.route = u32::MAX;
        for branch in branches {
            if branch.condition.as_ref().map_or(Ok(true), |it| it.matches(&mut empty))? {
                return Ok(&branch.steps);
            }
        }
        Ok(&[])
    }

    fn step(self, op: Op, step: &Step) -> Instruction {
        let needs_body = stored::is_needed_by(&step.kind, &self.machine.facts);
        let span = step.name.span();
        let linked = self.machine.step_differences.iter().filter(|it| it.span == span);
        let proved = step.differences.iter().chain(linked);
        let op = watched::op(op, Watch::current().at(span), proved, !self.is_in_one_step);
        Instruction { op, guard: self.guard, needs_body, span, place: self.place(span) }
    }

    /// An instruction that only holds others, which see to their own failures.
    fn wrapper(self, op: Op, span: Span) -> Instruction {
        self.unguarded().instruction(op, span)
    }

    /// An instruction for the step at `span`.
    pub(crate) fn instruction(self, op: Op, span: Span) -> Instruction {
        let op = watched::op(op, self.machine.watch.at(span), [].iter(), false);
        Instruction { op, guard: self.guard, needs_body: false, span, place: self.place(span) }
    }

    /// Where a step is, for logs.
    pub(crate) fn place(self, span: Span) -> EcoString {
        self.sources.short_place(span).into()
    }
}

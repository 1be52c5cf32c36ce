//! Follows messages along every path, through `direct` and `seda`.
//!
//! Each route is gone through twice. Callees first, to sum up what a call to it does; then callers
//! first, starting from all that its callers may send. Routes in a call cycle start unknown.

use arriero_core::endpoint::Traits;
use arriero_core::options::Uri;
use arriero_model::steps::{Balancer, Category, FanOut, Multicast, Policy, Store, Try};
use arriero_model::{CompletionMode, Hook, HookKind, Step, StepKind, UriTemplate};

use super::body::Body;
use super::state::{Fact, State};
use super::{App, Owner, Site, effects};

/// Fills in the state before each step and after each unit.
pub(super) fn follow(app: &mut App) {
    let callees: Vec<Vec<usize>> = (app.sites.iter())
        .map(|site| site.uri.map_or(vec![], |uri| app.consumers(uri).to_vec()))
        .collect();
    let (order, in_cycle) = callers_first(app, &callees);
    let count = app.units.len();
    let mut flow = Flow {
        callees,
        summaries: vec![State::unknown(); count],
        sent: vec![],
        next: 0,
        in_loop: false,
    };
    if app.has_changing_hooks() {
        return;
    }
    for &index in
        order.iter().rev().filter(|&&index| !app.units[index].may_lack_steps).collect::<Vec<_>>()
    {
        flow.summaries[index] = flow.unit(app, index, State::default());
    }

    let mut anywhere = State::fresh();
    for summary in &flow.summaries {
        anywhere.join_names(summary);
    }
    for site in &app.sites {
        for (name, _) in &site.writes {
            anywhere.write(name.key);
        }
    }
    let has_unknown_callers = has_unknown_callers(app);
    flow.sent = vec![None; count];
    for index in order {
        let unit = &app.units[index];
        let mut entry = match (unit.owner, unit.source()) {
            _ if unit.may_lack_steps || in_cycle[index] => State::unknown(),
            (_, Some(uri)) if !app.is_internal(uri) => effects::arrival(unit, uri, app.traits(uri)),
            (Owner::Route(_), Some(_)) if !has_unknown_callers => {
                flow.sent[index].take().unwrap_or_else(State::unknown)
            }
            (Owner::Clause(_) | Owner::Hook(_), _) => State {
                may_have_any_name: anywhere.may_have_any_name || app.is_incomplete,
                ..anywhere.clone()
            },
            _ => State::unknown(),
        };
        if let Some(route) = unit.route() {
            // What is set survives a redelivery, and so does what a `continued` clause sets.
            let resumes = route.recovery.clauses.iter().any(|clause| clause.continued.is_some());
            if resumes || route.recovery.hands_failures_back() {
                entry.join_names(if resumes { &anywhere } else { &flow.summaries[index] });
            }
            if let Some(name) = &route.variable_receive {
                let key = app.names.mention(Store::Variables, name, name.span()).key;
                entry.body = Fact::Unknown;
                entry.request = Fact::Unknown;
                entry.write(key);
                anywhere.write(key);
            }
        }
        app.units[index].exit = flow.unit(app, index, entry);
    }
}

/// Whether a hook may change a message, or skip a step, on the way through any route.
pub(super) fn changes_routes(hook: &Hook) -> bool {
    match &hook.kind {
        HookKind::OnCompletion(options) if options.mode == CompletionMode::AfterConsumer => false,
        HookKind::InterceptSend { skips, after, .. } if *skips || after.is_some() => true,
        _ => !hook.steps.iter().all(|step| matches!(step.kind, StepKind::Log(_))),
    }
}

fn has_unknown_callers(app: &App) -> bool {
    let is_computed_address = |uri: &Uri| {
        let is_computed = uri.path.contains("{{") || UriTemplate::is_marked(&uri.path);
        uri.scheme.contains("{{") || (app.is_internal(uri) && is_computed)
    };
    let sends_anywhere = |site: &Site| {
        site.step.category == Category::Send && site.uri.is_none_or(is_computed_address)
    };
    app.is_incomplete
        || app.sites.iter().any(sends_anywhere)
        || app.dead_letters().any(|uri| app.is_internal(uri))
        || app
            .hooks()
            .any(|hook| matches!(hook.kind, HookKind::InterceptSend { after: Some(_), .. }))
}

/// The units with each before those that it calls, and which of them no such order can place.
fn callers_first(app: &App, callees: &[Vec<usize>]) -> (Vec<usize>, Vec<bool>) {
    let mut waiting = vec![0; app.units.len()];
    for &callee in callees.iter().flatten() {
        waiting[callee] += 1;
    }
    let mut order: Vec<_> = (0..waiting.len()).filter(|&unit| waiting[unit] == 0).collect();
    let mut done = 0;
    while let Some(&unit) = order.get(done) {
        for &callee in callees[app.units[unit].sites.clone()].iter().flatten() {
            waiting[callee] -= 1;
            if waiting[callee] == 0 {
                order.push(callee);
            }
        }
        done += 1;
    }
    order.extend((0..waiting.len()).filter(|&unit| waiting[unit] > 0));
    (order, waiting.into_iter().map(|callers| callers > 0).collect())
}

struct Flow {
    /// For each site, the units that it sends to.
    callees: Vec<Vec<usize>>,
    summaries: Vec<State>,
    /// For each unit, all that is sent to it. Empty while summaries are made.
    sent: Vec<Option<State>>,
    /// The site of the next step; steps are gone through in the order of their sites.
    next: usize,
    in_loop: bool,
}

impl Flow {
    fn unit(&mut self, app: &mut App, index: usize, entry: State) -> State {
        self.next = app.units[index].sites.start;
        self.block(&mut app.sites, app.units[index].steps, entry)
    }

    fn block(&mut self, sites: &mut [Site], steps: &[Step], state: State) -> State {
        steps.iter().fold(state, |state, step| self.step(sites, step, state))
    }

    fn step(&mut self, sites: &mut [Site], step: &Step, mut state: State) -> State {
        let index = self.next;
        self.next += 1;
        if sites[index].sets_anything {
            state.then(&State::unknown());
        }
        // What an expression assigns, a later part of it may read.
        for &key in &sites[index].assigned {
            state.write(key);
        }
        sites[index].before = state.clone();
        let mut after = match &step.kind {
            StepKind::Choice(_) | StepKind::Filter(_) | StepKind::Idempotent(_) => {
                let has_otherwise = matches!(&step.kind, StepKind::Choice(choice)
                    if choice.branches.iter().any(|branch| branch.is_otherwise));
                let mut joined = State {
                    is_unreachable: has_otherwise || state.is_unreachable,
                    ..state.clone()
                };
                for block in step.blocks() {
                    joined.join(&self.block(sites, block, state.clone()));
                }
                joined
            }
            StepKind::Group(steps) | StepKind::Policy(Policy { steps, .. }) => {
                self.block(sites, steps, state)
            }
            StepKind::Try(attempt) => self.do_try(sites, attempt, state),
            StepKind::Split(split) if !step.has("aggregationStrategy") => {
                let body = Body::of_part(split, state.body);
                let part = State { body, set_in_part: Default::default(), ..state.clone() };
                state.lost.add_all(&self.block(sites, &split.steps, part).set_in_part);
                state
            }
            StepKind::Aggregate(_) | StepKind::Resequence(_) => {
                let mut held = State { awaited: Fact::Unknown, ..state.clone() };
                if matches!(step.kind, StepKind::Aggregate(_)) {
                    held.body = Fact::Unknown;
                    held.request = Fact::Unknown;
                }
                self.block(sites, step.blocks()[0], held);
                state
            }
            StepKind::Multicast(multicast) if !step.has("aggregationStrategy") => {
                self.multicast(sites, multicast, state)
            }
            StepKind::Breaker(breaker) => {
                let fallback = breaker.fallback.iter().map(|(_, steps)| &steps[..]);
                // An open circuit may be told to let the message by.
                let is_skipped = step.has("resilience4jConfiguration") || step.has("configuration");
                let mut after =
                    self.steps_or_handlers(sites, &breaker.steps, fallback, state.clone()).0;
                if is_skipped && breaker.fallback.is_none() {
                    after.join(&state);
                }
                after
            }
            StepKind::Loop(repeat) => {
                let after = self.loop_steps(sites, &repeat.steps, state);
                // Its condition is tested again after each turn.
                if repeat.options.is_while {
                    sites[index].before.join(&after);
                }
                after
            }
            StepKind::Balance(balance) => {
                let is_topic = matches!(balance.balancer, Balancer::Topic);
                let mut joined =
                    State { is_unreachable: !is_topic || state.is_unreachable, ..state.clone() };
                for inner in &balance.steps {
                    joined.join(&self.step(sites, inner, state.clone()));
                }
                joined
            }
            StepKind::WireTap(_) => {
                self.call(&sites[index], index, &mut state.clone());
                state
            }
            _ if self.call(&sites[index], index, &mut state) => state,
            _ if step.blocks().is_empty() && effects::apply(&sites[index], &mut state) => state,
            _ => {
                state.then(&State::unknown());
                state.lost = Default::default();
                // Its steps may each get a copy of the message, as in a `multicast`.
                for inner in step.blocks().into_iter().flatten() {
                    self.step(sites, inner, state.clone());
                }
                state
            }
        };
        let site = &sites[index];
        if step.has("variableReceive") && !after.may_have_any_name {
            after = State { set: after.set, ..site.before.clone() };
        }
        for (name, _) in &site.writes {
            after.write(name.key);
        }
        sites[index].body_after = after.known_body().map(|(body, _)| body);
        after
    }

    fn do_try(&mut self, sites: &mut [Site], attempt: &Try, entry: State) -> State {
        let catches = attempt.catches.iter().map(|catch| &catch.steps[..]);
        let (mut joined, failed) = self.steps_or_handlers(sites, &attempt.steps, catches, entry);
        let Some(steps) = &attempt.finally else { return joined };
        joined.join(&failed);
        self.block(sites, steps, joined)
    }

    /// The message after `steps` or after one of their `handlers`, and then as a handler gets it.
    fn steps_or_handlers<'s>(
        &mut self,
        sites: &mut [Site],
        steps: &[Step],
        handlers: impl Iterator<Item = &'s [Step]>,
        entry: State,
    ) -> (State, State) {
        let mut joined = self.block(sites, steps, entry.clone());
        let mut failed = State { body: Fact::Unknown, ..entry };
        failed.join(&State { is_unreachable: false, ..joined.clone() });
        for steps in handlers {
            joined.join(&self.block(sites, steps, failed.clone()));
        }
        (joined, failed)
    }

    /// Each branch starts from the same message, and the result is that of the last to be taken in.
    fn multicast(&mut self, sites: &mut [Site], multicast: &Multicast, entry: State) -> State {
        let FanOut { is_parallel, is_streaming, timeout, .. } = multicast.fan_out;
        let is_any = is_parallel && (is_streaming || timeout.limit().is_some());
        multicast.steps.iter().fold(entry.clone(), |mut earlier, branch| {
            let last = self.step(sites, branch, entry.clone());
            earlier.join(&last);
            if is_any { earlier } else { last }
        })
    }

    /// Goes through a loop's steps twice, since a later turn sees what an earlier one has done.
    fn loop_steps(&mut self, sites: &mut [Site], steps: &[Step], mut state: State) -> State {
        let first = self.next;
        // Only the outermost does, or the cost would double with each level.
        if std::mem::replace(&mut self.in_loop, true) {
            state.then(&State::unknown());
            return State {
                is_unreachable: state.is_unreachable,
                ..self.block(sites, steps, state)
            };
        }
        for _ in 0..2 {
            self.next = first;
            let turned = self.block(sites, steps, state.clone());
            state.join(&turned);
        }
        self.in_loop = false;
        state
    }

    /// Sends the message to the routes that the step names; `false` if it is not known what returns.
    fn call(&mut self, site: &Site, index: usize, state: &mut State) -> bool {
        if site.uri.is_none() {
            return false;
        }
        let callees = &self.callees[index];
        let is_direct = site.sends_to(Traits::is_call).is_some();
        let mut sent = state.clone();
        if site.step.has("variableSend") || site.step.has("copy") {
            sent.body = Fact::Unknown;
        }
        if !is_direct || site.step.has("pattern") || matches!(site.step.kind, StepKind::Enrich(_)) {
            sent.awaited = Fact::Unknown;
        }
        for &callee in callees {
            match self.sent.get_mut(callee) {
                Some(Some(all)) => all.join(&sent),
                Some(first) => *first = Some(sent.clone()),
                None => {}
            }
        }
        if site.send().is_none() || site.step.has("aggregationStrategy") {
            return false;
        }
        let &[callee] = &callees[..] else { return false };
        sent.awaited = state.awaited;
        sent.then(&self.summaries[callee]);
        if is_direct {
            *state = sent;
        } else if !site.sends_without_waiting() {
            state.join(&sent);
        }
        true
    }
}

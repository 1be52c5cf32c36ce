//! From the model's steps to the machine's instructions.

use std::collections::HashMap;
use std::sync::Arc;

use ecow::EcoString;

use super::code::{Arm, Block, Guard, Instruction, Op, RouteCode};
use super::machine::Machine;
use super::recovery::Handler;
use super::{Observer, Stubs, steps};
use crate::check::Program;
use crate::endpoint::Wiring;
use crate::exchange::Variable;
use crate::fault;
use crate::model::steps::Branch;
use crate::model::{Route, Step, StepKind};
use crate::source::{Sources, Span};
use crate::value::Fault;

/// Lowers every route.
pub fn program(
    program: &Program,
    wiring: Wiring,
    stubs: Option<Stubs>,
    observer: Option<Arc<dyn Observer>>,
    max_depth: u32,
) -> Result<Machine, Fault> {
    let consumers = program.routes.iter().zip(0..).filter(|(route, _)| route.options.starts);
    let direct: HashMap<EcoString, u32> = consumers
        .filter_map(|(route, index)| Some((&route.from.as_ref()?.uri, index)))
        .filter(|(uri, _)| uri.scheme == *"direct")
        .map(|(uri, index)| (uri.path.value().clone(), index))
        .collect();
    let mut machine = Machine {
        routes: vec![],
        direct,
        wiring,
        stubs,
        observer,
        max_depth,
        keeps_original: false,
        has_loans: false.into(),
    };
    let lowering = Lowering { machine: &machine, sources: &program.sources, guard: Guard::None };
    machine.routes =
        program.routes.iter().map(|route| lowering.route(route)).collect::<Result<_, _>>()?;
    machine.keeps_original = machine
        .routes
        .iter()
        .filter_map(|route| route.handler.as_ref())
        .any(Handler::wants_original);
    Ok(machine)
}

/// The failure of running a program whose diagnostics held an error.
pub fn has_errors() -> Fault {
    fault!("java.lang.IllegalStateException", "The routes have errors, so they cannot run")
}

/// The surroundings of the steps being lowered.
#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    /// The machine, whose routes are not there yet.
    pub machine: &'a Machine,
    pub sources: &'a Sources,
    pub guard: Guard,
}

impl Lowering<'_> {
    /// The same, for steps that the error handler does not watch.
    pub fn unguarded(self) -> Self {
        Lowering { guard: Guard::None, ..self }
    }

    /// Lowers a list of steps.
    pub fn block(self, steps: &[Step]) -> Result<Block, Fault> {
        let mut block = Vec::new();
        self.append(steps, &mut block)?;
        Ok(block)
    }

    /// Lowers steps that the error handler also watches as a whole, as it does a part of a `split`.
    pub fn watched_block(self, steps: &[Step], span: Span) -> Result<Block, Fault> {
        let block = self.block(steps)?;
        Ok(if self.leaks(steps) {
            vec![self.instruction(Op::Scope(Box::new(block)), span)]
        } else {
            block
        })
    }

    fn route(self, route: &Route) -> Result<RouteCode, Fault> {
        let handler = Handler::lower(&route.recovery, self)?;
        let lowering =
            Lowering { guard: handler.as_ref().map_or(Guard::None, Handler::guard), ..self };
        let block = match route.transaction() {
            Some(policy) => {
                let transaction =
                    steps::transaction(policy, lowering.watched_block(&route.steps, route.span)?);
                // The error handler works inside it: a failure to begin or commit is not its matter.
                vec![Lowering { guard: Guard::None, ..self }.instruction(transaction, route.span)]
            }
            None => lowering.block(&route.steps)?,
        };
        Ok(RouteCode {
            block,
            handler,
            variable_receive: route.variable_receive.as_deref().map(Variable::named),
        })
    }

    fn append(self, steps: &[Step], block: &mut Block) -> Result<(), Fault> {
        for step in steps {
            let span = step.name.span();
            let op = match &step.kind {
                StepKind::Choice(choice) => {
                    self.branches(step, &choice.branches, block).map(|()| None)?
                }
                StepKind::Filter(branch) => {
                    self.branches(step, std::slice::from_ref(branch), block).map(|()| None)?
                }
                StepKind::Group(steps) => {
                    self.inline(step, block, |block| self.append(steps, block))?;
                    None
                }
                StepKind::Try(attempt) => {
                    // Camel gives `doTry` no error handler, neither inside nor around it.
                    block.push(
                        self.unguarded()
                            .instruction(steps::attempt(attempt, self.unguarded())?, span),
                    );
                    None
                }
                StepKind::Transacted(_) => None,
                StepKind::Invalid(_) => return Err(has_errors()),
                StepKind::Send(send) => Some(steps::send(send, self.machine)?),
                StepKind::Split(split) => {
                    Some(steps::split(split, self.watched_block(&split.steps, span)?))
                }
                StepKind::Set(place, value) => Some(steps::set(place, value)),
                StepKind::Remove(store, name) => Some(steps::remove(*store, name)),
                StepKind::RemoveMatching { store, pattern, except } => {
                    Some(steps::remove_matching(*store, pattern, except.as_ref()))
                }
                StepKind::Convert(convert) => Some(steps::convert(convert)),
                StepKind::Marshal(codec) => Some(steps::marshal(codec)),
                StepKind::Unmarshal(codec) => Some(steps::unmarshal(codec)),
                StepKind::SetPattern(pattern) => Some(steps::set_pattern(*pattern)),
                StepKind::Evaluate(expression) => Some(steps::evaluate(expression)),
                StepKind::Log(log) => Some(steps::log(log, self.place(span))),
                StepKind::Delay(millis) => Some(steps::delay(millis)),
                StepKind::Throw(throw) => Some(steps::throw(throw)),
                StepKind::Stop => Some(steps::stop()),
            };
            block.extend(op.map(|op| self.instruction(op, span)));
        }
        Ok(())
    }

    /// Lowers a `choice` or a `filter` to a jump table followed by its branches.
    fn branches(self, step: &Step, branches: &[Branch], block: &mut Block) -> Result<(), Fault> {
        let span = step.name.span();
        self.inline(step, block, |block| {
            let table = block.len();
            block.push(self.instruction(Op::Jump(0), span));
            let (mut arms, mut exits) = (Vec::new(), Vec::new());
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
                self.append(&branch.steps, block)?;
            }
            let end = block.len();
            exits.into_iter().for_each(|exit| block[exit].op = Op::Jump(end));
            block[table].op = Op::Choose { arms, end };
            Ok(())
        })
    }

    /// Lets `write` put a step's insides straight into `block`, unless a failure could come out
    /// of them unwatched: then the error handler must see the step as one instruction.
    fn inline(
        self,
        step: &Step,
        block: &mut Block,
        write: impl FnOnce(&mut Block) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if !step.blocks().into_iter().any(|steps| self.leaks(steps)) {
            return write(block);
        }
        let mut inner = Vec::new();
        write(&mut inner)?;
        block.push(self.instruction(Op::Scope(Box::new(inner)), step.name.span()));
        Ok(())
    }

    fn leaks(self, steps: &[Step]) -> bool {
        self.guard != Guard::None && steps.iter().any(|step| matches!(step.kind, StepKind::Try(_)))
    }

    /// An instruction for the step at `span`.
    pub fn instruction(self, op: Op, span: Span) -> Instruction {
        Instruction { op, guard: self.guard, span, place: self.place(span) }
    }

    /// `file:line`, with the file's name alone, as Camel names a step's logger.
    fn place(self, span: Span) -> EcoString {
        let place = self.sources.place(span);
        place.rsplit(std::path::MAIN_SEPARATOR).next().unwrap_or_default().into()
    }
}

//! Stopping and starting services, and changing stubs, in the middle of a case.

use std::sync::Arc;

use arriero_core::endpoint::Lifecycle;
use arriero_core::value::Fault;
use arriero_engine::Engine;
use arriero_http::Server;
use arriero_sql::Databases;

use super::Stage;
use super::process::Process;
use crate::suite::{Change, Command, Host};

/// One of the suite's services, over all of its runs in a case.
#[derive(Default)]
pub(super) struct Service {
    /// `None` while it is stopped.
    pub engine: Option<Engine>,
    /// Its latest run, in a case with `faults`.
    pub process: Option<Arc<Process>>,
    /// Those of its latest run, which the next one takes over.
    pub databases: Arc<Databases>,
    /// Whether it is stopped only because it has crashed.
    pub awaits_restart: bool,
    /// How many times it has been stopped.
    pub earlier_runs: u64,
    /// How many exchanges ended in those runs.
    pub finished_earlier: u64,
}

impl Service {
    /// Whether no step has stopped it.
    pub(super) fn is_meant_to_run(&self) -> bool {
        self.engine.is_some() || self.awaits_restart
    }

    pub(super) fn running_process(&self) -> Option<Arc<Process>> {
        self.process.clone().filter(|_| self.engine.is_some())
    }
}

impl Stage {
    /// Makes a change. It fails only if a service does not start.
    pub(super) async fn change(&self, change: &Change) -> Result<(), Fault> {
        match change {
            Change::AddStubs(stubs) => self.network.add_stubs(stubs),
            Change::RemoveStubs(pattern) => self.network.remove_stubs(pattern),
            Change::Control(command, Host::Service(index)) => {
                let _turn = self.control.lock().await;
                self.stop_service(*index, *command == Command::Kill).await;
                if matches!(command, Command::Start | Command::Restart) {
                    self.start_service(*index, self.wire_service(*index)?).await?;
                }
            }
            Change::Control(command, Host::Server(index)) => {
                self.servers.set_up(*index, matches!(command, Command::Start | Command::Restart));
            }
        }
        Ok(())
    }

    /// Drops what is left of a service that has crashed. False if a step has dealt with it first.
    pub(super) async fn take_down_after_crash(&self, index: usize) -> bool {
        let _turn = self.control.lock().await;
        let process = self.services[index].lock().running_process();
        let has_crashed = process.is_some_and(|process| process.has_crashed());
        if has_crashed {
            self.stop_service(index, true).await;
            self.services[index].lock().awaits_restart = true;
        }
        has_crashed
    }

    /// Starts it again. False if a step has stopped or started it meanwhile.
    pub(super) async fn start_after_crash(&self, index: usize) -> Result<bool, Fault> {
        let _turn = self.control.lock().await;
        let awaits_restart = self.services[index].lock().awaits_restart;
        if awaits_restart {
            self.start_service(index, self.wire_service(index)?).await?;
        }
        Ok(awaits_restart)
    }

    /// A new engine for a service, which has not started yet.
    pub(super) fn wire_service(&self, index: usize) -> Result<Engine, Fault> {
        let server = Arc::new(Server::unbound());
        let process = self.injector.clone().map(|it| Arc::new(Process::new(it, index)));
        self.network.attach(index, &server, process.clone());
        self.services[index].lock().process = process.clone();
        Engine::new(&self.submission.programs[index], self.environment(index, server, process))
    }

    pub(super) async fn start_service(&self, index: usize, engine: Engine) -> Result<(), Fault> {
        let started = engine.start().await;
        let mut service = self.services[index].lock();
        service.engine = Some(engine);
        service.awaits_restart = false;
        started
    }

    /// Stops a service, if it is running.
    pub(super) async fn stop_service(&self, index: usize, is_killed: bool) {
        self.services[index].lock().awaits_restart = false;
        let Some(engine) = self.services[index].lock().engine.take() else { return };
        let lifecycle = engine.wiring().lifecycle.clone();
        if is_killed {
            lifecycle.halt().await;
            engine.wiring().clear();
        } else {
            engine.stop().await;
        }
        let mut service = self.services[index].lock();
        service.earlier_runs += 1;
        service.finished_earlier += lifecycle.finished();
    }

    /// Those of the services that are running.
    pub(super) fn lifecycles(&self) -> impl Iterator<Item = Arc<Lifecycle>> {
        let services = self.services.iter();
        services.filter_map(|it| Some(it.lock().engine.as_ref()?.wiring().lifecycle.clone()))
    }

    /// How many exchanges have ended since the case began.
    pub(super) fn finished(&self) -> u64 {
        let earlier = self.services.iter().map(|service| service.lock().finished_earlier);
        earlier.chain(self.lifecycles().map(|lifecycle| lifecycle.finished())).sum()
    }
}

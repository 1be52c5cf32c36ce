//! Where one case is played: its services, stubs and databases, on a virtual clock.

mod caller;
mod check;
mod control;
mod fields;
mod injector;
mod journal;
mod memory_servers;
mod network;
mod observe;
mod play;
mod process;
mod recovery;
mod stand_in;
mod timeline;
mod unhandled;
mod wording;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arriero_core::endpoint::Dialect;
use arriero_core::exchange::{Clock, Context, Permissions, TracingLog};
use arriero_core::options::Config;
use arriero_core::value::Fault;
use arriero_engine::{BeforeBackgroundWork, Environment, Interceptors, Tracer};
use arriero_http::{Server, Transport};
use arriero_model::check::Program;
use arriero_sql::{Address, Database, Databases};
pub(crate) use injector::FaultRun;
use jiff::Timestamp;
pub(crate) use journal::Journal;
use parking_lot::Mutex;
pub(crate) use stand_in::is_only_in_code;

use self::control::Service;
use self::injector::Injector;
use self::journal::Recorder;
use self::memory_servers::Servers;
use self::network::{Client, Network};
use self::process::Process;
use self::stand_in::StandIns;
use super::suite::{Case, DatabasePlan, Host, Suite};

/// When every case begins: 2026-01-01T12:00:00Z.
const START_TIME: Timestamp = Timestamp::constant(1_767_268_800, 0);
/// The size of the pool of each database.
pub(crate) const CONNECTIONS: usize = 32;

/// What the cases of one submission share.
pub(crate) struct Submission {
    pub suite: Suite,
    /// One for each of the suite's services.
    pub programs: Vec<Program>,
    /// The copy of the project that the routes see.
    pub root: PathBuf,
    /// Where SQLite's files are, out of the routes' sight.
    pub sqlite_folder: PathBuf,
    /// One for each of the suite's databases.
    pub addresses: Vec<Address>,
}

/// Why a case could not begin.
pub(crate) enum StartError {
    /// A set-up script failed, which is the suite's fault.
    Setup(String),
    Start(Fault),
}

/// The running services of one case.
pub(crate) struct Stage {
    submission: Arc<Submission>,
    clock: Clock,
    journal: Arc<Journal>,
    network: Arc<Network>,
    services: Arc<[Mutex<Service>]>,
    /// Held while a service stops or starts, which both a step and a crash can ask for.
    control: tokio::sync::Mutex<()>,
    /// Only in a case with `faults`.
    injector: Option<Arc<Injector>>,
    servers: Arc<Servers>,
    databases: Vec<Arc<Database>>,
    abort: Arc<dyn Fn(String) + Send + Sync>,
}

impl Stage {
    /// Makes fresh databases and starts the services. It needs a paused runtime.
    pub(crate) async fn open(
        submission: Arc<Submission>,
        case: &Case,
        faults: Option<FaultRun>,
        journal: Arc<Journal>,
        abort: Arc<dyn Fn(String) + Send + Sync>,
    ) -> Result<Stage, StartError> {
        let (suite, clock) = (&submission.suite, Clock::virtual_from(START_TIME));
        let mut databases = Vec::new();
        for (plan, address) in suite.databases.iter().zip(&submission.addresses) {
            let database = fresh_database(plan, address, &submission.sqlite_folder, clock).await;
            databases.push(Arc::new(database.map_err(|fault| {
                let cause = fault.brief();
                StartError::Setup(format!("cannot set up the database `{}`: {cause}", plan.bean))
            })?));
        }
        let network = Arc::new(Network::new(journal.clone(), clock, suite, case));
        let mut shared = Databases::default();
        for (plan, database) in suite.databases.iter().zip(&databases) {
            shared.share(&plan.bean, database.clone());
        }
        let shared = Arc::new(shared);
        let service = |_| Mutex::new(Service { databases: shared.clone(), ..Service::default() });
        let injector =
            |run| Arc::new(Injector::new(run, submission.clone(), journal.clone(), clock));
        let stage = Stage {
            injector: faults.map(injector),
            services: suite.services.iter().map(service).collect(),
            servers: Arc::new(Servers::new(suite, case, clock)),
            control: Default::default(),
            submission,
            clock,
            journal,
            network,
            databases,
            abort,
        };
        let running =
            (0..stage.services.len()).filter(|&it| !case.begins_stopped(Host::Service(it)));
        let engines = running.map(|index| Ok((index, stage.wire_service(index)?)));
        let engines: Vec<_> = engines.collect::<Result<_, _>>().map_err(StartError::Start)?;
        for (index, engine) in engines {
            stage.start_service(index, engine).await.map_err(StartError::Start)?;
        }
        Ok(stage)
    }

    fn environment(
        &self,
        service: usize,
        server: Arc<Server>,
        process: Option<Arc<Process>>,
    ) -> Environment {
        let (suite, clock) = (&self.submission.suite, self.clock);
        let program = &self.submission.programs[service];
        let is_traced = self.injector.as_ref().is_some_and(|injector| injector.run.is_traced);
        let tracer = is_traced.then(|| {
            let journal = self.journal.clone();
            Tracer::new(program, false, false).writing_to(move |lines| journal.add_to_steps(lines))
        });
        let recorder = Arc::new(Recorder {
            journal: self.journal.clone(),
            clock,
            service,
            host: suite.services[service].0.clone(),
            max_steps: suite.limits.steps,
            abort: self.abort.clone(),
            process: process.clone(),
            tracer,
        });
        let client = Client { network: self.network.clone(), service, process: process.clone() };
        let transport: Box<dyn Transport> = Box::new(client.clone());
        let config = program.config.clone();
        let interceptors = Interceptors(Box::new({
            let (client, config) = (client.clone(), config.clone());
            move |uri| client.interceptor_for(uri, config.traits(uri))
        }));
        let stand_ins = StandIns { client: client.clone(), submission: self.submission.clone() };
        let servers = self.servers.clone();
        let hook = Arc::new(self.operation_hook(service, process.clone()));
        let mut state = self.services[service].lock();
        state.databases =
            Arc::new(state.databases.for_next_run(process.as_ref().map(|_| hook.clone())));
        let databases = state.databases.clone();
        // A service that starts again must not repeat its ids.
        let run = state.earlier_runs << 32;
        Environment {
            clock,
            seed: run + service as u64 + 1,
            log: recorder.clone(),
            files: None,
            permissions: Permissions::NONE,
            observer: Some(recorder),
            differences: Some(Arc::new({
                let journal = self.journal.clone();
                move |it| {
                    journal.record.lock().differences.insert((service, it));
                }
            })),
            stubs: Some(Arc::new(move |uri| client.stub_for(uri, config.traits(uri).reach))),
            prepare: Box::new(move |wiring| {
                if let Some(process) = process {
                    process.lifecycle.get_or_init(|| Arc::downgrade(&wiring.lifecycle));
                    wiring.provide(Arc::new(BeforeBackgroundWork(Box::new(move || {
                        Box::pin(process.clone().before_background_work())
                    }))));
                }
                stand_ins.provide(wiring);
                wiring.provide(server);
                wiring.provide(Arc::new(interceptors));
                wiring.provide(Arc::new(transport));
                wiring.provide(databases);
                wiring.provide(hook);
                servers.provide(wiring);
            }),
        }
    }

    /// Drops whatever is still running.
    pub(crate) async fn close(self) {
        for index in 0..self.services.len() {
            self.stop_service(index, true).await;
        }
    }
}

async fn fresh_database(
    plan: &DatabasePlan,
    address: &Address,
    sqlite_folder: &Path,
    clock: Clock,
) -> Result<Database, Fault> {
    let mut config = Config::default();
    config.files.root = Some(sqlite_folder.into());
    // On a server, the database and its user have the same name.
    let emptying = match plan.dialect {
        Dialect::Postgres => format!(
            "DROP OWNED BY {0} CASCADE; ALTER ROLE {0} RESET ALL; ALTER DATABASE {0} RESET ALL",
            address.database
        ),
        Dialect::Mariadb => {
            format!("DROP DATABASE IF EXISTS {0}; CREATE DATABASE {0}; USE {0};", address.database)
        }
        Dialect::Sqlite => {
            std::fs::remove_file(sqlite_folder.join(address.database.as_str())).ok();
            String::new()
        }
    };
    let mut context = Context::new(Arc::new(config), clock, 0, Arc::new(TracingLog));
    context.permissions = Permissions::NONE;
    let database = Database::new(address.clone(), CONNECTIONS, Arc::new(context));
    for script in [&emptying, plan.setup.as_deref().unwrap_or_default()] {
        if !script.trim().is_empty() {
            database.script(script).await?;
        }
    }
    Ok(database)
}

//! The databases of a running application, each with its pool of connections.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::exchange::{Context, Exchange, Pattern};
use arriero_core::fault;
use arriero_core::value::{Fault, Value};
use arriero_lang::sql::{Query, Verb};
use arriero_runtime::operation_hook::OperationHook;
use arriero_syntax::source::Text;
use deadpool::managed::{self, Metrics, PoolError, QueueMode, RecycleError, RecycleResult};
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use super::driver::{Connection, StatementResult};
use super::parameters::{self, Call};
use super::pooled_connection::PooledConnection;
use super::{Address, Dialect, NamedSource, faults};

/// A connection that has been idle longer is pinged before use, in case the server has closed it.
/// A statement that fails is never sent again, since it may have run.
const MAX_IDLE_WITHOUT_PING: Duration = Duration::from_millis(100);
/// How long a ping may take, as in HikariCP.
const PING_TIMEOUT: Duration = Duration::from_secs(5);

/// The databases, by the names of their beans. [`Wiring`](arriero_core::endpoint::Wiring) holds the one
/// instance, so a test can provide its own with some beans [redirected](Databases::redirect).
#[derive(Default)]
pub struct Databases {
    redirected: HashMap<EcoString, Address>,
    opened: Mutex<HashMap<EcoString, Arc<Database>>>,
    /// The beans whose own URL puts them in the application's memory.
    volatile: Mutex<Vec<EcoString>>,
    hook: Option<Arc<OperationHook>>,
}

impl Databases {
    /// Makes the bean of this name lead to another database, which may be of another kind.
    pub fn redirect(&mut self, bean: &str, address: Address) {
        self.redirected.insert(bean.into(), address);
    }

    /// Makes the bean of this name lead to a database that other applications use too.
    pub fn share(&mut self, bean: &str, database: Arc<Database>) {
        self.opened.get_mut().insert(bean.into(), database);
    }

    /// The databases that outlast a run of the application, for its next one. In that run, `hook` is
    /// asked before each statement and commit.
    pub fn for_next_run(&self, hook: Option<Arc<OperationHook>>) -> Databases {
        let mut opened = self.opened.lock().clone();
        opened.retain(|bean, _| !self.volatile.lock().contains(bean));
        for database in opened.values_mut() {
            let (pool, writer) = (database.pool.clone(), database.writer.clone());
            *database = Arc::new(Database { pool, writer, hook: hook.clone() });
        }
        let (redirected, volatile) = (self.redirected.clone(), Mutex::default());
        Databases { redirected, opened: opened.into(), volatile, hook }
    }

    /// The database behind a bean. Nothing connects until a statement runs.
    pub fn open(&self, source: &NamedSource, context: &Arc<Context>) -> Arc<Database> {
        let mut opened = self.opened.lock();
        let database = opened.entry(source.name.clone()).or_insert_with(|| {
            if source.bean.address.is_in_memory() {
                self.volatile.lock().push(source.name.clone());
            }
            let address = match self.redirected.get(&source.name) {
                Some(address) => address.clone(),
                // Routes that are not trusted get an empty one in memory, whatever they ask for.
                None if !context.permissions.databases => Address::local(Dialect::Sqlite),
                None => source.bean.address.clone(),
            };
            let database = Database::new(address, source.bean.connections, context.clone());
            Arc::new(Database { hook: self.hook.clone(), ..database })
        });
        database.clone()
    }
}

/// One database.
pub struct Database {
    pool: managed::Pool<Connector>,
    /// SQLite takes one writer at a time. They queue here, where waiting is fair and blocks nothing.
    writer: Arc<tokio::sync::Mutex<()>>,
    hook: Option<Arc<OperationHook>>,
}

/// Opens and checks the connections of one pool.
pub(super) struct Connector {
    pub address: Address,
    pub context: Arc<Context>,
    /// Held during each call to SQLite, so that readers never meet a commit.
    pub sqlite_lock: tokio::sync::Mutex<()>,
    /// When a ping last went unanswered, on the application's clock.
    last_ping_timeout: Mutex<Option<Duration>>,
    /// Names a database in memory among those of the process.
    identity: u64,
    /// Keeps a database in memory alive while the pool's connections come and go.
    keep_alive: OnceCell<Mutex<Connection>>,
}

impl Connector {
    /// Makes a call to the database, during which virtual time stands still.
    pub(crate) async fn hold<T>(&self, call: impl Future<Output = T> + Unpin) -> T {
        match self.address.dialect {
            // It runs on this thread, so no reply is ever on its way.
            Dialect::Sqlite => call.await,
            Dialect::Postgres | Dialect::Mariadb => self.context.clock.hold(call).await,
        }
    }
}

impl managed::Manager for Connector {
    type Type = Connection;
    type Error = sqlx::Error;

    async fn create(&self) -> sqlx::Result<Connection> {
        let open = || {
            let open = Connection::open(&self.address, &self.context.files, self.identity);
            // Boxed, or every statement's future would be as large as a TLS handshake's.
            self.hold(Box::pin(open))
        };
        if self.address.is_in_memory() {
            self.keep_alive.get_or_try_init(|| async { open().await.map(Mutex::new) }).await?;
        }
        open().await
    }

    async fn recycle(
        &self,
        connection: &mut Connection,
        metrics: &Metrics,
    ) -> RecycleResult<sqlx::Error> {
        if self.address.dialect == Dialect::Sqlite || metrics.last_used() <= MAX_IDLE_WITHOUT_PING {
            return Ok(());
        }
        // If one connection does not answer, the others probably do not either, and each ping would
        // take as long.
        let clock = &self.context.clock;
        if self.last_ping_timeout.lock().is_none_or(|when| metrics.age() < clock.elapsed() - when) {
            let limit = PING_TIMEOUT.min(self.address.connect_timeout / 2);
            match clock.hold(tokio::time::timeout(limit, connection.ping())).await {
                Ok(answer) => return Ok(answer?),
                Err(_) => *self.last_ping_timeout.lock() = Some(clock.elapsed()),
            }
        }
        Err(RecycleError::message("it is silent"))
    }
}

impl Database {
    /// A database with at most this many connections, none of them open yet.
    pub fn new(address: Address, connections: usize, context: Arc<Context>) -> Database {
        // Not from the context, whose seed several applications in one process may share.
        let identity = fastrand::u64(..);
        let connector = Connector {
            address,
            context,
            sqlite_lock: tokio::sync::Mutex::default(),
            last_ping_timeout: Mutex::default(),
            identity,
            keep_alive: OnceCell::new(),
        };
        let pool =
            managed::Pool::builder(connector).max_size(connections).queue_mode(QueueMode::Lifo);
        Database {
            pool: pool.build().expect("it has no timeouts"),
            writer: Arc::default(),
            hook: None,
        }
    }

    /// What kind of database it is.
    pub fn dialect(&self) -> Dialect {
        self.address().dialect
    }

    /// Runs a set-up script as it is written, on a connection that is closed afterwards.
    pub async fn script(&self, script: &str) -> Result<(), Fault> {
        let mut connection = self.acquire(true).await.map_err(faults::no_connection)?;
        connection.close_after_use();
        let done = connection.script(script).await.map_err(faults::translated);
        connection.close_idle_connections();
        done
    }

    /// The rows of a query with no parameters, each a map as routes get it.
    pub async fn query(&self, sql: &str) -> Result<Vec<Value>, Fault> {
        let context = &self.pool.manager().context;
        let query = Query::parse(&Text::unplaced(sql), self.dialect(), None, &context.config)
            .map_err(|error| fault!("java.lang.IllegalArgumentException", "{}", error.message))?;
        let mut empty = Exchange::new(context.clone(), Pattern::InOut);
        let mut calls = Vec::new();
        parameters::bind(&query, self.dialect(), ',', &mut empty, &mut calls)?;
        Ok(match self.run(&calls, false).await? {
            StatementResult::Rows(rows) => rows,
            StatementResult::NoRows(_) | StatementResult::Count(_) | StatementResult::Keys(..) => {
                Vec::new()
            }
        })
    }

    pub(super) fn address(&self) -> &Address {
        &self.pool.manager().address
    }

    /// Runs the calls of one message outside any `transacted`. Several take effect together or
    /// not at all, unless they manage a transaction themselves.
    pub(super) async fn run(
        &self,
        calls: &[Call<'_>],
        is_batch: bool,
    ) -> Result<StatementResult, Fault> {
        let has = |verb| calls.iter().any(|call| call.statement.verb == verb);
        let writes = calls.iter().any(|call| call.statement.verb != Verb::Read);
        let mut connection = self.acquire(writes).await.map_err(faults::no_connection)?;
        let is_mariadb = self.dialect() == Dialect::Mariadb;
        if calls.len() > 1 && (is_batch || !is_mariadb) && !has(Verb::Control) {
            connection.begin().await.map_err(faults::translated)?;
            let outcome = connection.run(calls, is_batch).await;
            let ended = connection.end(outcome.is_ok()).await;
            return outcome.and_then(|outcome| ended.map(|()| outcome)).map_err(faults::translated);
        }
        let outcome = connection.run(calls, is_batch).await;
        if is_mariadb && has(Verb::Call) {
            // A procedure may leave a transaction open. If this fails, the connection is closed.
            connection.end(false).await.ok();
        }
        outcome.map_err(faults::translated)
    }

    /// A connection on which a transaction has begun.
    pub(super) async fn begin(&self) -> Result<PooledConnection, Fault> {
        let mut connection = self.acquire(true).await?;
        if connection.begin().await.is_err() {
            // The server had just closed that connection. Nothing has run, so another is tried.
            drop(connection);
            connection = self.acquire(true).await?;
            connection.begin().await?;
        }
        Ok(connection)
    }

    /// Waits for a connection. Virtual time runs meanwhile, since its holder may be asleep.
    pub(super) async fn acquire(&self, writes: bool) -> Result<PooledConnection, Fault> {
        // In memory, an open transaction locks readers out too.
        let queues = self.dialect() == Dialect::Sqlite && (writes || self.address().is_in_memory());
        self.take_connection(queues).await
    }

    /// A connection for work that an SQLite transaction waits for, and so cannot queue behind it.
    pub(super) async fn acquire_out_of_turn(&self) -> Result<PooledConnection, Fault> {
        self.take_connection(false).await
    }

    async fn take_connection(&self, queues: bool) -> Result<PooledConnection, Fault> {
        let acquiring = async {
            let writer = if queues { Some(self.writer.clone().lock_owned().await) } else { None };
            Ok(PooledConnection::new(
                self.pool.clone(),
                self.pool.get().await?,
                writer,
                self.hook.clone(),
            ))
        };
        let error = match tokio::time::timeout(self.address().connect_timeout, acquiring).await {
            Ok(Ok(connection)) => return Ok(connection),
            Ok(Err(PoolError::Backend(error))) => error,
            _ if queues => return Err(faults::locked()),
            _ => io::Error::new(io::ErrorKind::TimedOut, "no connection was ready in time").into(),
        };
        Err(faults::of_sqlx(self.address(), error))
    }
}

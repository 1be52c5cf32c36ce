//! What every exchange of one running application shares. There is no state beyond it.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use arriero_syntax::source::Files;
use ecow::EcoString;
use parking_lot::Mutex;

use super::variables::Globals;
use super::{Clock, Level, Log, Permissions};
use crate::options::{Config, ExpressionStubs};

/// The clock, files, permissions, ids, randomness, log and global variables of a running application.
pub struct Context {
    /// `camel.main.name`.
    pub name: EcoString,
    /// The ids of the routes, in order.
    pub routes: Vec<EcoString>,
    /// The group of each route, by its index in [`Context::routes`].
    pub groups: Vec<Option<EcoString>>,
    /// Whether each route hides secrets in what it logs, by the same index.
    pub masks_logs: Vec<bool>,
    pub config: Arc<Config>,
    pub clock: Clock,
    /// Resolves every path that a running component opens.
    pub files: Files,
    pub permissions: Permissions,
    /// The `global:`, `route:` and `group:` variables, under their whole names.
    pub variables: Mutex<Globals>,
    /// Only a test has them.
    pub expression_stubs: OnceLock<ExpressionStubs>,
    instance: u64,
    pub(super) log: Arc<dyn Log>,
    random: Mutex<fastrand::Rng>,
    serial: AtomicU64,
}

impl Context {
    /// A context with no routes, the files of `config`, and every permission.
    /// The same `seed` gives the same ids and random numbers.
    pub fn new(config: Arc<Config>, clock: Clock, seed: u64, log: Arc<dyn Log>) -> Context {
        let mut random = fastrand::Rng::with_seed(seed);
        Context {
            name: "camel-1".into(),
            routes: Vec::new(),
            groups: Vec::new(),
            masks_logs: Vec::new(),
            files: config.files.clone(),
            permissions: Permissions::ALL,
            config,
            clock,
            variables: Mutex::default(),
            expression_stubs: OnceLock::new(),
            instance: random.u64(..) >> 4,
            log,
            random: Mutex::new(random),
            serial: AtomicU64::new(0),
        }
    }

    /// Draws from the application's one source of randomness.
    pub fn random<T>(&self, draw: impl FnOnce(&mut fastrand::Rng) -> T) -> T {
        draw(&mut self.random.lock())
    }

    /// Whether lines of this level are logged.
    pub fn logs(&self, level: Level) -> bool {
        level != Level::Off && self.log.is_enabled(level)
    }

    /// Logs a line.
    pub fn log(&self, level: Level, logger: &str, message: fmt::Arguments) {
        if self.logs(level) {
            self.log.write(level, logger, message);
        }
    }

    /// The time to stamp on a new exchange; 0 if nothing reads it.
    #[inline]
    pub(super) fn creation_time(&self) -> i64 {
        let is_used = self.config.facts.reads_creation_time;
        if is_used { self.clock.now().as_millisecond() } else { 0 }
    }

    /// An id like that of an exchange, which no exchange has.
    pub fn new_id(&self) -> EcoString {
        self.id(self.next_serial())
    }

    /// The id of the exchange with this serial number: fifteen hexadecimal digits for the
    /// application, a dash, and sixteen for that number.
    pub fn id(&self, serial: u64) -> EcoString {
        // Every copy of a message names its parent, and formatting would cost more than the copy.
        let number = u128::from(self.instance) << 68 | u128::from(serial);
        let mut id: [u8; 32] =
            std::array::from_fn(|at| b"0123456789ABCDEF"[(number >> (124 - 4 * at)) as usize % 16]);
        id[15] = b'-';
        str::from_utf8(&id).expect("it is ASCII").into()
    }

    /// A number that no earlier call returned.
    #[inline]
    pub fn next_serial(&self) -> u64 {
        self.serial.fetch_add(1, Ordering::Relaxed)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Context").field("name", &self.name).finish_non_exhaustive()
    }
}

//! The properties of Java's pools that arriero's own pool has no use for.

use arriero_core::options::{Settings, same_name};
use arriero_syntax::source::{Diagnostic, Problem, Text};

/// Those of HikariCP and of DBCP that only say when connections are opened, tested and closed.
const TUNING: &str = "minimumIdle poolName idleTimeout maxLifetime keepaliveTime connectionTestQuery \
    validationTimeout leakDetectionThreshold initializationFailTimeout registerMbeans \
    allowPoolSuspension initialSize minIdle maxIdle validationQuery validationQueryTimeout \
    testOnBorrow testOnReturn testWhileIdle timeBetweenEvictionRunsMillis \
    minEvictableIdleTimeMillis poolPreparedStatements";

/// Those that can change a result, each with what to write instead.
const LACKING: [(&str, &str); 5] = [
    ("autoCommit defaultAutoCommit", "put the statements in a `transacted` route"),
    ("schema catalog defaultSchema defaultCatalog", "name it in the URL, as with `currentSchema`"),
    (
        "connectionInitSql connectionInitSqls",
        "on PostgreSQL, write `options=-c name=value` in the URL",
    ),
    ("readOnly defaultReadOnly", "log in as a user who may only read"),
    ("transactionIsolation defaultTransactionIsolation", "set the database user's default level"),
];

/// Takes a pool's properties that have no effect, with one warning, and refuses by name those that would.
pub(super) fn pass_over(settings: &mut Settings) {
    let report = settings.loader.report;
    let mut take =
        |names: &str| settings.take_where(|key| names.split(' ').any(|it| same_name(it, key)));
    let unused: Vec<_> = take(TUNING).into_iter().map(|(key, _)| key).collect();
    if let Some(warning) =
        no_effect(&unused, "arriero's pool opens, tests and closes connections by itself")
    {
        report.add(warning);
    }
    for (names, instead) in LACKING {
        for (key, value) in take(names) {
            let commits =
                names.starts_with("autoCommit") && value.as_text().is_some_and(|it| it == "true");
            if !commits {
                report.add(
                    Diagnostic::unsupported(key.span(), format!("a pool's `{key}`")).help(instead),
                );
            }
        }
    }
}

/// One warning for all of `names`, if there are any.
pub(super) fn no_effect(names: &[Text], reason: &str) -> Option<Diagnostic> {
    let listed = Vec::from_iter(names.iter().map(|name| &**name)).join("`, `");
    let verb = if names.len() == 1 { "has" } else { "have" };
    let message = format!("`{listed}` {verb} no effect: {reason}");
    Some(Diagnostic::warning(Problem::UnusedOption, names.first()?.span(), message))
}

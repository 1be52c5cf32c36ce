//! The `constructors`, `initMethod` and `destroyMethod` of the few classes that need them.

use arriero_core::options::Settings;
use arriero_syntax::source::{Diagnostic, Problem, Text};

use crate::{ReadElement, saga_service};

/// The properties that the arguments of a constructor stand for, by the end of the class's name.
const CONSTRUCTORS: &[(&str, &[&str])] = &[
    ("DriverManagerDataSource", &["url"]),
    ("DriverManagerDataSource", &["url", "username", "password"]),
    ("MariaDbDataSource", &["url"]),
    ("activemq.ActiveMQConnectionFactory", &["brokerURL"]),
    ("activemq.ActiveMQConnectionFactory", &["userName", "password", "brokerURL"]),
    ("client.ActiveMQConnectionFactory", &["brokerURL"]),
    ("client.ActiveMQConnectionFactory", &["brokerURL", "user", "password"]),
    ("ActiveMQJMSConnectionFactory", &["brokerURL"]),
    ("ActiveMQJMSConnectionFactory", &["brokerURL", "user", "password"]),
    ("JmsConnectionFactory", &["remoteURI"]),
    ("JmsConnectionFactory", &["username", "password", "remoteURI"]),
    ("File", &["pathname"]),
    ("JdbcMessageIdRepository", &["dataSource", "processorName"]),
    ("JdbcMessageIdRepository", &["dataSource", "transactionTemplate", "processorName"]),
    ("JdbcTemplate", &["dataSource"]),
    ("TransactionTemplate", &["transactionManager"]),
];

/// Reads a bean's `constructors`, `initMethod` and `destroyMethod`. Returns the arguments of the
/// constructor as properties.
pub(crate) fn read(class: &Text, settings: &mut Settings) -> Option<Vec<(Text, Text)>> {
    if class.ends_with(saga_service::SERVICE.names[0]) {
        return check_init_method(class, settings).then(Vec::new);
    }
    let is_own = |name| class.strip_suffix(name).is_some_and(|package| package.ends_with('.'));
    let own = || CONSTRUCTORS.iter().filter(|(name, _)| is_own(*name));
    if own().next().is_none() || !settings.has("constructors") {
        return Some(vec![]);
    }
    let arguments = settings.pairs("constructors")?;
    let names = own().map(|(_, names)| *names).find(|names| names.len() == arguments.len());
    let named = arguments.into_iter().map(|(index, value)| {
        let name = names.zip(index.parse::<usize>().ok()).and_then(|(names, at)| names.get(at));
        let refusal = || Diagnostic::unsupported(index.span(), "this constructor");
        Some((
            Text::new(*settings.loader.report.ok(name.ok_or_else(refusal))?, index.span()),
            value,
        ))
    });
    named.collect()
}

/// Camel does not start a saga service by itself, and every saga then fails as it ends.
fn check_init_method(class: &Text, settings: &mut Settings) -> bool {
    let mut calls = |key, method: &str| {
        let is_it =
            settings.peek(key).and_then(|node| node.as_text()).is_some_and(|it| it == method);
        is_it && settings.entry(key).is_some()
    };
    calls("destroyMethod", "stop");
    let is_started = calls("initMethod", "start");
    if !is_started {
        let error =
            Diagnostic::error(Problem::MissingOption, class.span(), "nothing starts this service");
        settings.loader.report.add(error.help("add `initMethod: start` to the bean"));
    }
    is_started
}

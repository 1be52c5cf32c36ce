//! Gives the application's one server the address that its consumers name.

use arriero_core::options::Config;
use arriero_syntax::source::{Diagnostic, Problem, Report, Text};

use crate::{Route, Source};

const HOST: &str = "camel.server.host";
const PORT: &str = "camel.server.port";

pub(super) fn adopt(routes: &[Route], config: &mut Config, report: &Report) {
    fn address(source: &Source) -> Option<&(Text, u16)> {
        source.config.as_ref()?.own_address()
    }
    let sources = || routes.iter().filter_map(|route| route.from.as_ref());
    let Some((first, port)) = sources().find_map(address) else { return };
    let is_shared = sources()
        .any(|it| address(it).is_none() && (config.traits(&it.uri).arrival)(&it.uri).is_awaited);
    let refuse = |host: &Text| {
        let error = Diagnostic::unsupported(host.span(), "a second port for routes");
        report.add(error.help(format!("give every server endpoint the port in `{PORT}`")));
    };
    sources()
        .filter_map(address)
        .filter(|(_, other)| other != port)
        .for_each(|(host, _)| refuse(host));
    let set = |config: &mut Config, key, value: &str| {
        config.properties.set(Text::unplaced(key), Text::new(value, first.span()));
    };
    match config.properties.get(PORT) {
        Some(written) if written != port.to_string() => {
            let message = format!("this is served on the port in `{PORT}`, and not on {port}");
            report.add(Diagnostic::warning(Problem::UnusedOption, first.span(), message));
        }
        None if is_shared && *port != 8080 => refuse(first),
        _ => set(config, PORT, &port.to_string()),
    }
    // What was written for one interface must not be opened on all.
    let mut hosts = sources().filter_map(address).map(|(host, _)| host);
    if let Some(host) = hosts.find(|host| !matches!(&***host, "0.0.0.0" | "::"))
        && config.properties.get(HOST).is_none()
    {
        set(config, HOST, if host == "localhost" { "127.0.0.1" } else { host });
    }
}

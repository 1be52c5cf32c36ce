//! Camel's command lines, for when the binary is called as `camel`. Each one is translated to
//! arriero's or refused by name.

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The release of Camel's launcher that this one stands in for.
const CAMEL_VERSION: &str = "4.22.1";

/// Switches and options about downloads, Maven and exports, of which a run here has none.
const IGNORED_SWITCHES: &str = "background-wait download fresh maven-apache-snapshot-enabled \
    maven-central-enabled modeline package-scan-jars skip-plugins verbose";
const IGNORED_OPTIONS: &str = "camel-spring-boot-version gav java-version kamelets-version \
    maven-settings maven-settings-security quarkus-artifact-id quarkus-group-id quarkus-version \
    repo repos spring-boot-version";
/// Switches and options that ask for something arriero lacks. A switch may still be turned off.
const UNSUPPORTED_SWITCHES: &str = "background backlog-trace console empty \
    ignore-loading-error jfr jvm-debug lazy-bean logging-color prompt";
const UNSUPPORTED_OPTIONS: &str = "code exclude jfr-profile logging-category \
    logging-config-path open-api";

/// What a command line of Camel's asks for.
pub(super) enum Request {
    /// The equivalent arguments for arriero.
    Arguments(Vec<OsString>),
    Version,
}

/// Whether the program was started under Camel's name, through a link or as a copy.
pub(super) fn is_camel(program: &OsStr) -> bool {
    Path::new(program).file_stem().is_some_and(|name| name == "camel")
}

/// What `camel version` prints. Its last line is Camel's, and its first says who is answering.
pub(super) fn version() -> String {
    let ours = env!("CARGO_PKG_VERSION");
    format!("arriero {ours}, standing in for Apache Camel\nCamel CLI version: {CAMEL_VERSION}")
}

/// Reads the arguments after `camel`. Commands that `is_ours` knows pass as they are.
pub(super) fn translate(
    arguments: Vec<OsString>,
    is_ours: impl Fn(&str) -> bool,
) -> Result<Request, String> {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
    match words.iter().map(AsRef::as_ref).collect::<Vec<&str>>()[..] {
        ["version" | "--version" | "-V"] | ["version", "get"] => Ok(Request::Version),
        ["version", other, ..] => Err(format!("`camel version {other}` is not supported")),
        ["run", ..] => run_arguments(arguments).map(Request::Arguments),
        ["export", ..] => Err("`camel export` is not supported: it writes a Java project, and \
            this `camel` is arriero, which has no Java. Export with Apache Camel itself"
            .into()),
        ["get", ..] => Err("`camel get` is not supported: `arriero get` shows the routes of a \
            process that runs with --observe"
            .into()),
        [command, ..] if !command.starts_with('-') && command != "help" && !is_ours(command) => {
            Err(format!(
                "`camel {command}` is not supported: this `camel` is arriero, which has Camel's \
                 `run` and `version`"
            ))
        }
        _ => Ok(Request::Arguments(arguments)),
    }
}

fn run_arguments(arguments: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let mut ours = Vec::new();
    let mut rest = arguments.into_iter();
    while let Some(argument) = rest.next() {
        let Some(flag) = argument.to_str().and_then(|word| word.strip_prefix("--")) else {
            ours.push(argument);
            continue;
        };
        let (name, attached) =
            flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let is_in = |list: &str| list.split(' ').any(|listed| listed == name);
        let is_off = attached.is_some_and(|value| value.eq_ignore_ascii_case("false"));
        let mut value = || {
            let value = attached.map(OsString::from).or_else(|| rest.next());
            value.ok_or_else(|| format!("`--{name}` needs a value"))
        };
        match name {
            "" => ours.extend([argument].into_iter().chain(rest.by_ref())),
            "name" => ours.push(format!("--prop=camel.main.name={}", value()?.display()).into()),
            "source-dir" => ours.push(value()?),
            "logging" if is_off => ours.push("--logging-level=off".into()),
            "logging" => {}
            "health" | "metrics" => {
                if !is_off {
                    ours.push("--observe".into());
                }
            }
            "dev" | "reload" | "trace" | "observe" | "logging-json" => {
                if !is_off {
                    ours.push(format!("--{name}").into());
                }
            }
            "runtime" => {
                let runtime = value()?;
                if runtime != "camel-main" && runtime != "main" {
                    return Err(unsupported(&format!("runtime={}", runtime.display())));
                }
            }
            "camel-version" => {
                let version = value()?;
                let version = version.to_string_lossy();
                if !version.split('.').take(2).eq(CAMEL_VERSION.split('.').take(2)) {
                    return Err(unsupported(&format!("camel-version={version}")));
                }
            }
            _ if is_in(IGNORED_OPTIONS) => {
                value()?;
            }
            _ if is_in(IGNORED_SWITCHES) || is_in(UNSUPPORTED_SWITCHES) && is_off => {}
            _ if is_in(UNSUPPORTED_SWITCHES) || is_in(UNSUPPORTED_OPTIONS) => {
                return Err(unsupported(name));
            }
            _ => ours.push(argument),
        }
    }
    Ok(ours)
}

fn unsupported(flag: &str) -> String {
    format!(
        "`--{flag}` is not supported: this `camel` is arriero, standing in for Camel \
         {CAMEL_VERSION}. Leave it out; `camel run --help` lists the flags that work"
    )
}

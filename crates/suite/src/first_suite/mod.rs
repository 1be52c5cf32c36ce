//! `arriero init --from`: writes a first suite for routes that exist already.

mod entries;
mod needs;
mod setup;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use arriero_core::endpoint::Registry;
use arriero_model::check::Program;
use arriero_syntax::source::{Diagnostic, Files, Sources};

use self::entries::{Entry, entries};
use self::needs::Needs;
use self::setup::Setup;
use crate::service::{Service, blocking_consumer, undeclared_beans};
use crate::stub_names::quoted;
use crate::suite::Suite;

const HEADER: &str = "\
# A first suite: one case for each way into the routes, with the stubs that it can reach.
# Give each case a real message, give each stub a real reply, and check what comes of them.
";

/// A suite that has not been saved yet.
pub struct FirstSuite {
    pub text: String,
    pub cases: usize,
    /// How many properties and variables it makes up a value for.
    pub made_up: usize,
    /// How many unsupported settings it does without.
    pub left_out: usize,
}

/// Why there is no suite to write.
pub enum NoSuite {
    NoRoutes,
    /// The errors that no suite can cure, with the files that they point into.
    Errors(Sources, Vec<Diagnostic>),
}

/// The first suite of the project at `root`, which must be the working directory.
pub fn first_suite(root: &Path, registry: &Registry) -> Result<FirstSuite, NoSuite> {
    let setup = Setup::find(root, registry);
    let suite = with_setup(&setup);
    let (program, mut errors) = Service::new(&suite, root, Path::new(""), registry).analyze(true);
    errors.retain(Diagnostic::is_error);
    if !errors.is_empty() {
        return Err(NoSuite::Errors(program.sources, errors));
    }
    let entries = entries(&program, &suite);
    if entries.is_empty() {
        return Err(NoSuite::NoRoutes);
    }
    let needs: Vec<_> = entries.iter().map(|entry| Needs::of(entry.route, &program)).collect();
    let mut shared = needed_by_every_case(&program, &suite);
    if let [first, others @ ..] = &needs[..]
        && !others.is_empty()
    {
        let is_common = |name: &String| others.iter().all(|it| it.stubs.contains_key(name));
        shared.extend(first.stubs.clone().into_iter().filter(|(name, _)| is_common(name)));
    }
    let mut text = format!("{HEADER}{setup}");
    write_stubs(&mut text, "", shared.iter());
    text += "cases:\n";
    for (entry, needs) in entries.iter().zip(&needs) {
        write_case(&mut text, entry, needs, &shared);
    }
    let (made_up, left_out) = (setup.made_up(), setup.without.len());
    Ok(FirstSuite { text, cases: entries.len(), made_up, left_out })
}

/// A suite with nothing but this set-up, to load the routes with.
fn with_setup(setup: &Setup) -> Suite {
    let mut sources = Sources::default();
    let file = sources.add("", format!("{setup}cases: [{{name: a, steps: [log: a]}}]"));
    Suite::parse(sources, file, Files::default()).expect("a set-up is written as a suite reads it")
}

/// The stubs that loading asks for, and those of the routes that need no `send` to run.
fn needed_by_every_case(program: &Program, suite: &Suite) -> BTreeMap<String, &'static str> {
    let mut stubs = BTreeMap::new();
    for (index, route) in program.routes.iter().enumerate() {
        if let Some((pattern, _)) = blocking_consumer(route, program, suite) {
            stubs.insert(pattern, "{}");
        } else if entries::starts_by_itself(route, program, suite) {
            stubs.extend(Needs::of(index, program).stubs);
        }
    }
    stubs.extend(undeclared_beans(program).iter().map(|(names, _)| (names.pattern(), "{}")));
    stubs
}

fn write_stubs<'a>(
    text: &mut String,
    indent: &str,
    stubs: impl Iterator<Item = (&'a String, &'a &'static str)>,
) {
    for (index, (pattern, reply)) in stubs.enumerate() {
        if index == 0 {
            writeln!(text, "{indent}stubs:").ok();
        }
        writeln!(text, "{indent}  {}: {reply}", quoted(pattern)).ok();
    }
}

fn write_case(text: &mut String, entry: &Entry, needs: &Needs, shared: &BTreeMap<String, &str>) {
    writeln!(text, "  - name: {}", quoted(&entry.send)).ok();
    write_stubs(text, "    ", needs.stubs.iter().filter(|(name, _)| !shared.contains_key(*name)));
    writeln!(text, "    steps:\n      - send: {}", quoted(&entry.send)).ok();
    if entry.has_body {
        writeln!(text, "        body: {}", needs.sample_body()).ok();
    }
    for check in entry.checks {
        writeln!(text, "      - {check}").ok();
    }
    for pattern in &needs.always_called {
        writeln!(text, "      - calls: {}", quoted(pattern)).ok();
    }
}

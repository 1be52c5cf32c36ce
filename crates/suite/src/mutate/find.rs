//! Walks the YAML of a route file, and lists the plausible mistakes that could be made in it.

use std::collections::HashSet;
use std::error::Error;

use arriero_core::options::{Config, OptionSpec, OptionTables};
use arriero_lang::{LANGUAGES, Usage};
use arriero_lint::Choice;
use arriero_model::ELEMENTS;
use arriero_model::check::Program;
use arriero_model::steps::STEPS;
use arriero_syntax::source::{SourceFile, Sources, Span, Text, range_in};
use arriero_syntax::terminal::shortened;
use arriero_syntax::yaml;
use arriero_syntax::yaml::Node;

use super::change::{Change, change};
use super::edit::{Edit, Mutation, to_lines};
use super::excuse::{Comment, read_comments};
use super::simple::neighbours;
use super::{Mutant, Variant, simple, sql};

/// Keys that only name or describe something. Nothing under them is changed.
const LABELS: [&str; 9] = [
    "id",
    "name",
    "description",
    "note",
    "message",
    "apiVersion",
    "kind",
    "metadata",
    "definition",
];
/// Keys that hold more than text, and that can be forgotten like any option.
const CLAUSES: [&str; 7] =
    ["handled", "continued", "onWhen", "retryWhile", "onFallback", "doFinally", "errorHandler"];
/// The elements whose expression is a condition.
const CONDITIONS: [&str; 8] = [
    "when",
    "filter",
    "validate",
    "onWhen",
    "retryWhile",
    "handled",
    "continued",
    "completionPredicate",
];
/// How many characters of a step or a condition describe it.
const WIDTH: usize = 60;

/// The mistakes that could be made in the editable route files of some services. The working
/// directory is the project's.
pub(crate) fn find_mutants(
    programs: &[Program],
    is_editable: impl Fn(&str) -> bool,
) -> Result<Vec<Mutant>, Box<dyn Error>> {
    let (mut mutants, mut seen) = (Vec::new(), HashSet::new());
    for program in programs {
        for path in program.sources.paths() {
            let name = path.to_string_lossy().replace('\\', "/");
            if name.ends_with(".xml") && is_editable(&name) {
                return Err(
                    format!("--mutate changes only routes in YAML, and {name} is XML").into()
                );
            }
            let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
            if !is_yaml || !is_editable(&name) || !path.is_file() || !seen.insert(name.clone()) {
                continue;
            }
            let mut sources = Sources::default();
            let file = sources.read(path).map_err(|error| error.message)?;
            let root = yaml::parse(file, &sources[file].text).map_err(|error| error.message)?;
            let mut finder = Finder {
                name: &name,
                file: &sources[file],
                config: &program.config,
                comments: read_comments(&name, &sources[file].text)?,
                mutants: Vec::new(),
            };
            finder.visit("", &root, &[], &[]);
            finder.mutants.sort_by_key(|mutant| mutant.line);
            mutants.extend(finder.mutants);
        }
    }
    Ok(mutants)
}

struct Finder<'a> {
    name: &'a str,
    file: &'a SourceFile,
    config: &'a Config,
    comments: Vec<Comment>,
    mutants: Vec<Mutant>,
}

impl Finder<'_> {
    /// Visits the value of the key `owner`, which is at `path` and takes the options in `specs`.
    fn visit(&mut self, owner: &str, node: &Node, path: &[usize], specs: &[&OptionSpec]) {
        // Under test, the suite's own databases stand in for every data source.
        let class = node.get("type").and_then(Node::as_text);
        if owner == "beans" && class.is_some_and(|class| class.contains("DataSource")) {
            return;
        }
        for (index, item) in node.items().iter().enumerate() {
            let path = below(path, index);
            match item.entries() {
                [(name, body)] if owner == "steps" => self.step(name, body, &path),
                _ => self.visit(owner, item, &path, &[]),
            }
        }
        // The conditions of a `choice` are changed together, where each can be judged by the others.
        if owner != "when" {
            self.expression(owner, node, path);
        }
        self.constant(node, path);
        if node.get("when").is_some() {
            self.choice(node, path);
        }
        for (index, (key, value)) in node.entries().iter().enumerate() {
            let path = below(path, index);
            let is_expression = key == "expression" || LANGUAGES.iter().any(|it| key == it.name);
            if is_expression || LABELS.contains(&&**key) || is_about_logging(key) {
                continue;
            }
            match (&**key, value.as_text()) {
                ("uri", Some(uri)) => self.endpoint(uri, &path),
                (_, Some(text)) => self.option(owner, key, text, &path, specs),
                ("parameters", None) => {
                    let uri = node.get("uri").and_then(Node::as_text);
                    let specs = uri.map(|uri| self.endpoint_options(uri)).unwrap_or_default();
                    self.visit(key, value, &path, &specs);
                }
                // Its options are declared with those of its step.
                ("resilience4jConfiguration", None) => self.visit(key, value, &path, specs),
                (_, None) => {
                    if CLAUSES.contains(&&**key) {
                        let change = change!("drop `{key}`", "quitar `{key}`");
                        self.add(key.span(), &path, Edit::Remove, change);
                    }
                    self.visit(key, value, &path, &options_of(key));
                }
            }
        }
    }

    fn step(&mut self, name: &Text, body: &Node, path: &[usize]) {
        if is_about_logging(name) {
            return;
        }
        let telling = ["uri", "name"].iter().find_map(|key| body.get(key)).unwrap_or(body);
        let detail = telling.as_text().or(find_text(body, "simple", &[]).map(|(text, _)| text));
        let label = format!("{name} {}", detail.map_or("", |text| text));
        let label = shortened(label.trim(), WIDTH);
        let change = change!("drop the step `{label}`", "quitar el paso `{label}`");
        self.add(name.span(), path, Edit::Remove, change);
        match body.as_text() {
            Some(uri) => self.endpoint(uri, &below(path, 0)),
            None => self.visit(name, body, &below(path, 0), &options_of(name)),
        }
    }

    /// Drops an option, and changes it if it is a number that governs retries.
    fn option(
        &mut self,
        owner: &str,
        key: &Text,
        text: &Text,
        path: &[usize],
        specs: &[&OptionSpec],
    ) {
        let value = self.resolved(text);
        if !is_default(specs, key, &value) {
            self.add(key.span(), path, Edit::Remove, dropped_option(key));
        }
        if let ("redeliveryPolicy", Ok(number)) = (owner, value.parse::<i64>()) {
            let others: Vec<_> = match &**key {
                "maximumRedeliveries" => neighbours(number).collect(),
                _ => vec![number / 2, number.saturating_mul(2)],
            };
            for other in others.into_iter().filter(|other| *other != number) {
                let change = change!(
                    "change `{key}` from {number} to {other}",
                    "cambiar `{key}` de {number} a {other}"
                );
                self.add(key.span(), path, Edit::Replace(other.to_string()), change);
            }
        }
    }

    /// Drops each option in a URI, and each condition of a statement in it.
    fn endpoint(&mut self, uri: &Text, path: &[usize]) {
        let (address, query) = uri.split_once('?').unwrap_or((uri, ""));
        for variant in sql::variants(address) {
            let text = format!("{}{}", variant.text.trim_end(), &uri[address.len()..]);
            let span = uri.span_of(variant.at..variant.at);
            self.add(span, path, Edit::Replace(text), variant.change);
        }
        let specs = self.endpoint_options(uri);
        let options: Vec<_> = query.split('&').collect();
        for (index, option) in options.iter().enumerate() {
            let Some((key, value)) = option.split_once('=') else { continue };
            if !key.chars().all(|letter| letter.is_alphanumeric() || ".-_".contains(letter))
                || is_about_logging(key)
                || is_default(&specs, key, &self.resolved(&uri.part(value)))
            {
                continue;
            }
            let mut rest = options.clone();
            rest.remove(index);
            let text = format!("{address}?{}", rest.join("&")).trim_end_matches('?').to_owned();
            let span = uri.span_of(range_in(uri, option));
            self.add(span, path, Edit::Replace(text), dropped_option(key));
        }
    }

    fn constant(&mut self, element: &Node, path: &[usize]) {
        let Some((text, path)) = find_text(element, "constant", path) else { return };
        let value = self.resolved(text);
        let mut variants = sql::variants(&value);
        if variants.is_empty() && !value.starts_with("resource:") {
            let other = match (value.parse::<i64>(), value.parse::<bool>()) {
                (Ok(number), _) => number.wrapping_add(1).to_string(),
                (_, Ok(truth)) => (!truth).to_string(),
                _ => "XX".to_owned(),
            };
            let old = shortened(text, WIDTH);
            let change = change!(
                "change the constant `{old}` to `{other}`",
                "cambiar la constante `{old}` por `{other}`"
            );
            variants.push(Variant { change, text: other, at: 0 });
        }
        for variant in variants.into_iter().filter(|variant| variant.text != value) {
            self.add(text.span(), &path, Edit::Replace(variant.text), variant.change);
        }
    }

    fn expression(&mut self, owner: &str, element: &Node, path: &[usize]) {
        let Some((text, path)) = find_text(element, "simple", path) else { return };
        let usage = if CONDITIONS.contains(&owner) { Usage::Predicate } else { Usage::Value };
        let value = self.resolved(text);
        let as_choice = |condition: &str| Choice {
            whens: vec![(Some(condition.to_owned()), true)],
            otherwise: false,
        };
        for variant in simple::variants(&value, usage, self.config) {
            if usage == Usage::Value
                || !as_choice(&value).is_equivalent_to(&as_choice(&variant.text))
            {
                self.add(text.span(), &path, Edit::Replace(variant.text), variant.change);
            }
        }
    }

    /// Changes each condition, drops each branch, and swaps each `when` with the next.
    fn choice(&mut self, node: &Node, path: &[usize]) {
        let steps = |branch: &Node| branch.get("steps").map(to_lines).unwrap_or_default();
        let Some((whens, whens_path)) = entry(node, "when", path) else { return };
        let otherwise = entry(node, "otherwise", path);
        let read = |when| {
            let condition = find_text(when, "simple", &[]).map(|(text, _)| self.resolved(text));
            (condition, steps(when))
        };
        let original = Choice {
            whens: whens.items().iter().map(read).collect(),
            otherwise: otherwise.as_ref().map(|(node, _)| steps(node)).unwrap_or_default(),
        };
        let matters = |change: &dyn Fn(&mut Choice<Vec<String>>)| {
            let mut changed = original.clone();
            change(&mut changed);
            !changed.is_equivalent_to(&original)
        };
        for (index, when) in whens.items().iter().enumerate() {
            let path = below(&whens_path, index);
            let condition = original.whens[index].0.as_deref().unwrap_or_default();
            let label = format!("when {}", shortened(condition, WIDTH));
            let label = label.trim();
            if matters(&|choice| drop(choice.whens.remove(index))) {
                let change = change!("drop `{label}`", "quitar `{label}`");
                self.add(when.span, &path, Edit::Remove, change);
            }
            if index + 1 < original.whens.len() && matters(&|it| it.whens.swap(index, index + 1)) {
                let change = change!(
                    "swap `{label}` with the next `when`",
                    "intercambiar `{label}` con el `when` siguiente"
                );
                self.add(when.span, &path, Edit::SwapWithNext, change);
            }
            let Some((text, path)) = find_text(when, "simple", &path) else { continue };
            for variant in simple::variants(condition, Usage::Predicate, self.config) {
                if matters(&|choice| choice.whens[index].0 = Some(variant.text.clone())) {
                    self.add(text.span(), &path, Edit::Replace(variant.text), variant.change);
                }
            }
        }
        if let Some((_, path)) = otherwise.filter(|_| matters(&|choice| choice.otherwise.clear())) {
            let key = &node.entries()[path[path.len() - 1]].0;
            let change = change!("drop `otherwise`", "quitar `otherwise`");
            self.add(key.span(), &path, Edit::Remove, change);
        }
    }

    /// The options of an endpoint's component, as a producer and as a consumer.
    fn endpoint_options(&self, uri: &Text) -> Vec<&'static OptionSpec> {
        let uri = self.resolved(uri);
        let scheme = uri.split(':').next().unwrap_or_default();
        let Some(component) = self.config.registry.component(scheme) else { return vec![] };
        let producer = component.producer.as_ref().map(|side| side.options);
        let consumer = component.consumer.as_ref().map(|side| side.options);
        producer.into_iter().chain(consumer).flat_map(flatten).collect()
    }

    /// A text with its placeholders filled in.
    fn resolved(&self, text: &Text) -> String {
        let resolved = self.config.properties.resolve(text).ok().flatten();
        resolved.as_ref().unwrap_or(text).to_string()
    }

    fn add(&mut self, span: Span, path: &[usize], edit: Edit, change: Change) {
        self.mutants.push(Mutant {
            mutation: Mutation { file: self.name.into(), path: path.into(), edit },
            line: self.file.position(span.start).0,
            is_excused: self.comments.iter().any(|it| it.excuses(span.start as usize, &change)),
            change,
        });
    }
}

fn dropped_option(key: &str) -> Change {
    change!("drop the option `{key}`", "quitar la opción `{key}`")
}

/// What goes to the log is for people, and no suite is expected to fix its words.
fn is_about_logging(key: &str) -> bool {
    key == "log" || key.starts_with("log") && !key.starts_with("login") || key.contains("Log")
}

/// Whether leaving an option out gives it the same value.
fn is_default(specs: &[&OptionSpec], name: &str, value: &str) -> bool {
    let mut defaults = specs.iter().filter(|spec| spec.name == name).peekable();
    defaults.peek().is_some() && defaults.all(|spec| spec.default == Some(value))
}

/// The options of the step or other element with this name.
fn options_of(name: &str) -> Vec<&'static OptionSpec> {
    let steps = STEPS.iter().copied().flatten().map(|step| (step.name, step.options));
    let mut all = steps.chain(ELEMENTS.iter().map(|(name, _, options)| (*name, *options)));
    all.find(|(other, _)| *other == name).into_iter().flat_map(|(_, it)| flatten(it)).collect()
}

fn flatten(tables: OptionTables) -> impl Iterator<Item = &'static OptionSpec> {
    tables.iter().copied().flatten()
}

/// The text of an element's expression in one `language`, however it is nested, and its path.
fn find_text<'a>(
    element: &'a Node,
    language: &str,
    path: &[usize],
) -> Option<(&'a Text, Vec<usize>)> {
    let (holder, path) = entry(element, "expression", path).unwrap_or((element, path.into()));
    let (node, path) = entry(holder, language, &path)?;
    let (node, path) = entry(node, "expression", &path).unwrap_or((node, path));
    Some((node.as_text()?, path))
}

/// The value of a key in the map at `path`, and its own path.
fn entry<'a>(map: &'a Node, name: &str, path: &[usize]) -> Option<(&'a Node, Vec<usize>)> {
    let index = map.entries().iter().position(|(key, _)| key == name)?;
    Some((&map.entries()[index].1, below(path, index)))
}

fn below(path: &[usize], index: usize) -> Vec<usize> {
    [path, &[index]].concat()
}

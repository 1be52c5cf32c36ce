//! A URI with Simple in it. It is taken apart before any message data goes in, so data fills the
//! path and the values of options, and can neither add an option nor change the component.

use arriero_core::difference;
use arriero_core::endpoint::{AS_WRITTEN, Component};
use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::options::{
    Config, Loader, OptionKind, OptionSpec, Uri, same_name, unknown_option,
};
use arriero_core::value::{Fault, Value};
use arriero_lang::simple::Part;
use arriero_lang::{Constant, Expression, simple};
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;

use super::endpoint::{Place, component, side};
use crate::endpoint::parse_uri;

/// Function number `n` stands in the text as the private-use character `FIRST_MARK + n`.
const FIRST_MARK: u32 = 0x10_0000;

/// Options whose Simple is left for the endpoint to evaluate, as Camel leaves it. The endpoint can
/// then tell the author's text from message data.
const LEFT_TO_ENDPOINT: [&str; 3] = ["fileName", "tempFileName", "tempPrefix"];

/// The folder that a file was read from, which some route's author chose.
const SOURCE_FOLDER: [&str; 2] = ["${header.CamelFileParent}", "${file:parent}"];

/// The address of a `toD` or a `pollEnrich`.
#[derive(Clone, Debug)]
pub struct UriTemplate {
    pub functions: Vec<Expression>,
    shape: Shape,
}

#[derive(Clone, Debug)]
enum Shape {
    /// The author named the component.
    Known(Uri),
    /// The template starts with a function: the author lets that one value name the endpoint.
    Open { rest: Text, parameters: Vec<(Text, Text)> },
}

impl UriTemplate {
    /// Whether a function stands somewhere in this part of an address.
    pub fn is_marked(part: &str) -> bool {
        part.chars().any(|character| function_index(character).is_some())
    }

    /// Parses a template and the `parameters` beside it.
    pub fn parse(
        text: &Text,
        parameters: Vec<(Text, Text)>,
        loader: Loader,
    ) -> Option<UriTemplate> {
        let mut functions = Vec::new();
        let marked = mark(&text.trimmed(), &mut functions, loader)?;
        let parameters = parameters
            .into_iter()
            .map(|(name, value)| Some((name, mark(&value, &mut functions, loader)?)));
        let mut parameters: Vec<_> = parameters.collect::<Option<_>>()?;
        // Camel adds them to the address in this order.
        parameters.sort_by(|(a, _), (b, _)| str::cmp(a, b));
        let shape = match marked.strip_prefix(|first| function_index(first).is_some()) {
            Some(rest) => Shape::Open { rest: marked.part(rest), parameters },
            None => Shape::Known(parse_uri(&marked, parameters, loader)?),
        };
        Some(UriTemplate { functions, shape })
    }

    /// The template that an expression spells. In a language other than Simple, it is all data.
    pub(super) fn of(expression: Expression, loader: Loader) -> Option<UriTemplate> {
        if expression.downcast::<simple::Node>().is_some() {
            return UriTemplate::parse(&expression.text, vec![], loader);
        }
        Some(UriTemplate::open(expression))
    }

    /// The address that `function` gives, whole.
    pub(super) fn open(function: Expression) -> UriTemplate {
        let shape = Shape::Open { rest: Text::unplaced(""), parameters: vec![] };
        UriTemplate { functions: vec![function], shape }
    }

    /// An address with no data in it.
    pub(super) fn fixed(uri: Uri) -> UriTemplate {
        UriTemplate { functions: vec![], shape: Shape::Known(uri) }
    }

    /// No address, which skips the step.
    pub(super) fn empty() -> UriTemplate {
        UriTemplate::open(Expression::new(&Text::unplaced(""), Constant(Value::Null)))
    }

    /// The templates in `text`. What `cut` sees has a mark in place of each function.
    pub(super) fn pieces(
        text: &Text,
        cut: impl Fn(&str) -> Vec<&str>,
        loader: Loader,
    ) -> Option<Vec<Text>> {
        let mut functions = Vec::new();
        let marked = mark(text, &mut functions, loader)?;
        let unmark = |piece: &str| {
            let mut text = marked.part(&piece[..0]);
            for (at, letter) in piece.char_indices() {
                match function_index(letter).and_then(|index| functions.get(index)) {
                    Some(function) => text.push(&function.text),
                    None => text.push(&marked.part(&piece[at..at + letter.len_utf8()])),
                }
            }
            text
        };
        Some(cut(&marked).into_iter().map(unmark).collect())
    }

    /// The function that is the whole address, if there is one.
    pub fn lone_function(&self) -> Option<&Expression> {
        let is_lone = matches!(&self.shape, Shape::Open { rest, .. } if rest.is_empty());
        if is_lone { self.functions.first() } else { None }
    }

    /// Reports what keeps it from being sent to, whatever the data.
    pub(super) fn for_sending(self, loader: Loader) -> UriTemplate {
        if self.check(loader).is_some()
            && let Some(uri) = self.uri()
        {
            loader.deferring(|| side(|component| &component.producer, uri, Place::To, loader));
        }
        self
    }

    /// The URI, with a mark in place of each function, if the author named the component.
    pub fn uri(&self) -> Option<&Uri> {
        match &self.shape {
            Shape::Known(uri) => Some(uri),
            Shape::Open { .. } => None,
        }
    }

    /// The functions that are marked in `part`, a part of [`UriTemplate::uri`].
    pub fn functions_in<'a>(&'a self, part: &'a str) -> impl Iterator<Item = &'a Expression> {
        part.chars().filter_map(|character| self.functions.get(function_index(character)?))
    }

    /// Reports what is wrong with the component and the option names, whatever the data.
    pub(super) fn check(&self, loader: Loader) -> Option<()> {
        let Some(uri) = self.uri() else { return Some(()) };
        // Data in the query of a URL can only be parameters, which `fill` sees to.
        let has_query = loader.config.traits(uri).calls_http();
        let options = uri.options.iter().map(|(name, _)| name).filter(|_| !has_query);
        let mut names = std::iter::once(&uri.scheme).chain(options);
        if let Some(name) = names.find(|name| Self::is_marked(name)) {
            return loader.report.refuse(
                Diagnostic::unsupported(name.span(), "message data as the name of a component or an option")
                    .help("write the name, and let the data be its value; or set the `CamelHttpQuery` header"),
            );
        }
        if loader.config.stubs(uri) {
            return Some(());
        }
        if let Some(instead) = loader.config.traits(uri).instead_of_dynamic {
            let what = format!("`{}:` in a dynamic address", uri.scheme);
            return loader.report.refuse(Diagnostic::unsupported(uri.span(), what).help(instead));
        }
        // Each address is loaded when a message names it, and is refused then.
        loader.deferring(|| Self::check_component(uri, loader)).0
    }

    fn check_component(uri: &Uri, loader: Loader) -> Option<()> {
        let Some(component) = component(&uri.scheme, loader) else {
            uri.check_options(loader);
            return None;
        };
        let scope = Scope::Endpoint(&uri.scheme);
        let unread = uri.options.iter().filter(|(name, value)| {
            option(component, name).is_none() && !loader.accepts_unread(Some(scope), name, value)
        });
        for (name, _) in unread {
            let error = unknown_option(name, &format!("`{}`", uri.scheme), Some(scope), []);
            let is_lenient = catalog::find(Scope::Components, &uri.scheme)
                .is_some_and(|entry| entry.is_lenient());
            if error.problem.is_unsupported() || !is_lenient {
                loader.report.add(error);
            }
        }
        Some(())
    }

    /// The text of each function for this message, where null is empty. `None` if the whole
    /// address is null, which skips the step.
    pub fn evaluate(&self, exchange: &mut Exchange) -> Result<Option<Vec<EcoString>>, Fault> {
        let is_lone = self.lone_function().is_some();
        let text = |function: &Expression| {
            Ok(function.text(exchange)?.or_else(|| (!is_lone).then(EcoString::new)))
        };
        self.functions.iter().map(text).collect()
    }

    /// The URI with `data` from [`UriTemplate::evaluate`] in it.
    pub fn fill(&self, data: &[EcoString], config: &Config) -> Result<Uri, Fault> {
        let mut uri = match &self.shape {
            Shape::Known(uri) => uri.clone(),
            Shape::Open { rest, parameters } => {
                let start = data[0].chars().filter(|&letter| function_index(letter).is_none());
                let text = Text::unplaced(start.chain(rest.chars()).collect::<EcoString>());
                Uri::parse(&text, parameters.clone()).map_err(|error| unresolved(&error.message))?
            }
        };
        let component = config.registry.component(&uri.scheme);
        let escape = component.map_or(AS_WRITTEN, |component| component.escape);
        let source = |index: usize| &*self.functions[index].text;
        uri.path = substitute(&uri.path, data, |path, index| {
            if path.is_empty() && SOURCE_FOLDER.contains(&source(index)) {
                AS_WRITTEN(path, &data[index].replace("%", "%25"))
            } else {
                escape(path, &data[index])
            }
        })?;
        for (name, value) in &mut uri.options {
            let spec = component.and_then(|component| option(component, name));
            *value = substitute(value, data, |value, index| match spec {
                Some(spec) if spec.kind == OptionKind::Expression => {
                    if LEFT_TO_ENDPOINT.contains(&spec.name) {
                        AS_WRITTEN(value, source(index))
                    } else {
                        push_literal_data(value, &data[index])
                    }
                }
                Some(spec) if spec.name == "fileName" && starts_at_root(value, &data[index]) => {
                    difference::STREAM_ADDRESS_DATA.announce();
                    Err(leaves_folder())
                }
                _ => {
                    let row = if component.is_some_and(|it| it.traits.calls_http()) {
                        &difference::HTTP_ADDRESS_DATA
                    } else {
                        &difference::DYNAMIC_ADDRESS_DATA
                    };
                    row.announce_if(|| data[index].contains('&'));
                    AS_WRITTEN(value, &data[index])
                }
            })?;
        }
        if component.is_some_and(|it| it.traits.calls_http()) {
            fill_parameter_names(&mut uri, data)?;
        }
        if uri.options.is_empty() {
            uri.path = uri.path.trimmed();
            if uri.path.is_empty() {
                return Err(unresolved("Endpoint should include scheme:path"));
            }
        }
        Ok(uri)
    }
}

/// Fills in the names in a URL's query. Data that stands alone is any number of parameters. It can
/// name neither an option nor a parameter that the author wrote.
fn fill_parameter_names(uri: &mut Uri, data: &[EcoString]) -> Result<(), Fault> {
    if !uri.options.iter().any(|(name, _)| UriTemplate::is_marked(name)) {
        return Ok(());
    }
    let written = std::mem::take(&mut uri.options);
    for (name, value) in &written {
        if !UriTemplate::is_marked(name) {
            uri.options.push((name.clone(), value.clone()));
            continue;
        }
        let filled = substitute(name, data, |name, index| AS_WRITTEN(name, &data[index]))?;
        let parameters = if value.is_empty() {
            // Camel escapes these again.
            difference::HTTP_ADDRESS_DATA.announce_if(|| filled.is_empty() || filled.contains('%'));
            let pairs = form_urlencoded::parse(filled.as_bytes());
            pairs.map(|(name, value)| (Text::unplaced(&*name), Text::unplaced(&*value))).collect()
        } else {
            vec![(filled, value.clone())]
        };
        let is_taken = |name: &Text| {
            uri.described(name).is_some()
                || written.iter().any(|(other, _)| other.eq_ignore_ascii_case(name))
        };
        if parameters.iter().any(|(name, _)| is_taken(name)) {
            difference::HTTP_ADDRESS_DATA.announce();
            return Err(unresolved("message data would set an option, or repeat a parameter"));
        }
        uri.options.extend(parameters);
    }
    Ok(())
}

/// The failure of an address that was made for one message.
pub fn unresolved(reason: &str) -> Fault {
    fault!(
        "org.apache.camel.ResolveEndpointFailedException",
        "Failed to resolve endpoint: {reason}"
    )
}

/// Moves each function of `text` to `functions`, and leaves its mark.
fn mark(text: &Text, functions: &mut Vec<Expression>, loader: Loader) -> Option<Text> {
    let mut marked = Text::new("", text.span());
    for part in loader.report.ok(simple::parts(text, loader.config))? {
        match part {
            Part::Literal(literal) => marked.push(&literal),
            Part::Function(function) => {
                marked.push(&Text::new(
                    char::from_u32(FIRST_MARK + functions.len() as u32)?,
                    function.text.span(),
                ));
                functions.push(function);
            }
        }
    }
    Some(marked)
}

fn function_index(character: char) -> Option<usize> {
    u32::from(character).checked_sub(FIRST_MARK).map(|index| index as usize)
}

fn substitute(
    marked: &Text,
    data: &[EcoString],
    write: impl Fn(&mut String, usize) -> Result<(), Fault>,
) -> Result<Text, Fault> {
    let mut filled = String::with_capacity(marked.len() + 16);
    for character in marked.chars() {
        match function_index(character).filter(|&index| index < data.len()) {
            Some(index) => write(&mut filled, index)?,
            None => filled.push(character),
        }
    }
    Ok(Text::unplaced(filled))
}

/// Keeps data from being evaluated by an option such as `move`, which is Simple itself, and from
/// leading to another folder, since the endpoint will take the value for the author's own text.
fn push_literal_data(value: &mut String, data: &str) -> Result<(), Fault> {
    if data.contains("..") || starts_at_root(value, data) {
        difference::FILE_ESCAPE.announce();
        return Err(leaves_folder());
    }
    value.push_str(data);
    if simple::has_function(value) {
        Err(unresolved("message data would be evaluated as Simple"))
    } else {
        Ok(())
    }
}

/// Whether `data`, after what is `written`, could make a path start at the root.
fn starts_at_root(written: &str, data: &str) -> bool {
    written.is_empty() && (data.is_empty() || data.starts_with('/'))
}

fn leaves_folder() -> Fault {
    unresolved("message data would lead out of the folder")
}

fn option(component: &Component, name: &str) -> Option<&'static OptionSpec> {
    let tables = [
        component.producer.as_ref().map(|side| side.options),
        component.consumer.as_ref().map(|side| side.options),
    ];
    tables
        .into_iter()
        .flatten()
        .flatten()
        .copied()
        .flatten()
        .find(|spec| same_name(spec.name, name))
}

//! Reads routes in XML into the tree that their YAML would give, with the spans of the XML. Nothing
//! after this module needs to know which of the two a file was written in.

mod beans;
mod elements;
mod source;
mod spring;

use arriero_core::value::xml::{check_bounds, name_in};
use arriero_syntax::catalog::Scope;
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, FileId, Problem, Report, Span, Text};
use arriero_syntax::yaml::Node;
use roxmltree::{Document, Error};

use self::source::{Element, children, name};

/// What the namespaces of Camel's XML start with.
const NAMESPACE: &str = "http://camel.apache.org/schema/";
/// The elements that can be a whole file by themselves, or be listed in one whose name ends in `s`.
const DEFINITIONS: [&str; 5] =
    ["route", "rest", "routeConfiguration", "routeTemplate", "templatedRoute"];
/// The root elements that hold definitions of every kind, and beans.
const APPLICATIONS: [&str; 4] = ["camel", "beans", "blueprint", "camelContext"];
/// A step in XML is one level, and in the tree a list, its item and the step's own map.
const LEVELS_PER_ELEMENT: usize = 3;

/// An entry of one of the tree's maps.
type Entry = (Text, Node);

/// Whether the text of a route file is XML. No YAML of routes starts so.
pub fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Whether some XML is Camel's, and not data or a build file. It need not be well formed.
pub fn holds_routes(text: &str) -> bool {
    let is_marked = [NAMESPACE, "<from", "<to "].iter().any(|mark| text.contains(mark));
    is_marked
        && root_name(text).is_some_and(|root| {
            APPLICATIONS.contains(&root) || DEFINITIONS.contains(&root.trim_end_matches('s'))
        })
}

/// The name of the first element, without its prefix.
fn root_name(text: &str) -> Option<&str> {
    let mut rest = text;
    loop {
        rest = &rest[rest.find('<')?..];
        rest = match rest.as_bytes() {
            [_, b'!', b'-', ..] => rest.split_once("-->")?.1,
            [_, b'!' | b'?', ..] => &rest[1..],
            _ => return name_in(rest).rsplit(':').next(),
        };
    }
}

/// The list of a file's top-level items, unless it is not well formed. No entity is expanded.
pub fn parse(file: FileId, text: &str, limits: &Limits, report: &Report) -> Option<Node> {
    let document = report.ok(document(file, text, limits))?;
    let reader = Reader { file, text, report };
    let root = document.root_element();
    let mut items = Vec::new();
    reader.root(root, &mut items);
    let items = items.into_iter().map(|entry| Node::map(entry.1.span, vec![entry]));
    Some(Node::list(reader.span(root.range()), items.collect()))
}

fn document<'a>(file: FileId, text: &'a str, limits: &Limits) -> Result<Document<'a>, Diagnostic> {
    let error_at = |at: usize, message: String| {
        let length = text[at..].chars().next().map_or(0, char::len_utf8);
        Diagnostic::error(Problem::XmlSyntax, Span::new(file, at..at + length), message)
    };
    check_bounds(text, Limits::DEFAULT.xml_depth).map_err(|why| error_at(0, why))?;
    let document = Document::parse(text).map_err(|error| match error {
        Error::DtdDetected => {
            error_at(text.find("<!DOCTYPE").unwrap_or(0), "a route file takes no `DOCTYPE`".into())
                .help("remove it, and write a `{{property}}` in the place of each entity")
        }
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            error_at(text.trim_end().len(), "the XML ends before its elements do".into())
        }
        Error::MalformedEntityReference(_) | Error::UnknownEntityReference(..) => {
            error_at(offset(text, &error), "this `&` starts none of XML's five entities".into())
                .help("write `&amp;` for it")
        }
        _ => {
            let message = error.to_string().replace(&format!(" at {}", error.pos()), "");
            error_at(offset(text, &error), format!("this is not well-formed XML: {message}"))
        }
    })?;
    let deepest = limits.yaml_depth.most / LEVELS_PER_ELEMENT;
    match document.descendants().find(|node| node.ancestors().nth(deepest + 1).is_some()) {
        Some(node) => {
            Err(error_at(node.range().start, format!("this nests over {deepest} elements deep")))
        }
        None => Ok(document),
    }
}

/// The byte that an error's line and column stand for.
fn offset(text: &str, error: &Error) -> usize {
    let lines = text.split_inclusive('\n').take(error.pos().row as usize - 1);
    let start: usize = lines.map(str::len).sum();
    let column = text[start..].char_indices().nth(error.pos().col as usize - 1);
    column.map_or(text.len(), |(at, _)| start + at)
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    file: FileId,
    text: &'a str,
    report: &'a Report,
}

impl Reader<'_> {
    fn root(self, root: Element, items: &mut Vec<Entry>) {
        match name(root) {
            "camelContext" => self.camel_context(root, items),
            own if APPLICATIONS.contains(&own) => {
                for child in children(root) {
                    self.part_of_application(child, items);
                }
            }
            own if DEFINITIONS.contains(&own) => items.push(self.member(Scope::TopLevel, root)),
            own => match own.strip_suffix('s').filter(|one| DEFINITIONS.contains(one)) {
                Some(one) => {
                    let listed = self.children_named(root, one);
                    items.extend(listed.map(|child| self.member(Scope::TopLevel, child)));
                }
                None => {
                    let help = "a route file starts with `<routes>` or `<camel>`";
                    self.report.add(self.misplaced(root).help(help));
                }
            },
        }
    }

    /// Reads a child of `<camel>`, or of Spring's `<beans>`.
    fn part_of_application(self, element: Element, items: &mut Vec<Entry>) {
        match name(element) {
            "bean" => {
                let bean = match element.has_attribute("class") {
                    true => self.spring_bean(element),
                    false => self.bean(element),
                };
                items.push((self.key("beans", element), Node::list(bean.span, vec![bean])));
            }
            "camelContext" => self.camel_context(element, items),
            "dataFormats" => {
                let formats = children(element).map(|it| self.item(Scope::DataFormats, it));
                items.push((self.name(element), self.list(element, formats)));
            }
            "restConfiguration" => items.push(self.member(Scope::TopLevel, element)),
            own if DEFINITIONS.contains(&own) => items.push(self.member(Scope::TopLevel, element)),
            _ if spring::is_springs(element) => self.refuse_spring_element(element),
            _ => self.report.add(self.misplaced(element)),
        }
    }
}

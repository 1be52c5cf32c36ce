//! Writes XML as Java's serializer does.

use super::written_name;

const CDATA_START: &str = "<![CDATA[";
const CDATA_END: &str = "]]>";

/// Writes an element: attributes by name, and each namespace where it
/// is declared or else first used. `scope` holds those declared further out in the copy.
pub(super) fn write_element<'a>(
    out: &mut String,
    element: roxmltree::Node<'a, 'a>,
    scope: &mut Vec<(Option<&'a str>, &'a str)>,
) {
    let name = written_name(element);
    let input = element.document().input_text();
    let outer = scope.len();
    let prefix = |name: &'a str| name.split_once(':').map(|(prefix, _)| prefix);
    let mut attributes: Vec<_> =
        element.attributes().map(|it| (&input[it.range_qname()], it.value())).collect();
    attributes.sort_unstable();
    out.extend(["<", name]);
    let mut last = String::new();
    for namespace in element.namespaces() {
        let short = namespace.name();
        let uri = namespace.uri();
        let is_used = prefix(name) == short
            || (short.is_some() && attributes.iter().any(|(name, _)| prefix(name) == short));
        let is_own = element.parent().is_none_or(|it| it.lookup_namespace_uri(short) != Some(uri));
        let declared = scope.iter().rfind(|(other, _)| *other == short).map_or("", |(_, uri)| uri);
        if (is_used || is_own) && declared != uri {
            let comes_last = !is_own && short.is_none();
            write_namespace(if comes_last { &mut last } else { &mut *out }, short, uri);
            scope.push((short, uri));
        }
    }
    for (name, value) in &attributes {
        write_attribute(out, name, value);
    }
    out.extend([last.as_str(), if element.has_children() { ">" } else { "/>" }]);
    for child in element.children() {
        if child.is_element() {
            stacker::maybe_grow(64 << 10, 1 << 20, || write_element(out, child, scope));
        } else if child.is_text() {
            write_sections(out, child);
        } else if child.is_pi() {
            out.push_str(&input[child.range()]);
        }
    }
    if element.has_children() {
        out.extend(["</", name, ">"]);
    }
    scope.truncate(outer);
}

/// Writes a text node. The parser has joined any CDATA sections to the text around them, so they
/// are copied from the source.
fn write_sections(out: &mut String, node: roxmltree::Node) {
    let mut source = &node.document().input_text()[node.range().start..];
    let mut text = node.text().unwrap_or_default();
    while let Some((plain, rest)) = source.find('<').map(|at| source.split_at(at))
        && let Some((section, rest)) =
            rest.strip_prefix(CDATA_START).and_then(|it| it.split_once(CDATA_END))
    {
        let section = section.replace("\r\n", "\n").replace('\r', "\n");
        let Some((before, after)) = text.split_at_checked(decoded_length(plain)) else { break };
        let Some(after) = after.strip_prefix(&section) else { break };
        write_text(out, before, false);
        out.extend([CDATA_START, &section, CDATA_END]);
        (source, text) = (rest, after);
    }
    write_text(out, text, false);
}

/// How many bytes text has once its references and line ends are read.
fn decoded_length(source: &str) -> usize {
    let element = format!("<_>{source}</_>");
    let document = roxmltree::Document::parse(&element);
    document.map_or(0, |document| document.root_element().text().map_or(0, str::len))
}

/// Appends ` name="value"`.
fn write_attribute(out: &mut String, name: &str, value: &str) {
    out.extend([" ", name, "=\""]);
    write_text(out, value, true);
    out.push('"');
}

/// Appends the declaration of a prefix, or of the default namespace.
pub fn write_namespace(out: &mut String, prefix: Option<&str>, uri: &str) {
    write_attribute(out, &prefix.map_or("xmlns".into(), |prefix| format!("xmlns:{prefix}")), uri);
}

/// Appends text so that it reads back the same.
pub(super) fn write_text(out: &mut String, text: &str, is_attribute: bool) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\r' => out.push_str("&#13;"),
            '"' if is_attribute => out.push_str("&quot;"),
            '\n' if is_attribute => out.push_str("&#10;"),
            '\t' if is_attribute => out.push_str("&#9;"),
            plain => out.push(plain),
        }
    }
}

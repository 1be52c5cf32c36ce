//! The nodes of a document, as a route sees them.

use std::fmt;
use std::sync::Arc;

use arriero_syntax::limits::{Limit, Limits};
use ecow::EcoString;

use super::write::write_element;
use crate::fault;
use crate::value::{Charset, Fault, JavaType, List, Object, Value};

/// A `NodeList`. As text it is its nodes, one after the other.
#[derive(Debug)]
pub struct XmlNodes(pub Arc<List>);

/// A node, copied out of its document.
#[derive(Clone, Debug)]
pub struct XmlNode {
    kind: NodeKind,
    pub name: EcoString,
    /// All the text inside it.
    pub text: EcoString,
    /// An element or a document as XML that stands alone.
    pub markup: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum NodeKind {
    Document,
    Element,
    Text,
    Attribute,
}

impl XmlNode {
    /// A copy of a document, an element or a piece of text.
    pub fn of(node: roxmltree::Node) -> XmlNode {
        let (kind, name, element) = if node.is_root() {
            (NodeKind::Document, "#document", node.first_element_child())
        } else if node.is_element() {
            (NodeKind::Element, super::written_name(node), Some(node))
        } else {
            (NodeKind::Text, "#text", None)
        };
        let markup = element.map(|element| {
            let mut markup = String::new();
            write_element(&mut markup, element, &mut Vec::new());
            markup
        });
        let texts = node.descendants().filter(|inner| inner.is_text());
        let text: String = texts.filter_map(|inner| inner.text()).collect();
        XmlNode { kind, name: name.into(), text: text.into(), markup }
    }

    /// An attribute, or another node that is only a name and a value.
    pub fn attribute(name: &str, value: &str) -> XmlNode {
        XmlNode { kind: NodeKind::Attribute, name: name.into(), text: value.into(), markup: None }
    }

    /// Whether it is an attribute.
    pub fn is_attribute(&self) -> bool {
        self.kind == NodeKind::Attribute
    }

    /// Whether it is a piece of text.
    pub fn is_text(&self) -> bool {
        self.kind == NodeKind::Text
    }

    fn children(&self) -> List {
        let deepest = Limits::DEFAULT.xml_depth;
        let deepest = Limit { most: deepest.spec.ceiling, ..deepest };
        let Some(Ok(document)) = self.markup.as_deref().map(|it| super::parse(it, deepest)) else {
            let text = XmlNode { kind: NodeKind::Text, name: "#text".into(), ..self.clone() };
            return self.is_attribute().then(|| text.into()).into_iter().collect();
        };
        let is_document = self.kind == NodeKind::Document;
        let parent = if is_document { document.root() } else { document.root_element() };
        parent.children().map(|child| XmlNode::of(child).into()).collect()
    }
}

/// All the text inside XML nodes, if the value is some.
pub fn text_content(value: &Value) -> Option<EcoString> {
    match value.as_object() {
        Some(XmlNodes(nodes)) => Some(
            nodes.iter().filter_map(text_content).fold(EcoString::new(), |all, text| all + text),
        ),
        None => value.as_object::<XmlNode>().map(|node| node.text.clone()),
    }
}

pub(in crate::value) fn java_type(value: &Value) -> Option<JavaType> {
    match value.as_object::<XmlNode>() {
        Some(node) if node.kind == NodeKind::Document => Some(JavaType::Document),
        Some(_) => Some(JavaType::Node),
        None => value.as_object::<XmlNodes>().map(|_| JavaType::NodeList),
    }
}

/// Fails for text or an attribute, of which no document can be made.
pub fn expect_element(value: &Value) -> Result<(), Fault> {
    match (value.as_object(), value.as_object::<XmlNode>()) {
        (Some(XmlNodes(nodes)), _) => nodes.iter().try_for_each(expect_element),
        (_, Some(node)) if node.markup.is_none() => Err(fault!(
            "javax.xml.transform.TransformerException",
            "Only an element makes a document"
        )),
        _ => Ok(()),
    }
}

/// The value as a `Document` or a `Node`. A list converts only if it has one node.
pub fn to_node(
    value: &Value,
    target: JavaType,
    named: Option<Charset>,
    deepest: Limit,
) -> Result<Value, Fault> {
    if let Some(XmlNodes(nodes)) = value.as_object() {
        return match &nodes[..] {
            [only] => to_node(only, target, named, deepest),
            _ => Ok(Value::Null),
        };
    }
    let node = match value.as_object::<XmlNode>() {
        Some(_) if target == JavaType::Node => return Ok(value.clone()),
        Some(node) => expect_element(value).map(|()| XmlNode {
            kind: NodeKind::Document,
            name: "#document".into(),
            ..node.clone()
        }),
        None => super::text(value, named)
            .and_then(|text| Ok(XmlNode::of(super::parse(&text, deepest)?.root()))),
    };
    node.map(Value::from).map_err(|cause| value.failed_conversion(target, cause))
}

impl From<XmlNodes> for Value {
    fn from(nodes: XmlNodes) -> Value {
        Value::Object(Arc::new(nodes))
    }
}

impl From<XmlNode> for Value {
    fn from(node: XmlNode) -> Value {
        Value::Object(Arc::new(node))
    }
}

impl Object for XmlNodes {
    fn class_name(&self) -> &'static str {
        "com.sun.org.apache.xml.internal.dtm.ref.DTMNodeList"
    }

    fn hides_content(&self) -> bool {
        true
    }

    fn items(&self) -> Option<Arc<List>> {
        Some(self.0.clone())
    }
}

impl Object for XmlNode {
    fn class_name(&self) -> &'static str {
        match self.kind {
            NodeKind::Document => "com.sun.org.apache.xerces.internal.dom.DeferredDocumentImpl",
            NodeKind::Element => "com.sun.org.apache.xerces.internal.dom.DeferredElementNSImpl",
            NodeKind::Text => "com.sun.org.apache.xerces.internal.dom.DeferredTextImpl",
            NodeKind::Attribute => "com.sun.org.apache.xerces.internal.dom.DeferredAttrNSImpl",
        }
    }

    fn hides_content(&self) -> bool {
        true
    }

    /// In Java, a node is also the list of its children.
    fn items(&self) -> Option<Arc<List>> {
        Some(Arc::new(self.children()))
    }
}

impl fmt::Display for XmlNodes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|node| write!(formatter, "{node}"))
    }
}

impl fmt::Display for XmlNode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.markup.as_deref().unwrap_or(&self.text))
    }
}

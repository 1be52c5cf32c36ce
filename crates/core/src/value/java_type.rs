//! The Java types that routes name: to convert to them, or to test for them.

use std::fmt;

use super::{Class, Value, ValueKind, xml};

/// A Java type that a route can convert to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JavaType {
    Object,
    String,
    Bytes,
    InputStream,
    Boolean,
    Short,
    Integer,
    Long,
    Float,
    Double,
    BigInteger,
    BigDecimal,
    Number,
    List,
    Map,
    Properties,
    Date,
    JsonNode,
    Document,
    Node,
    NodeList,
    /// `boolean`. Null converts to a primitive's zero.
    PrimitiveBoolean,
    PrimitiveInt,
    PrimitiveLong,
    PrimitiveFloat,
    PrimitiveDouble,
}

/// Each type's full name comes before its other names.
const NAMES: &[(&str, JavaType)] = &[
    ("java.lang.Object", JavaType::Object),
    ("java.lang.String", JavaType::String),
    ("String", JavaType::String),
    ("byte[]", JavaType::Bytes),
    ("java.lang.byte[]", JavaType::Bytes),
    ("java.io.InputStream", JavaType::InputStream),
    ("java.lang.Boolean", JavaType::Boolean),
    ("Boolean", JavaType::Boolean),
    ("java.lang.Short", JavaType::Short),
    ("Short", JavaType::Short),
    ("java.lang.Integer", JavaType::Integer),
    ("Integer", JavaType::Integer),
    ("java.lang.Long", JavaType::Long),
    ("Long", JavaType::Long),
    ("java.lang.Float", JavaType::Float),
    ("Float", JavaType::Float),
    ("java.lang.Double", JavaType::Double),
    ("Double", JavaType::Double),
    ("java.math.BigInteger", JavaType::BigInteger),
    ("java.math.BigDecimal", JavaType::BigDecimal),
    ("java.lang.Number", JavaType::Number),
    ("java.util.List", JavaType::List),
    ("java.util.ArrayList", JavaType::List),
    ("java.util.Collection", JavaType::List),
    ("java.util.Map", JavaType::Map),
    ("java.util.HashMap", JavaType::Map),
    ("java.util.LinkedHashMap", JavaType::Map),
    ("java.util.Properties", JavaType::Properties),
    ("java.util.Date", JavaType::Date),
    ("com.fasterxml.jackson.databind.JsonNode", JavaType::JsonNode),
    ("org.w3c.dom.Document", JavaType::Document),
    ("org.w3c.dom.Node", JavaType::Node),
    ("org.w3c.dom.NodeList", JavaType::NodeList),
    ("boolean", JavaType::PrimitiveBoolean),
    ("int", JavaType::PrimitiveInt),
    ("long", JavaType::PrimitiveLong),
    ("float", JavaType::PrimitiveFloat),
    ("double", JavaType::PrimitiveDouble),
];

/// Types that Camel finds with no package, and that no value here has.
const OTHER_SHORT_NAMES: &str = "short Byte byte Character char Byte[] Object[] String[]";

impl JavaType {
    /// Every name that a type has.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|(name, _)| *name)
    }

    /// The type with this name, as written in `resultType` or `convertBodyTo`.
    pub fn named(name: &str) -> Option<JavaType> {
        NAMES.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    /// Whether Camel may find a class of this name: it has a package, or needs none.
    pub fn may_exist(name: &str) -> bool {
        name.contains('.') || OTHER_SHORT_NAMES.split(' ').any(|short| short == name)
    }

    /// The type of a value, if it is one of these.
    pub fn of(value: &Value) -> Option<JavaType> {
        Some(match value {
            Value::Bool(_) => JavaType::Boolean,
            Value::Short(_) => JavaType::Short,
            Value::Int(_) => JavaType::Integer,
            Value::Float(_) => JavaType::Float,
            Value::Long(_) => JavaType::Long,
            Value::Double(_) => JavaType::Double,
            Value::BigInt(_) => JavaType::BigInteger,
            Value::Decimal(_) => JavaType::BigDecimal,
            Value::Str(_) => JavaType::String,
            Value::Bytes(_) => JavaType::Bytes,
            Value::Stream(_) => JavaType::InputStream,
            Value::List(list) if list.class.is_list() => JavaType::List,
            Value::Map(_) => JavaType::Map,
            Value::Time(_) => JavaType::Date,
            Value::Object(_) if ValueKind::of(value) == ValueKind::JsonNode => JavaType::JsonNode,
            Value::Object(_) => return xml::java_type(value),
            Value::Null | Value::File(_) | Value::List(_) | Value::Fault(_) => return None,
        })
    }

    /// The kind of the values of this type; `None` for `Object`, which every value has.
    pub fn kind(self) -> Option<ValueKind> {
        use JavaType::*;
        Some(match self {
            Object => return None,
            String => ValueKind::Text,
            Bytes => ValueKind::Bytes,
            InputStream => ValueKind::Stream,
            Boolean | PrimitiveBoolean => ValueKind::Boolean,
            Short | Integer | Long | Float | Double | BigInteger | BigDecimal | Number
            | PrimitiveInt | PrimitiveLong | PrimitiveFloat | PrimitiveDouble => ValueKind::Number,
            List => ValueKind::List,
            Map | Properties => ValueKind::Map,
            Date => ValueKind::Date,
            JsonNode => ValueKind::JsonNode,
            Document | Node | NodeList => ValueKind::Xml,
        })
    }

    /// The class that holds a primitive; any other type stays as it is.
    pub fn boxed(self) -> JavaType {
        match self {
            JavaType::PrimitiveBoolean => JavaType::Boolean,
            JavaType::PrimitiveInt => JavaType::Integer,
            JavaType::PrimitiveLong => JavaType::Long,
            JavaType::PrimitiveFloat => JavaType::Float,
            JavaType::PrimitiveDouble => JavaType::Double,
            other => other,
        }
    }
}

impl fmt::Display for JavaType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(NAMES.iter().find(|row| row.1 == *self).map_or("", |row| row.0))
    }
}

/// The right side of Java's `instanceof`.
#[derive(Clone, Copy, Debug)]
pub enum Instance {
    Of(JavaType),
    OfException(Class),
}

impl Instance {
    /// The test for the class with this name.
    pub fn named(name: &str) -> Option<Instance> {
        let name = if name == "java.lang.CharSequence" { "String" } else { name };
        let exception = || Class::named(name).map(Instance::OfException);
        JavaType::named(name).map(Instance::Of).or_else(exception)
    }

    /// Whether the value is an instance.
    pub fn includes(self, value: &Value) -> bool {
        match (self, value) {
            (Instance::Of(JavaType::Object), value) => !value.is_null(),
            (Instance::Of(JavaType::Number), value) => value.is_number(),
            (Instance::Of(JavaType::NodeList), value) => ValueKind::of(value) == ValueKind::Xml,
            (Instance::Of(kind), value) => JavaType::of(value) == Some(kind),
            (Instance::OfException(class), Value::Fault(fault)) => fault.class().is_a(class),
            (Instance::OfException(_), _) => false,
        }
    }
}

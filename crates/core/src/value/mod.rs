//! The values that messages carry. They have Java's kinds, since routes can tell them apart.

mod charset;
mod class;
mod compare;
mod convert;
pub mod date;
mod depth;
mod fault;
mod file;
mod format;
mod items;
mod java_type;
pub mod json;
mod kind;
mod list;
mod map;
mod numbers;
mod shared;
mod static_type;
mod stored;
mod stream;
pub mod strings;
mod text;
pub mod xml;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;
pub use charset::{Charset, Decoder, Undecodable};
pub use class::Class;
pub use compare::parse_exact;
pub use depth::MAX_DEPTH;
use ecow::{EcoBytes, EcoString};
pub use fault::Fault;
pub use file::FileBody;
pub use items::{Entry, between_commas};
pub use java_type::{Instance, JavaType};
pub use kind::ValueKind;
pub use list::{List, ListClass};
pub use map::{Map, MapClass};
pub use shared::Shared;
pub use static_type::StaticType;
pub use stored::Stored;
pub use stream::Stream;

/// A body, or the value of a header, variable or property. Cloning one never copies its content.
#[derive(Clone, Debug, Default)]
// A tag as wide as a word makes every move three whole words.
#[repr(u64)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    BigInt(Arc<BigInt>),
    Decimal(Arc<BigDecimal>),
    Str(EcoString),
    /// A `byte[]`, such as a small reply to an HTTP call.
    Bytes(EcoBytes),
    /// An `InputStream`, such as the body of a request or the result of `marshal`.
    Stream(Stream),
    /// A `GenericFile` that is in memory. A large one starts as [`Stored`].
    File(Arc<FileBody>),
    List(Arc<List>),
    Map(Arc<Map>),
    /// A `java.util.Date`, in milliseconds since 1970.
    Time(i64),
    Fault(Fault),
    Object(Arc<dyn Object>),
}

const _: () = assert!(size_of::<Value>() <= 24);

/// A Java object that a component hands to a route. `Display` is its conversion to a `String`.
pub trait Object: Any + fmt::Debug + fmt::Display + Send + Sync {
    /// The name of its Java class.
    fn class_name(&self) -> &'static str;

    /// Calls a method that only a component knows; `None` if the class has no such method.
    fn call(&self, _method: &str, _arguments: &[Value]) -> Option<Result<Value, Fault>> {
        None
    }

    /// Java's `toString()`, which is how it prints inside a list or a map.
    fn to_java_string(&self) -> EcoString {
        ecow::eco_format!("{self}")
    }

    /// Whether Java's `toString()` gives an address or a label, where arriero prints the content.
    fn hides_content(&self) -> bool {
        false
    }

    /// Its milliseconds since 1970, if it is a `java.util.Date`.
    fn as_date(&self) -> Option<i64> {
        None
    }

    /// Its bytes, when it is sent or stored.
    fn to_bytes(&self) -> EcoBytes {
        self.to_string().as_bytes().into()
    }

    /// Whether it stands for [its bytes](Object::to_bytes), and not for the text that it prints as.
    fn is_bytes(&self) -> bool {
        false
    }

    /// Whether its content is still in a file, until it is [loaded](Object::load).
    fn is_stored(&self) -> bool {
        false
    }

    /// The value that it stands for, read from its file; `None` unless it is stored. This blocks.
    fn load(&self) -> Option<Result<Value, Fault>> {
        None
    }

    /// The values that it holds, which count towards how deep it nests.
    fn contents(&self) -> Vec<Value> {
        Vec::new()
    }

    /// What Camel iterates over, if it is a sequence.
    fn items(&self) -> Option<Arc<List>> {
        None
    }

    /// What Jackson writes for it.
    fn to_json(&self) -> Value {
        self.to_string().into()
    }
}

impl Value {
    /// An `Integer` if the number fits one and a `Long` if not, as Jackson and JDBC choose.
    pub fn integer(number: i64) -> Value {
        i32::try_from(number).map_or(Value::Long(number), Value::Int)
    }

    /// Whether this is Java's `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// The object, if this is a `T`.
    #[inline]
    pub fn as_object<T: Object>(&self) -> Option<&T> {
        let Value::Object(object) = self else { return None };
        (&**object as &dyn Any).downcast_ref()
    }

    /// The string, if this is one. [`Value::to_text`] converts other kinds.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The milliseconds since 1970, if this is a `java.util.Date`, as a date from a database is.
    pub fn as_date(&self) -> Option<i64> {
        match self {
            Value::Time(millis) => Some(*millis),
            Value::Object(object) => object.as_date(),
            _ => None,
        }
    }

    /// The content, if this is bytes, a stream or a file in memory.
    #[inline]
    pub fn as_bytes(&self) -> Option<&EcoBytes> {
        match self {
            Value::Bytes(bytes) => Some(bytes),
            Value::Stream(stream) => Some(stream.bytes()),
            Value::File(file) => Some(&file.bytes),
            _ => None,
        }
    }

    /// Whether this is text, or bytes in memory, which a parser can read as they are.
    #[inline]
    pub fn is_text_or_bytes(&self) -> bool {
        matches!(self, Value::Str(_) | Value::Bytes(_) | Value::Stream(_) | Value::File(_))
    }

    /// The name of the value's Java class.
    pub fn class_name(&self) -> &'static str {
        match self {
            Value::Null => "null",
            Value::Bool(_) => "java.lang.Boolean",
            Value::Short(_) => "java.lang.Short",
            Value::Int(_) => "java.lang.Integer",
            Value::Long(_) => "java.lang.Long",
            Value::Float(_) => "java.lang.Float",
            Value::Double(_) => "java.lang.Double",
            Value::BigInt(_) => "java.math.BigInteger",
            Value::Decimal(_) => "java.math.BigDecimal",
            Value::Str(_) => "java.lang.String",
            Value::Bytes(_) => "byte[]",
            Value::Stream(_) => Stream::CLASS,
            Value::File(_) => FileBody::CLASS,
            Value::List(list) => list.class.name(),
            Value::Map(map) => map.class.name(),
            Value::Time(_) => "java.util.Date",
            Value::Fault(fault) => fault.class().name(),
            Value::Object(object) => object.class_name(),
        }
    }
}

/// Java's `equals`: values of different kinds differ, and maps ignore order.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Null, Null) => true,
            (Bool(a), Bool(b)) => a == b,
            (Short(a), Short(b)) => a == b,
            (Int(a), Int(b)) => a == b,
            (Float(a), Float(b)) => a.total_cmp(b).is_eq(),
            (Long(a), Long(b)) | (Time(a), Time(b)) => a == b,
            (Double(a), Double(b)) => a.total_cmp(b).is_eq(),
            (BigInt(a), BigInt(b)) => a == b,
            (Decimal(a), Decimal(b)) => a.as_bigint_and_scale() == b.as_bigint_and_scale(),
            (Str(a), Str(b)) => a == b,
            (Bytes(a), Bytes(b)) => a == b,
            (Stream(a), Stream(b)) => a == b,
            (File(a), File(b)) => Arc::ptr_eq(a, b),
            (List(a), List(b)) => a[..] == b[..],
            (Map(a), Map(b)) => a == b,
            (Fault(a), Fault(b)) => a.is_same(b),
            (Object(a), Object(b)) => {
                let nodes = json::JsonNode::inside(self).zip(json::JsonNode::inside(other));
                Arc::ptr_eq(a, b) || nodes.is_some_and(|(a, b)| a == b)
            }
            _ => false,
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Value {
                Value::$variant(value.into())
            }
        }
    )*};
}

value_from! {
    bool => Bool, i32 => Int, i64 => Long, f64 => Double, BigInt => BigInt, BigDecimal => Decimal,
    &str => Str, String => Str, EcoString => Str, &[u8] => Bytes, EcoBytes => Bytes,
    i16 => Short, f32 => Float, Stream => Stream, FileBody => File, List => List, Map => Map,
    Fault => Fault,
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Value {
        List::from(items).into()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Null, Into::into)
    }
}

impl Object for uuid::Uuid {
    fn class_name(&self) -> &'static str {
        "java.util.UUID"
    }
}

//! Lets the validator read a [`Value`] in place.

use std::borrow::Cow;

use arriero_core::value::{Map, Value};
use jsonschema::JsonType;
use jsonschema::json::{Array, Json, Node, NodeIdentity, Object};
use serde_json::Number;

/// Parsed JSON, as the validator's kind of document.
#[derive(Debug)]
pub(crate) struct Values;

/// A value, a map or a list.
pub(crate) struct Instance<'a, T: ?Sized = Value>(pub &'a T);

impl Clone for Instance<'_> {
    fn clone(&self) -> Self {
        Instance(self.0)
    }
}

impl Json for Values {
    type Node<'a> = Instance<'a>;
    type PreparedKey = String;
    type StringBuffer = ();

    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.into()
    }

    fn with_string_node<T>((): &mut (), text: &str, read: impl FnOnce(Instance<'_>) -> T) -> T {
        read(Instance(&text.into()))
    }
}

impl<'a> Node<'a, Values> for Instance<'a> {
    type Object = Instance<'a, Map>;
    type Array = Instance<'a, [Value]>;
    type Number = Number;

    fn as_object(&self) -> Option<Self::Object> {
        if let Value::Map(map) = self.0 { Some(Instance(map)) } else { None }
    }

    fn as_array(&self) -> Option<Self::Array> {
        if let Value::List(items) = self.0 { Some(Instance(&items[..])) } else { None }
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.0.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<Number> {
        // What a double cannot hold is still a number, and beyond any limit.
        let nearest = |number: f64| Number::from_f64(number.clamp(f64::MIN, f64::MAX));
        match self.0 {
            Value::Int(number) => Some((*number).into()),
            Value::Long(number) => Some((*number).into()),
            Value::Double(number) => nearest(*number),
            Value::Short(_) | Value::Float(_) | Value::BigInt(_) | Value::Decimal(_) => {
                let digits = self.0.to_string();
                digits.parse().ok().or_else(|| nearest(digits.parse().ok()?))
            }
            _ => None,
        }
    }

    fn as_boolean(&self) -> Option<bool> {
        if let Value::Bool(truth) = self.0 { Some(*truth) } else { None }
    }

    fn is_null(&self) -> bool {
        self.0.is_null()
    }

    fn json_type(&self) -> JsonType {
        match self.0 {
            Value::Bool(_) => JsonType::Boolean,
            Value::Str(_) => JsonType::String,
            Value::List(_) => JsonType::Array,
            Value::Map(_) => JsonType::Object,
            _ if self.is_number() => JsonType::Number,
            _ => JsonType::Null,
        }
    }

    fn to_value(&self) -> Cow<'a, serde_json::Value> {
        let copy = |value| Instance(value).to_value().into_owned();
        Cow::Owned(match self.0 {
            Value::Bool(truth) => (*truth).into(),
            Value::Str(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(copy).collect(),
            Value::Map(map) => map.iter().map(|(key, value)| (key.as_str(), copy(value))).collect(),
            _ => self.as_number().into(),
        })
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(std::ptr::from_ref(self.0).addr()))
    }
}

impl<'a> Object<'a, Values> for Instance<'a, Map> {
    type Node = Instance<'a>;
    type MemberName = &'a str;
    type MembersIter = Box<dyn Iterator<Item = (&'a str, Instance<'a>)> + 'a>;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn get(&self, key: &String) -> Option<Instance<'a>> {
        self.0.get(key).map(Instance)
    }

    fn members(&self) -> Self::MembersIter {
        Box::new(self.0.iter().map(|(key, value)| (key.as_str(), Instance(value))))
    }
}

impl<'a> Array<'a, Values> for Instance<'a, [Value]> {
    type Node = Instance<'a>;
    type ElementsIter = std::iter::Map<std::slice::Iter<'a, Value>, fn(&'a Value) -> Instance<'a>>;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn elements(&self) -> Self::ElementsIter {
        self.0.iter().map(Instance)
    }
}

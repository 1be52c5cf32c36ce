//! The methods of `JsonNode`.

use arriero_core::fault;
use arriero_core::value::json::{JsonNode, MissingNode, Style};
use arriero_core::value::{Entry, JavaType, ListClass, Map, Value};
use bigdecimal::BigDecimal;

use super::{Method, Receiver, count, method};
use crate::simple::{EvalResult, illegal};

pub(super) static NODE: &[Method] = &[
    method("get", "key", "The node under a key or at a position, or null.", |it| {
        Ok(it.child()?.map(node).into())
    }),
    method("path", "key", "The node under a key or at a position, or a missing node.", |it| {
        Ok(or_missing(it.child()?))
    }),
    method(
        "required",
        "key",
        "The node under a key or at a position; it fails if there is none.",
        |it| it.child()?.map(node).ok_or_else(|| illegal("No value for that property")),
    ),
    method(
        "at",
        "pointer",
        "The node at a JSON Pointer such as `/items/0`, or a missing node.",
        at,
    ),
    method("has", "key", "Whether it has the key or the position.", |it| {
        Ok(it.child()?.is_some().into())
    }),
    method("hasNonNull", "key", "Whether it has a value other than null there.", |it| {
        Ok(it.child()?.is_some_and(|child| !child.is_null()).into())
    }),
    method("findValue", "key", "The first node under the key at any depth, or null.", |it| {
        Ok(it.found_nodes()?.first().copied().map(node).into())
    }),
    method(
        "findPath",
        "key",
        "The first node under the key at any depth, or a missing node.",
        |it| Ok(or_missing(it.found_nodes()?.first().copied())),
    ),
    method("findValues", "key", "The nodes under the key at any depth.", |it| {
        Ok(ListClass::ArrayList.of(it.found_nodes()?.into_iter().map(node)))
    }),
    method("findValuesAsText", "key", "The texts under the key at any depth.", |it| {
        Ok(ListClass::ArrayList
            .of(it.found_nodes()?.into_iter().map(|json| JsonNode::as_text(json).into())))
    }),
    method("size", "", "The number of keys or items.", |it| Ok(count(it.size()))),
    method("isEmpty", "", "Whether it has no keys or items.", |it| Ok((it.size() == 0).into())),
    method("fieldNames", "", "An iterator over the keys.", |it| {
        Ok(ListClass::Iterator.of(it.fields().map(|entry| entry.key.into())))
    }),
    method("fields", "", "An iterator over the entries.", |it| {
        Ok(ListClass::Iterator.of(it.fields().map(Value::from)))
    }),
    method("properties", "", "The entries.", |it| {
        Ok(ListClass::Set.of(it.fields().map(Value::from)))
    }),
    method("elements", "", "An iterator over the values or items.", elements),
    method("iterator", "", "An iterator over the values or items.", elements),
    method("values", "", "An iterator over the values or items.", elements),
    method(
        "asText",
        "default?",
        "A scalar as text. Null and a missing node give the default.",
        |it| {
            Ok(match (it.json(), it.arguments.first()) {
                (None | Some(Value::Null), Some(_)) => it.text(0)?.into(),
                (json, _) => json.map(JsonNode::as_text).unwrap_or_default().into(),
            })
        },
    ),
    method(
        "asInt",
        "default?",
        "A number, a boolean or text as an Integer; or else the default or 0.",
        |it| it.coerced(JavaType::Integer),
    ),
    method(
        "asLong",
        "default?",
        "A number, a boolean or text as a Long; or else the default or 0.",
        |it| it.coerced(JavaType::Long),
    ),
    method(
        "asDouble",
        "default?",
        "A number, a boolean or text as a Double; or else the default or 0.",
        |it| it.coerced(JavaType::Double),
    ),
    method(
        "asBoolean",
        "default?",
        "A boolean, a whole number or text as a Boolean; or else the default or false.",
        as_boolean,
    ),
    method("textValue", "", "The text, or null if it is no string.", |it| {
        Ok(it.json().and_then(Value::as_str).into())
    }),
    method("booleanValue", "", "Whether it is `true`.", |it| {
        it.is(|json| matches!(json, Value::Bool(true)))
    }),
    method("numberValue", "", "The number, or null if it is none.", |it| Ok(it.number().into())),
    method("intValue", "", "The number as an Integer, or 0 if it is none.", |it| {
        it.number_as(JavaType::Integer)
    }),
    method("longValue", "", "The number as a Long, or 0 if it is none.", |it| {
        it.number_as(JavaType::Long)
    }),
    method("shortValue", "", "The number as a Short, or 0 if it is none.", |it| {
        it.number_as(JavaType::Short)
    }),
    method("doubleValue", "", "The number as a Double, or 0 if it is none.", |it| {
        it.number_as(JavaType::Double)
    }),
    method("floatValue", "", "The number as a Float, or 0 if it is none.", |it| {
        it.number_as(JavaType::Float)
    }),
    method("decimalValue", "", "The number as a BigDecimal, or 0 if it is none.", |it| {
        Ok(it.exact().into())
    }),
    method("bigIntegerValue", "", "The number as a BigInteger, or 0 if it is none.", |it| {
        Ok(it.exact().with_scale(0).into_bigint_and_scale().0.into())
    }),
    method("isMissingNode", "", "Whether it stands for a key that is not there.", |it| {
        Ok(it.json().is_none().into())
    }),
    method("isNull", "", "Whether it is `null`.", |it| it.is(|json| matches!(json, Value::Null))),
    method("isObject", "", "Whether it is an object.", |it| {
        it.is(|json| matches!(json, Value::Map(_)))
    }),
    method("isArray", "", "Whether it is an array.", |it| {
        it.is(|json| matches!(json, Value::List(_)))
    }),
    method("isContainerNode", "", "Whether it is an object or an array.", |it| {
        it.is(|json| matches!(json, Value::Map(_) | Value::List(_)))
    }),
    method("isTextual", "", "Whether it is a string.", |it| {
        it.is(|json| matches!(json, Value::Str(_)))
    }),
    method("isBoolean", "", "Whether it is a boolean.", |it| {
        it.is(|json| matches!(json, Value::Bool(_)))
    }),
    method("isInt", "", "Whether it is an Integer.", |it| {
        it.is(|json| matches!(json, Value::Int(_)))
    }),
    method("isLong", "", "Whether it is a Long.", |it| {
        it.is(|json| matches!(json, Value::Long(_)))
    }),
    method("isIntegralNumber", "", "Whether it is a whole number.", |it| {
        it.is(|json| matches!(json, Value::Int(_) | Value::Long(_) | Value::BigInt(_)))
    }),
    method("isDouble", "", "Whether it is a Double.", |it| {
        it.is(|json| matches!(json, Value::Double(_)))
    }),
    method("isFloatingPointNumber", "", "Whether it is a number with decimals.", |it| {
        it.is(|json| matches!(json, Value::Double(_) | Value::Float(_) | Value::Decimal(_)))
    }),
    method("isValueNode", "", "Whether it is neither an object nor an array.", |it| {
        it.is(|json| !matches!(json, Value::Map(_) | Value::List(_)))
    }),
    method("isNumber", "", "Whether it is a number.", |it| it.is(Value::is_number)),
    method("canConvertToInt", "", "Whether it is a number that an Integer can hold.", |it| {
        let number = it.number().and_then(|number| number.to_double().ok()?);
        Ok(number
            .is_some_and(|number| (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&number))
            .into())
    }),
    method(
        "getNodeType",
        "",
        "`OBJECT`, `ARRAY`, `STRING`, `NUMBER`, `BOOLEAN`, `NULL` or `MISSING`.",
        |it| {
            Ok(Value::from(match it.json() {
                None => "MISSING",
                Some(Value::Null) => "NULL",
                Some(Value::Bool(_)) => "BOOLEAN",
                Some(Value::Map(_)) => "OBJECT",
                Some(Value::List(_)) => "ARRAY",
                Some(json) if json.is_number() => "NUMBER",
                Some(_) => "STRING",
            }))
        },
    ),
    method("toPrettyString", "", "The JSON over several lines.", |it| {
        Ok(it
            .json()
            .map(|json| Style { pretty: true, ..Style::default() }.text(json))
            .unwrap_or_default()
            .into())
    }),
    method("deepCopy", "", "A copy that shares no later change.", |it| {
        Ok(or_missing(it.json().map(deep_copy).as_ref()))
    }),
];

pub(super) static OBJECT: &[Method] = &[
    method("put", "key,value", "Sets a key, and gives the object.", |it| {
        if it.invocation.arguments[1].literal().is_some() && !it.invocation.quoted[1] {
            return Err(it
                .invocation
                .ambiguous("put the value in quotes, or read it from a header"));
        }
        it.set_key(it.json_argument(1)).map(|_| it.this.clone())
    }),
    method("set", "key,node", "Sets a key, and gives the object.", |it| {
        it.set_key(it.node_argument(1)?).map(|_| it.this.clone())
    }),
    method("putNull", "key", "Sets a key to null, and gives the object.", |it| {
        it.set_key(Value::Null).map(|_| it.this.clone())
    }),
    method("replace", "key,node", "Sets a key, and gives its earlier node.", |it| {
        it.set_key(it.node_argument(1)?)
    }),
    method("putIfAbsent", "key,node", "Sets a key that is not there, or gives its node.", |it| {
        match it.child()? {
            Some(child) => Ok(node(child)),
            None => it.set_key(it.node_argument(1)?),
        }
    }),
    method("setAll", "object", "Sets each key of another object, and gives this one.", set_all),
    method("putAll", "object", "Sets each key of another object, and gives this one.", set_all),
    method("remove", "key", "Removes a key, and gives its node.", |it| {
        let key = it.text(0)?;
        Ok(it.change_object(|map| map.remove(&key)).as_ref().map(node).into())
    }),
    method("removeAll", "", "Removes every key, and gives the object.", |it| {
        it.change_object(|map| *map = Map::default());
        Ok(it.this.clone())
    }),
];

pub(super) static ARRAY: &[Method] = &[
    method("add", "value", "Adds an item, and gives the array.", |it| {
        let item = it.json_argument(0);
        it.change_array(|items| items.push(item));
        Ok(it.this.clone())
    }),
    method("addAll", "array", "Adds the items of another array, and gives this one.", |it| {
        let more = it.node_argument(0)?.items();
        it.change_array(|items| items.extend_from_slice(&more));
        Ok(it.this.clone())
    }),
    method("set", "index,node", "Replaces an item, and gives the earlier one.", |it| {
        let (at, item) = (it.int(0)? as usize, it.json_argument(1));
        let earlier =
            it.change_array(|items| items.get_mut(at).map(|old| std::mem::replace(old, item)));
        earlier
            .as_ref()
            .map(node)
            .ok_or_else(|| fault!("java.lang.IndexOutOfBoundsException", "Illegal index {at}"))
    }),
    method("remove", "index", "Removes an item, and gives it.", |it| {
        let at = it.int(0)? as usize;
        Ok(it
            .change_array(|items| (at < items.len()).then(|| items.remove(at)))
            .as_ref()
            .map(node)
            .into())
    }),
    method("removeAll", "", "Removes every item, and gives the array.", |it| {
        it.change_array(Vec::clear);
        Ok(it.this.clone())
    }),
];

fn node(json: &Value) -> Value {
    JsonNode(json.clone()).into()
}

fn or_missing(json: Option<&Value>) -> Value {
    json.map_or_else(|| MissingNode.into(), node)
}

fn elements(it: &mut Receiver) -> EvalResult {
    Ok(ListClass::Iterator.of(it.json().map(JsonNode::children).unwrap_or_default()))
}

fn at(it: &mut Receiver) -> EvalResult {
    let pointer = it.text(0)?;
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return Err(illegal("Invalid input: JSON Pointer expression must start with '/'"));
    }
    let found = pointer.split('/').skip(1).fold(it.json(), |json, step| match json? {
        Value::Map(map) => map.get(&step.replace("~1", "/").replace("~0", "~")),
        Value::List(items) => items.get(step.parse::<usize>().ok()?),
        _ => None,
    });
    Ok(or_missing(found))
}

fn as_boolean(it: &mut Receiver) -> EvalResult {
    let truth = match it.json() {
        Some(Value::Bool(truth)) => Some(*truth),
        Some(whole @ (Value::Int(_) | Value::Long(_))) => Some(whole.to_long()? != Some(0)),
        Some(Value::Str(text)) => text.trim().parse().ok(),
        _ => None,
    };
    match truth {
        None if !it.arguments.is_empty() => it.bound(0, JavaType::Boolean),
        truth => Ok(truth.unwrap_or(false).into()),
    }
}

fn set_all(it: &mut Receiver) -> EvalResult {
    if let Value::Map(more) = it.node_argument(0)? {
        it.change_object(|map| {
            more.iter().for_each(|(key, value)| drop(map.insert(key.clone(), value.clone())))
        });
    }
    Ok(it.this.clone())
}

/// Gathers the values under `key`, without looking inside one of them.
fn find<'a>(json: &'a Value, key: &str, found: &mut Vec<&'a Value>) {
    match json {
        Value::Map(map) if let Some(value) = map.get(key) => found.push(value),
        Value::Map(map) => map.iter().for_each(|(_, value)| find(value, key, found)),
        Value::List(items) => items.iter().for_each(|item| find(item, key, found)),
        _ => {}
    }
}

fn deep_copy(json: &Value) -> Value {
    match json {
        Value::List(items) => ListClass::ArrayList.of(items.iter().map(deep_copy)),
        Value::Map(map) => {
            map.iter().map(|(key, value)| (key.clone(), deep_copy(value))).collect::<Map>().into()
        }
        scalar => scalar.clone(),
    }
}

impl Receiver<'_> {
    /// The JSON; `None` for a missing node.
    fn json(&self) -> Option<&Value> {
        JsonNode::inside(self.this)
    }

    fn is(&self, test: fn(&Value) -> bool) -> EvalResult {
        Ok(self.json().is_some_and(test).into())
    }

    fn size(&self) -> usize {
        match self.json() {
            Some(Value::Map(map)) => map.len(),
            Some(Value::List(items)) => items.len(),
            _ => 0,
        }
    }

    fn child(&self) -> EvalResult<Option<&Value>> {
        Ok(match (self.json(), self.is_int(0)) {
            (Some(Value::Map(map)), false) => map.get(&self.text(0)?),
            (Some(Value::List(items)), true) => items.get(self.int(0)? as usize),
            _ => None,
        })
    }

    fn fields(&self) -> impl Iterator<Item = Entry> {
        let map = if let Some(Value::Map(map)) = self.json() { Some(&**map) } else { None };
        map.into_iter()
            .flat_map(Map::iter)
            .map(|(key, value)| Entry { key: key.clone(), value: node(value) })
    }

    fn found_nodes(&self) -> EvalResult<Vec<&Value>> {
        let mut found = Vec::new();
        find(self.json().unwrap_or(&Value::Null), &self.text(0)?, &mut found);
        Ok(found)
    }

    fn number(&self) -> Option<Value> {
        self.json().filter(|json| json.is_number()).cloned()
    }

    fn number_as(&self, target: JavaType) -> EvalResult {
        self.number().unwrap_or(Value::Int(0)).convert(target)
    }

    fn exact(&self) -> BigDecimal {
        self.number().and_then(|number| number.to_string().parse().ok()).unwrap_or_default()
    }

    fn coerced(&self, target: JavaType) -> EvalResult {
        let number = match self.json() {
            Some(Value::Bool(truth)) => Some(Value::Int((*truth).into())),
            Some(Value::Str(text)) => {
                let text = text.trim();
                text.parse().map(Value::Long).or_else(|_| text.parse().map(Value::Double)).ok()
            }
            _ => self.number(),
        };
        match number {
            None if !self.arguments.is_empty() => self.bound(0, target),
            number => number.unwrap_or(Value::Int(0)).convert(target),
        }
    }

    /// An argument that is a node or a plain value, as JSON.
    fn json_argument(&self, at: usize) -> Value {
        match &self.arguments[at] {
            Value::Object(object) => object.to_json(),
            plain => plain.clone(),
        }
    }

    /// An argument converted to a node, as JSON.
    fn node_argument(&self, at: usize) -> EvalResult {
        Ok(JsonNode::inside(&self.bound(at, JavaType::JsonNode)?).cloned().unwrap_or_default())
    }

    /// Sets the key that is the first argument, and gives its earlier node.
    fn set_key(&mut self, json: Value) -> EvalResult {
        let key = self.text(0)?;
        Ok(self.change_object(|map| map.insert(key, json)).as_ref().map(node).into())
    }

    fn change_object<T>(&mut self, change: impl FnOnce(&mut Map) -> T) -> T {
        let mut map =
            if let Some(Value::Map(map)) = self.json() { Map::clone(map) } else { Map::default() };
        let result = change(&mut map);
        *self.this = JsonNode(map.into()).into();
        result
    }

    fn change_array<T>(&mut self, change: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        let mut items = self.json().map(|json| json.items().to_vec()).unwrap_or_default();
        let result = change(&mut items);
        *self.this = JsonNode(items.into()).into();
        result
    }
}

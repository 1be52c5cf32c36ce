//! The Java classes that the Kamelets of Camel's catalog call, as Rust functions.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Producer};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::options::{Bean, BeanClass};
use arriero_core::value::json::{JsonNode, to_node};
use arriero_core::value::{Fault, JavaType, Map, Value};
use arriero_core::{fault, options};
use arriero_lang::Expression;
use arriero_lang::regex::Regex;
use ecow::EcoString;

use crate::steps::Function;

/// The classes. One with no options can also be named by a `bean` step.
pub(crate) static CLASSES: &[&BeanClass] = &[
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.InsertField"],
        help: "Adds a text to a JSON object or list.",
        options: &[Insert::OPTIONS],
        load: |settings| Insert::read(settings).map(|it| bean(move |exchange| it.run(exchange))),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.DropField"],
        help: "Removes a field from a JSON object.",
        options: &[Remove::OPTIONS],
        load: |settings| Remove::read(settings).map(|it| bean(move |exchange| it.run(exchange))),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.ExtractField"],
        help: "Puts one field of a JSON object in the body or in a header.",
        options: &[Extract::OPTIONS],
        load: |settings| Extract::read(settings).map(|it| bean(move |exchange| it.run(exchange))),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.HoistField"],
        help: "Wraps the body in a JSON object, under the name in the exchange property `field`.",
        options: &[],
        load: |_| Some(bean(hoist)),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.MaskField"],
        help: "Gives the fields in the exchange property `fields` the value in `replacement`.",
        options: &[],
        load: |_| Some(bean(mask)),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.ReplaceField"],
        help: "Picks and renames fields, by the exchange properties `enabled`, `disabled` and `renames`.",
        options: &[],
        load: |_| Some(bean(replace)),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.ValueToKey"],
        help: "Makes a record's key of the fields in the exchange property `fields`.",
        options: &[],
        load: |_| Some(bean(value_to_key)),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.transform.RegexRouter"],
        help: "Rewrites a record's topic, by the exchange properties `regex` and `replacement`.",
        options: &[],
        load: |_| Some(bean(route_by_regex)),
    },
    &BeanClass {
        names: &["org.apache.camel.component.kafka.KafkaHeaderDeserializer"],
        help: "Converts each header to text.",
        options: &[AsText::OPTIONS],
        load: |settings| AsText::read(settings).map(|it| bean(move |exchange| it.run(exchange))),
    },
];

options! {
    struct Insert {
        /// The name of the new field.
        "field" => field: EcoString,
        /// Its value, which may hold Simple.
        "value" => value: Expression,
    }
}

options! {
    struct Remove {
        /// The name of the field.
        "field" => field: EcoString,
    }
}

options! {
    struct Extract {
        /// The name of the field.
        "field" => field: EcoString,
        /// Whether the value goes to a header, and the body stays.
        "headerOutput" => to_header: bool = "false",
        /// That header; `none` stands for `CamelKameletsExtractFieldName`.
        "headerOutputName" => header: EcoString = "none",
        /// Whether the value goes to the body if that header is there already.
        "strictHeaderCheck" => keeps_header: bool = "false",
        /// The value of the exchange property `trimField`.
        "trimField" => trims: bool = "false",
    }
}

options! {
    struct AsText {
        /// Whether it does anything.
        "enabled" => is_enabled: bool = "false",
    }
}

struct Inline<F>(F);

impl<F: Fn(&mut Exchange) -> Result<(), Fault> + Send + Sync> Producer for Inline<F> {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(std::future::ready(self.0(exchange)))
    }
}

fn bean(work: impl Fn(&mut Exchange) -> Result<(), Fault> + Send + Sync + 'static) -> Bean {
    Arc::new(Function(Arc::new(Inline(work))))
}

impl Insert {
    fn run(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let json = json_body(exchange)?;
        let value = Value::from(self.value.text(exchange)?);
        let json = match json {
            Value::List(items) => Vec::from_iter(items.iter().cloned().chain([value])).into(),
            Value::Map(map) => {
                let mut map = Arc::unwrap_or_clone(map);
                map.insert(self.field.clone(), value);
                map.into()
            }
            _ => Err(fault!("java.lang.ClassCastException", "The body is no JSON object or list"))?,
        };
        exchange.message.set_body(JsonNode(json));
        Ok(())
    }
}

impl Remove {
    fn run(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        if let Value::Map(map) = json_body(exchange)? {
            let mut map = Arc::unwrap_or_clone(map);
            map.remove(&self.field);
            exchange.message.set_body(JsonNode(map.into()));
        }
        Ok(())
    }
}

impl Extract {
    fn run(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let value = object_body(exchange)?.get(&self.field).cloned().unwrap_or_default();
        let is_unnamed = self.header.is_empty() || self.header.eq_ignore_ascii_case("none");
        let header = if is_unnamed { "CamelKameletsExtractFieldName" } else { &self.header };
        let (header, message) = (Name::new(header), &mut exchange.message);
        if !self.to_header || (self.keeps_header && message.headers.get(&header).is_some()) {
            message.set_body(value);
        } else {
            message.headers.set(&header, value);
        }
        exchange.properties.set(&Name::new("trimField"), if self.trims { "true" } else { "false" });
        Ok(())
    }
}

impl AsText {
    fn run(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let headers = &mut exchange.message.headers;
        let is_text =
            |name: &&Name| !matches!(&***name, "CamelKafkaHeaders" | "CamelKafkaManualCommit");
        let names = headers.iter().map(|(name, _)| name).filter(|_| self.is_enabled);
        for name in Vec::from_iter(names.filter(is_text).cloned()) {
            // In place, so that it is still known who set the header.
            if let Some(value) = headers.get_mut(&name) {
                *value = value.to_text().into();
            }
        }
        Ok(())
    }
}

fn hoist(exchange: &mut Exchange) -> Result<(), Fault> {
    let field = property(exchange, "field").unwrap_or_default();
    let map = Map::from_iter([(field, exchange.body().clone())]);
    let node = to_node(&map.into(), exchange.context.config.limits.json_depth)?;
    exchange.message.set_body(node);
    Ok(())
}

fn mask(exchange: &mut Exchange) -> Result<(), Fault> {
    let (fields, replacement) = (list(exchange, "fields"), property(exchange, "replacement"));
    let masked = |(name, value): (&EcoString, &Value)| {
        let is_masked = fields.contains(name) && !value.is_null();
        Ok((name.clone(), if is_masked { masked(value, &replacement)? } else { value.clone() }))
    };
    let entries = object_body(exchange)?.iter().map(masked).collect::<Result<_, Fault>>()?;
    exchange.message.set_body(JsonNode(hash_map(entries)));
    Ok(())
}

/// The replacement as a value of the same kind; with none, the empty value of that kind.
fn masked(value: &Value, replacement: &Option<EcoString>) -> Result<Value, Fault> {
    let number = replacement.as_deref().unwrap_or("0");
    let masked = match (value, replacement) {
        (Value::Str(_), _) => Some(replacement.clone().unwrap_or_default().into()),
        (Value::Int(_), _) => number.parse().ok().map(Value::Int),
        (Value::Long(_), _) => number.parse().ok().map(Value::Long),
        (Value::Double(_), _) => number.parse().ok().map(Value::Double),
        (Value::BigInt(_), _) => number.parse().ok().map(|it| Value::BigInt(Arc::new(it))),
        (Value::Bool(_), None) => Some(false.into()),
        (Value::List(_), None) => Some(Vec::<Value>::new().into()),
        (Value::Map(_), None) => Some(Map::default().into()),
        _ => None,
    };
    masked.ok_or_else(|| {
        let error = illegal(&format!("The replacement cannot be a {}", value.class_name()));
        match value {
            Value::Bool(_) | Value::List(_) | Value::Map(_) => error,
            _ => error.caused_by(fault!("java.lang.NumberFormatException", "It is no such number")),
        }
    })
}

fn replace(exchange: &mut Exchange) -> Result<(), Fault> {
    let unless = |name, word: &str| {
        let is_word = property(exchange, name).is_some_and(|it| it.eq_ignore_ascii_case(word));
        if is_word { vec![] } else { list(exchange, name) }
    };
    let (enabled, disabled) = (unless("enabled", "all"), unless("disabled", "none"));
    let (body, mut renames) = (object_body(exchange)?, Map::default());
    for rename in list(exchange, "renames") {
        let mut names = rename.split(':');
        let Some((old, new)) = names.next().zip(names.next().filter(|it| !it.is_empty())) else {
            return Err(fault!(
                "java.lang.ArrayIndexOutOfBoundsException",
                "A rename is `old:new`"
            ));
        };
        renames.insert(old, new);
    }
    let is_kept = |name| !disabled.contains(name) && (enabled.is_empty() || enabled.contains(name));
    let renamed = body.iter().filter(|(name, _)| is_kept(*name)).map(|(name, value)| {
        (renames.get(name).and_then(Value::to_text).unwrap_or(name.clone()), value.clone())
    });
    let renamed: Vec<_> = renamed.collect();
    // Camel changes nothing if there is nothing to rename, or if no field would be left.
    let is_same = renames.is_empty() || renamed.is_empty();
    exchange.message.set_body(JsonNode(if is_same { Value::Map(body) } else { hash_map(renamed) }));
    Ok(())
}

fn value_to_key(exchange: &mut Exchange) -> Result<(), Fault> {
    let (fields, body) = (list(exchange, "fields"), object_body(exchange)?);
    let picked = body.iter().filter(|(name, _)| fields.contains(name));
    let key = hash_map(picked.map(|(name, value)| (name.clone(), value.clone())).collect());
    exchange.message.headers.set(&Name::new("CamelKafkaKey"), key);
    Ok(())
}

fn route_by_regex(exchange: &mut Exchange) -> Result<(), Fault> {
    let [pattern, replacement] =
        ["regex", "replacement"].map(|name| property(exchange, name).unwrap_or_default());
    let limits = &exchange.context.config.limits;
    let (whole, regex) = (Regex::whole(&pattern, limits)?, Regex::new(&pattern, limits)?);
    let headers = &mut exchange.message.headers;
    for (read, written) in [("CamelKafkaTopic", "CamelKafkaOverrideTopic"), ("ce-type", "ce-type")]
    {
        if let Some(old) = headers.get(&Name::new(read)).and_then(Value::to_text)
            && !old.trim().is_empty()
            && whole.is_match(&old)?
        {
            let new = regex.replace(&old, &replacement, false, limits.simple_size)?;
            headers.set(&Name::new(written), new);
        }
    }
    Ok(())
}

/// The body as JSON.
fn json_body(exchange: &Exchange) -> Result<Value, Fault> {
    let node = exchange.body().clone().convert(JavaType::JsonNode)?;
    if node.is_null() {
        return Err(fault!("org.apache.camel.InvalidPayloadException", "The body is not JSON"));
    }
    Ok(JsonNode::inside(&node).cloned().unwrap_or_default())
}

fn object_body(exchange: &Exchange) -> Result<Arc<Map>, Fault> {
    let Value::Map(map) = json_body(exchange)? else {
        let cause = fault!(
            "com.fasterxml.jackson.databind.exc.MismatchedInputException",
            "Cannot deserialize value of type `java.util.Map`"
        );
        return Err(illegal("The body is no JSON object").caused_by(cause));
    };
    Ok(map)
}

fn property(exchange: &Exchange, name: &str) -> Option<EcoString> {
    exchange.properties.get(&Name::new(name))?.to_text()
}

/// The names in an exchange property, between its commas.
fn list(exchange: &Exchange, name: &str) -> Vec<EcoString> {
    let text = property(exchange, name).unwrap_or_default();
    text.split(',').filter(|it| !it.trim().is_empty()).map(Into::into).collect()
}

/// The entries in the order of Java's `HashMap`, which shows once they are written as JSON.
fn hash_map(entries: Vec<(EcoString, Value)>) -> Value {
    let distinct = Map::from_iter(entries);
    let buckets = (distinct.len() * 4).div_ceil(3).next_power_of_two().max(16);
    let mut entries: Vec<_> = distinct.iter().map(|(key, it)| (key.clone(), it.clone())).collect();
    entries.sort_by_key(|(key, _)| {
        let add = |hash: u32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
        let hash = key.encode_utf16().fold(0, add);
        (hash ^ (hash >> 16)) as usize % buckets
    });
    Map::from_distinct(entries).into()
}

fn illegal(why: &str) -> Fault {
    fault!("java.lang.IllegalArgumentException", "{why}")
}

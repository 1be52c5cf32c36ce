//! Follows a path of indexes and method calls, as in `${body[items][0].trim()}`.

use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::value::{Value, ValueKind, strings};

use super::{Access, EvalResult, Key, Kind, Path, Step, illegal, null_pointer};
use crate::Evaluate;

impl Path {
    pub(super) fn follow(&self, exchange: &mut Exchange) -> EvalResult {
        if let Some(whole_name) = &self.whole_name {
            let value = whole_name.evaluate(exchange)?;
            if !value.is_null() {
                return Ok(value);
            }
        }
        let mut value = self.root.evaluate(exchange)?;
        if value.is_null() {
            return Ok(value);
        }
        for step in &self.steps {
            let failure = |why: &dyn std::fmt::Display| {
                fault!(
                    "org.apache.camel.language.bean.RuntimeBeanExpressionException",
                    "Failed to invoke method: {} due to: {why}",
                    step.name()
                )
            };
            if value.is_null() {
                return Err(failure(&"last method returned null and therefore cannot continue"));
            }
            let next = self.take(step, value, exchange);
            value = next.map_err(|cause| failure(&cause).caused_by(cause))?;
            if step.null_safe && value.is_null() {
                break;
            }
        }
        Ok(value)
    }

    fn take(&self, step: &Step, mut value: Value, exchange: &mut Exchange) -> EvalResult {
        match &step.access {
            Access::Index(Key::Fixed(key)) => index(&value, key, step.null_safe),
            Access::Index(Key::Computed(key)) => match key.text(exchange)? {
                Some(key) if strings::is_blank(&key) => Err(illegal("The key is empty")),
                Some(key) => index(&value, strings::unquote(strings::trim(&key)), step.null_safe),
                None => Ok(value),
            },
            Access::Method(invocation) => {
                let arguments = invocation.evaluate_arguments(exchange)?;
                let changes = invocation.changes(&value);
                match &self.root.kind {
                    Kind::Read(place) if changes && std::ptr::eq(step, &self.steps[0]) => {
                        // With another holder, the list or the map would be copied.
                        drop(value);
                        arguments.iter().try_for_each(Value::check_depth_as_item)?;
                        place.change(exchange, |stored, exchange| {
                            invocation.call(stored, arguments, exchange)
                        })?
                    }
                    _ if changes => {
                        arguments.iter().try_for_each(Value::check_depth_as_item)?;
                        let old = value.clone();
                        let result = invocation.call(&mut value, arguments, exchange)?;
                        exchange.spread_change(&old, &value);
                        Ok(result)
                    }
                    _ => invocation.call(&mut value, arguments, exchange),
                }
            }
        }
    }
}

impl Step {
    /// What a message may say of the step: never a computed key, which is message data.
    fn name(&self) -> String {
        match &self.access {
            Access::Method(invocation) => invocation.name.to_string(),
            Access::Index(Key::Fixed(key)) => format!("[{key}]"),
            Access::Index(Key::Computed(_)) => "[…]".into(),
        }
    }
}

fn index(value: &Value, key: &str, null_safe: bool) -> EvalResult {
    let found = match value {
        Value::Map(map) => return Ok(map.get(key).cloned().unwrap_or_default()),
        Value::List(items) => position(key, items.len())?.and_then(|at| items.get(at)).cloned(),
        Value::Bytes(bytes) => {
            let byte = position(key, bytes.len())?.and_then(|at| bytes.get(at));
            byte.map(|&byte| Value::Int((byte as i8).into()))
        }
        Value::Object(_) if ValueKind::of(value) == ValueKind::JsonNode => {
            return Err(fault!(
                "org.apache.camel.TypeConversionException",
                "A JsonNode has no [key]; write .get('key')"
            )
            .caused_by(null_pointer("The exchange")));
        }
        Value::Object(_) if ValueKind::of(value) == ValueKind::Xml => {
            return index(&Value::List(value.items()), key, null_safe);
        }
        _ => None,
    };
    found.or(null_safe.then_some(Value::Null)).ok_or_else(|| {
        let class = value.class_name();
        fault!("java.lang.IndexOutOfBoundsException", "Key not found in bean of type: {class}")
    })
}

/// The position that `3`, `last` or `last-1` names.
fn position(key: &str, length: usize) -> EvalResult<Option<usize>> {
    let Some(rest) = key.strip_prefix("last") else { return Ok(key.parse().ok()) };
    let back = rest.split_once('-').map_or(Ok(0), |(_, back)| back.trim().parse::<usize>());
    let back = back.map_err(|_| {
        fault!("org.apache.camel.ExpressionIllegalSyntaxException", "Illegal syntax after `last`")
    })?;
    Ok(length.checked_sub(back.saturating_add(1)))
}

//! What the strategies that gather keep of each copy.

use arriero_core::exchange::{Exchange, ExchangeView, Message, MessageView, Name};
use arriero_core::value::{Fault, Value};
use arriero_lang::formats::ZipEntry;
use arriero_model::Aggregation;

/// Property: what a strategy has gathered so far.
pub(crate) static GATHERED: Name = Name::known("CamelGroupedExchange");

/// What a strategy that gathers keeps of `copy`.
pub(crate) fn item(strategy: &Aggregation, copy: &Exchange) -> Value {
    match strategy {
        Aggregation::Messages => MessageView::of(copy),
        Aggregation::Exchanges => ExchangeView::of(copy),
        _ => copy.body().clone(),
    }
}

/// The [`item`], unless it is bytes that cannot be joined as text, or nests too deep.
pub(crate) fn checked_item(strategy: &Aggregation, copy: &Exchange) -> Result<Value, Fault> {
    match strategy {
        Aggregation::Latest | Aggregation::Original => Ok(Value::Null),
        Aggregation::Joined(_) => Ok(copy.text(copy.body())?.into()),
        _ => {
            let item = item(strategy, copy);
            item.check_depth_as_item()?;
            Ok(item)
        }
    }
}

/// The message in a value that [`item`] made, or in an entry of an archive.
pub(crate) fn as_message(value: &Value) -> Option<&Message> {
    let entry = || value.as_object().map(|ZipEntry(message)| message);
    value.as_object().map(|view: &MessageView| &view.message).or_else(entry)
}

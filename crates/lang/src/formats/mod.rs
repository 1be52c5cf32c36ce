//! Data formats, for `marshal` and `unmarshal`.

mod base64;
mod csv;
mod deflate;
mod jackson;
mod jackson_xml;
mod json;
mod yaml;
mod zip;

use std::fmt;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::{Exchange, Message};
use arriero_core::options::{OptionTables, Settings};
use arriero_core::value::{Charset, Fault, StaticType, Value, ValueKind};
use ecow::EcoBytes;
pub use zip::{ZipEntry, zip_entry};

use crate::pieces::StoredItems;

/// Every data format that arriero runs.
pub static DATA_FORMATS: &[&DataFormat] = &[
    &json::FORMAT,
    &jackson_xml::FORMAT,
    &yaml::FORMAT,
    &csv::FORMAT,
    &base64::FORMAT,
    &deflate::GZIP,
    &deflate::ZLIB,
    &zip::FORMAT,
];

/// A data format.
pub struct DataFormat {
    /// Its key in YAML.
    pub name: &'static str,
    pub help: &'static str,
    pub options: OptionTables,
    pub load: fn(&mut Settings) -> Option<Arc<dyn Codec>>,
}

/// What the bytes of a data format are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// Other bytes, packed or encoded.
    Binary,
    /// Text, in the character set of the exchange.
    Text,
    /// Text that is read in the character set of the exchange, and always written in UTF-8.
    Utf8Text,
}

/// A data format with its options set. A call that fails leaves the message as it was.
pub trait Codec: fmt::Debug + Send + Sync {
    /// What its bytes are. Its other methods know only UTF-8.
    fn content(&self) -> Content {
        Content::Binary
    }

    /// Whether `marshal` can do with a body that is still in its file.
    fn marshals_stored_body(&self) -> bool {
        false
    }

    /// False only if `marshal` fails on every body of this kind. Packing and encoding need bytes.
    fn marshals(&self, kind: ValueKind) -> bool {
        self.content() != Content::Binary || kind.is_payload()
    }

    /// What `unmarshal` gives, if that is known without a message.
    fn gives(&self) -> Option<StaticType> {
        None
    }

    /// Replaces the body with its bytes in this format.
    fn marshal(&self, message: &mut Message) -> Result<(), Fault>;

    /// Marshals the body. A format that needs more of the exchange than its message overrides this.
    fn marshal_exchange(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        self.marshal(&mut exchange.message)
    }

    /// Replaces the body with the maps and lists that it spells.
    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault>;

    /// The list that a body spells, unchecked, if it can be cut while it is still in its file.
    fn stored_items(self: Arc<Self>, _body: &Value, _: Charset) -> Option<StoredItems> {
        None
    }
}

/// The `marshal` step.
pub fn marshal(codec: &dyn Codec, exchange: &mut Exchange) -> Result<(), Fault> {
    marshal_in_charset(codec, exchange)?;
    exchange.message.make_body_a_stream();
    Ok(())
}

fn marshal_in_charset(codec: &dyn Codec, exchange: &mut Exchange) -> Result<(), Fault> {
    let charset = exchange.charset()?;
    if charset.is_utf8() {
        return codec.marshal_exchange(exchange);
    }
    restoring_body(exchange, |exchange| match codec.content() {
        Content::Binary => {
            if let Value::Str(text) = exchange.body() {
                exchange.message.set_body(charset.encode(text)?);
            }
            codec.marshal_exchange(exchange)
        }
        Content::Text => {
            exchange.message.set_body(exchange.body().decode(charset)?);
            codec.marshal_exchange(exchange)?;
            exchange.message.set_body(exchange.body().transcode(Charset::UTF_8, charset)?);
            Ok(())
        }
        Content::Utf8Text => {
            codec.marshal_exchange(exchange)?;
            difference::CHARSET_FOLLOWS_BODY.announce_if(|| {
                charset.is_utf16() || exchange.body().to_text().is_some_and(|text| !text.is_ascii())
            });
            // Left as it is, CamelCharsetName would have the new bytes misread.
            exchange.set_charset(Charset::UTF_8);
            Ok(())
        }
    })
}

/// The `unmarshal` step.
pub fn unmarshal(codec: &dyn Codec, exchange: &mut Exchange) -> Result<(), Fault> {
    exchange.forget_json_if_changeable();
    if codec.content() == Content::Binary {
        codec.unmarshal(&mut exchange.message)?;
        exchange.message.make_body_a_stream();
        return Ok(());
    }
    if !exchange.body().is_bytes() || exchange.charset()?.is_utf8() {
        return codec.unmarshal(&mut exchange.message);
    }
    restoring_body(exchange, |exchange| {
        exchange.message.set_body(exchange.readable(exchange.body().clone())?);
        codec.unmarshal(&mut exchange.message)
    })
}

/// The `unmarshal` step, where a streaming `split` may follow: a large list stays in its file.
pub async fn unmarshal_stored(
    codec: &Arc<dyn Codec>,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    if exchange.body().is_stored()
        && let Some(items) = codec.clone().stored_items(exchange.body(), exchange.charset()?)
        && let Some(cutter) = items.check().await?
    {
        cutter.describe(&mut exchange.message);
        exchange.message.set_body(Value::Object(Arc::new(items)));
        return Ok(());
    }
    exchange.load_body()?;
    unmarshal(&**codec, exchange)
}

/// Puts the body back if `work` fails.
fn restoring_body(
    exchange: &mut Exchange,
    work: impl FnOnce(&mut Exchange) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let body = exchange.body().clone();
    let result = work(exchange);
    if result.is_err() {
        exchange.message.set_body(body);
    }
    result
}

/// The bytes that `unmarshal` reads.
fn body_bytes(body: &Value) -> Result<EcoBytes, Fault> {
    body.to_payload()
}

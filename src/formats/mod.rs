//! Data formats, for `marshal` and `unmarshal`.

mod base64;
mod csv;
mod deflate;
mod json;
mod yaml;
mod zip;

use std::fmt;
use std::sync::Arc;

use ecow::EcoBytes;

pub use zip::ZipEntry;

use crate::exchange::{Exchange, Message};
use crate::options::{OptionTables, Settings};
use crate::value::{Fault, JavaType, Value};

/// Every data format that arriero runs.
pub static DATA_FORMATS: &[&DataFormat] = &[
    &json::FORMAT,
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

/// A data format with its options set. A call that fails leaves the message as it was.
pub trait Codec: fmt::Debug + Send + Sync {
    /// Whether `marshal` may use it.
    fn can_marshal(&self) -> bool {
        true
    }

    /// Replaces the body with its bytes in this format.
    fn marshal(&self, message: &mut Message) -> Result<(), Fault>;

    /// The same, for a format that needs more of the exchange than its message.
    fn marshal_exchange(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        self.marshal(&mut exchange.message)
    }

    /// Replaces the body with the maps and lists that it spells.
    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault>;
}

/// The bytes that `unmarshal` reads.
fn body_bytes(body: &Value) -> Result<EcoBytes, Fault> {
    match body {
        Value::Str(_) | Value::Bytes(_) | Value::Object(_) => body.to_bytes(),
        _ => Err(body.no_converter(JavaType::Bytes)),
    }
}

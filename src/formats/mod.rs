//! Data formats, for `marshal` and `unmarshal`.

use std::fmt;
use std::sync::Arc;

use crate::exchange::Message;
use crate::options::{OptionTables, Settings};
use crate::value::Fault;

/// Every data format that arriero runs.
pub static DATA_FORMATS: &[&DataFormat] = &[];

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
    /// Replaces the body with its bytes in this format.
    fn marshal(&self, message: &mut Message) -> Result<(), Fault>;

    /// Replaces the body with the maps and lists that it spells.
    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault>;
}

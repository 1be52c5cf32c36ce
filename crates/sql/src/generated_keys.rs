//! The headers that ask for the keys which a statement generates, and those that hold them.

use arriero_core::exchange::{Exchange, Name};
use arriero_core::fault;
use arriero_core::value::{Fault, Value};

use super::driver::StatementResult;
use super::parameters::Call;

/// The names of those headers in one component.
pub(crate) struct KeyHeaders {
    request: Name,
    columns: Name,
    count: Name,
    rows: Name,
}

pub(crate) static OF_SQL: KeyHeaders = KeyHeaders {
    request: Name::known("CamelSqlRetrieveGeneratedKeys"),
    columns: Name::known("CamelSqlGeneratedColumns"),
    count: Name::known("CamelSqlGeneratedKeysRowCount"),
    rows: Name::known("CamelSqlGeneratedKeyRows"),
};

pub(crate) static OF_JDBC: KeyHeaders = KeyHeaders {
    request: Name::known("CamelRetrieveGeneratedKeys"),
    columns: Name::known("CamelGeneratedColumns"),
    count: Name::known("CamelGeneratedKeysRowCount"),
    rows: Name::known("CamelGeneratedKeysRows"),
};

impl KeyHeaders {
    /// Has the calls fetch their keys, if the message asks for that. Returns whether it does.
    pub(crate) fn ask(&self, calls: &mut [Call], exchange: &Exchange) -> Result<bool, Fault> {
        let headers = &exchange.message.headers;
        if !headers.get(&self.request).is_some_and(Value::is_truthy) {
            return Ok(false);
        }
        if headers.get(&self.columns).is_some() {
            return Err(fault!(
                "java.lang.UnsupportedOperationException",
                "arriero does not support the header {}: end the statement with RETURNING",
                &*self.columns
            ));
        }
        for call in calls {
            call.wants_keys = true;
        }
        Ok(true)
    }

    /// Puts the keys of a result in the message.
    pub(crate) fn deliver(&self, result: &StatementResult, exchange: &mut Exchange) {
        let keys = if let StatementResult::Keys(_, keys) = result { keys.clone() } else { vec![] };
        exchange.message.headers.set(&self.count, Value::integer(keys.len() as i64));
        exchange.message.headers.set(&self.rows, keys);
    }
}

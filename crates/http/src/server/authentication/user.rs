//! The caller who has logged in, as a route sees it.

use std::fmt;
use std::sync::Arc;

use arriero_core::value::{Fault, Map, Object, Value};

/// Vert.x's `User`: a `username`, or the claims of a token. It holds no password and no token.
#[derive(Clone, Debug)]
pub(in crate::server) struct User(Arc<Map>);

impl User {
    pub(super) fn new(claims: impl Into<Arc<Map>>) -> User {
        User(claims.into())
    }

    fn subject(&self) -> Option<&Value> {
        self.0.get("username").or(self.0.get("sub"))
    }
}

impl From<User> for Value {
    fn from(user: User) -> Value {
        Value::Object(Arc::new(user))
    }
}

impl Object for User {
    fn class_name(&self) -> &'static str {
        "io.vertx.ext.auth.impl.UserImpl"
    }

    fn call(&self, method: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
        Some(Ok(match (method, arguments) {
            ("subject", []) => self.subject().cloned().into(),
            ("principal", []) => self.clone().into(),
            ("containsKey", [Value::Str(key)]) => self.0.get(key).is_some().into(),
            ("get" | "getString" | "getValue", [Value::Str(key)]) => {
                self.0.get(key).cloned().into()
            }
            _ => return None,
        }))
    }

    fn hides_content(&self) -> bool {
        true
    }
}

impl fmt::Display for User {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.subject().and_then(Value::as_str).unwrap_or_default())
    }
}

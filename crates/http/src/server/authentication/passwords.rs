//! Basic authentication, against a file of users.

use std::collections::HashMap;

use arriero_core::exchange::Context;
use arriero_core::value::Map;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use ecow::EcoString;
use ring::digest::{SHA256, digest};

use super::{Refusal, User, resource};

/// The users, by the hash of `name:password`. So the time of a check tells nothing of either.
pub(super) struct Passwords(HashMap<Vec<u8>, EcoString>);

impl Passwords {
    /// Reads lines of `user.NAME=PASSWORD,ROLE,…`. As in Camel, nothing checks a role.
    pub(super) fn read(file: &str, context: &Context) -> Result<Passwords, String> {
        let text = context.config.files.read(&resource(file));
        let text = text.map_err(|error| format!("cannot read `{file}`: {error}"))?;
        // A later line for a name replaces an earlier one.
        let users: HashMap<_, _> = text.lines().filter_map(user_of).collect();
        let users = users.into_iter().filter(|(_, password)| !password.is_empty());
        let hashed =
            users.map(|(name, password)| (hash(format!("{name}:{password}")), name.into()));
        let passwords = Passwords(hashed.collect());
        if passwords.0.is_empty() {
            return Err(format!("`{file}` has no line such as `user.NAME=PASSWORD`"));
        }
        Ok(passwords)
    }

    /// The user whose name and password these are.
    pub(super) fn user(&self, encoded: &str) -> Result<Option<User>, Refusal> {
        let login = BASE64_STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
        Ok(self.0.get(&hash(login.map_err(|_| Refusal::Malformed)?)).map(|name| {
            User::new(Map::from_distinct(vec![("username".into(), name.clone().into())]))
        }))
    }
}

/// The name and the password in a line.
fn user_of(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.strip_prefix("user.")?.split_once('=')?;
    Some((name.trim(), rest.split(',').next()?.trim()))
}

fn hash(login: impl AsRef<[u8]>) -> Vec<u8> {
    digest(&SHA256, login.as_ref()).as_ref().into()
}

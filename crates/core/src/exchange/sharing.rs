//! In Java, the copies of an exchange hold the same lists and maps as the original. Here they do
//! so while they run, and only under the names that some expression changes in place.

use super::{Exchange, Name};
use crate::value::Value;

/// The [shared](crate::value::Shared) values that one step has made, with their names.
#[must_use]
#[derive(Default)]
pub struct Sharing {
    values: Vec<(Name, Value)>,
    /// Whether this step began the record of [changes](super::Changes).
    began_changes: bool,
}

impl Exchange {
    /// Lets the copies that are made from now on change its lists and maps.
    #[inline]
    pub fn share_collections(&mut self) -> Sharing {
        let mut sharing = Sharing::default();
        if self.context.config.facts.changes_collections {
            sharing.began_changes = self.work.changes.is_none();
            self.work.changes.get_or_insert_default();
            let names = self.context.config.facts.changed_collections.clone();
            for name in names.into_iter().map(Name::new) {
                for value in self.all_named(&name) {
                    if matches!(value, Value::List(_) | Value::Map(_)) {
                        *value = std::mem::take(value).shared();
                        sharing.values.push((name.clone(), value.clone()));
                    }
                }
            }
        }
        sharing
    }

    /// The header, the variable and the property of this name.
    fn all_named(&mut self, name: &Name) -> impl Iterator<Item = &mut Value> {
        let header = self.message.headers.get_mut(name);
        [header, self.variables.get_mut(name), self.properties.get_mut(name)].into_iter().flatten()
    }
}

impl Sharing {
    /// Gives the exchange its lists and maps back, as its copies have left them.
    #[inline]
    pub fn end(self, exchange: &mut Exchange) {
        for (name, shared) in self.values {
            for value in exchange.all_named(&name).filter(|value| **value == shared) {
                *value = shared.current();
            }
        }
        let changes = if self.began_changes {
            exchange.work.changes.take()
        } else {
            exchange.work.changes.clone()
        };
        if let Some(changes) = changes {
            exchange.take_changes(&changes);
        }
    }
}

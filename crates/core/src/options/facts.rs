//! What an application turns out to use, so that the engine can skip the work for the rest.

use ecow::EcoString;

use crate::exchange::names::{FAILURE_ENDPOINT, STEP_ID, TO_ENDPOINT};

/// Facts about a whole application. One pass over its loaded routes finds them all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// It reads `${date:exchangeCreated}`. If not, making an exchange does not read the clock.
    pub reads_creation_time: bool,
    /// It reads the id of the enclosing `step`. If not, a `step` costs nothing.
    pub reads_step_id: bool,
    /// It reads the name of the last endpoint called, or of the one that failed.
    pub reads_endpoint_names: bool,
    /// It has a streaming `split` of `${body}`. If not, `unmarshal` leaves no list in its file.
    pub splits_body_in_pieces: bool,
    /// It has a `controlbus`. If not, a route starts and stops only with the application.
    pub controls_routes: bool,
    /// A step leaves work for the end of the exchange. If not, an exchange has no room for any.
    pub has_completion_hooks: bool,
    /// It uses Simple's `setHeader`. If not, a step that fails in an expression has changed no header.
    pub sets_headers: bool,
    /// It changes a list or a map in place. If not, nothing looks for the other holders of one.
    pub changes_collections: bool,
    /// The headers, variables and properties whose list or map Simple changes in place.
    pub changed_collections: Vec<EcoString>,
    /// The text of each expression that is no constant.
    pub expressions: Vec<EcoString>,
}

impl Facts {
    /// Whether an expression spells out this name, and so may read what has it.
    pub fn mentions(&self, name: &str) -> bool {
        self.expressions.iter().any(|text| text.contains(name))
    }

    /// Notes an expression that may read the exchange properties which `may_read` picks.
    pub fn note_properties(&mut self, may_read: impl Fn(&str) -> bool) {
        self.reads_step_id |= may_read(&STEP_ID);
        self.reads_endpoint_names |= may_read(&TO_ENDPOINT) || may_read(&FAILURE_ENDPOINT);
    }

    /// Notes an expression that is compiled only when a message needs it, and so may use anything.
    pub fn note_unknown_expression(&mut self) {
        self.note_properties(|_| true);
        self.reads_creation_time = true;
        self.changes_collections = true;
        self.sets_headers = true;
    }
}

//! The Kamelets that an application's endpoints ask for, noted as those are loaded. The front end
//! then makes a route for each, which may ask for more.

use std::collections::HashMap;

use arriero_syntax::source::{Diagnostic, Text};
use arriero_syntax::yaml::Node;
use parking_lot::{Mutex, MutexGuard};

use super::Uri;

/// One request for a Kamelet. Its index in [`KameletTable::uses`] identifies it.
#[derive(Clone, Debug)]
pub struct KameletUse {
    pub uri: Uri,
    pub template: Text,
    pub route_id: Option<Text>,
    pub location: Option<Text>,
    pub has_no_handler: bool,
    pub parameters: Vec<(Text, Text)>,
    pub purpose: Purpose,
    pub within: Within,
}

/// What a route wants of a Kamelet.
#[derive(Clone, Debug)]
pub enum Purpose {
    /// To read what it sends to `kamelet:sink`.
    Source,
    /// To send it messages.
    Sink,
    /// To send it messages, and run these steps on what it sends to `kamelet:sink`.
    Step(Vec<Node>),
}

impl Purpose {
    /// Whether anything reads what the Kamelet sends to `kamelet:sink`.
    pub fn has_reader(&self) -> bool {
        match self {
            Purpose::Source => true,
            Purpose::Sink => false,
            Purpose::Step(steps) => !steps.is_empty(),
        }
    }
}

/// What is being loaded, which decides what `kamelet:source` and `kamelet:sink` mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Within {
    #[default]
    Application,
    /// The route made for one use.
    Kamelet(usize),
    /// A template that no route is made from. It is only checked.
    UnusedTemplate,
    /// An address that a message has worked out. No more routes can be made.
    Running,
}

/// One of the two ends of a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Port {
    /// Into the Kamelet.
    In(usize),
    /// Out of the Kamelet.
    Out(usize),
}

/// All that is known of an application's Kamelets.
#[derive(Debug, Default)]
pub struct KameletTable {
    pub uses: Vec<KameletUse>,
    /// The first use with each address. As in Camel, steps with the same address share one Kamelet.
    pub sinks: HashMap<String, usize>,
    pub within: Within,
    /// Whether `kamelet:sink` has been written since this was last cleared.
    pub has_sunk: bool,
    /// The index of the route that reads from each port, once all are linked.
    pub routes: HashMap<Port, u32>,
    /// Under test, why each use that has no route has none.
    pub refusals: HashMap<usize, Diagnostic>,
}

/// The [`KameletTable`], which endpoints write to while they share their configuration.
#[derive(Debug, Default)]
pub struct Kamelets(Mutex<KameletTable>);

impl Kamelets {
    /// Locks the table.
    pub fn open(&self) -> MutexGuard<'_, KameletTable> {
        self.0.lock()
    }
}

//! What a Simple expression uses of the things that the engine provides only when they are needed.

use arriero_core::exchange::Variable;
use arriero_core::options::Facts;

use super::{Access, Kind, Node, Place, Step, Store};

impl Node {
    /// Notes what this node uses, apart from the nodes inside it.
    pub(crate) fn add_own_facts(&self, facts: &mut Facts) {
        match &self.kind {
            Kind::Read(Place::Property(name) | Place::HeaderOrProperty(name)) => {
                facts.note_properties(|property| property == &**name);
            }
            Kind::Lookup(Store::Property | Store::HeaderOrProperty, _) => {
                facts.note_properties(|_| true);
            }
            Kind::Path(path) => {
                if let Some(whole_name) = &path.whole_name {
                    whole_name.add_own_facts(facts);
                }
                for step in &path.steps {
                    let Access::Method(method) = &step.access else { continue };
                    if method.mutates {
                        facts.changes_collections = true;
                        path.root.note_change(facts);
                    }
                }
            }
            Kind::Call(call) => match call.name {
                "stepId" => facts.reads_step_id = true,
                "exchangeCreated" => facts.reads_creation_time = true,
                "exchange" => {
                    facts.note_properties(|_| true);
                    facts.reads_creation_time = true;
                }
                "nested" => facts.note_unknown_expression(),
                "listAdd" | "listRemove" | "mapAdd" | "mapRemove" => {
                    facts.changes_collections = true;
                    self.note_change(facts);
                }
                _ => {}
            },
            Kind::Assign(Place::Header(_), _) => facts.sets_headers = true,
            Kind::Embedded(expression) => expression.add_facts(facts),
            _ => {}
        }
    }

    /// Whether this node changes in place the list or the map that is the body.
    pub fn changes_body(&self) -> bool {
        let mutates = |step: &Step| matches!(&step.access, Access::Method(it) if it.mutates);
        let changed = match &self.kind {
            Kind::Path(path) if path.steps.iter().any(mutates) => path.root.origin(),
            Kind::Call(_) => self.origin(),
            _ => None,
        };
        matches!(changed, Some(Place::Body))
    }

    /// Notes that its value is changed in place, so that the copies of an exchange must share it.
    fn note_change(&self, facts: &mut Facts) {
        let name = match self.origin() {
            Some(Place::Header(name) | Place::HeaderOrProperty(name) | Place::Property(name)) => {
                name
            }
            Some(Place::Variable(Variable::Local(name))) => name,
            _ => return,
        };
        if !facts.changed_collections.iter().any(|known| **known == **name) {
            facts.changed_collections.push((**name).into());
        }
    }
}

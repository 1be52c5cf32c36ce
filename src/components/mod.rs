//! The components, one for each kind of endpoint, and the classes that beans may have.

mod file;
mod jsonata;
mod language;
mod mustache;
mod resource;

use crate::endpoint::Component;
use crate::options::BeanClass;

/// Every component that arriero runs.
pub static COMPONENTS: &[&Component] =
    &[&file::FILE, &file::SFTP, &jsonata::COMPONENT, &language::COMPONENT, &mustache::COMPONENT];

/// Every class that a bean may have, besides the components' own. Beans load in this order, so
/// each may refer to those above it.
pub static BEAN_CLASSES: &[&BeanClass] = &[];

/// The component with this scheme.
pub fn named(scheme: &str) -> Option<&'static Component> {
    COMPONENTS.iter().copied().find(|component| component.schemes.contains(&scheme))
}

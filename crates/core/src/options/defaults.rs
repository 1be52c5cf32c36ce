//! The options that a component gives to each of its endpoints.

use arriero_syntax::catalog::Scope;
use arriero_syntax::source::Text;
use arriero_syntax::yaml::Node;

use super::{OptionTables, Settings, same_name};

/// A component's options as they were written, once they are known to be valid.
#[derive(Debug, Default)]
pub struct EndpointDefaults(Vec<(Text, Node)>);

impl EndpointDefaults {
    /// Takes the options of `tables` from a component's settings, and has `check` read them.
    pub fn load<T>(
        settings: &mut Settings,
        tables: OptionTables,
        check: impl FnOnce(&mut Settings) -> Option<T>,
    ) -> Option<EndpointDefaults> {
        let is_known =
            |name: &str| tables.iter().copied().flatten().any(|it| same_name(it.name, name));
        let written = settings.take_where(is_known);
        Settings::of_options(settings.loader, &settings.owner, None, written.clone())
            .read(check)?;
        Some(EndpointDefaults(written))
    }

    /// Takes every option of an endpoint, and adds the component's that it does not set.
    pub fn apply<'a, 'b: 'a>(&self, scheme: &'a str, settings: &mut Settings<'b>) -> Settings<'a> {
        let mut written = settings.take_where(|_| true);
        let is_unset = |name: &str| !written.iter().any(|(own, _)| same_name(own, name));
        let inherited = Vec::from_iter(self.0.iter().filter(|(name, _)| is_unset(name)).cloned());
        written.extend(inherited);
        let scope = Some(Scope::Endpoint(scheme));
        Settings::of_options(settings.loader, &settings.owner, scope, written)
    }
}

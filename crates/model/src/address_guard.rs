//! Refuses a dynamic address in which message data chooses more than its component lets it.

use arriero_core::difference;
use arriero_core::endpoint::{DataMayName, DataPolicy};
use arriero_core::options::{Config, Uri, same_name};
use arriero_core::value::Fault;
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use ecow::EcoString;

use super::author_texts::DATA;
use super::steps::DynamicOptions;
use super::{UriTemplate, unresolved};

impl DynamicOptions {
    /// Checks `uri`, which is `template` filled with `data`.
    pub fn permit(
        &self,
        uri: &Uri,
        template: &UriTemplate,
        data: &[EcoString],
        config: &Config,
    ) -> Result<(), Fault> {
        let scheme = &uri.scheme;
        if !self.allows(scheme) {
            return Err(unresolved(&format!("`{scheme}` is not among the allowedSchemes")));
        }
        // An author who lists a component lets data name any endpoint of it.
        if self.allowed_schemes.is_some() {
            return Ok(());
        }
        let Some(component) = config.registry.component(scheme) else { return Ok(()) };
        let Some(chosen) =
            self.forbidden_choice(component.traits.data_policy, uri, template, data, config)
        else {
            return Ok(());
        };
        difference::DATA_NAMES_ENDPOINT.announce();
        Err(unresolved(&format!(
            "message data would choose {chosen}. Write the start of it in the route, as in \
             `direct:orders-${{header.type}}` or `file:out/${{header.shop}}`. If that data can be \
             trusted, add `allowedSchemes: {scheme}` to the step (for `poll`, use `pollEnrich`)"
        )))
    }

    /// The part of the address that message data chooses against `policy`, if there is one.
    fn forbidden_choice(
        &self,
        policy: DataPolicy,
        uri: &Uri,
        template: &UriTemplate,
        data: &[EcoString],
        config: &Config,
    ) -> Option<String> {
        let scheme = &uri.scheme;
        let written = self.authors_parts(template, data);
        if template.uri().is_none()
            && written[0] == DATA
            && let Some(option) = first_option_in(&data[0], scheme)
        {
            return Some(format!("to set the option `{option}`"));
        }
        let has_limited_option = policy.options.iter().any(|(name, _)| uri.option(name).is_some());
        if policy.path == DataMayName::Anything && !has_limited_option {
            return None;
        }
        let is_allowed = |limit: DataMayName, text: &str| {
            text.split_once(DATA).is_none_or(|(before, _)| limit.allows_after(before))
        };
        // Fill the template again, with a mark wherever the text is not the author's.
        let marked =
            template.fill(&written, config).ok().filter(|marked| marked.scheme == **scheme);
        let Some(marked) = marked.filter(|marked| is_allowed(policy.path, &marked.path)) else {
            return Some(format!("the `{scheme}` endpoint"));
        };
        let (option, _) = policy.options.iter().find(|(option, limit)| {
            marked.option(option).is_some_and(|value| !is_allowed(*limit, value))
        })?;
        Some(format!("the `{option}` of `{scheme}`"))
    }

    /// Each value of `data`, with [`DATA`] in place of whatever the author did not write.
    fn authors_parts(&self, template: &UriTemplate, data: &[EcoString]) -> Vec<EcoString> {
        let functions = template.functions.iter().zip(data);
        functions
            .map(|(function, value)| {
                match self.author_texts.get().and_then(|all| all.get(function.text.value())) {
                    Some(author_texts) if author_texts.is_generated => "own".into(),
                    Some(author_texts) => author_texts.authors_part(value).into(),
                    None => DATA.into(),
                }
            })
            .collect()
    }
}

/// The first of the component's options that `address` sets. A URL's own parameters are none.
fn first_option_in(address: &str, scheme: &str) -> Option<&'static str> {
    let (_, query) = address.split_once('?')?;
    form_urlencoded::parse(query.as_bytes()).find_map(|(name, _)| {
        let option = catalog::entries(Scope::Endpoint(scheme)).find(|option| {
            same_name(option.name, &name)
                || option.prefix().is_some_and(|prefix| name.starts_with(prefix))
        });
        Some(option?.name)
    })
}

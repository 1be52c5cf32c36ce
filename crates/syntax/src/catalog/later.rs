//! The names that releases of Camel after 4.22 add, from their release notes.

use std::fmt;

use self::Release::*;
use super::Scope;

/// A release of Camel that is later than the one that arriero follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Release {
    V4_23,
    V4_24,
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Release::V4_23 => "new in Camel 4.23, and arriero follows 4.22",
            Release::V4_24 => "new in Camel 4.24, and arriero follows 4.22",
        })
    }
}

/// A scope, its new names with spaces between them, their release, and what works in 4.22.
/// A last `*` matches any ending.
const NAMES: &[(Scope, &str, Release, &str)] = &[
    (Scope::TopLevel, "semantic", V4_23, "call the model over `http:`"),
    (Scope::Steps, "switch", V4_23, "write a `choice`, with a `when` for each case"),
    (
        Scope::Steps,
        "cache",
        V4_23,
        "keep the value in a `global:` variable, and test it in a `choice`",
    ),
    (Scope::Languages, "python3 quickjs", V4_23, "write it in `simple` or `jq`"),
    (Scope::DataFormats, "toon ubl", V4_23, "use `json`, or read XML with `xpath`"),
    (Scope::DataFormats, "xsdJson", V4_24, "read XML with `xpath`"),
    (
        Scope::Element("marshal"),
        "allowNullBody",
        V4_23,
        "put the step in a `filter` on `${body} != null`",
    ),
    (
        Scope::Element("simple"),
        "resolveResource",
        V4_23,
        "start the expression itself with `resource:`",
    ),
    (Scope::Main, "camel.main.duration", V4_23, "write `camel.main.durationMaxSeconds`"),
    (Scope::Components, "llm", V4_23, "Camel 4.22 calls it `openai`"),
    (Scope::Components, "hivemq", V4_23, "use `paho-mqtt5`"),
    (Scope::Components, "vertx-mqtt", V4_24, "use `paho-mqtt5`"),
    (Scope::Components, "kafka-share", V4_23, "use `kafka`, with a `groupId`"),
    (Scope::Components, "state-store", V4_23, "use `global:` variables, or `sql`"),
    (Scope::Components, "hibernate", V4_24, "use `sql`"),
    (Scope::Components, "citrus", V4_24, "use `mock`, or a stub in a suite"),
    (Scope::Components, "ai-resource", V4_23, "serve it with `platform-http`"),
    (Scope::Components, "ai-prompt", V4_24, "serve it with `platform-http`"),
    (
        Scope::Components,
        "alibaba-* langchain4j-ingest odata opa openfeature openfga rest-postman spiffe typesafe-ai",
        V4_23,
        "call the service over `http:`",
    ),
    (
        Scope::Components,
        "apicurio-registry azure-iothub cedar mtconnect",
        V4_24,
        "call the service over `http:`",
    ),
    (
        Scope::Endpoint("kafka"),
        "exactlyOnce",
        V4_24,
        "drop duplicates with an `idempotentConsumer`",
    ),
    (
        Scope::Endpoint("kafka"),
        "schemaRegistryVendor",
        V4_24,
        "name the serializer and the deserializer",
    ),
    (Scope::Endpoint("sjms"), "batching", V4_24, "gather the messages with `aggregate`"),
];

/// The release that adds `name` to a scope, and what works in 4.22.
pub fn added_later(scope: Scope, name: &str) -> Option<(Release, &'static str)> {
    let is_it = |pattern: &str| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern,
    };
    let row =
        NAMES.iter().find(|(of, names, ..)| holds(scope, *of) && names.split(' ').any(is_it))?;
    Some((row.2, row.3))
}

/// Whether the names of `inner` can be written in `scope`.
fn holds(scope: Scope, inner: Scope) -> bool {
    match (scope, inner) {
        (Scope::Element(_), Scope::Languages) => super::find(scope, "simple").is_some(),
        (Scope::Element(_), Scope::DataFormats) => super::find(scope, "csv").is_some(),
        // An option of one language is an option of all.
        (Scope::Element(name), Scope::Element("simple")) => {
            super::find(Scope::Languages, name).is_some()
        }
        _ => scope == inner,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn camel_4_22_has_none_of_them() {
        for (scope, names, ..) in super::NAMES {
            for name in names.split(' ') {
                assert_eq!(crate::catalog::find(*scope, name), None);
            }
        }
    }
}

//! An OpenAPI 3 document, and the operations in it.

use arriero_core::exchange::{Message, Name};
use arriero_core::options::Loader;
use arriero_core::value::json;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use serde_json::Value as Json;

use super::configuration::codec;
use super::{Expectations, MediaOptions};

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
/// How many `$ref`s may lead to each other.
const MAX_HOPS: usize = 32;

/// An OpenAPI document.
pub struct Contract {
    pub document: Json,
}

/// An operation as an OpenAPI document describes it.
pub struct ContractOperation<'a> {
    pub id: String,
    pub method: String,
    pub path: &'a str,
    pub(crate) contract: &'a Contract,
    /// What it shares with the other operations at its path.
    shared: &'a Json,
    own: &'a Json,
}

impl Contract {
    /// Reads the JSON or YAML file `name`.
    pub fn load(name: &Text, loader: Loader) -> Option<Contract> {
        let unsupported = |what: &str, help: &str| {
            loader.report.refuse(Diagnostic::unsupported(name.span(), what).help(help))
        };
        if name.starts_with("http:") || name.starts_with("https:") {
            return unsupported("an OpenAPI document on a server", "save it beside the routes");
        }
        let invalid = |why: &dyn std::fmt::Display| {
            Diagnostic::error(
                Problem::InvalidValue,
                name.span(),
                format!("`{name}` is not an OpenAPI document: {why}"),
            )
        };
        let mut text = loader.resource(name)?.value().clone();
        if !text.trim_start().starts_with('{') {
            let mut message = Message::default();
            message.set_body(text);
            let read = codec("yaml", vec![], loader)?.unmarshal(&mut message);
            loader.report.ok(read.map_err(|fault| invalid(&fault)))?;
            text = json::to_text(message.body());
        }
        let document: Json =
            loader.report.ok(serde_json::from_str(&text).map_err(|it| invalid(&it)))?;
        if document.get("swagger").is_some() {
            return unsupported("a Swagger 2 document", "convert it to OpenAPI 3");
        }
        if !document["paths"].is_object() {
            return loader.report.refuse(invalid(&"it has no `paths`"));
        }
        let contract = Contract { document };
        let lost =
            contract.operations().flat_map(|it| it.parts()).find_map(|it| it["$ref"].as_str());
        let mut items = contract.document["paths"].as_object()?.values();
        match lost.or_else(|| items.find_map(|item| contract.follow(item)["$ref"].as_str())) {
            Some(target) => unsupported(
                &format!("the reference `{target}` in `{name}`"),
                "put what it refers to in that file",
            ),
            None => Some(contract),
        }
    }

    /// Its operations, in the order written.
    pub fn operations(&self) -> impl Iterator<Item = ContractOperation<'_>> {
        entries(&self.document["paths"]).flat_map(move |(path, shared)| {
            let shared = self.follow(shared);
            entries(shared).filter(|(key, _)| METHODS.contains(&key.as_str())).map(
                move |(method, own)| {
                    let method = method.to_uppercase();
                    let made_up = || {
                        format!(
                            "GENOPID_{method}{}",
                            path.replace('/', ".").replace(['{', '}'], "_")
                        )
                    };
                    let id = own["operationId"].as_str().map_or_else(made_up, String::from);
                    ContractOperation { id, method, path, contract: self, shared, own }
                },
            )
        })
    }

    /// The `scheme://host:port` and the path of its last server, which is the one that Camel takes.
    pub fn server(&self) -> (Option<EcoString>, String) {
        let server = items(&self.document["servers"]).last().unwrap_or(&Json::Null);
        let mut url = server["url"].as_str().unwrap_or_default().to_owned();
        for (name, variable) in entries(&server["variables"]) {
            url = url.replace(&format!("{{{name}}}"), &plain(&variable["default"]));
        }
        let Some((scheme, rest)) = url.split_once("://") else { return (None, url) };
        let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        (Some(format!("{scheme}://{host}").into()), path.into())
    }

    /// What a node refers to. A reference that leads nowhere in this document stays.
    pub(crate) fn follow<'a>(&'a self, node: &'a Json) -> &'a Json {
        let next =
            |node: &&'a Json| self.document.pointer(node["$ref"].as_str()?.strip_prefix('#')?);
        std::iter::successors(Some(node), next).take(MAX_HOPS).last().unwrap_or(node)
    }
}

impl<'a> ContractOperation<'a> {
    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'a Json> + use<'a> {
        let contract = self.contract;
        let all = items(&self.shared["parameters"]).chain(items(&self.own["parameters"]));
        all.map(|parameter| contract.follow(parameter))
    }

    pub(crate) fn body(&self) -> &'a Json {
        self.contract.follow(&self.own["requestBody"])
    }

    fn responses(&self) -> impl Iterator<Item = &'a Json> + use<'a> {
        let contract = self.contract;
        entries(&self.own["responses"]).map(|(_, response)| contract.follow(response))
    }

    fn parts(&self) -> impl Iterator<Item = &'a Json> + use<'a> {
        self.parameters().chain([self.body()]).chain(self.responses())
    }

    /// The media types of its requests and of its replies.
    pub fn media(&self) -> MediaOptions {
        let list = |parts: Vec<&Json>| {
            let mut types: Vec<_> = parts
                .iter()
                .flat_map(|it| entries(&it["content"]))
                .map(|(key, _)| &**key)
                .collect();
            types.sort_unstable();
            types.dedup();
            (!types.is_empty()).then(|| types.join(",").into())
        };
        MediaOptions {
            consumes: list(vec![self.body()]),
            produces: list(self.responses().collect()),
        }
    }

    /// The name of each query parameter, and whether it is required.
    pub fn query(&self) -> impl Iterator<Item = (&'a str, bool)> + use<'a> {
        let query = self.parameters().filter(|it| it["in"] == "query");
        query.filter_map(|it| Some((it["name"].as_str()?, it["required"] == true)))
    }

    /// What it asks of a request.
    pub fn expectations(&self) -> Expectations {
        let needs_body = self.body()["required"] == true;
        let mut expectations = Expectations { needs_body, ..Expectations::default() };
        for parameter in self.parameters() {
            let name = Name::new(plain(&parameter["name"]));
            let default = &self.contract.follow(&parameter["schema"])["default"];
            if parameter["in"] == "query" && !default.is_null() {
                expectations.defaults.push((name.clone(), plain(default).into()));
            }
            if parameter["required"] != true {
                continue;
            }
            match parameter["in"].as_str() {
                Some("query") => expectations.required_query.push(name),
                Some("header") => expectations.required_headers.push(name),
                _ => {}
            }
        }
        expectations
    }

    /// The media type and the text of each example of a successful reply.
    pub fn examples(&self) -> Vec<(EcoString, EcoString)> {
        let content = &self.contract.follow(&self.own["responses"]["200"])["content"];
        let example = |(media_type, it): (&String, &Json)| {
            let first = || {
                entries(&it["examples"]).next().map(|(_, it)| &self.contract.follow(it)["value"])
            };
            Some((media_type.into(), plain(it.get("example").or_else(first)?).into()))
        };
        entries(content).filter_map(example).collect()
    }
}

fn entries(node: &Json) -> impl Iterator<Item = (&String, &Json)> {
    node.as_object().into_iter().flatten()
}

fn items(node: &Json) -> impl Iterator<Item = &Json> {
    node.as_array().into_iter().flatten()
}

/// Text as it is, and anything else as JSON.
fn plain(node: &Json) -> String {
    node.as_str().map_or_else(|| node.to_string(), String::from)
}

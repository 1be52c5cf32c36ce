//! The OpenAPI document at `apiContextPath`, written from the `rest` elements.

use std::sync::Arc;

use arriero_core::exchange::names::HTTP_PATH;
use arriero_core::exchange::{Exchange, Name, names};
use arriero_core::options::{Loader, same_name};
use arriero_core::value::Value;
use arriero_core::value::json::{self, Style};
use arriero_rest::{Configuration, MediaOptions, Operation, RestOptions, joined};
use arriero_syntax::source::{Diagnostic, Span, Text};
use arriero_syntax::yaml::Node;
use serde_json::{Map, Value as Json, json};

use super::{VERBS, document_yaml, route_of};
use crate::{Role, Route};

static ACCEPT: Name = Name::known("Accept");
/// The order in which the operations of one path are written.
const VERB_ORDER: [&str; 6] = ["get", "put", "post", "delete", "head", "patch"];

/// Where each `apiProperty` goes under `info`, in the order of the document.
const INFO: [(&str, &[&str]); 9] = [
    ("api.title", &["title"]),
    ("api.description", &["description"]),
    ("api.termsOfService", &["termsOfService"]),
    ("api.contact.name", &["contact", "name"]),
    ("api.contact.url", &["contact", "url"]),
    ("api.contact.email", &["contact", "email"]),
    ("api.license.name", &["license", "name"]),
    ("api.license.url", &["license", "url"]),
    ("api.version", &["version"]),
];

/// The route that serves the document, if one is asked for. A `contract` is its own document.
pub fn api_route(rests: &[&Node], contract: Option<Json>, loader: Loader) -> Option<Route> {
    let mut configuration = Configuration::written(loader.config)?;
    let options = &configuration.options;
    let path = options.api_path.clone()?;
    let id = options.api_route.clone();
    let whole_path = joined(&[&options.context_path, &path]);
    let is_contract = contract.is_some();
    let mut document = contract.unwrap_or_else(|| describe(rests));
    if !is_contract || !options.context_path.is_empty() {
        document["servers"] = json!([{ "url": server_url(options) }]);
    }
    let mut has_cors = false;
    let mut properties = configuration.api_properties.clone();
    properties.sort_by_key(|(key, _)| INFO.iter().position(|(name, _)| key == *name));
    for (key, value) in &properties {
        match INFO.iter().find(|(name, _)| key == *name) {
            Some((_, place)) if !is_contract => {
                *place.iter().fold(&mut document["info"], |node, key| &mut node[key]) =
                    (**value).into()
            }
            None if key == "cors" => has_cors = value.eq_ignore_ascii_case("true"),
            _ => loader.report.add(Diagnostic::unsupported(
                key.span(),
                format!("the `apiProperty` `{key}` here"),
            )),
        }
    }
    Arc::make_mut(&mut configuration).binding.has_cors = Some(has_cors);
    let route = serving(&document, &whole_path, path.span(), &configuration, loader);
    Some(Route { id: id.unwrap_or(route.id.clone()), ..route })
}

/// The address that the document gives for the operations.
fn server_url(options: &RestOptions) -> String {
    let RestOptions { scheme, api_host, host, port, context_path, .. } = options;
    let port = port.as_ref().map(|port| format!(":{port}")).unwrap_or_default();
    let own = format!("{}{port}", host.as_deref().unwrap_or("0.0.0.0"));
    let path = if context_path.is_empty() { String::new() } else { joined(&[context_path]) };
    format!("{scheme}://{}{path}", api_host.as_deref().unwrap_or(&own))
}

/// Whether a request asks for YAML: by the end of its path, or else by its `Accept`.
fn wants_yaml(exchange: &Exchange) -> bool {
    let header = |name| exchange.message.headers.get(name).and_then(Value::as_str);
    let path = header(&HTTP_PATH).unwrap_or_default();
    let accept = header(&ACCEPT).unwrap_or_default().to_ascii_lowercase();
    path.ends_with(".yaml")
        || (!path.ends_with(".json") && accept.contains("yaml") && !accept.contains("json"))
}

/// A route that answers with `document` at `path` and below it.
pub(super) fn serving(
    document: &Json,
    path: &str,
    span: Span,
    configuration: &Configuration,
    loader: Loader,
) -> Route {
    let parsed = json::parse(document.to_string().as_bytes()).unwrap_or_default();
    let as_json = Value::from(Style { pretty: true, ..Style::default() }.text(&parsed));
    let as_yaml = Value::from(document_yaml::write(document));
    let answer = move |exchange: &mut Exchange| {
        let (media_type, text) = if wants_yaml(exchange) {
            ("text/yaml", &as_yaml)
        } else {
            ("application/json", &as_json)
        };
        exchange.message.headers.set(&names::CONTENT_TYPE, media_type);
        exchange.message.set_body(text.clone());
    };
    let operation = Operation {
        method: "GET".into(),
        path: Text::new(if path == "/" { path.into() } else { format!("{path}/*") }, span),
        media: MediaOptions { consumes: None, produces: Some("application/json,text/yaml".into()) },
        options: configuration.binding.clone(),
        expectations: Default::default(),
        class: None,
        answer: Some(Box::new(answer)),
    };
    Route { role: Role::OpenApi, ..route_of(operation, span, vec![], configuration, loader) }
}

fn describe(rests: &[&Node]) -> Json {
    // The keys stand in Camel's order. Those that stay empty lists are left out at the end.
    let mut document = json!({
        "openapi": "3.0.0", "info": {}, "servers": [{}], "security": [], "tags": [], "paths": {},
    });
    let mut unnamed = (1..).map(|number| format!("verb{number}"));
    let mut has_types = false;
    let is_shown = |node: &Node| {
        text(node, "apiDocs") != Some("false") && text(node, "disabled") != Some("true")
    };
    for rest in rests.iter().filter(|rest| is_shown(rest)) {
        let tags: Vec<_> = text(rest, "tag")
            .or(text(rest, "path"))
            .into_iter()
            .flat_map(|it| it.split(','))
            .collect();
        if let Some(all) = document["tags"].as_array_mut() {
            let new: Vec<_> =
                tags.iter().filter(|tag| all.iter().all(|it| it["name"] != **tag)).collect();
            all.extend(new.iter().map(|tag| {
                object([("name", json!(tag)), ("description", text(rest, "description").into())])
            }));
        }
        for (kind, node) in get(rest, "securityDefinitions").map_or(&[][..], Node::entries) {
            document["components"]["securitySchemes"][text(node, "key").unwrap_or_default()] =
                scheme(kind, node);
        }
        if !list(rest, "securityRequirements").is_empty() {
            document["security"] = security(list(rest, "securityRequirements"));
        }
        let verbs = rest.entries().iter().filter(|(key, _)| VERBS.contains(&&**key));
        let operations = verbs.flat_map(|(verb, all)| all.items().iter().map(move |it| (verb, it)));
        let mut operations: Vec<_> = operations.filter(|(_, node)| is_shown(node)).collect();
        // Camel sorts them by path, in which a parameter comes before a name in lower case.
        operations.sort_by_key(|(verb, node)| {
            (text(node, "path").map(|path| path.replace('{', "_")), &***verb)
        });
        for (verb, node) in operations {
            let own = text(node, "path").unwrap_or_default();
            let (own, query) = own.split_once('?').unwrap_or((own, ""));
            let path = joined(&[text(rest, "path").unwrap_or_default(), own]);
            has_types |= text(node, "type").or(text(node, "outType")).is_some();
            let id = text(node, "id").map(String::from).or_else(|| unnamed.next());
            document["paths"][&path][&**verb] = operation(rest, node, id, &tags, [&path, query]);
        }
    }
    for path in document["paths"].as_object_mut().into_iter().flat_map(Map::values_mut) {
        *path = object(VERB_ORDER.map(|verb| (verb, path[verb].take())));
    }
    if document["components"].is_null() && has_types {
        document["components"] = json!({});
    }
    object(document.as_object().into_iter().flatten().map(|(key, value)| (&**key, value.clone())))
}

fn operation(
    rest: &Node,
    node: &Node,
    id: Option<String>,
    tags: &[&str],
    [path, query]: [&str; 2],
) -> Json {
    let content = |types: Option<&str>, schema: Json| -> Json {
        types
            .unwrap_or("application/json")
            .split(',')
            .map(|it| (it.trim(), json!({ "schema": schema })))
            .collect()
    };
    let types = |key| text(node, key).or(text(rest, key));
    let is_required = |it: &Node| text(it, "required") != Some("false");
    let (bodies, declared): (Vec<_>, Vec<_>) =
        list(node, "param").iter().partition(|it| text(it, "type") == Some("body"));
    let mut parameters: Vec<_> = declared
        .iter()
        .map(|it| {
            let place = text(it, "type").unwrap_or("path");
            object([
                ("name", text(it, "name").into()),
                ("in", place.into()),
                ("description", text(it, "description").into()),
                ("required", is_required(it).into()),
                ("schema", schema(it)),
            ])
        })
        .collect();
    for (place, written) in [("path", path), ("query", query)] {
        let names = written.split('{').skip(1).filter_map(|it| it.split('}').next());
        let undeclared =
            names.filter(|name| declared.iter().all(|it| text(it, "name") != Some(name)));
        parameters.extend(undeclared.map(|name| json!({ "name": name, "in": place, "required": true, "schema": { "type": "string" } })));
    }
    let body = bodies.first().map(|it| {
        let schema = text(node, "type").map_or_else(|| schema(it), of_class);
        object([
            ("description", text(it, "description").into()),
            ("content", content(types("consumes"), schema)),
            ("required", is_required(it).into()),
        ])
    });
    let body = body.or(text(node, "type").map(
        |class| json!({ "content": content(types("consumes"), of_class(class)), "required": true }),
    ));

    let mut replies = Map::new();
    if let Some(class) = text(node, "outType") {
        replies.insert(
            "200".into(),
            json!({ "description": "OK", "content": content(types("produces"), of_class(class)) }),
        );
    }
    for reply in list(node, "responseMessage") {
        let entry = replies.entry(text(reply, "code").unwrap_or("200")).or_insert(json!({}));
        entry["description"] = text(reply, "message").into();
        for header in list(reply, "header") {
            entry["headers"][text(header, "name").unwrap_or_default()] = object([
                ("description", text(header, "description").into()),
                ("schema", schema(header)),
            ]);
        }
    }
    object([
        ("tags", tags.into()),
        ("summary", text(node, "description").into()),
        ("operationId", id.into()),
        ("parameters", parameters.into()),
        ("requestBody", body.into()),
        ("responses", if replies.is_empty() { json!({ "default": {} }) } else { replies.into() }),
        ("deprecated", (text(node, "deprecated") == Some("true")).then_some(true).into()),
        ("security", security(list(node, "security"))),
    ])
}

fn schema(node: &Node) -> Json {
    let kind = text(node, "dataType").unwrap_or("string");
    let typed = |value: &str| {
        if kind == "string" {
            json!(value)
        } else {
            serde_json::from_str(value).unwrap_or(json!(value))
        }
    };
    let allowed = list(node, "allowableValues").iter();
    let allowed: Vec<_> = allowed
        .filter_map(|it| text(it, "value").or(it.as_text().map(|it| &**it)))
        .map(typed)
        .collect();
    let items =
        (kind == "array").then(|| json!({ "type": text(node, "arrayType").unwrap_or("string") }));
    object([
        ("type", kind.into()),
        ("format", text(node, "dataFormat").into()),
        ("items", items.into()),
        ("default", text(node, "defaultValue").into()),
        ("enum", allowed.into()),
    ])
}

fn of_class(class: &str) -> Json {
    match class.rsplit('.').next().unwrap_or_default() {
        name if let Some(item) = name.strip_suffix("[]") => {
            json!({ "type": "array", "items": of_class(item) })
        }
        "String" => json!({ "type": "string" }),
        "Integer" | "Long" => json!({ "type": "integer" }),
        "Double" | "Float" | "BigDecimal" => json!({ "type": "number" }),
        "Boolean" => json!({ "type": "boolean" }),
        "List" | "ArrayList" => json!({ "type": "array", "items": {} }),
        _ => json!({ "type": "object" }),
    }
}

fn scheme(kind: &str, node: &Node) -> Json {
    let copied = |key| Json::from(text(node, key));
    let (kind, rest) = match kind {
        "basicAuth" => ("http", vec![("scheme", json!("basic"))]),
        "bearerToken" => {
            ("http", vec![("scheme", json!("bearer")), ("bearerFormat", copied("format"))])
        }
        "openIdConnect" => (kind, vec![("openIdConnectUrl", copied("url"))]),
        "apiKey" => {
            let is_on = |(key, _): &(&str, &str)| text(node, key) == Some("true");
            let place = [("inQuery", "query"), ("inCookie", "cookie")].into_iter().find(is_on);
            (
                kind,
                vec![("name", copied("name")), ("in", json!(place.map_or("header", |(_, it)| it)))],
            )
        }
        "oauth2" => {
            let name = match text(node, "flow") {
                Some("application") => "clientCredentials",
                Some("accessCode") => "authorizationCode",
                flow => flow.unwrap_or("implicit"),
            };
            let mut flow = object(
                ["authorizationUrl", "tokenUrl", "refreshUrl"].map(|key| (key, copied(key))),
            );
            flow["scopes"] = list(node, "scopes")
                .iter()
                .filter_map(|it| text(it, "key").zip(text(it, "value")))
                .collect();
            (kind, vec![("flows", json!({ name: flow }))])
        }
        _ => (kind, vec![]),
    };
    object([("type", json!(kind)), ("description", copied("description"))].into_iter().chain(rest))
}

fn security(requirements: &[Node]) -> Json {
    let one = |node: &Node| {
        let scopes: Vec<_> =
            text(node, "scopes").into_iter().flat_map(|it| it.split(',')).map(str::trim).collect();
        json!({ text(node, "key").unwrap_or_default(): scopes })
    };
    requirements.iter().map(one).collect()
}

/// An object without the entries that are null or an empty list.
fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    entries
        .into_iter()
        .filter(|(_, it)| !it.is_null() && it.as_array().is_none_or(|it| !it.is_empty()))
        .collect()
}

fn get<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    node.entries().iter().find(|(other, _)| same_name(other, key)).map(|(_, value)| value)
}

fn text<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    get(node, key)?.as_text().map(|text| &**text)
}

fn list<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    get(node, key).map_or(&[], Node::items)
}

//! A resource of the kind `Pipe`, once called `KameletBinding`, which is loaded by rewriting it as one route.

use arriero_core::options::{Loader, Settings};
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::Node;

use crate::LoadElement;

/// The keys of `spec` that only a cluster or a downloader reads.
pub(super) const FOR_DEPLOYMENT: [&str; 3] = ["dependencies", "replicas", "serviceAccountName"];

/// The `route` element that a Pipe stands for.
pub(super) fn route(root: &Node, kind: &Text, loader: Loader) -> Option<(Text, Node)> {
    let span = kind.span();
    let spec = root.get("spec").cloned().unwrap_or(Node::map(span, vec![]));
    Settings::of_map(loader, kind, None, spec)?.read(|settings| {
        settings.take_where(|key| FOR_DEPLOYMENT.contains(&key));
        for (key, _) in settings.take_where(|key| matches!(key, "integration" | "traits")) {
            loader.report.add(Diagnostic::unsupported(key.span(), format!("`{key}` in a Pipe")));
        }
        let source = settings.entry("source").or_else(|| settings.missing("source"));
        let source = source.and_then(|(key, node)| PipeEndpoint::load(&key, node, loader));
        let steps = settings.list("steps").into_iter().map(|node| {
            Some(PipeEndpoint::load(&Text::new("steps", node.span), node, loader)?.into_step(true))
        });
        let mut steps: Vec<_> = steps.collect();
        let sink = settings.entry("sink");
        steps.extend(
            sink.map(|(key, it)| Some(PipeEndpoint::load(&key, it, loader)?.into_step(false))),
        );
        let handler = settings.entry("errorHandler").map(|(key, it)| handler(&key, it, loader));

        let source = source?;
        let steps = steps.into_iter().flatten().collect();
        let mut from = source.entries("uri");
        from.push((Text::new("steps", span), Node::list(span, steps)));
        let mut route = vec![("from", Node::map(span, from))];
        route.extend(root.at(&["metadata", "name"]).map(|name| ("id", name.clone())));
        route.extend(handler.flatten().map(|handler| ("errorHandler", handler)));
        Some((Text::new("route", span), map(span, route)))
    })
}

/// A source, a step or a sink.
struct PipeEndpoint {
    uri: Text,
    properties: Option<Node>,
}

impl PipeEndpoint {
    fn load(key: &Text, node: Node, loader: Loader) -> Option<PipeEndpoint> {
        Settings::of_map(loader, key, None, node)?.read(|settings| {
            if let Some((key, _)) = settings.entry("dataTypes") {
                let error = Diagnostic::unsupported(key.span(), "`dataTypes` in a Pipe");
                loader.report.add(error.help("add a step such as `json-serialize-action`"));
            }
            let properties = settings.entry("properties").map(|(_, node)| node);
            let uri = match settings.entry("ref") {
                Some((key, reference)) => {
                    Settings::of_map(loader, &key, None, reference)?.read(referenced_uri)?
                }
                None => settings.option("uri", None)?,
            };
            Some(PipeEndpoint { uri, properties: properties.filter(|node| !node.is_blank()) })
        })
    }

    /// The address under `key`, and the parameters.
    fn entries(self, key: &str) -> Vec<(Text, Node)> {
        let span = self.uri.span();
        let parameters = self.properties.map(|node| (Text::new("parameters", span), node));
        [(Text::new(key, span), Node::scalar(self.uri))].into_iter().chain(parameters).collect()
    }

    fn into_step(self, is_inner: bool) -> Node {
        let span = self.uri.span();
        let kamelet = if is_inner { self.uri.strip_prefix("kamelet:") } else { None };
        match kamelet.map(|name| self.uri.part(name)) {
            Some(uri) => map(
                span,
                [("kamelet", Node::map(span, PipeEndpoint { uri, ..self }.entries("name")))],
            ),
            None => map(span, [("to", Node::map(span, self.entries("uri")))]),
        }
    }

    /// The address with its properties in it.
    fn into_uri(self) -> Text {
        let properties = self.properties.iter().flat_map(Node::entries);
        let options =
            properties.filter_map(|(key, it)| Some(format!("{key}=RAW({})", it.as_text()?)));
        let query = options.collect::<Vec<_>>().join("&");
        let end = self.uri.len();
        self.uri.replacing((!query.is_empty()).then(|| (end..end, format!("?{query}"))))
    }
}

/// The address of the Kubernetes resource that a `ref` names.
fn referenced_uri(settings: &mut Settings) -> Option<Text> {
    settings.take_where(|key| matches!(key, "apiVersion" | "namespace"));
    if let Some((key, _)) = settings.entry("properties") {
        let message = "`properties` has no effect inside `ref`";
        let warning = Diagnostic::warning(Problem::UnusedOption, key.span(), message);
        settings.loader.report.add(warning.help("put it level with `ref`"));
    }
    let [kind, name] = ["kind", "name"].map(|key| settings.option::<Text>(key, None));
    let kind = kind?;
    let loader = settings.loader;
    let scheme = match &*kind {
        "Kamelet" => "kamelet:",
        "KafkaTopic" => "kafka:",
        _ => {
            let what = format!("a `ref` of the kind `{kind}`");
            return loader.report.refuse(
                Diagnostic::unsupported(kind.span(), what)
                    .help("name a `Kamelet` or a `KafkaTopic`, or write a `uri`"),
            );
        }
    };
    Some(name?.replacing([(0..0, scheme)]))
}

/// The `errorHandler` of a route, from that of a Pipe.
fn handler(key: &Text, node: Node, loader: Loader) -> Option<Node> {
    let (kind, node) = loader.named_item(key, node)?;
    let span = kind.span();
    let node = if node.is_blank() { Node::map(span, vec![]) } else { node };
    Settings::of_map(loader, &kind, None, node)?.read(|settings| {
        let mut keys =
            Vec::from_iter(settings.entry("parameters").map(|it| ("redeliveryPolicy", it.1)));
        let name = match &*kind {
            "none" => "noErrorHandler",
            "log" => "defaultErrorHandler",
            "sink" => {
                let (key, node) =
                    settings.entry("endpoint").or_else(|| settings.missing("endpoint"))?;
                keys.push((
                    "deadLetterUri",
                    Node::scalar(PipeEndpoint::load(&key, node, loader)?.into_uri()),
                ));
                "deadLetterChannel"
            }
            _ => {
                return settings.refuse(
                    Problem::UnknownName,
                    span,
                    "write `none`, `log` or `sink`",
                );
            }
        };
        Some(map(span, [(name, map(span, keys))]))
    })
}

fn map(span: Span, entries: impl IntoIterator<Item = (&'static str, Node)>) -> Node {
    Node::map(span, entries.into_iter().map(|(key, node)| (Text::new(key, span), node)).collect())
}

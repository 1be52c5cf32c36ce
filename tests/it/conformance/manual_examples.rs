//! The YAML examples of Camel's own manual, which is in its catalog jar. Each that arriero accepts
//! runs on both engines, and may differ only if arriero announces a difference.
//!
//! No example reaches anything outside the test: see [`Confinement`].

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::sync::LazyLock;

use arriero::registry;
use arriero_core::options::Uri;
use arriero_model::Step;
use arriero_model::check::{Program, Project, analyze};
use arriero_syntax::catalog::{self, Scope};
use arriero_syntax::source::Sources;
use arriero_syntax::yaml::{self, Node};
use regex::{Captures, Regex};
use serde_json::{Map, Value as Json, json};

use super::yaml::to_json;
use super::{Case, differs_as_announced, in_utc};
use crate::judge::Judge;

const FOLDER: &str = "org/apache/camel/catalog";
/// The components that reach nothing but the application itself.
const INNER: [&str; 9] =
    ["direct", "seda", "mock", "log", "stub", "language", "controlbus", "saga", "sql"];
const BODIES: [&str; 3] = [
    "Hello,Camel\nWorld",
    r#"{"id":42,"name":"James","store":{"book":[{"author":"A","price":8},{"author":"B","price":30}]}}"#,
    r#"<person name="James"><city>London</city><order id="1"/><order id="2"/></person>"#,
];

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

static BLOCK: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?ms)^\[source, *yaml[^\n]*\n(?:[^\n-][^\n]*\n)*----+\n(.*?)^----"));
static HOST: LazyLock<Regex> = LazyLock::new(|| regex(r"\bhttps?:(?://)?[^/?\s,]+"));
static FOLDER_START: LazyLock<Regex> = LazyLock::new(|| regex(r"(^|[,\s])file:/*"));
static MOCK: LazyLock<Regex> = LazyLock::new(|| regex(r"\bmock:([\w*-]+)(,|$)"));
static SCHEME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:^|[^\w{-])([a-z][\w-]*):(//<peer>|<dir>|\S)"));
/// Options and beans that name a server or a folder in some other way than an address.
static OTHER_PLACE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?i)proxy|datasource|host|java\.io\.File|file:.*(\.\.|=/|":"/)"#));
static HEADER: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?:headers?\.|"header":(?:\{"expression":)?")([A-Za-z]\w*)"#));
static CHANCE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?i)random|"sample"|date:(now|millis)"#));
static LATER: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"seda|wireTap|aggregate"|resequence|onCompletion|parallel|async"#));

/// Points an example at the test's own peer and folder.
#[derive(Default)]
struct Confinement {
    /// Whether it names something that has no stand-in here.
    reaches_out: bool,
    has_new_address: bool,
}

impl Confinement {
    fn apply(&mut self, key: &str, node: &mut Json) {
        match node {
            Json::Array(items) => items.iter_mut().for_each(|item| self.apply(key, item)),
            Json::Object(entries) => {
                for (key, value) in entries {
                    match (&**key, &mut *value) {
                        ("from", from) => feed_from_direct(from),
                        // With no message to come, it would wait for ever.
                        ("pollEnrich" | "poll", Json::Object(step)) => {
                            step.insert("timeout".into(), json!(100));
                        }
                        _ => {}
                    }
                    self.apply(key, value);
                }
            }
            Json::String(text) => *text = self.confined(key, text),
            _ => {}
        }
    }

    fn confined(&mut self, key: &str, text: &str) -> String {
        let moved = HOST.replace_all(text, "http://<peer>");
        let moved = FOLDER_START.replace_all(&moved, "${1}file:<dir>/");
        self.has_new_address |= moved != text;
        let is_outer =
            |name: &str| catalog::find(Scope::Components, name).is_some() && !INNER.contains(&name);
        let is_confined = |address: &Captures| address[2].len() > 1 || !is_outer(&address[1]);
        self.reaches_out |= !SCHEME.captures_iter(&moved).all(|address| is_confined(&address))
            || (key.to_lowercase().ends_with("uri") || key.starts_with("to")) && is_outer(&moved);
        // What a mock is sent shows in no result, so a route that logs takes its place.
        match &*moved {
            "mock" if key == "uri" => "direct".into(),
            _ => MOCK.replace_all(&moved, "direct:mock-$1$2").into(),
        }
    }
}

/// Replaces a consumer that waits for time or for a file with one that the test can send to.
fn feed_from_direct(from: &mut Json) {
    let uri = from["uri"].as_str().unwrap_or_default();
    let scheme = uri.split(':').next().unwrap_or_default();
    if ["timer", "cron", "file"].contains(&scheme) {
        let name = uri.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        from["uri"] = format!("direct:from-{name}").into();
        from.as_object_mut().unwrap().remove("parameters");
    }
}

/// The JSON of a text; `None` if it is no YAML.
fn parse(text: &str) -> Option<Json> {
    let mut sources = Sources::default();
    let root = yaml::parse(sources.add("text.yaml", text), text).ok()?;
    (!has_repeated_key(&root)).then(|| to_json(&root, &sources))
}

fn has_repeated_key(node: &Node) -> bool {
    let keys: BTreeSet<&str> = node.entries().iter().map(|(key, _)| &**key).collect();
    let mut inner = node.items().iter().chain(node.entries().iter().map(|(_, value)| value));
    keys.len() < node.entries().len() || inner.any(has_repeated_key)
}

/// The program, if arriero accepts these routes.
fn load(routes: &str) -> Option<Program> {
    let mut project = Project::default();
    project.add_routes("example.camel.yaml", routes);
    let (program, diagnostics) = analyze(project, &registry());
    diagnostics.iter().all(|it| !it.is_error()).then_some(program)
}

/// The routes of an example, if arriero accepts it as a route file or as a list of steps.
fn accepted(example: &str) -> Option<Json> {
    let items = parse(example)?;
    let as_steps = json!([{"from": {"uri": "direct:start", "steps": items}}]);
    let is_accepted = |routes: &Json| routes.is_array() && load(&routes.to_string()).is_some();
    [items, as_steps].into_iter().find(is_accepted)
}

/// A case that sends three messages to each route, and logs what leaves for a route that is missing.
fn case(mut routes: Vec<Json>, program: &Program) -> Case {
    let text = json!(routes).to_string();
    let address = |uri: &Uri| format!("{}:{}", uri.scheme, uri.path);
    let is_queue_or_call = |uri: &&Uri| ["direct", "seda"].contains(&&*uri.scheme);
    let sources = program.routes.iter().filter_map(|route| Some(&route.from.as_ref()?.uri));
    let read: BTreeSet<_> = sources.filter(is_queue_or_call).map(address).collect();
    let mut called: BTreeSet<_> = regex(r"\b(direct|seda):[\w-]+")
        .find_iter(&text)
        .map(|it| it.as_str().to_owned())
        .collect();
    for route in &program.routes {
        Step::walk(&route.steps, &mut |step| {
            called.extend(step.target().map(|it| &it.uri).filter(is_queue_or_call).map(address));
        });
    }
    for uri in called.difference(&read) {
        let log = json!({"log": format!("{uri} ${{body}} ${{headers}}")});
        routes.push(json!({"route": {"id": uri, "from": {"uri": uri, "steps": [log]}}}));
    }

    let headers: Map<_, _> =
        HEADER.captures_iter(&text).map(|it| (it[1].into(), json!("1"))).collect();
    let mut script = Vec::new();
    for (number, uri) in read.iter().enumerate().filter(|_| !CHANCE.is_match(&text)) {
        let entry =
            if uri.starts_with("seda:") { format!("direct:to-{number}") } else { uri.clone() };
        if entry != *uri {
            routes.push(
                json!({"route": {"id": entry, "from": {"uri": entry, "steps": [{"to": uri}]}}}),
            );
        }
        for (body, headers) in BODIES.iter().zip([&Map::new(), &headers, &headers]) {
            script.push(json!({"send": {"to": entry, "body": body, "headers": headers}}));
        }
    }
    let has_later_work = LATER.is_match(&text);
    if has_later_work {
        script.push(json!({"wait": {"millis": 1500}}));
    }
    Case::new(json!({
        "routes": routes,
        "script": script,
        "peer": [{"body": "done"}],
        "database": text.contains("sql:").then(|| json!({})),
        "unordered": if has_later_work { vec!["logs", "calls"] } else { vec![] },
    }))
}

/// What became of an example. The error says how it differs in silence.
fn try_example(example: &str, camel: &mut Judge) -> Result<&'static str, String> {
    let Some(mut routes) = accepted(example) else { return Ok("are refused, or are no routes") };
    let mut confinement = Confinement::default();
    confinement.apply("", &mut routes);
    let text = routes.to_string();
    let program = load(&text.replace("<peer>", "localhost").replace("<dir>", "files"));
    let is_confined = !confinement.reaches_out && !OTHER_PLACE.is_match(&text);
    let (Some(program), Json::Array(routes), true) = (program, routes, is_confined) else {
        return Ok("are left out, since they reach outside");
    };
    Ok(match differs_as_announced(&case(routes, &program), camel)? {
        true => "differ as announced",
        false if CHANCE.is_match(&text) => {
            "start on both, and are sent nothing since they draw lots"
        }
        false if confinement.has_new_address => "agree, on the test's peer or folder",
        false => "agree",
    })
}

#[test]
#[ignore = "needs a JVM and Camel's jars; ARRIERO_CASES picks the pages whose names hold it"]
fn the_manuals_examples_agree_on_camel() {
    in_utc("manual_examples::the_manuals_examples_agree_on_camel", || {
        let wanted = env::var("ARRIERO_CASES").unwrap_or_default();
        let mut camel = Judge::start();
        let mut counts = BTreeMap::new();
        let pages = camel.resource(&format!("{FOLDER}/docs.properties"));
        for page in pages.lines().filter(|page| page.contains(&wanted)) {
            let text = camel.resource(&format!("{FOLDER}/docs/{page}.adoc"));
            for (example, number) in BLOCK.captures_iter(&text).zip(1..) {
                let outcome = try_example(&example[1], &mut camel).unwrap_or_else(|why| {
                    println!("{page}, example {number}\n{}{why}\n", &example[1]);
                    "differ in silence"
                });
                *counts.entry(outcome).or_insert(0) += 1;
            }
        }
        counts.iter().for_each(|(outcome, count)| println!("{count} {outcome}"));
        assert!(!counts.is_empty() && !counts.contains_key("differ in silence"));
    });
}

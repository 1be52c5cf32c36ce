//! Each case that XML can express and that needs no server must, rewritten in XML,
//! give what its YAML was recorded to give.

use arriero_syntax::catalog::{self, Kind, Scope};
use serde_json::{Map, Value as Json, json};

use super::case::{Case, plain};
use super::driver::ENTRY_URI;
use super::topic::Topic;
use super::{in_utc, replay, run_here, verdict};

/// The lists whose items XML names otherwise: their parent, their key, and the name of an item.
const ITEM_NAMES: [(&str, &str, &str); 6] = [
    ("setHeaders", "headers", "setHeader"),
    ("setVariables", "variables", "setVariable"),
    ("routeTemplate", "parameters", "templateParameter"),
    ("routeTemplate", "beans", "templateBean"),
    ("templatedRoute", "parameters", "parameter"),
    ("templatedRoute", "beans", "bean"),
];
/// The steps that mean the same with no steps in them. Any other would take the following ones.
const MAY_BE_EMPTY: [&str; 3] = ["transacted", "saga", "kamelet"];

#[test]
#[ignore = "replays most cases a second time"]
fn cases_agree_with_their_recordings() {
    let is_expressible = |case: &Case| {
        !case.unrecorded
            && !case.needs_server()
            && route_file(case.input.get("routes"), case.input.get("steps")).is_some()
    };
    in_utc("as_xml::cases_agree_with_their_recordings", || replay(is_expressible, replay_one));
}

fn replay_one(topic: &Topic, case: &Case) -> Result<(), String> {
    let recording = topic.recording(case).ok_or("it has no recording")?;
    let mut rewritten = case.clone();
    rewritten.input.insert("as_xml".into(), true.into());
    verdict::judge(case, &recording.camel, recording.arriero.as_ref(), &run_here(&rewritten)?)
}

/// A case's `routes` and `steps` in XML. `None` if they are written to the letter, or have anything
/// that only YAML has.
pub fn route_file(routes: Option<&Json>, steps: Option<&Json>) -> Option<String> {
    let mut items = routes.map_or(Some(Vec::new()), |routes| routes.as_array().cloned())?;
    if let Some(steps) = steps {
        items.push(json!({"route": {"id": "in", "from": {"uri": ENTRY_URI, "steps": steps}}}));
    }
    let items = items.iter().map(top_level).collect::<Option<String>>()?;
    // Only a context has handlers above its routes.
    (!items.is_empty()).then(|| format!("<camelContext>{items}</camelContext>"))
}

fn top_level(item: &Json) -> Option<String> {
    match only_entry(item)? {
        ("from", from) => element("route", Scope::Element("route"), &json!({"from": from})),
        ("beans", beans) => beans.as_array()?.iter().map(|it| bean("bean", it)).collect(),
        ("errorHandler" | "dataFormats", _) => None,
        _ => member(Scope::TopLevel, item),
    }
}

fn only_entry(item: &Json) -> Option<(&str, &Json)> {
    let entries = item.as_object().filter(|entries| entries.len() == 1)?;
    entries.iter().next().map(|(key, value)| (key.as_str(), value))
}

/// An item such as `log: hello`, whose name is one of `scope`.
fn member(scope: Scope, item: &Json) -> Option<String> {
    let (name, value) = only_entry(item)?;
    element(name, catalog::find(scope, name)?.keys()?, value)
}

fn steps(list: &Json) -> Option<String> {
    let step = |item| {
        let (name, keys) = only_entry(item)?;
        let has_steps = keys["steps"].as_array().is_some_and(|steps| !steps.is_empty());
        let needs_steps = catalog::find(Scope::Element(name), "steps").is_some();
        (has_steps || !needs_steps || MAY_BE_EMPTY.contains(&name))
            .then(|| member(Scope::Steps, item))?
    };
    list.as_array()?.iter().map(step).collect()
}

fn element(name: &str, scope: Scope, value: &Json) -> Option<String> {
    let keys = match value {
        Json::Object(keys) => keys.clone(),
        scalar => {
            let main = catalog::entries(scope).find(|key| key.is_short_form())?;
            Map::from_iter([(main.name.to_owned(), scalar.clone())])
        }
    };
    let (mut attributes, mut content, mut after) = (String::new(), String::new(), String::new());
    for (key, value) in &keys {
        match catalog::find(scope, key)?.kind() {
            // In XML these are steps, which Camel runs a little otherwise than the keys of YAML.
            _ if key == "doCatch" || key == "doFinally" => return None,
            // Only YAML minds the order of these two.
            _ if key == "onFallback"
                && keys.keys().skip_while(|it| *it != key).any(|it| it == "steps") =>
            {
                return None;
            }
            _ if key == "from" && name != "route" => {
                content += &element("route", Scope::Element("route"), &json!({"from": value}))?;
            }
            Kind::Steps if name == "from" => after = steps(value)?,
            Kind::Steps => content += &steps(value)?,
            Kind::Expression if key == "expression" => content += &member(Scope::Languages, value)?,
            Kind::Expression => content += &tag(key, "", &member(Scope::Languages, value)?),
            Kind::Element(own) => content += &element(key, Scope::Element(own), value)?,
            Kind::Elements(own) => content += &items(name, key, own, value.as_array()?)?,
            Kind::List => {
                for item in value.as_array()? {
                    content += &tag(key, "", &escaped(item)?);
                }
            }
            Kind::Map => return None,
            _ if key == "expression" => content += &escaped(value)?,
            // XML would drop that space.
            _ if key == "uri" && plain(value).contains("& ") => return None,
            _ => attributes += &format!(" {key}=\"{}\"", escaped(value)?),
        }
    }
    // With no text, an expression is null in XML and empty in YAML.
    let is_null = content.is_empty() && catalog::find(scope, "expression").is_some();
    (!is_null).then(|| tag(name, &attributes, &content) + &after)
}

/// The items of the list under `key`, each of which has the keys of the element `own`.
fn items(parent: &str, key: &str, own: &str, items: &[Json]) -> Option<String> {
    let renamed = ITEM_NAMES.iter().find(|it| (it.0, it.1) == (parent, key));
    let name = renamed.map_or(key, |it| it.2);
    let item = |item: &Json| match key {
        "beans" => bean(name, item),
        "allowableValues" => {
            Some(tag(key, "", &tag("value", "", &escaped(item.get("value").unwrap_or(item))?)))
        }
        _ if parent == "routeConfiguration" => member(Scope::Element(own), item),
        _ => element(name, Scope::Element(own), item),
    };
    items.iter().map(item).collect()
}

fn bean(name: &str, bean: &Json) -> Option<String> {
    let (mut attributes, mut content) = (String::new(), String::new());
    for (key, value) in bean.as_object()? {
        let (item, label) = match key.as_str() {
            "properties" => ("property", "key"),
            "constructors" => ("constructor", "index"),
            _ => {
                attributes += &format!(" {key}=\"{}\"", escaped(value)?);
                continue;
            }
        };
        let items = value.as_object()?.iter().map(|(key, value)| {
            Some(format!("<{item} {label}=\"{key}\" value=\"{}\"/>", escaped(value)?))
        });
        content += &tag(key, "", &items.collect::<Option<String>>()?);
    }
    Some(tag(name, &attributes, &content))
}

fn tag(name: &str, attributes: &str, content: &str) -> String {
    format!("<{name}{attributes}>{content}</{name}>")
}

/// A scalar as XML text.
fn escaped(scalar: &Json) -> Option<String> {
    if matches!(scalar, Json::Null | Json::Array(_) | Json::Object(_)) {
        return None;
    }
    let mut text = String::new();
    for letter in plain(scalar).chars() {
        match letter {
            '&' | '<' | '"' | '\t' | '\n' | '\r' => text += &format!("&#{};", u32::from(letter)),
            _ if letter.is_control() => return None,
            _ => text.push(letter),
        }
    }
    Some(text)
}

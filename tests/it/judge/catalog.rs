//! Derives `src/catalog/camel.tsv` from the JSON in Camel's jars. `src/catalog/mod.rs` describes the format.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde_json::Value;

/// The key that a scalar fills, for the elements whose schema does not single it out as required.
const SHORT_FORMS: &[(&str, &str)] = &[
    ("asn1", "unmarshalType"),
    ("avro", "instanceClass"),
    ("bean", "ref"),
    ("csv", "delimiter"),
    ("interceptFrom", "uri"),
    ("method", "ref"),
    ("parquetAvro", "unmarshalType"),
    ("protobuf", "instanceClass"),
    ("rollback", "message"),
    ("routingSlip", "expression"),
    ("sample", "samplePeriod"),
    ("swiftMt", "writeInJson"),
    ("thrift", "instanceClass"),
    ("allowableValues", "value"),
];

/// The whole table, given a way to read a resource from Camel's class path.
pub fn derive(mut resource: impl FnMut(&str) -> String) -> String {
    let mut table = Table::default();
    let schemes = resource("org/apache/camel/catalog/components.properties");
    let mut json = |path: &str| serde_json::from_str::<Value>(&resource(path)).expect(path);
    for scheme in schemes.lines() {
        table.component(&json(&format!("org/apache/camel/catalog/components/{scheme}.json")));
    }
    let main = json("org/apache/camel/catalog/main/camel-main-configuration-metadata.json");
    let properties = items(&main["properties"])
        .map(|option| table.option(text(&option["name"]), option))
        .collect();
    table.lines.insert("main".into(), properties);
    table.elements(&json("schema/camelYamlDsl.json")["items"]);
    table
        .lines
        .iter()
        .map(|(label, columns)| format!("{label}\t{}\n", columns.join("\t")))
        .collect()
}

#[derive(Default)]
struct Table {
    lines: BTreeMap<String, Vec<String>>,
    /// The label of the first line with these columns, so that the others can refer to it.
    first: HashMap<Vec<String>, String>,
}

impl Table {
    fn component(&mut self, json: &Value) {
        let component = &json["component"];
        let scheme = text(&component["scheme"]);
        let mut code = format!(
            "c{}",
            flags(component, &[("deprecated", 'D'), ("consumerOnly", 'C'), ("producerOnly", 'P')])
        );
        if component["lenientProperties"] == true || component["api"] == true {
            code.push('L');
        }
        self.lines.entry("schemes".into()).or_default().push(column(
            scheme,
            &code,
            text(&component["syntax"]),
        ));
        for (scope, options) in [("endpoint", "properties"), ("component", "componentProperties")] {
            let label = format!("{scope}:{scheme}");
            let columns: Vec<_> =
                members(&json[options]).map(|(name, option)| self.option(name, option)).collect();
            if !columns.is_empty() {
                let first = self.first.entry(columns.clone()).or_insert_with(|| label.clone());
                let columns = if *first == label { columns } else { vec![format!("+{first}")] };
                self.lines.insert(label, columns);
            }
        }
    }

    /// The column of an option of an endpoint, a component or the runtime.
    fn option(&mut self, name: &str, option: &Value) -> String {
        let (mut code, mut detail) = self.scalar(option, "o");
        code += &flags(option, &[("required", 'R'), ("deprecated", 'D'), ("secret", 'S')]);
        code += default_flag(&option["defaultValue"], &code);
        let labelled = |side| text(&option["label"]).split(',').any(|label| label == side);
        match (labelled("consumer"), labelled("producer")) {
            (true, false) => code.push('C'),
            (false, true) => code.push('P'),
            _ => {}
        }
        if option["kind"] == "path" {
            code.push('/');
        }
        if option["multiValue"] == true && option["prefix"].is_string() && detail.is_empty() {
            code.push('*');
            detail = text(&option["prefix"]).into();
        }
        column(name, &code, &detail)
    }

    /// The kind and detail of something that has no keys of its own.
    fn scalar(&mut self, json: &Value, object: &str) -> (String, String) {
        if json["enum"].is_array() {
            let choices: Vec<String> =
                items(&json["enum"]).map(|choice| text(choice).into()).collect();
            let next = self.lines.keys().filter(|label| label.starts_with("choices:")).count();
            let label = self.first.entry(choices.clone()).or_insert(format!("choices:{next}"));
            self.lines.insert(label.clone(), choices);
            return ("e".into(), label.replace("choices:", ""));
        }
        let kind = match text(&json["type"]) {
            "boolean" => "b",
            "integer" => "i",
            "number" => "n",
            "duration" => "d",
            "array" => "l",
            "object" => object,
            _ => "s",
        };
        (kind.into(), String::new())
    }

    /// Walks the YAML schema breadth first, so that the outermost element keeps a name that several share.
    fn elements(&mut self, top: &Value) {
        let schema = Schema(&top["definitions"]);
        let model = |name: &str| &schema.0[format!("org.apache.camel.model.{name}")];
        let shared = [
            ("languages", model("language.ExpressionDefinition")),
            ("formats", model("dataformat.DataFormatsDefinition")),
        ];
        let roots =
            [("top", top), ("steps", model("ProcessorDefinition"))].into_iter().chain(shared);
        let mut queue: VecDeque<(String, &Value)> =
            roots.map(|(label, element)| (label.into(), element)).collect();
        let mut named: HashMap<String, Vec<&str>> = HashMap::new();

        while let Some((label, element)) = queue.pop_front() {
            let name = label.strip_prefix("element:");
            let mut keys = schema.keys(element);
            let included = shared.iter().find(|(_, scope)| {
                name.is_some() && schema.keys(scope).keys().all(|key| keys.contains_key(key))
            });
            if let Some((_, scope)) = included {
                let theirs = schema.keys(scope);
                keys.retain(|key, _| !theirs.contains_key(key));
            }
            let short_form =
                items(&element["oneOf"]).any(|form| form["type"] == "string").then(|| {
                    let listed = SHORT_FORMS.iter().find(|(element, _)| Some(*element) == name);
                    listed.map(|(_, key)| *key).or(element["required"][0].as_str()).expect(&label)
                });
            let mut columns = Vec::new();
            for (key, property) in keys {
                let value = schema.resolve(property);
                let is_list = value["type"] == "array";
                let inner = if is_list { schema.resolve(&value["items"]) } else { value };
                let inner_keys: Vec<_> = schema.keys(inner).into_keys().collect();
                let (mut code, detail) = if inner_keys.is_empty() {
                    self.scalar(value, "m")
                } else if inner == model("ProcessorDefinition") {
                    ("t".into(), String::new())
                } else {
                    let is_taken = named.get(key).is_some_and(|first| *first != inner_keys);
                    let qualified = if is_taken {
                        format!("{}.{key}", name.unwrap_or(&label))
                    } else {
                        String::new()
                    };
                    let own = if is_taken { qualified.as_str() } else { key };
                    let is_expression = inner_keys.iter().eq(schema.keys(shared[0].1).keys());
                    if named.insert(own.into(), inner_keys).is_none() {
                        queue.push_back((format!("element:{own}"), inner));
                    }
                    (
                        if is_list {
                            "z"
                        } else if is_expression {
                            "x"
                        } else {
                            "y"
                        }
                        .into(),
                        qualified,
                    )
                };
                if items(&element["required"]).any(|required| required == key) {
                    code.push('R');
                }
                if property["deprecated"] == true || inner["deprecated"] == true {
                    code.push('D');
                }
                code += default_flag(&value["default"], &code);
                if property["format"] == "password" {
                    code.push('S');
                }
                if short_form == Some(key) {
                    code.push('1');
                }
                columns.push(column(key, &code, &detail));
            }
            columns.extend(included.map(|(scope, _)| format!("+{scope}")));
            self.lines.insert(label, columns);
        }
    }
}

/// The definitions of the YAML schema.
struct Schema<'a>(&'a Value);

impl<'a> Schema<'a> {
    fn resolve(&self, node: &'a Value) -> &'a Value {
        match text(&node["$ref"]).rsplit_once('/') {
            Some((_, name)) => self.resolve(&self.0[name]),
            None => node,
        }
    }

    /// An element's keys in any of its forms. An empty schema only repeats a key that one form defines.
    fn keys(&self, element: &'a Value) -> BTreeMap<&'a str, &'a Value> {
        let element = self.resolve(element);
        let forms = items(&element["oneOf"]).chain(items(&element["anyOf"]));
        let own = members(&element["properties"])
            .filter(|(_, property)| members(property).next().is_some());
        forms.flat_map(|form| self.keys(form)).chain(own).collect()
    }
}

fn column(name: &str, code: &str, detail: &str) -> String {
    assert!(!name.contains([' ', '\t']), "{name:?} would break the table");
    format!("{name} {code} {detail}").trim_end().into()
}

fn flags(json: &Value, letters: &[(&str, char)]) -> String {
    letters.iter().filter(|(key, _)| json[key] == true).map(|(_, letter)| letter).collect()
}

/// The flag for the default of an entry with this code, if it is a boolean.
fn default_flag(default: &Value, code: &str) -> &'static str {
    match default.as_bool().or_else(|| text(default).parse().ok()) {
        Some(true) if code.starts_with('b') => "T",
        Some(false) if code.starts_with('b') => "F",
        _ => "",
    }
}

fn text(json: &Value) -> &str {
    json.as_str().unwrap_or_default()
}

fn items(json: &Value) -> impl Iterator<Item = &Value> {
    json.as_array().into_iter().flatten()
}

fn members(json: &Value) -> impl Iterator<Item = (&str, &Value)> {
    json.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

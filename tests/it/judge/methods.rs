//! The methods that Java gives to the values that arriero has.

use std::collections::BTreeSet;
use std::fs;

use arriero_lang::simple::methods;
use serde_json::json;

use super::{Judge, regenerate};

/// A Java class, and the tables of arriero's that stand for it.
const VALUES: [(&str, &[&str]); 16] = [
    ("java.lang.String", &["String"]),
    ("java.lang.Integer", &["Number"]),
    ("java.lang.Long", &["Number"]),
    ("java.lang.Double", &["Double", "Number"]),
    ("java.lang.Boolean", &["Boolean"]),
    ("java.math.BigDecimal", &["BigDecimal", "BigDecimal and BigInteger", "Number"]),
    ("java.math.BigInteger", &["BigDecimal and BigInteger", "Number"]),
    ("java.util.ArrayList", &["List", "Collection"]),
    ("java.util.LinkedList", &["List", "Collection"]),
    ("java.util.LinkedHashMap", &["Map"]),
    ("java.sql.Timestamp", &["Date"]),
    ("java.time.Instant", &["Instant"]),
    ("com.fasterxml.jackson.databind.node.ObjectNode", &["ObjectNode", "JsonNode"]),
    ("com.fasterxml.jackson.databind.node.ArrayNode", &["ArrayNode", "JsonNode"]),
    ("org.apache.camel.component.file.GenericFile", &["GenericFile"]),
    ("org.apache.camel.converter.stream.InputStreamCache", &["InputStream"]),
];

/// Classes of which only the names of the methods are listed.
const OTHER_VALUES: [&str; 4] =
    ["java.sql.Date", "java.util.Map$Entry", "java.util.ListIterator", "java.util.stream.Stream"];
const EXCHANGE: [&str; 3] =
    ["org.apache.camel.Exchange", "org.apache.camel.Message", "org.apache.camel.CamelContext"];

/// A method is refused at load by its name, so one that some class here has must be on all that
/// have it in Java.
#[test]
#[ignore = "needs Java 17 and Camel's jars"]
fn the_java_methods_are_current_on_camel() {
    let mut judge = Judge::start();
    let mut names_of = |classes: &[&str]| -> BTreeSet<String> {
        let reply = judge.ask(&json!({"op": "methods", "classes": classes}));
        let lists = reply["methods"].as_object().unwrap().values();
        lists
            .flat_map(|names| names.as_array().unwrap())
            .map(|name| name.as_str().unwrap().into())
            .collect()
    };
    let mut half_had = Vec::new();
    for (class, tables) in VALUES {
        for name in names_of(&[class]) {
            let owners: Vec<_> =
                methods().filter(|(_, it)| it.name == name).map(|row| row.0).collect();
            if !owners.is_empty() && !owners.iter().any(|owner| tables.contains(owner)) {
                half_had.push(format!("{class}.{name}"));
            }
        }
    }

    let values = [&VALUES.map(|(class, _)| class)[..], &OTHER_VALUES].concat();
    let exceptions = fs::read_to_string("crates/core/src/value/exceptions.txt").unwrap();
    let exceptions: Vec<_> = exceptions.lines().filter_map(|line| line.split(' ').next()).collect();
    let owners = [
        ("Value", &values[..]),
        ("Exception", &exceptions),
        ("Class", &["java.lang.Class"]),
        ("Exchange", &EXCHANGE),
    ];
    let lines = owners.map(|(owner, classes)| {
        let names: BTreeSet<_> =
            names_of(classes).iter().map(|name| name.replace('!', "")).collect();
        format!("{owner}: {}\n", Vec::from_iter(names).join(" "))
    });
    regenerate("crates/lang/src/simple/methods/java.txt", &lines.concat());
    assert_eq!(half_had, [""; 0], "these would fail for each message, and not at load");
}

//! `arriero eval`.

use super::arriero;
use crate::folders::folder;

/// The arguments are separated by `|`.
fn eval(arguments: &str) -> (i32, String, String) {
    let home = folder([
        ("order.json", "\u{feff}{\"id\": 7,\r\n \"lines\": [{\"n\": 2}, {\"n\": 3}]}"),
        ("total.jsonata", "{'total': $sum(lines.n)}"),
        ("bad.jsonata", "{\n'a' 1}"),
    ]);
    arriero(home.path(), &["eval"].into_iter().chain(arguments.split('|')).collect::<Vec<_>>())
}

#[test]
fn it_prints_the_value_and_its_class() {
    for (arguments, value, class) in [
        ("¡Hola, ${header.NAME}{{end}}|--header|name=Ana|--prop|end=!", "¡Hola, Ana!", "String"),
        ("${variable.n}|--variable|n:=5", "5", "Integer"),
        ("${variable.global:n}|--variable|global:n=5", "5", "String"),
        ("${exchangeProperty.p[1]}|--exchange-property|p:=[1,true]", "true", "Boolean"),
        ("${body} > 5|--body|-7", "-7 > 5", "String"),
        ("${body} > 5|--body|7|--predicate", "true", "Boolean"),
        ("${body}", "null", "null"),
        ("${body[id]}|--body-file|order.json|--unmarshal", "7", "Integer"),
        ("$.lines[*].n|-l|jsonpath|--body-file|order.json", "[2, 3]", "List"),
        ("id + 1|-l|jsonata|--body-file|order.json", "8", "Node"),
        (
            "resource:total.jsonata|-l|jsonata|--body-file|order.json",
            "{\n  \"total\" : 5\n}",
            "Node",
        ),
    ] {
        let (status, output, errors) = eval(arguments);
        assert_eq!((status, output.trim_end()), (0, value), "{arguments}: {errors}");
        assert!(errors.ends_with(&format!("{class})\n")), "{arguments}: {errors}");
    }
}

#[test]
fn a_mistake_is_named() {
    for (arguments, expected, says) in [
        ("a ${bodi}", 1, "1 | a ${bodi}\n  |     ^^^^"),
        ("{{absent}}", 1, "absent"),
        ("$.absent|-l|jsonpath|--body|{}", 1, "PathNotFoundException"),
        ("resource:bad.jsonata|-l|jsonata", 1, "bad.jsonata"),
        ("a|--header|b", 2, "NAME=TEXT"),
        ("a|--body-file|absent", 2, "cannot read absent"),
        ("a|--body|{|--unmarshal", 2, "not JSON"),
        ("a|-l|groovy", 2, "jsonata"),
    ] {
        let (status, output, errors) = eval(arguments);
        assert_eq!((status, &*output), (expected, ""), "{arguments}: {errors}");
        assert!(errors.contains(says), "{arguments}: {errors}");
    }
}

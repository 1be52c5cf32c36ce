//! Bodies for the routes of `benches/routes/formats`, and routes that no tuning has looked at.

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::Bench;
use crate::contender::routes;
use crate::repeater::{self, Piece, Repeater};

const TURN: Duration = Duration::from_millis(300);

pub fn formats(bench: &mut Bench) {
    let formats = [
        ("JSON in and out", "json"),
        ("A JSONPath filter", "jsonpath"),
        ("A JSONata mapping", "jsonata"),
        ("A Mustache template", "mustache"),
    ];
    let orders = [("1 kB", 12), ("10 MB", bench.size(120_000))]
        .map(|(size, lines)| (size, order(lines, "Café de Chiapas")));
    let pieces = orders.iter().flat_map(|(size, order)| {
        formats.map(|(title, route)| piece(&format!("{title}, {size}"), order, call(route)))
    });
    // A JVM that has run the other formats is slower at each.
    pieces.for_each(|piece| repeat(bench, vec![piece]));
}

pub fn untuned(bench: &mut Bench) {
    let when = |n| json!({"simple": format!("${{body}} == 'store-{n}'"), "steps": [{"setBody": {"constant": n}}]});
    let choice = json!({"choice": {"when": (0..200).map(when).collect::<Vec<_>>()}});
    let deep = (0..60).fold(json!([]), |inner, depth| json!({"depth": depth, "inner": [inner]}));
    let words = "Ñandú añejo, кофе в зёрнах, 珈琲豆, καφές";
    let edit =
        json!({"setBody": {"simple": "${uppercase(${replace(кофе,чай)})}: ${body.length()}"}});
    let log = json!({"log": "Order ${body} of ${header.text}"});
    let pieces = vec![
        piece("A `choice` of 200, whose last holds", "store-199", choice),
        piece("JSON 120 levels deep, in and out", &deep.to_string(), call("json")),
        piece("JSON in four scripts, in and out", &order(12, words), call("json")),
        piece("Simple on 1 kB in four scripts", &words.repeat(16), edit),
        piece("A line logged for each message", "4001", log),
    ];
    repeat(bench, pieces);
}

fn order(lines: usize, description: &str) -> String {
    let line = |n| {
        let (units, price) = (n % 10 + 1, (n % 400) as f64 + 0.25);
        json!({"sku": format!("SKU-{n}"), "descripcion": description, "cantidad": units, "precio": price})
    };
    json!({"orden": "4001", "renglones": (0..lines).map(line).collect::<Vec<_>>()}).to_string()
}

fn call(route: &str) -> Json {
    json!({"to": format!("direct:{route}")})
}

fn piece(name: &str, body: &str, step: Json) -> Piece {
    Piece { name: name.into(), body: Some(body.into()), steps: vec![step], ..Piece::default() }
}

fn repeat(bench: &mut Bench, pieces: Vec<Piece>) {
    let mut repeater = Repeater::start(bench, &routes("formats"), &pieces, 1);
    for (number, piece) in pieces.iter().enumerate() {
        repeater.check(number, piece);
        let samples = bench.compare(&mut repeater.all, repeater::turns(number, TURN));
        bench.report.rate(&piece.name, &samples);
    }
}

//! Bodies for the routes of `benches/routes/formats`, and routes with unusual shapes.

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::Bench;
use crate::program::routes;
use crate::repeater::{self, Repeater, Workload};

const TURN: Duration = Duration::from_millis(300);
/// How often each part of the repeating `split` does the work. The `split` costs Camel more than
/// arriero, which would otherwise favour arriero on a small body.
const COPIES: usize = 20;
/// On a body of more bytes than this, the cost of the `split` is lost in that of the work.
const LARGE: usize = 100_000;

pub fn formats(bench: &mut Bench) {
    let formats = [
        ("JSON in and out", "json"),
        ("A JSONPath filter", "jsonpath"),
        ("A JSONata mapping", "jsonata"),
        ("A Mustache template", "mustache"),
    ];
    let orders = [("1 kB", 12), ("10 MB", bench.size(120_000))]
        .map(|(size, lines)| (size, order(lines, "Café de Chiapas")));
    let workloads = orders.iter().flat_map(|(size, order)| {
        formats.map(|(title, route)| workload(&format!("{title}, {size}"), order, call(route)))
    });
    // A JVM that has run the other formats is slower at each.
    workloads.for_each(|workload| repeat(bench, vec![workload]));
}

pub fn unusual(bench: &mut Bench) {
    let when = |n| json!({"simple": format!("${{body}} == 'store-{n}'"), "steps": [{"setBody": {"constant": n}}]});
    let choice = json!({"choice": {"when": (0..200).map(when).collect::<Vec<_>>()}});
    let deep = (0..60).fold(json!([]), |inner, depth| json!({"depth": depth, "inner": [inner]}));
    let words = "Ñandú añejo, кофе в зёрнах, 珈琲豆, καφές";
    let edit =
        json!({"setBody": {"simple": "${uppercase(${replace(кофе,чай)})}: ${body.length()}"}});
    let log = json!({"log": "Order ${body} of ${header.text}"});
    let workloads = vec![
        workload("A `choice` of 200, whose last holds", "store-199", choice),
        workload("JSON 120 levels deep, in and out", &deep.to_string(), call("json")),
        workload("JSON in four scripts, in and out", &order(12, words), call("json")),
        workload("Simple on 1 kB in four scripts", &words.repeat(16), edit),
        workload("A line logged for each message", "4001", log),
    ];
    repeat(bench, workloads);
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

fn workload(name: &str, body: &str, step: Json) -> Workload {
    Workload {
        name: name.into(),
        body: Some(body.into()),
        steps: vec![step],
        ..Workload::default()
    }
}

fn repeat(bench: &mut Bench, workloads: Vec<Workload>) {
    let is_large = |workload: &Workload| workload.body.as_ref().is_some_and(|it| it.len() > LARGE);
    let copies = if workloads.iter().any(is_large) { 1 } else { COPIES };
    let mut repeater = Repeater::start(bench, &routes("formats"), &workloads, copies);
    for (number, workload) in workloads.iter().enumerate() {
        repeater.check(number, workload);
        let mut samples = bench.compare(&mut repeater.all, repeater::turns(number, TURN));
        for sample in samples.values_mut().flatten() {
            sample.count *= copies as f64;
        }
        bench.report.rate(&workload.name, &samples);
    }
}

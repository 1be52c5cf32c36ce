//! The library's API, inside the benchmark's own process.

use arriero::App;
use arriero_core::exchange::Clock;
use serde_json::json;

use crate::report::{Table, summary};
use crate::{Bench, client};

const RUNS: usize = 5;

pub fn embedded(bench: &mut Bench) {
    for scale in [1, 10] {
        let routes = 10 * scale;
        let messages = bench.size(100_000 * scale);
        let (starts, sends): (Vec<_>, Vec<_>) =
            (0..RUNS).map(|_| client::run(run(routes, messages))).unzip();
        let title = format!("The library: `Builder::start` with {routes} routes");
        bench.report.row(Table::Tools, &[&title, &summary(&starts), ""]);
        let title =
            format!("The library: {messages} calls of `App::send`, each through a function");
        bench.report.row(Table::Tools, &[&title, &summary(&sends), ""]);
    }
}

/// How many milliseconds the start takes, and how many the messages.
async fn run(routes: usize, messages: usize) -> (f64, f64) {
    let uris = Vec::from_iter((0..routes).map(|number| format!("direct:quote-{number}")));
    let steps = json!([{"process": {"ref": "price"}}, {"setBody": {"simple": "${body} MXN"}}]);
    let yaml = Vec::from_iter(uris.iter().map(|uri| json!({"from": {"uri": uri, "steps": steps}})));

    let clock = Clock::real();
    let builder = App::builder().yaml("quote.camel.yaml", json!(yaml).to_string());
    let builder = builder.function("price", |message| {
        let units: u32 = message.body().parse()?;
        message.set_body((units * 25).to_string());
        Ok(())
    });
    let app = builder.start().await.unwrap();
    let started = clock.elapsed();
    for uri in uris.iter().cycle().take(messages) {
        assert_eq!(app.send(uri, "4").await.unwrap().body().to_string(), "100 MXN");
    }
    let sent = clock.elapsed() - started;
    app.stop().await;
    (started.as_secs_f64() * 1000.0, sent.as_secs_f64() * 1000.0)
}

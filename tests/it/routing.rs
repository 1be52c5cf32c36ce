//! What the routing steps promise that a recording cannot show: bounds, shutdown and chance.

use std::time::Duration;

use crate::engine::App;

const SLOW_TAP: &str = "
- from:
    uri: direct:in
    steps: [loop: {simple: '${body}', steps: [wireTap: {uri: 'direct:tap'}]}, log: sent]
- from: {uri: direct:tap, steps: [delay: {constant: 100}, log: tapped]}";

#[tokio::test(start_paused = true)]
async fn a_full_wire_tap_slows_its_sender_and_a_shutdown_drains_it() {
    let app = App::start(SLOW_TAP).await;
    app.send("in", "1020").await;
    assert_eq!(app.times("INFO sent"), [0]);
    app.send("in", "500").await;
    assert!(app.times("INFO sent")[1] > 2000, "{:?}", app.times("INFO sent"));
    app.engine.wiring().lifecycle.idle().await;
    assert_eq!(app.lines("INFO tapped").len(), 1520);
    app.send("in", "30").await;
    assert_eq!(app.stop("INFO tapped").await.len(), 1550);
}

#[tokio::test(start_paused = true)]
async fn each_tap_that_a_shutdown_cuts_off_is_logged() {
    let app = App::start(&SLOW_TAP.replace("100}", "3600000}")).await;
    app.send("in", "25").await;
    assert_eq!(app.stop("ERROR Cut off").await.len(), 25);
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_ends_a_loop_that_asks_for_it() {
    let app = App::start(
        "
- from:
    uri: timer:once?repeatCount=1&delay=0
    steps:
      - loop: {doWhile: true, breakOnShutdown: true, constant: true, steps: [delay: {constant: 10}]}
      - log: ended",
    )
    .await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert_eq!(app.stop("INFO ended").await.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn random_balancers_use_every_step_and_keep_to_their_shares() {
    for (balancer, least, most) in [
        ("randomLoadBalancer: {}", 160, 240),
        ("weightedLoadBalancer: {distributionRatio: '3,1'}", 300, 300),
    ] {
        let balance = format!("loadBalance: {{{balancer}, steps: [log: one, log: two]}}");
        let steps = format!("[loop: {{constant: 400, steps: [{balance}]}}]");
        let app = App::start(&format!("- from: {{uri: direct:in, steps: {steps}}}")).await;
        app.send("in", "").await;
        let (one, two) = (app.lines("INFO one").len(), app.lines("INFO two").len());
        assert!((least..=most).contains(&one) && one + two == 400, "{balancer}: {one} and {two}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_interceptor_that_picks_its_own_sends_fails_at_the_depth_limit() {
    let app = App::start(
        "
- interceptSendToEndpoint: {uri: 'log:*', steps: [toD: 'log:${body}']}
- from: {uri: direct:in, steps: [to: 'log:out']}",
    )
    .await;
    let fault = app.send("in", "a").await.fault.unwrap();
    assert!(fault.to_string().contains("directDepth"), "{fault}");
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_that_only_camel_has_is_never_skipped_as_invalid() {
    let steps = "[recipientList: {simple: '${body}', ignoreInvalidEndpoints: true}]";
    let app = App::start(&format!("- from: {{uri: direct:in, steps: {steps}}}")).await;
    assert!(app.send("in", "nothing:a").await.fault.is_none());
    assert!(app.send("in", "nats:a").await.fault.is_some());
}

#[tokio::test(start_paused = true)]
async fn the_parts_of_a_callers_message_wait_for_room_in_a_queue() {
    let app = App::start(
        "
- from:
    uri: direct:in
    steps: [split: {simple: '${body}', steps: [to: 'seda:work?waitForTaskToComplete=Never']}]
- from: {uri: 'seda:work?size=1', steps: [delay: {constant: 10}, log: 'out ${body}']}",
    )
    .await;
    app.send("in", "a,b,c,d").await;
    assert_eq!(app.stop("INFO out").await, ["a", "b", "c", "d"].map(|it| format!("INFO out {it}")));
}

//! The timing of `multicast`, parallel `split`, `throttle` and `circuitBreaker`, on virtual time.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::engine::App;

/// Waits for as many milliseconds as the body says.
const WAIT: &str = "{delay: {simple: '${body}'}}";
const FAIL: &str = "{throwException: {exceptionType: java.io.IOException}}";

async fn route(steps: &str) -> App {
    App::start(&format!("- from: {{uri: direct:in, steps: [{steps}]}}")).await
}

/// Sends each body at its time, in milliseconds, and waits for them all.
async fn send_at(app: &App, messages: &[(u64, &str)]) {
    join_all(messages.iter().map(async |&(time, body)| {
        sleep(Duration::from_millis(time)).await;
        app.send("in", body).await
    }))
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_multicast_takes_the_sum_the_longest_or_its_timeout() {
    for (options, end) in [
        ("", 600),
        ("parallelProcessing: true,", 300),
        ("parallelProcessing: true, timeout: 250,", 250),
    ] {
        let branches = "delay: {constant: 300}, delay: {constant: 100}, delay: {constant: 200}";
        let app = route(&format!("multicast: {{{options} steps: [{branches}]}}, log: end")).await;
        app.send("in", "x").await;
        assert_eq!(app.times("INFO end"), [end], "{options}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_parallel_split_runs_ten_at_a_time_past_a_slow_part() {
    let steps = format!("[log: part, {WAIT}]");
    let app = route(&format!(
        "split: {{simple: '${{body}}', parallelProcessing: true, steps: {steps}}}, log: end"
    ))
    .await;
    app.send("in", &format!("900{}", ",100".repeat(20))).await;
    assert_eq!(app.times("INFO part"), [&[0; 10][..], &[100; 9], &[200; 2]].concat());
    assert_eq!(app.times("INFO end"), [900]);
}

#[tokio::test(start_paused = true)]
async fn parts_that_miss_the_timeout_all_run_before_a_shutdown_ends() {
    let app = route(&format!(
        "split: {{simple: '${{body}}', parallelProcessing: true, timeout: 50, steps: [{WAIT}, log: part]}}"
    ))
    .await;
    app.send("in", &["100"; 15].join(",")).await;
    assert_eq!(app.times("INFO part"), []);
    app.engine.wiring().lifecycle.idle().await;
    assert_eq!(app.times("INFO part"), [&[100; 10][..], &[200; 5]].concat());
}

#[tokio::test(start_paused = true)]
async fn no_parallel_part_begins_after_one_has_stopped_the_split() {
    let app = route(&format!(
        "split: {{simple: '${{body}}', parallelProcessing: true, stopOnException: true,
                  steps: [log: part, {WAIT}, {FAIL}]}}"
    ))
    .await;
    assert!(app.send("in", &["100"; 30].join(",")).await.fault.is_some());
    app.engine.wiring().lifecycle.idle().await;
    assert_eq!(app.times("INFO part"), [0; 10]);
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_a_parallel_branch_fails_the_exchange() {
    let app = route("multicast: {parallelProcessing: true, steps: [to: log:panic, log: x]}").await;
    assert!(app.send("in", "x").await.fault.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_throttle_gives_each_permit_back_one_period_later() {
    let app = route("throttle: {constant: 2}, log: 'pass ${body}'").await;
    send_at(&app, &[(0, "a"), (400, "b"), (500, "c"), (501, "d"), (502, "e"), (9000, "f")]).await;
    assert_eq!(app.times("INFO pass"), [0, 400, 1000, 1400, 2000, 9000]);
    assert!(app.lines("INFO pass").is_sorted());
}

#[tokio::test(start_paused = true)]
async fn a_throttle_remembers_a_busy_key_among_many() {
    let app = route(
        "throttle: {constant: 1, correlationExpression: {simple: '${body}'}}, log: 'pass ${body}.'",
    )
    .await;
    for key in (0..500).chain([0]) {
        app.send("in", &key.to_string()).await;
    }
    assert_eq!(app.times("INFO pass 0."), [0, 1000]);
    assert_eq!(app.times("INFO pass 499."), [0]);
}

#[tokio::test(start_paused = true)]
async fn a_higher_limit_frees_those_that_wait() {
    let app = route("throttle: {simple: '${body}'}, log: pass").await;
    send_at(&app, &[(0, "1"), (10, "1"), (20, "3")]).await;
    assert_eq!(app.times("INFO pass"), [0, 20, 20]);
}

#[tokio::test(start_paused = true)]
async fn a_concurrent_permit_lasts_until_its_exchange_ends_in_any_way() {
    for end in ["log: end", "stop: {}", FAIL, "to: log:panic"] {
        let throttle = "throttle: {constant: 2, mode: ConcurrentRequests}";
        let app = route(&format!("{throttle}, log: pass, {WAIT}, {end}")).await;
        send_at(&app, &[(0, "60000"), (1, "99"), (2, "50"), (3, "50")]).await;
        assert_eq!(app.times("INFO pass"), [0, 1, 100, 150], "{end}");
    }
}

/// What becomes of each call, in the order they end. One that waits an odd time then fails.
async fn breaker(options: &str, calls: &[(u64, &str)]) -> Vec<String> {
    let app = route(&format!(
        r#"circuitBreaker: {{
             resilience4jConfiguration: {{{options}}},
             steps: [{WAIT}, filter: {{simple: "${{body}} endsWith '1'", steps: [{FAIL}]}}, setBody: {{constant: ok}}],
             onFallback: {{steps: [setBody: {{simple: "${{exception.class.simpleName}}"}}]}}}},
           log: "call ${{body}} ${{exchangeProperty.CamelCircuitBreakerState}}""#
    ))
    .await;
    send_at(&app, calls).await;
    let short = |line: &String| line.replace("INFO call ", "").replace("Exception", "");
    app.lines("INFO call").iter().map(short).collect()
}

const COURSE: &str = r#"slidingWindowSize: 4, minimumNumberOfCalls: 2, waitDurationInOpenState: "10000",
                        permittedNumberOfCallsInHalfOpenState: 1"#;

#[tokio::test(start_paused = true)]
async fn a_breaker_stays_open_for_its_milliseconds_and_then_tries_one_call() {
    let calls = [(0, "1"), (9, "1"), (10_009, "0"), (10_010, "101"), (10_050, "0"), (20_111, "0")];
    assert_eq!(
        breaker(COURSE, &calls).await,
        [
            "IO CLOSED",
            "IO OPEN",
            "CallNotPermitted OPEN",
            "CallNotPermitted HALF_OPEN",
            "IO OPEN",
            "ok CLOSED"
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn a_breaker_may_half_open_with_no_call() {
    // The first call ends long after the circuit has opened.
    let calls = [(0, "15000"), (1, "1"), (9, "1")];
    for (is_automatic, last) in [(false, "ok OPEN"), (true, "ok CLOSED")] {
        let options =
            format!("{COURSE}, automaticTransitionFromOpenToHalfOpenEnabled: {is_automatic}");
        assert_eq!(breaker(&options, &calls).await, ["IO CLOSED", "IO OPEN", last]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_breaker_opens_again_if_its_trial_takes_too_long() {
    let options = format!("{COURSE}, maxWaitDurationInHalfOpenState: 500");
    let calls = [(0, "1"), (9, "1"), (11_000, "900"), (11_499, "0"), (11_500, "0")];
    assert_eq!(
        breaker(&options, &calls).await[2..],
        ["CallNotPermitted HALF_OPEN", "CallNotPermitted OPEN", "ok OPEN"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_breaker_counts_slow_calls_timeouts_and_seconds() {
    let slow = "minimumNumberOfCalls: 1, slowCallRateThreshold: 50, slowCallDurationThreshold: 200";
    assert_eq!(breaker(slow, &[(0, "200"), (300, "202")]).await, ["ok CLOSED", "ok OPEN"]);
    let late = "minimumNumberOfCalls: 1, timeoutEnabled: true";
    assert_eq!(breaker(late, &[(0, "998"), (1, "1002")]).await, ["ok CLOSED", "Timeout OPEN"]);
    let timed = "minimumNumberOfCalls: 2, slidingWindowType: TIME_BASED, slidingWindowSize: 5";
    assert_eq!(
        breaker(timed, &[(0, "1"), (5000, "1"), (9900, "1")]).await,
        ["IO CLOSED", "IO CLOSED", "IO OPEN"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_bulkhead_turns_away_the_call_that_has_waited_too_long() {
    let options =
        "bulkheadEnabled: true, bulkheadMaxConcurrentCalls: 1, bulkheadMaxWaitDuration: 50";
    assert_eq!(
        breaker(options, &[(0, "100"), (10, "0"), (70, "0")]).await,
        ["BulkheadFull CLOSED", "ok CLOSED", "ok CLOSED"]
    );
}

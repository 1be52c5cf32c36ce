//! The exact waits between redeliveries and the error handler's own log lines, on virtual time.

use std::time::Duration;

use crate::engine::App;

/// A route whose second step always fails, after `inside`, under a handler with this policy.
async fn failing(policy: &str, before: &str, inside: &str) -> App {
    App::start(&format!(
        "
- errorHandler: {{defaultErrorHandler: {{redeliveryPolicy: {{{policy}}}}}}}
- from: {{uri: direct:in, steps: [{before} to: direct:fail]}}
- route:
    errorHandler: {{noErrorHandler: {{}}}}
    from:
      uri: direct:fail
      steps: [log: attempt, {inside} throwException: {{exceptionType: java.io.IOException}}]"
    ))
    .await
}

async fn waits(policy: &str, before: &str, inside: &str) -> Vec<u128> {
    let app = failing(policy, before, inside).await;
    app.send("in", "x").await;
    app.times("INFO attempt").windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[tokio::test(start_paused = true)]
async fn each_policy_waits_as_its_formula_says() {
    for (policy, expected) in [
        ("", [1000, 1000, 1000, 1000]),
        ("redeliveryDelay: 0", [0, 0, 0, 0]),
        ("redeliveryDelay: 100, backOffMultiplier: 3", [100, 100, 100, 100]),
        ("redeliveryDelay: 100, useExponentialBackOff: true", [100, 200, 400, 800]),
        ("redeliveryDelay: 5, useExponentialBackOff: true, backOffMultiplier: 1.5", [5, 8, 12, 18]),
        ("redeliveryDelay: 100, useExponentialBackOff: true, backOffMultiplier: 0.5", [100; 4]),
        ("useExponentialBackOff: true, maximumRedeliveryDelay: 2500", [1000, 2000, 2500, 2500]),
        ("redeliveryDelay: 20000, useExponentialBackOff: true", [20_000, 40_000, 60_000, 60_000]),
        ("redeliveryDelay: 90000, useExponentialBackOff: true", [90_000; 4]),
        ("redeliveryDelay: 900, maximumRedeliveryDelay: 300", [300; 4]),
        (
            "redeliveryDelay: 20000, useExponentialBackOff: true, maximumRedeliveryDelay: 0",
            [20_000, 40_000, 80_000, 160_000],
        ),
        ("delayPattern: '2:50;4:90000', maximumRedeliveryDelay: 10", [0, 50, 50, 90_000]),
        ("asyncDelayedRedelivery: true, redeliveryDelay: 7", [7; 4]),
    ] {
        assert_eq!(
            waits(&format!("maximumRedeliveries: 4, {policy}"), "", "").await,
            expected,
            "{policy}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn only_an_asynchronous_wait_lets_the_queue_go_on() {
    for (is_async, expected) in [(true, [0, 0, 1000, 1000]), (false, [0, 1000, 1000, 2000])] {
        let policy = format!("maximumRedeliveries: 1, asyncDelayedRedelivery: {is_async}");
        let app = App::start(&format!(
            "
- errorHandler: {{defaultErrorHandler: {{redeliveryPolicy: {{{policy}}}}}}}
- from: {{uri: direct:in, steps: [to: {{uri: seda:work, pattern: InOnly}}]}}
- from: {{uri: seda:work, steps: [to: direct:fail]}}
- route:
    errorHandler: {{noErrorHandler: {{}}}}
    from:
      uri: direct:fail
      steps: [log: attempt, throwException: {{exceptionType: java.io.IOException}}]"
        ))
        .await;
        app.send("in", "first").await;
        app.send("in", "second").await;
        app.engine.wiring().lifecycle.idle().await;
        assert_eq!(app.times("INFO attempt"), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_clause_inherits_the_switches_of_its_handler_and_not_the_numbers() {
    for (policy, expected) in
        [("{}", [0, 1000, 3000]), ("{redeliveryDelay: 90000}", [0, 60_000, 120_000])]
    {
        let app = App::start(&format!(
            "
- errorHandler:
    defaultErrorHandler:
      redeliveryPolicy: {{maximumRedeliveries: 2, redeliveryDelay: 5, useExponentialBackOff: true, backOffMultiplier: 9}}
- onException: {{exception: [java.io.IOException], redeliveryPolicy: {policy}}}
- from: {{uri: direct:in, steps: [throwException: {{exceptionType: java.io.IOException}}]}}"
        ))
        .await;
        app.send("in", "x").await;
        assert_eq!(app.times("DEBUG Failed delivery"), expected, "{policy}");
    }
}

#[tokio::test(start_paused = true)]
async fn jitter_stays_within_its_factor_of_the_wait_before() {
    let policy =
        "maximumRedeliveries: 50, useCollisionAvoidance: true, collisionAvoidanceFactor: 0.1";
    let waits = [vec![1000], waits(policy, "", "").await].concat();
    assert!(waits.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= pair[0] / 10), "{waits:?}");
    assert!(waits.windows(2).any(|pair| pair[1] > pair[0]));
    assert!(waits.windows(2).any(|pair| pair[1] < pair[0]));
}

#[tokio::test(start_paused = true)]
async fn the_delay_header_replaces_the_formula() {
    let policy = "maximumRedeliveries: 4, redeliveryDelay: 100, useExponentialBackOff: true, \
        maximumRedeliveryDelay: 1000";
    let set = |millis| format!("setHeader: {{name: CamelRedeliveryDelay, constant: {millis}}},");
    let once = |counter, millis| {
        let condition = format!("${{header.CamelRedeliveryCounter}} == {counter}");
        format!("filter: {{simple: '{condition}', steps: [{}]}},", set(millis))
    };
    assert_eq!(waits(policy, &set(5000), "").await, [5000; 4]);
    assert_eq!(waits(policy, "", &once("null", 300)).await, [300, 600, 1000, 1000]);
    assert_eq!(waits(policy, "", &once("2", 0)).await, [100, 200, 0, 100]);
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_ends_the_redeliveries_only_if_the_policy_says_so() {
    for (is_allowed, attempts) in [(true, 4), (false, 2)] {
        let policy = format!("maximumRedeliveries: 3, allowRedeliveryWhileStopping: {is_allowed}");
        let app = failing(&policy, "", "").await;
        let stop = async {
            tokio::time::sleep(Duration::from_millis(1500)).await;
            app.engine.wiring().lifecycle.stopping.cancel();
        };
        assert!(tokio::join!(app.send("in", "x"), stop).0.fault.is_some());
        assert_eq!(app.lines("INFO attempt").len(), attempts);
    }
}

#[tokio::test(start_paused = true)]
async fn the_policy_chooses_what_is_logged() {
    for (policy, start, count) in [
        ("", "DEBUG Failed delivery", 4),
        ("", "ERROR Failed delivery", 1),
        ("retryAttemptedLogLevel: WARN", "WARN Failed delivery", 4),
        ("retryAttemptedLogInterval: 2", "DEBUG Failed delivery", 2),
        ("logRetryAttempted: false", "DEBUG", 0),
        ("retriesExhaustedLogLevel: INFO", "INFO Failed delivery", 1),
        ("logExhausted: false", "ERROR", 0),
    ] {
        let app = failing(&format!("maximumRedeliveries: 3, {policy}"), "", "").await;
        app.send("in", "x").await;
        assert_eq!(app.lines(start).len(), count, "{policy}");
    }
    for (policy, text, is_shown) in [
        ("", "the order", false),
        ("logExhaustedMessageBody: true", "the order", true),
        ("", "test.camel.yaml:3", true),
        ("logExhaustedMessageHistory: false", "test.camel.yaml", false),
    ] {
        let app = failing(policy, "", "").await;
        app.send("in", "the order").await;
        assert_eq!(app.lines("ERROR")[0].contains(text), is_shown, "{policy}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_transacted_split_redelivers_one_call_and_commits_or_rolls_back_all() {
    for (failures, times, rows) in
        [(2, vec![0, 0, 100, 300, 300], "3"), (9, vec![0, 0, 100, 300, 300], "0")]
    {
        let folder = tempfile::tempdir().unwrap();
        let app = App::start(&format!(
            r##"
- beans:
    - name: data
      type: org.springframework.jdbc.datasource.DriverManagerDataSource
      properties: {{url: "jdbc:sqlite:{}"}}
    - name: transactions
      type: org.springframework.jdbc.datasource.DataSourceTransactionManager
      properties: {{dataSource: "#bean:data"}}
- onException:
    exception: [java.io.IOException]
    redeliveryPolicy: {{maximumRedeliveries: 2, redeliveryDelay: 100, useExponentialBackOff: true}}
- from: {{uri: direct:create, steps: [to: "sql:create table line (sku text)"]}}
- from: {{uri: direct:count, steps: [to: "sql:select count(*) from line?outputType=SelectOne"]}}
- from:
    uri: direct:in
    steps:
      - transacted: {{}}
      - split: {{simple: "${{body}}", steps: [to: direct:save]}}
- route:
    errorHandler: {{noErrorHandler: {{}}}}
    from:
      uri: direct:save
      steps:
        - log: attempt
        - filter:
            simple: "${{body}} == 'b' && ${{header.CamelRedeliveryCounter}} != {failures}"
            steps: [throwException: {{exceptionType: java.io.IOException}}]
        - to: "sql:insert into line values (:#${{body}})""##,
            folder.path().join("orders.db").display()
        ))
        .await;
        assert!(app.send("create", "").await.fault.is_none());
        assert_eq!(app.send("in", "a,b,c").await.fault.is_some(), rows == "0");
        assert_eq!(app.times("INFO attempt"), times);
        assert_eq!(app.send("count", "").await.body().to_string(), rows);
    }
}

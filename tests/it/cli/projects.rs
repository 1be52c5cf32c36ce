//! `arriero run` on ordinary Camel projects: Kamelets, contracts, and what needs a JVM.

use super::{TICKS, greetings, run};

const SHOUT: &str = "apiVersion: camel.apache.org/v1
kind: Kamelet
metadata: { name: shout-sink }
spec:
  definition: { properties: { level: { default: INFO } } }
  template:
    from:
      uri: kamelet:source
      steps:
        - log: { message: '¡Hola, ${body}!', loggingLevel: '{{level}}' }
";
const SHOUTS: &str = "- from:
    uri: kamelet:timer-source?message=Ana
    steps:
      - to: kamelet:shout-sink
";

#[test]
fn a_kamelet_is_found_beside_the_routes_or_in_a_folder() {
    for (file, arguments) in [
        ("shout-sink.kamelet.yaml", "."),
        ("shout-sink.kamelet.yaml", "a.camel.yaml"),
        ("kamelets/shout-sink.kamelet.yaml", "."),
        ("own/shout-sink.kamelet.yaml", ". --local-kamelet-dir=none,own"),
    ] {
        let files = [("a.camel.yaml", SHOUTS), (file, SHOUT)];
        let (_, log, errors) = run(&files, &format!("run {arguments} --max-messages=1"));
        assert_eq!(greetings(&log), ["¡Hola, Ana!"], "{file}: {errors}");
    }
}

#[test]
fn a_mistake_in_a_template_is_shown_once_and_where_it_was_written() {
    let routes = format!(
        "{SHOUTS}      - to: kamelet:shout-sink?level=LOUD\n      - to: kamelet:log-sink?showBody=maybe\n      - to: kamelet:delay-action\n"
    );
    let kamelet = format!("{SHOUT}        - setBoddy: {{ constant: x }}\n");
    let (status, _, errors) =
        run(&[("a.camel.yaml", &routes), ("shout-sink.kamelet.yaml", &kamelet)], "run .");
    assert_eq!(status, 1);
    insta::assert_snapshot!(errors);
}

#[test]
fn kamelets_that_use_each_other_without_end_are_refused() {
    let routes = "- routeTemplate: { id: a, from: { uri: 'kamelet:source', steps: [kamelet: a, kamelet: a] } }
- from: { uri: 'direct:in', steps: [kamelet: a] }";
    let (status, _, errors) = run(&[("a.camel.yaml", routes)], "run .");
    assert!(status == 1 && errors.contains("leads to Kamelets without end"), "{errors}");
}

#[test]
fn all_that_needs_a_jvm_is_refused_in_one_list() {
    let routes = "- beans: [{ name: greeter, type: com.acme.Greeter }]
- from:
    uri: timer:t
    steps:
      - setBody: { groovy: body.reverse() }
      - bean: greeter
      - filter: { csimple: '${body} != null', steps: [to: 'bean:greeter'] }
      - unmarshal: { json: { unmarshalType: com.acme.Order } }
      - process: { ref: auditor }
";
    let files = [("a.camel.yaml", routes), ("Greeter.java", "class Greeter {}")];
    let (status, log, errors) = run(&files, "run .");
    assert_eq!((status, log), (1, vec![]));
    insta::assert_snapshot!(errors);
}

#[test]
fn what_a_star_names_besides_the_application_is_passed_over() {
    let files = [
        ("ticks.camel.yaml", TICKS),
        ("application.properties", "name=Ana"),
        ("compose.yaml", "services: {}"),
        ("api.yaml", "openapi: 3.0.0"),
        ("test/server.groovy", ""),
    ];
    let all = "api.yaml application.properties compose.yaml test ticks.camel.yaml";
    let (_, log, errors) = run(&files, &format!("run {all} --max-messages=1"));
    assert_eq!(greetings(&log), ["¡Hola, Ana!"], "{errors}");
}

#[test]
fn an_operation_with_no_route_stops_the_start_outside_the_dev_profile() {
    let contract = r#"{"openapi": "3.0.0", "paths": {"/a": {"get": {"operationId": "getA"}}}}"#;
    let files = [
        ("api.json", contract),
        ("a.camel.yaml", "- rest: { openApi: { specification: api.json } }"),
    ];
    let (status, _, errors) = run(
        &files,
        "run . --profile=prod --prop=camel.server.host=127.0.0.1 --port=0 --max-seconds=1",
    );
    assert!(status == 1 && errors.contains("no route reads from `direct:getA`"), "{errors}");
}

#[test]
fn mounted_files_are_properties() {
    let routes = TICKS
        .replace("{{name}}", "{{name}}, {{title}}, {{secret:db/user}}, {{secret:db/none:nadie}}");
    let properties = "name=Nadie\ncamel.main.cloudPropertiesLocation=conf,absent\n\
        camel.kubernetes-config.mount-path-secrets=secrets";
    let files = [
        ("ticks.camel.yaml", &*routes),
        ("application.properties", properties),
        ("conf/a/name", "Ana\n"),
        ("conf/..data/name", "Old"),
        ("conf/b/more.properties", "title=Dra"),
        ("secrets/db/user", "Beto"),
    ];
    let (_, log, errors) = run(&files, "run . --max-messages=1");
    assert_eq!(greetings(&log), ["¡Hola, Ana, Dra, Beto, nadie!"], "{errors}");
}

#[test]
fn spring_properties_declare_a_data_source() {
    let routes = "- from: { uri: 'timer:t?delay=0', steps: [to: 'sql:SELECT 7?outputType=SelectOne', log: '¡Hola, ${body}!'] }";
    let files = [
        ("a.camel.yaml", routes),
        ("application.properties", "spring.datasource.url=jdbc:sqlite:a.db"),
    ];
    let (_, log, errors) = run(&files, "run . --max-messages=1");
    assert_eq!(greetings(&log), ["¡Hola, 7!"], "{errors}");
}

#[test]
fn stubbed_endpoints_are_queues_that_keep_their_names() {
    let routes =
        "- interceptSendToEndpoint: { uri: 'nats:*', steps: [setBody: { simple: '${body} Paz' }] }
- from:
    uri: kamelet:timer-source?message=Ana&repeatCount=1&period=10
    steps: [to: 'nats:unread', toD: 'pulsar:${body.length()}?producerName=a']
- from: { uri: 'pulsar:7', steps: [log: '¡Hola, ${body}!'] }
- from: { uri: 'nats:7', steps: [log: '¡Hola, stranger!'] }";
    let files = [("a.camel.yaml", routes)];
    for flags in ["--stub=nats,pulsar --prop=camel.component.nats.servers=a", "--stub=nats:*,puls*"]
    {
        let (status, log, errors) = run(&files, &format!("run . --max-messages=2 {flags}"));
        assert_eq!(status, 0, "{errors}");
        assert_eq!(greetings(&log), ["¡Hola, Ana Paz!"], "{flags}");
    }
    let (status, _, errors) = run(&files, "run . --stub=pulsar,nats:7");
    assert!(status == 1 && errors.contains("a.camel.yaml:4"), "{errors}");
}

#[test]
fn stubbing_all_takes_any_component_that_camel_has() {
    let routes = "- from: { uri: 'jms:in', steps: [to: 'direct:next'] }
- from: { uri: 'direct:next', steps: [to: 'amqp:out'] }";
    let (status, _, errors) = run(&[("a.camel.yaml", routes)], "run . --stub=all --max-seconds=1");
    assert_eq!(status, 0, "{errors}");
    let misspelt = routes.replace("amqp", "ampq");
    let (status, _, errors) = run(&[("a.camel.yaml", &misspelt)], "run . --stub=all");
    assert!(status == 1 && errors.contains("`ampq`"), "{errors}");
}

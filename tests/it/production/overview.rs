//! `arriero get`, and who is told the text of a failure.

use super::*;

fn arriero_get(address: &str, arguments: &[&str], login: Option<&str>) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.args(["get", address]).args(arguments);
    let output = command.envs(login.map(|it| ("ARRIERO_AUTHORIZATION", it))).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn get_shows_counts_messages_in_flight_and_the_last_error() {
    let routes =
        ROUTES.replace("java.io.IOException", r#"java.io.IOException, message: "no\e[2Jstock""#);
    let mut app = App::start(App::command(&[("a.camel.yaml", &routes)], "run --observe"));
    for action in ["", "end", "fail"] {
        get(app.routes, &format!("/in?do={action}"));
    }
    let _waiting = ask(app.routes, "/in?do=wait");
    app.process.wait_for("waiting");

    let (has_succeeded, text) = arriero_get(&app.management.port().to_string(), &[], None);
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "ROUTE STATUS TOTAL FAILED HANDLED IN FLIGHT FROM front Started 3 1 1 1 platform-http:///in",
        "-0000000000000002: IOException: no [2Jstock",
        "front: in flight for ",
    ] {
        assert!(has_succeeded && words.contains(expected), "no {expected} in\n{text}");
    }
    let (_, page) = arriero_get(&format!("http://{}/", app.management), &["--json"], None);
    let front = &serde_json::from_str::<Json>(&page).unwrap()["routes"][0];
    assert!(front["oldest"][0]["exchange"].as_str().unwrap().ends_with("03"), "{page}");

    for other in [app.routes, free_address()] {
        let (has_succeeded, text) = arriero_get(&other.to_string(), &[], None);
        assert!(!has_succeeded && text.contains("runs with --observe"), "{text}");
    }
}

#[test]
fn get_logs_in_with_a_variable() {
    let properties = "camel.management.authenticationEnabled=true\n\
        camel.management.basicPropertiesFile=users.txt\n\
        camel.management.authenticationPath=/observe/routes";
    let files = [
        ("a.camel.yaml", ROUTES),
        ("application.properties", properties),
        ("users.txt", "user.ana=pw"),
    ];
    let app = App::start(App::command(&files, "run --observe"));
    let address = app.management.to_string();
    assert!(arriero_get(&address, &[], None).1.contains("401"));
    assert!(arriero_get(&address, &[], Some("Basic YW5hOnB3")).0);
    assert_eq!(get(app.management, "/observe/health").0, 200);
}

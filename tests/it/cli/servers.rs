//! `arriero run` on the consumers of Camel's other HTTP servers.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use super::{command, folder, run};
use crate::process::free_address;

const STEPS: &str = "steps: [setBody: {simple: '${header.name} says ${body} at ${header.CamelHttpUri}+${header.CamelHttpPath}'}]";

#[test]
fn each_is_served_on_the_port_that_it_names() {
    let address = free_address();
    let routes = format!(
        "- from: {{uri: 'netty-http:http://{address}/a?httpMethodRestrict=POST', {STEPS}}}
- from: {{uri: 'undertow:http://{address}/b', {STEPS}}}
- from: {{uri: 'jetty:http://0.0.0.0:{}/p?matchOnUriPrefix=true', {STEPS}}}
- from: {{uri: 'servlet:/d', {STEPS}}}",
        address.port()
    );
    let port = format!("camel.server.port={}", address.port());
    // A servlet has no port of its own, so with it the property must say which.
    for (routes, properties) in [(routes.rsplit_once('\n').unwrap().0, ""), (&routes, &port)] {
        let home = folder(&[("a.camel.yaml", routes), ("application.properties", properties)]);
        let paths = &["/a", "/b", "/p/more", "/camel/d"][..routes.lines().count()];
        let flags = format!("run --profile=prod --max-seconds=30 --max-messages={}", paths.len());
        let mut server = command(&flags).current_dir(&home).stdout(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
        // Even in production, it listens only where the routes say.
        assert!(log.any(|line| line.contains(&address.to_string())));
        for path in paths {
            let mut stream = TcpStream::connect(address).unwrap();
            let head = "Host: a\r\nConnection: close\r\nContent-Length: 2";
            write!(stream, "POST {path}?name=Ana HTTP/1.1\r\n{head}\r\n\r\nhi").unwrap();
            let mut reply = String::new();
            stream.read_to_string(&mut reply).unwrap();
            let rest = if path.ends_with("/more") { "/more" } else { "" };
            assert!(reply.ends_with(&format!("Ana says hi at {path}+{rest}")), "{reply}");
        }
        log.for_each(drop);
        assert!(server.wait().unwrap().success());
    }
}

#[test]
fn what_one_server_cannot_do_is_refused() {
    for (uri, said) in [
        ("undertow:http://127.0.0.1:8082/b", "a second port"),
        ("platform-http:/b", "a second port"),
        ("jetty:https://127.0.0.1:8081/b", "camel.ssl.enabled"),
        ("jetty:http://127.0.0.1:x/b", "not the address of a server"),
    ] {
        let routes = format!(
            "- from: {{uri: 'netty-http:http://127.0.0.1:8081/a', {STEPS}}}\n- from: {{uri: '{uri}', {STEPS}}}"
        );
        let (status, _, errors) = run(&[("a.camel.yaml", &routes)], "run --max-seconds=1");
        assert!(status == 1 && errors.contains(said), "{uri}: {errors}");
    }
}

#[test]
fn rest_operations_on_a_servlet_are_below_its_mapping() {
    let routes = "- rest: {get: [{path: /orders, to: 'direct:a'}]}\n- from: {uri: 'direct:a', steps: [log: a]}";
    let properties = "camel.rest.component=servlet\ncamel.servlet.mapping.context-path=/api/*";
    let output = command("graph")
        .current_dir(
            folder(&[("a.camel.yaml", routes), ("application.properties", properties)]).path(),
        )
        .output()
        .unwrap();
    let graph = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && graph.contains("/api/orders"), "{graph}");
}

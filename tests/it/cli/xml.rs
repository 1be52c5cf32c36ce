//! Routes in XML, in what the conformance cases cannot show: places, Spring's XML and other commands.

use std::fs;

use super::{command, folder, greetings, run};

const SPRING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans">
  <bean id="shop" class="org.springframework.jdbc.datasource.DriverManagerDataSource">
    <property name="url" value="jdbc:sqlite:${file:shop.db}"/>
  </bean>
  <camelContext id="c" errorHandlerRef="retry" xmlns="http://camel.apache.org/schema/spring">
    <propertyPlaceholder id="p" location="classpath:application.properties"/>
    <errorHandler id="retry" type="DeadLetterChannel" deadLetterUri="direct:dead">
      <redeliveryPolicy maximumRedeliveries="2" redeliveryDelay="1"/>
    </errorHandler>
    <errorHandler id="none" type="NoErrorHandler"/>
    <onException>
      <exception>java.lang.IllegalStateException</exception>
      <continued><constant>true</constant></continued>
    </onException>
    <route>
      <from uri="timer:t?delay=0"/>
      <throwException exceptionType="java.lang.IllegalStateException" message="x"/>
      <to uri="direct:fail"/>
    </route>
    <route errorHandlerRef="none">
      <from uri="direct:fail"/>
      <to uri="sql:SELECT 7?dataSource=#shop&amp;outputType=SelectOne"/>
      <log message="¡Hola, {{name}} ${body}!"/>
      <throwException exceptionType="java.io.IOException" message="io"/>
    </route>
    <route><from uri="direct:dead"/><log message="¡Hola, dead!"/></route>
  </camelContext>
</beans>
"#;

fn route(steps: &str) -> String {
    format!("<routes>\n<route><from uri=\"timer:t\"/>\n{steps}\n</route>\n</routes>\n")
}

/// What `lint` prints of a folder with one file.
fn lint(name: &str, text: &str) -> String {
    let project = folder(&[(name, text)]);
    let output = command("lint --runnable").current_dir(&project).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_spring_context_runs_with_its_beans_and_handlers() {
    let saved = format!("\u{feff}{}", SPRING.replace('\n', "\r\n"));
    let files = [("context.xml", &*saved), ("application.properties", "name=Ana")];
    let (status, log, errors) = run(&files, "run . --max-messages 1");
    let attempt = "¡Hola, Ana 7!";
    assert_eq!(greetings(&log), [attempt, attempt, attempt, "¡Hola, dead!"], "{errors}");
    assert_eq!(status, 0);
}

#[test]
fn a_finding_points_into_the_xml() {
    for (steps, place, says) in [
        (r#"<log message="a &amp; &#241; ${bdy}"/>"#, ":3:32", "bdy"),
        ("<setBody><simple><![CDATA[<a>]]><!-- b -->\r\n${bdy}</simple></setBody>", ":4:3", "bdy"),
        (r#"<lgo message="a"/>"#, ":3:2", "did you mean `log`"),
        (r#"<to uri="log:a?a=1&b=2"/>"#, ":3:19", "write `&amp;`"),
        (r#"<log message="a">"#, ":4:1", "not well-formed"),
        ("<log><message>a</message></log>", ":3:7", "as an attribute"),
    ] {
        let output = lint("a.camel.xml", &route(steps));
        assert!(output.contains(&format!("a.camel.xml{place}")), "{steps}: {output}");
        assert!(output.contains(says), "{steps}: {output}");
    }
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let entity = "<!DOCTYPE routes [<!ENTITY a SYSTEM \"secret.txt\">]>";
    let deep = "<step>".repeat(100) + "<stop/>" + &"</step>".repeat(100);
    for (text, says) in [
        (entity.to_owned() + &route("<log message=\"&a;\"/>"), "takes no `DOCTYPE`"),
        (route(&deep), "nests over 66 elements"),
        (route(&"<step>".repeat(100_000)), "xmlDepth"),
        (SPRING.replace("<propertyPlaceholder", "<endpoint"), "Spring's `<endpoint>`"),
        (SPRING.replace("classpath:application", "other"), "Spring's `<propertyPlaceholder>`"),
        (SPRING.replace("id=\"c\"", "trace=\"true\""), "`trace` on a `camelContext`"),
        (SPRING.replace("id=\"retry\"", "id=\"other\""), "the error handler `retry`"),
    ] {
        let output = lint("context.xml", &text);
        assert!(output.contains(says), "{says}: {output:.600}");
    }
}

#[test]
fn other_xml_is_no_route_file() {
    for text in [
        "<project><camel.version>4.22.3</camel.version></project>",
        "<routes><route><stop>Puebla</stop></route></routes>",
        "<!-- <route><from/></route> --><order><from>Ana</from></order>",
    ] {
        assert!(lint("data.xml", text).contains("0 route files"), "{text}");
    }
}

#[test]
fn a_comment_allows_a_rule_and_no_fix_edits_xml() {
    let unset = r#"<log message="${variable.batch}"/>"#;
    assert!(lint("a.camel.xml", &route(unset)).contains("[never-set]"));
    let allowed = route(&format!("<!-- arriero: allow never-set -->\n{unset}"));
    assert!(lint("a.camel.xml", &allowed).contains("0 errors and 0 warnings in 1 route file"));

    let misspelt = route("<setBdy><constant>a</constant></setBdy>");
    let project = folder(&[("a.camel.xml", &misspelt)]);
    assert!(!command("lint --fix").current_dir(&project).output().unwrap().status.success());
    assert_eq!(fs::read_to_string(project.path().join("a.camel.xml")).unwrap(), misspelt);
}

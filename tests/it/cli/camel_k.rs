//! `arriero run` on the resources of Camel K.

use super::{greetings, run};

const INTEGRATION: &str = "apiVersion: camel.apache.org/v1
kind: Integration
metadata: { name: greeter }
spec:
  dependencies: ['camel:timer']
  flows:
    - from: { uri: 'timer:t?delay=0', steps: [log: '¡Hola, {{name}} {{title}}!'] }
  configuration: [{ type: property, value: title=Dra }]
  traits:
    camel: { properties: [name = Ana] }
";

#[test]
fn an_integration_runs_its_flows_with_its_properties() {
    let files = [("greeter.yaml", INTEGRATION)];
    for (flags, greeting) in [("", "¡Hola, Ana Dra!"), (" --prop=name=Paz", "¡Hola, Paz Dra!")] {
        let (_, log, errors) = run(&files, &format!("run --max-messages=1{flags}"));
        assert_eq!((greetings(&log), &*errors), (vec![greeting], ""));
    }
}

#[test]
fn a_trait_is_refused_only_if_it_could_change_a_result() {
    for (name, status, said) in
        [("prometheus", 0, "outside a cluster"), ("mount", 1, "the trait `mount`")]
    {
        let text = format!("{INTEGRATION}    {name}: {{ enabled: true }}\n");
        let (actual, _, errors) = run(&[("greeter.yaml", &text)], "run --max-messages=1");
        assert!(actual == status && errors.contains(said), "{errors}");
    }
}

#[test]
fn a_kamelet_binding_is_a_pipe() {
    let binding = "apiVersion: camel.apache.org/v1alpha1
kind: KameletBinding
metadata: { name: greeter }
spec:
  source:
    ref: { kind: Kamelet, apiVersion: camel.apache.org/v1alpha1, name: timer-source }
    properties: { message: Ana }
  sink: { uri: 'direct:greet' }
";
    let routes = "- from: { uri: 'direct:greet', steps: [log: '¡Hola, ${body}!'] }";
    let (_, log, errors) =
        run(&[("b.yaml", binding), ("a.camel.yaml", routes)], "run --max-messages=1");
    assert_eq!(greetings(&log), ["¡Hola, Ana!"], "{errors}");
}

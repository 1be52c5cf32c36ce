//! Requests against the schemas of an OpenAPI contract. The Camel of the recordings cannot serve one.

use bytes::Bytes;
use http::Request;

use super::*;

const CONTRACT: &str = r##"
openapi: VERSION
info: { title: Shop, version: "1" }
paths:
  /orders/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer, minimum: 1 } }]
    put:
      operationId: put
      parameters:
        - { name: view, in: query, schema: { type: string, enum: [short, long], default: short } }
        - { name: sizes, in: query, schema: { type: array, items: { type: number } } }
        - { name: X-Rush, in: header, schema: { type: boolean } }
      requestBody:
        content:
          application/json: { schema: { $ref: "#/components/schemas/Order" } }
          text/plain: { schema: { type: string } }
      responses: { 200: { description: Done } }
components:
  schemas:
    Order:
      type: object
      required: [number, sku]
      properties:
        number: { type: integer, readOnly: true }
        sku: { type: string, pattern: "^[A-Z]" }
        note: NOTE
        nullable: { type: integer }
        parts: { type: array, items: { $ref: "#/components/schemas/Order" } }
"##;

async fn serving(version: &str, note: &str, checks: bool) -> App {
    let contract = CONTRACT.replace("VERSION", version).replace("NOTE", note);
    let home = crate::folders::folder([("api.yaml", contract)]);
    let routes = format!(
        "- rest: {{ clientRequestValidation: {checks}, openApi: {{ specification: 'file:{}' }} }}\n\
         - from: {{ uri: 'direct:put', steps: [setBody: {{ constant: taken }}] }}",
        home.path().join("api.yaml").display()
    );
    App::start(&routes, &[]).await
}

async fn put(app: &App, path: &str, headers: &[(&str, &str)], body: &str) -> String {
    let request = Request::put(format!("/orders/{path}"));
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let reply =
        app.server().call(request.body(Bytes::from(body.to_owned())).unwrap()).await.unwrap();
    format!("{} {}", reply.status().as_u16(), String::from_utf8_lossy(reply.body()))
}

const JSON: (&str, &str) = ("Content-Type", "application/json; charset=utf-8");
const ORDER: &str = r#"{"sku":"A1","note":null}"#;

#[tokio::test]
async fn a_request_that_breaks_a_schema_is_told_where() {
    for (version, note) in
        [("3.0.3", "{ type: string, nullable: true }"), ("3.1.0", "{ type: [string, 'null'] }")]
    {
        let app = serving(version, note, true).await;
        for (path, headers, body, expected) in [
            ("7?view=long&sizes=1,2.5", &[JSON, ("X-Rush", "true")][..], ORDER, "200 taken"),
            ("7?sizes=1&sizes=2", &[JSON], "", "200 taken"),
            ("7", &[("Content-Type", "text/plain")], "a note", "200 taken"),
            ("x", &[JSON], ORDER, "400 id: string found, integer expected"),
            ("0", &[JSON], ORDER, "400 id: must have a minimum value of 1"),
            ("7?view=all", &[JSON], ORDER, "400 view: does not have a value in the enumeration"),
            ("7?sizes=1&sizes=x", &[JSON], ORDER, "400 sizes[1]: string found, number expected"),
            ("7", &[JSON, ("X-Rush", "1")], ORDER, "400 X-Rush: integer found, boolean expected"),
            ("7", &[JSON], "{}", "400 $: required property 'sku' not found"),
            ("7", &[], "{}", "400 $: required property 'sku' not found"),
            ("7", &[("Content-Type", "*/*")], "{}", "400 $: required property 'sku' not found"),
            ("7", &[], "{", "400 Invalid JSon payload."),
            ("7", &[JSON], r#"{"sku":"A","nullable":null}"#, "400 $.nullable: null found"),
            (
                "7",
                &[JSON],
                r#"{"sku":"A","parts":[{"sku":"b"}]}"#,
                "400 $.parts[0].sku: does not match",
            ),
        ] {
            let answer = put(&app, path, headers, body).await;
            assert!(answer.starts_with(expected), "{version} {path} {body}: {answer}");
        }
    }
}

#[tokio::test]
async fn nothing_is_checked_unless_that_is_asked_for() {
    let app = serving("3.0.3", "{ $ref: 'elsewhere.yaml' }", false).await;
    assert_eq!(put(&app, "x", &[JSON], "{}").await, "200 taken");
}

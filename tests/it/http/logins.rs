//! Tokens under load, a proxy that tunnels, and the claims of a caller's token.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures_util::future::join_all;
use ring::hmac;
use serde_json::{Value as Json, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::*;

const KEYS: &str = "tests/fixtures/keys";

/// Gives out the tokens `t1`, `t2`… after a pause, and answers `/api` with the token it was sent.
const ISSUER: &str = r#"
- from:
    uri: platform-http:/token
    steps:
      - setVariable: { name: "global:count", simple: "${sum(${variable.global:count},1)}" }
      - log: asked for a token
      - delay: { constant: 200 }
      - setHeader: { name: CamelHttpResponseCode, constant: "{{status:200}}" }
      - setHeader: { name: Location, constant: /api }
      - setBody: { simple: '{"access_token":"t${variable.global:count}","expires_in":60}' }
- from: { uri: "platform-http:/api", steps: [log: called, setBody: { simple: "${header.Authorization}" }] }
- from:
    uri: platform-http:/moved
    steps:
      - setHeader: { name: CamelHttpResponseCode, constant: 307 }
      - setHeader: { name: Location, simple: "http://${header.to}/api" }
"#;

async fn issuer(properties: &[&str]) -> App {
    App::start(ISSUER, &[&["camel.variable.count=0"], properties].concat()).await
}

fn with_oauth2(issuer: &App, path: &str) -> String {
    let at = issuer.address();
    calling(&format!(
        "http://{at}{path}&followRedirects=true&oauth2CacheTokens=true&oauth2ClientId=shop\
         &oauth2ClientSecret=hunter2&oauth2TokenEndpoint=http://{at}/token"
    ))
}

fn count(app: &App, line: &str) -> usize {
    app.log.borrow().matches(line).count()
}

#[tokio::test]
async fn calls_share_one_token_and_renew_it_once_before_it_ends() {
    let issuer = issuer(&[]).await;
    let margin = "/api?oauth2CachedTokensExpirationMarginSeconds=57";
    let app = App::start(&with_oauth2(&issuer, margin), &[]).await;
    let together = || async {
        Vec::from_iter(join_all((0..20).map(|_| app.send(""))).await.iter().map(outcome))
    };
    assert_eq!(together().await, ["Bearer t1"; 20]);
    tokio::time::sleep(std::time::Duration::from_secs(3)).await;
    assert_eq!(together().await, ["Bearer t2"; 20]);
    assert_eq!(count(&issuer, "asked for a token"), 2);
}

#[tokio::test]
async fn calls_share_a_refusal_which_shows_no_secret_and_is_not_followed() {
    let issuer = issuer(&["status=307"]).await;
    let app = App::start(&with_oauth2(&issuer, "/api?httpMethod=POST"), &[]).await;
    for exchange in join_all((0..20).map(|_| app.send(""))).await {
        assert_eq!(outcome(&exchange), "ClientProtocolException");
    }
    assert_eq!((count(&issuer, "asked for a token"), count(&issuer, "called")), (1, 0));
    assert!(count(&app, "Status Code: 307") > 0 && count(&app, "hunter2") == 0);
}

#[tokio::test]
async fn a_token_follows_a_redirect_only_to_its_own_server() {
    let (issuer, other) = (issuer(&[]).await, issuer(&[]).await);
    for (target, seen) in [(&issuer, "Bearer t1"), (&other, "")] {
        let path = format!("/moved?to={}", target.address());
        let app = App::start(&with_oauth2(&issuer, &path), &[]).await;
        assert_eq!(outcome(&app.send("").await).replace("null", ""), seen);
        assert_eq!(count(target, "called"), 1);
    }
}

#[tokio::test]
async fn data_does_not_choose_who_gets_the_secret() {
    let issuer = issuer(&[]).await;
    let routes = with_oauth2(&issuer, "/api?n=1").replace("[to:", "[toD:");
    let app = App::start(&routes.replace("/token", "/${body}"), &[]).await;
    assert_eq!(outcome(&app.send("token").await), "ResolveEndpointFailedException");
    assert_eq!(count(&issuer, "asked for a token"), 0);
}

/// A proxy that tunnels one connection to `server`, and returns the head of its request.
async fn tunnel(listener: TcpListener, server: SocketAddr) -> String {
    let mut client = BufReader::new(listener.accept().await.unwrap().0);
    let mut head = String::new();
    while client.read_line(&mut head).await.unwrap() > 2 {}
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
    let mut server = TcpStream::connect(server).await.unwrap();
    tokio::spawn(async move { tokio::io::copy_bidirectional(&mut client, &mut server).await });
    head
}

#[tokio::test]
async fn through_a_tunnel_each_login_reaches_only_its_own_party() {
    let echo = r#"- from: { uri: "platform-http:/a", steps: [setBody: { simple: "${header.Authorization}|${header.Proxy-Authorization}" }] }"#;
    let store = format!("camel.ssl.keyStore={KEYS}/server.p12");
    let tls = ["camel.ssl.enabled=true", &store, "camel.ssl.keystorePassword=secret"];
    let server = App::start(echo, &tls).await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let routes = calling(&format!(
        "https://{}/a?authBearerToken=t0k&proxyHost=127.0.0.1&proxyPort={}\
         &proxyAuthUsername=ana&proxyAuthPassword=pw",
        server.address(),
        listener.local_addr().unwrap().port()
    ));
    let head = tokio::spawn(tunnel(listener, server.address()));
    let trust = format!("camel.ssl.trustStore={KEYS}/server.p12");
    let global = "camel.component.https.useGlobalSslContextParameters=true";
    let trusting = [&trust, "camel.ssl.trustStorePassword=secret", global];
    let app = App::start(&routes, &[tls, trusting].concat()).await;
    assert_eq!(outcome(&app.send("").await), "Bearer t0k|");
    let head = head.await.unwrap();
    assert!(head.starts_with(&format!("CONNECT {} ", server.address())), "{head}");
    assert!(head.contains("Basic YW5hOnB3") && !head.contains("t0k"), "{head}");
}

fn token(header: Json, claims: Json) -> String {
    let signed = [header, claims].map(|it| BASE64_URL_SAFE_NO_PAD.encode(it.to_string())).join(".");
    let key = hmac::Key::new(hmac::HMAC_SHA256, "0123456789abcdef".repeat(2).as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(hmac::sign(&key, signed.as_bytes())))
}

fn jwt_properties(group: &str, more: &[&str]) -> Vec<String> {
    let store = format!("jwtKeystorePath={KEYS}/jwt.p12");
    let own =
        ["authenticationEnabled=true", "jwtKeystoreType=jks", &store, "jwtKeystorePassword=secret"];
    own.iter().chain(more).map(|property| format!("camel.{group}.{property}")).collect()
}

async fn status(app: &App, path: &str, token: &str) -> u16 {
    let request = http::Request::get(path).header("Authorization", format!("Bearer {token}"));
    app.server().call(request.body(Default::default()).unwrap()).await.unwrap().status().as_u16()
}

/// [`Server::call`] is no connection from this machine.
#[tokio::test]
async fn only_a_caller_who_has_logged_in_is_told_the_text_of_a_failure() {
    let routes = "- from: { uri: 'direct:in', steps: [throwException: { exceptionType: java.io.IOException, message: card 4111 }] }";
    for (is_protected, expected) in [(true, "IOException: card 4111"), (false, "IOException")] {
        let port = format!("port={}", crate::process::free_address().port());
        let is_on = format!("authenticationEnabled={is_protected}");
        let more = ["jwtIssuer=id", "enabled=true", "metricsEnabled=true", &port, &is_on];
        let mut properties = jwt_properties("management", &more);
        properties.extend([format!("camel.server.{port}"), "camel.metrics.enabled=true".into()]);
        let app = App::start(routes, &Vec::from_iter(properties.iter().map(String::as_str))).await;
        app.send("").await;
        let login = format!("Bearer {}", token(json!({"alg": "HS256"}), json!({"iss": "id"})));
        let request = http::Request::get("/observe/routes").header("Authorization", login);
        let page = app.server().call(request.body(Default::default()).unwrap()).await.unwrap();
        let page: Json = serde_json::from_slice(page.body()).unwrap();
        assert_eq!(page["routes"][0]["lastError"]["error"], expected);
    }
}

const OPEN: &str = r#"- from: { uri: "platform-http:/a", steps: [setBody: { constant: ok }] }"#;

#[tokio::test]
async fn a_token_must_be_from_the_issuer_and_for_one_of_the_audiences() {
    let properties = jwt_properties("server", &["jwtIssuer=id", "jwtAudience=shop, till"]);
    let app = App::start(OPEN, &Vec::from_iter(properties.iter().map(String::as_str))).await;
    let hs256 = || json!({"alg": "HS256"});
    let good = || json!({"iss": "id", "aud": "till"});
    for (header, claims, expected) in [
        (hs256(), good(), 200),
        (hs256(), json!({"iss": "id", "aud": ["bank", "shop"]}), 200),
        (hs256(), json!({"iss": "id", "aud": "bank"}), 401),
        (hs256(), json!({"iss": "id"}), 401),
        (hs256(), json!({"iss": "other", "aud": "shop"}), 401),
        (hs256(), json!({"aud": "shop"}), 401),
        (hs256(), json!({"iss": "id", "aud": "shop", "exp": "never"}), 401),
        (json!({"alg": "RS256"}), good(), 401),
        (json!({"alg": "HS256", "crit": ["b64"]}), good(), 401),
    ] {
        let token = token(header.clone(), claims.clone());
        assert_eq!(status(&app, "/a", &token).await, expected, "{header} {claims}");
    }
}

#[test]
fn tokens_need_an_issuer_or_an_audience() {
    let mut project = Project::default();
    project.add_routes("test.camel.yaml", OPEN);
    jwt_properties("server", &[]).iter().for_each(|property| project.set_property(property));
    let (_, diagnostics) = analyze(project, &registry());
    assert!(
        diagnostics[0].message.contains("needs `jwtIssuer` or `jwtAudience`"),
        "{diagnostics:?}"
    );
}

#[tokio::test]
async fn the_management_server_checks_its_own_callers_on_either_port() {
    let [routes, other, shared] = [(); 3].map(|()| crate::process::free_address());
    for (server, management) in [(routes, other), (shared, shared)] {
        let port = format!("port={}", management.port());
        let more = ["jwtIssuer=id", "enabled=true", "healthCheckEnabled=true", &port];
        let mut properties = jwt_properties("management", &more);
        properties.push(format!("camel.server.port={}", server.port()));
        let app = App::start(OPEN, &Vec::from_iter(properties.iter().map(String::as_str))).await;
        assert_eq!(status(&app, "/a", "none").await, 200);
        let good = token(json!({"alg": "HS256"}), json!({"iss": "id"}));
        for (token, expected) in [(&*good, "UP"), ("none", "HttpOperationFailedException")] {
            let address = format!(
                "http://{management}/observe/health?httpMethod=GET&authBearerToken={token}"
            );
            let caller = App::start(&calling(&address), &[]).await;
            assert!(outcome(&caller.send("").await).contains(expected), "{management} {token}");
        }
    }
}

use super::{relay, start_trusting};
use crate::faults::app::{App, home};
use crate::servers::{Kind, PASSWORD, Server, USER};

fn over_tls(server: &Server, domain: &str) -> String {
    let (starting, secure) = (server.more_ports[1], server.more_ports[3]);
    let to = format!("to=ana@{domain}");
    [
        relay(
            "starttls",
            &format!(
                "smtp://{USER}:{PASSWORD}@127.0.0.1:{starting}?{to}&mail.smtp.starttls.enable=true"
            ),
        ),
        relay("smtps", &format!("smtps://{USER}@127.0.0.1:{secure}?{to}&password={PASSWORD}")),
        relay("wrong", &format!("smtps://{USER}@127.0.0.1:{secure}?{to}&password=wrong")),
    ]
    .concat()
}

#[test]
#[ignore = "needs Mailpit"]
fn mail_goes_over_tls_only_to_a_server_that_is_trusted() {
    let server = Server::shared(Kind::Mailpit);
    let domain = server.domain();
    let home = home(&over_tls(server, &domain));
    let stranger = App::start(&home);
    for path in ["/starttls", "/smtps"] {
        let reply = stranger.call(path, "secret");
        assert!(reply.contains("SSLHandshakeException"), "{reply}");
    }

    let (app, _home) = start_trusting(&over_tls(server, &domain), &server.file("server.crt"));
    assert_eq!(app.call("/starttls", "first"), "first");
    assert_eq!(app.call("/smtps", "second"), "second");
    let reply = app.call("/wrong", "third");
    assert!(reply.starts_with("jakarta.mail.AuthenticationFailedException"), "{reply}");
    let texts = |instance| {
        Vec::from_iter(server.mails(&domain, instance).iter().map(|it| it["Text"].to_string()))
    };
    assert_eq!(texts(1), [r#""first\r\n""#]);
    assert_eq!(texts(2), [r#""second\r\n""#]);
}

#[test]
#[ignore = "needs Mailpit"]
fn a_kept_connection_that_the_server_has_closed_fails_no_mail() {
    let mut server = Server::private(Kind::Mailpit);
    let domain = server.domain();
    let home = home(&relay("send", &format!("smtp://127.0.0.1:{}?to=ana@{domain}", server.port)));
    let app = App::start(&home);
    assert_eq!(app.call("/send", "before"), "before");
    server.stop();
    server.start();
    assert_eq!(app.call("/send", "after"), "after");
    assert_eq!(server.mails(&domain, 0).len(), 2);
}

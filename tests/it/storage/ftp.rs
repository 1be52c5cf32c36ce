use std::fs;

use super::{relay, start_trusting};
use crate::faults::app::{App, home, post, visible};
use crate::process::eventually;
use crate::servers::{Kind, PASSWORD, Server, USER};

/// vsftpd has no `MLSD`, and its implicit port wants each transfer to resume the TLS session.
#[test]
#[ignore = "needs vsftpd"]
fn files_go_there_and_back_in_every_mode() {
    let server = Server::shared(Kind::Vsftpd);
    let (explicit, implicit) = (server.port, server.more_ports[0]);
    let store = server.file("trust.p12");
    let store = format!(
        "ftpClient.trustStore.file={}&ftpClient.trustStore.password={PASSWORD}",
        store.display()
    );
    for (scheme, port, options) in [
        ("ftp", explicit, "passiveMode=false".to_owned()),
        ("ftps", explicit, "passiveMode=false".to_owned()),
        ("ftps", explicit, format!("passiveMode=true&{store}")),
        ("ftps", implicit, "passiveMode=true&implicit=true".to_owned()),
    ] {
        let (name, folder) = server.sftp_folder();
        let uri = format!("{scheme}://127.0.0.1:{port}/{name}/a [b]*?{options}");
        let routes = relay("put", &format!("{uri}&fileName=-año 1.txt"))
            + &format!(
                "- from: {{uri: '{uri}&move=done&delay=20&initialDelay=0', steps: [log: 'read ${{file:name}} ${{body}}']}}"
            );
        let (mut app, _home) = start_trusting(&routes, &server.file("server.crt"));
        for body in ["first", "second"] {
            assert_eq!(app.call("/put", body), body, "{uri}");
            app.process.wait_for(&format!("read -año 1.txt {body}"));
            let moved = folder.join("a [b]*/done/-año 1.txt");
            eventually(|| fs::read_to_string(&moved).is_ok_and(|text| text == body));
        }
        assert!(visible(folder.join("a [b]*")).is_empty());
        assert!(app.logged("WARN").is_empty(), "{:?}", app.process.log);
    }
}

#[test]
#[ignore = "needs vsftpd"]
fn a_name_from_a_message_cannot_start_a_command() {
    let server = Server::shared(Kind::Vsftpd);
    let (name, folder) = server.sftp_folder();
    fs::write(folder.join("kept"), "x").unwrap();
    let home =
        home(&relay("put", &format!("ftp://127.0.0.1:{}/{name}?fileName=${{body}}", server.port)));
    let app = App::start(&home);
    let reply = app.call("/put", "a\r\nDELE kept");
    assert!(reply.contains("A name cannot hold a line break"), "{reply}");
    assert_eq!(app.call("/put", "b"), "b");
    assert_eq!(visible(&folder), ["b", "kept"]);
}

#[test]
#[ignore = "needs pyftpdlib"]
fn a_folder_that_another_connection_makes_is_no_reason_to_stop_renaming() {
    let server = Server::shared(Kind::Pyftpdlib);
    let (name, folder) = server.sftp_folder();
    let uri = format!(
        "ftp://{USER}@127.0.0.1:{}/{name}?password={PASSWORD}&fileName=${{body}}",
        server.port
    );
    let home = home(&relay("put", &uri));
    let mut app = App::start(&home);
    let address = app.address;
    for round in 0..10 {
        std::thread::scope(|scope| {
            for file in 0..4 {
                scope.spawn(move || post(address, "/put", &format!("{round}/{file}")));
            }
        });
        assert_eq!(visible(folder.join(round.to_string())).len(), 4);
    }
    app.end("TERM");
    assert_eq!(app.logged("WARN"), [""; 0]);
}

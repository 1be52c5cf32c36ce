//! Messages that appear on a JMS or an MQTT broker. Neither its CPU time nor the sender's counts.

use std::io::{Seek, Write};
use std::process::Command;

use super::files::line;
use super::in_process::received;
use crate::Bench;
use crate::program::{BenchProcess, Side, routes};
use crate::servers::{Kind, PASSWORD, Server, USER};

pub fn jms(bench: &mut Bench) {
    let broker = Server::private(Kind::Artemis);
    let feeder = BenchProcess::start(Side::Arriero, routes("jms-feeder"), &login(&broker));
    compare(bench, "JMS", &broker, |queue, count| {
        let url = format!("http://{}/fill?queue={queue}&count={count}", feeder.address);
        let type_header = "Content-Type: text/plain";
        run(Command::new("curl").args([
            "-fsS",
            "-o/dev/null",
            "-H",
            type_header,
            "-d",
            &line(4001),
            &url,
        ]));
    });
}

pub fn mqtt(bench: &mut Bench) {
    let broker = Server::private(Kind::Mosquitto);
    compare(bench, "MQTT", &broker, |topic, count| {
        let arguments =
            format!("-h 127.0.0.1 -p {} -u {USER} -P {PASSWORD} -q 1 -t {topic} -l", broker.port);
        let mut lines = tempfile::tempfile().unwrap();
        lines.write_all(format!("{}\n", line(4001).trim_end()).repeat(count).as_bytes()).unwrap();
        lines.rewind().unwrap();
        run(Command::new("mosquitto_pub").args(arguments.split(' ')).stdin(lines));
    });
}

fn login(broker: &Server) -> Vec<String> {
    let url = format!("url=tcp://127.0.0.1:{}", broker.port);
    vec![url, format!("user={USER}"), format!("password={PASSWORD}")]
}

fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// Measures the routes named after the protocol, while `send` puts messages at an address.
fn compare(bench: &mut Bench, protocol: &str, broker: &Server, send: impl Fn(&str, usize)) {
    let (read, relayed) = (bench.size(20_000), bench.size(2_000));
    let start = |side| {
        let mut properties = login(broker);
        properties.extend([
            format!("side={side:?}"),
            format!("read={read}"),
            format!("relayed={relayed}"),
        ]);
        BenchProcess::start(side, routes(&protocol.to_lowercase()), &properties)
    };
    let mut all: Vec<_> = bench.runtimes().into_iter().map(start).collect();
    let rows = [
        (format!("{protocol} in"), "read", read),
        (format!("{protocol} in, {protocol} out, each message acknowledged"), "relay", relayed),
    ];
    for (row, address, count) in rows {
        let samples = bench.compare(&mut all, |program| {
            let address = format!("{:?}-{address}", program.side);
            program.measure(count, |program| {
                send(&address, count);
                received(program);
            })
        });
        bench.report.rate(&row, &samples);
    }
}

//! Messages of 1 kB from and to FTP, S3, SQS and mail servers. The server's CPU time does not count.

use std::fs;

use super::files::line;
use super::in_process::received;
use crate::Bench;
use crate::process::eventually;
use crate::program::{BenchProcess, BySide, Side, routes};
use crate::servers::{Kind, PASSWORD, Server, USER};
use crate::storage_servers::http;

const COUNT: usize = 1000;

fn body() -> String {
    line(4001).repeat(10)
}

/// Starts each runtime with the endpoints that it reads and writes.
fn start(bench: &Bench, endpoints: impl Fn(Side) -> [String; 2]) -> Vec<BenchProcess> {
    let start = |side| {
        let [source, destination] = endpoints(side);
        let count = format!("count={}", bench.size(COUNT));
        let properties = [format!("in={source}"), format!("out={destination}"), count];
        BenchProcess::start(side, routes("storage"), &properties)
    };
    bench.runtimes().into_iter().map(start).collect()
}

/// Two new places on a server for each side: one to read, and one to write.
fn places<T>(bench: &Bench, new: impl Fn() -> T) -> BySide<[T; 2]> {
    bench.runtimes().into_iter().map(|side| (side, [new(), new()])).collect()
}

fn read(
    bench: &mut Bench,
    title: &str,
    all: &mut [BenchProcess],
    fill: impl Fn(Side, usize),
    is_empty: impl Fn(Side) -> bool,
) {
    let count = bench.size(COUNT);
    let samples = bench.compare(all, |program| {
        // It is paused meanwhile, so that it finds every message waiting.
        program.process.signal("STOP");
        fill(program.side, count);
        program.measure(count, |program| {
            program.process.signal("CONT");
            received(program);
            eventually(|| is_empty(program.side));
        })
    });
    bench.report.rate(title, &samples);
}

fn write(bench: &mut Bench, title: &str, all: &mut [BenchProcess]) {
    let count = bench.size(COUNT);
    let samples = bench.compare(all, |program| {
        program.measure(count, |program| {
            let text = "Content-Type: text/plain\r\n";
            let (status, reply) =
                http(program.address.port(), "POST /send", text, &body()).unwrap();
            assert_eq!(status, 200, "{reply}");
        })
    });
    bench.report.rate(title, &samples);
}

pub fn ftp(bench: &mut Bench) {
    let server = Server::private(Kind::Pyftpdlib);
    let folders = places(bench, || server.sftp_folder());
    let mut all = start(bench, |side| {
        let options = format!("password={PASSWORD}&binary=true&passiveMode=true&stepwise=false");
        let [source, destination] = folders[&side]
            .each_ref()
            .map(|(name, _)| format!("ftp://{USER}@127.0.0.1:{}/{name}?{options}", server.port));
        [source + "&delete=true&delay=100", destination]
    });
    let fill = |side, count| {
        for number in 0..count {
            fs::write(folders[&side][0].1.join(format!("{number}")), body()).unwrap();
        }
    };
    let files = |side, which: usize| fs::read_dir(&folders[&side][which].1).unwrap().count();
    read(bench, "FTP in, each file deleted", &mut all, fill, |side| files(side, 0) == 0);
    write(bench, "FTP out", &mut all);
    assert!(all.iter().all(|program| files(program.side, 1) == bench.size(COUNT)));
}

pub fn s3(bench: &mut Bench) {
    let server = Server::private(Kind::Seaweedfs);
    let buckets = places(bench, || server.bucket());
    let mut all = start(bench, |side| {
        let [source, destination] = buckets[&side]
            .each_ref()
            .map(|bucket| format!("aws2-s3:{bucket}?{}", server.aws_options()));
        [source + "&greedy=true&maxMessagesPerPoll=50", destination]
    });
    let fill = |side, count| server.fill_bucket(&buckets[&side][0], count, |_| body());
    let objects = |side, which: usize| server.keys(&buckets[&side][which]).len();
    read(bench, "S3 in, each object deleted", &mut all, fill, |side| objects(side, 0) == 0);
    write(bench, "S3 out", &mut all);
    assert!(all.iter().all(|program| objects(program.side, 1) == bench.size(COUNT)));
}

pub fn sqs(bench: &mut Bench) {
    let server = Server::private(Kind::Elasticmq);
    let queues = places(bench, || server.queue());
    let mut all = start(bench, |side| {
        let [source, destination] = queues[&side]
            .each_ref()
            .map(|queue| format!("aws2-sqs:{queue}?{}", server.aws_options()));
        [source + "&greedy=true&maxMessagesPerPoll=10", destination]
    });
    let fill = |side, count| server.fill_queue(&queues[&side][0], (0..count).map(|_| body()));
    let messages = |side, which: usize| server.queued(&queues[&side][which]);
    read(bench, "SQS in, each message deleted", &mut all, fill, |side| messages(side, 0) == 0);
    write(bench, "SQS out", &mut all);
    assert!(all.iter().all(|program| messages(program.side, 1) >= bench.size(COUNT)));
}

pub fn smtp(bench: &mut Bench) {
    let server = Server::private(Kind::Mailpit);
    let mail = format!("smtp://127.0.0.1:{}?to=ana@example.test&subject=Order", server.port);
    let mut all = start(bench, |_| ["direct:unused".into(), mail.clone()]);
    write(bench, "Mail out", &mut all);
}

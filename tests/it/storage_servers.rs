//! What a test does to the FTP, mail, S3 and SQS servers without any of arriero's code.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::thread;

use serde_json::{Value as Json, json};

use crate::servers::{PASSWORD, Server, USER};

/// The status and the body of the reply to a request.
pub fn http(port: u16, start: &str, headers: &str, body: &str) -> io::Result<(u16, String)> {
    let mut stream = TcpStream::connect(("127.0.0.1", port))?;
    let head = format!("Host: 127.0.0.1:{port}\r\n{headers}Content-Length: {}", body.len());
    stream.write_all(format!("{start} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes())?;
    let mut reply = String::new();
    stream.read_to_string(&mut reply)?;
    let status = reply.get(9..12).and_then(|status| status.parse().ok());
    let parts = status.zip(reply.split_once("\r\n\r\n"));
    parts.map(|(status, (_, body))| (status, body.into())).ok_or(io::ErrorKind::InvalidData.into())
}

impl Server {
    /// The options that lead an `aws2-s3` or `aws2-sqs` endpoint here, and nowhere else.
    pub fn aws_options(&self) -> String {
        let keys = format!("accessKey={USER}&secretKey={PASSWORD}&region=us-east-1");
        format!("{keys}&overrideEndpoint=true&uriEndpointOverride=http://127.0.0.1:{}", self.port)
    }

    /// A request to the S3 server, such as `GET /bucket/key`, which must succeed.
    pub fn s3(&self, start: &str, body: &str) -> String {
        let (status, reply) = http(self.port, start, "", body).unwrap();
        assert!((200..300).contains(&status), "{start}: {status} {reply}");
        reply
    }

    /// The name of a new, empty bucket.
    pub fn bucket(&self) -> String {
        let name = format!("{}-bucket", self.fresh_name());
        self.s3(&format!("PUT /{name}"), "");
        name
    }

    /// Stores an object for each number, with the body that `content` makes of it.
    pub fn fill_bucket(
        &self,
        bucket: &str,
        count: usize,
        content: impl Fn(usize) -> String + Sync,
    ) {
        let put = |number| self.s3(&format!("PUT /{bucket}/{number:06}"), &content(number));
        thread::scope(|scope| {
            for first in 0..4 {
                scope.spawn(move || (first..count).step_by(4).for_each(|number| drop(put(number))));
            }
        });
    }

    /// The first 1,000 keys of a bucket.
    pub fn keys(&self, bucket: &str) -> Vec<String> {
        let listing = self.s3(&format!("GET /{bucket}?list-type=2"), "");
        listing.split("<Key>").skip(1).map(|it| it.split('<').next().unwrap().into()).collect()
    }

    /// A request to the SQS server, unless it fails.
    pub fn sqs(&self, action: &str, fields: Json) -> Option<Json> {
        let headers = format!(
            "Content-Type: application/x-amz-json-1.0\r\nX-Amz-Target: AmazonSQS.{action}\r\n"
        );
        let (status, reply) = http(self.port, "POST /", &headers, &fields.to_string()).ok()?;
        serde_json::from_str(&reply).ok().filter(|_| status == 200)
    }

    /// The name of a new, empty queue.
    pub fn queue(&self) -> String {
        let name = format!("{}-queue", self.fresh_name());
        self.sqs("CreateQueue", json!({"QueueName": name})).unwrap();
        name
    }

    fn queue_url(&self, queue: &str) -> String {
        format!("http://127.0.0.1:{}/000000000000/{queue}", self.port)
    }

    /// Sends a message with each body.
    pub fn fill_queue(&self, queue: &str, bodies: impl Iterator<Item = String>) {
        let entries =
            bodies.enumerate().map(|(id, it)| json!({"Id": id.to_string(), "MessageBody": it}));
        for batch in Vec::from_iter(entries).chunks(10) {
            let fields = json!({"QueueUrl": self.queue_url(queue), "Entries": batch});
            let reply = self.sqs("SendMessageBatch", fields).unwrap();
            assert_eq!(reply["Successful"].as_array().unwrap().len(), batch.len());
        }
    }

    /// How many messages a queue holds, hidden or not.
    pub fn queued(&self, queue: &str) -> usize {
        let names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"];
        let fields = json!({"QueueUrl": self.queue_url(queue), "AttributeNames": names});
        let counts = &self.sqs("GetQueueAttributes", fields).unwrap()["Attributes"];
        names.iter().map(|name| counts[name].as_str().unwrap().parse::<usize>().unwrap()).sum()
    }

    /// A domain that no mail has named yet.
    pub fn domain(&self) -> String {
        format!("{}.example.test", self.fresh_name())
    }

    /// The mails that name `domain` in an address, oldest first, as Mailpit has read them. The
    /// `instance` is 0 for no TLS, 1 for STARTTLS and 2 for implicit TLS.
    pub fn mails(&self, domain: &str, instance: usize) -> Vec<Json> {
        let port = self.more_ports[2 * instance];
        let get = |path: String| {
            let (_, reply) = http(port, &format!("GET /api/v1/{path}"), "", "").unwrap();
            serde_json::from_str::<Json>(&reply).unwrap()
        };
        let found = get(format!("search?query=addressed:@{domain}"));
        let mails = found["messages"].as_array().unwrap().iter().rev().map(|summary| {
            let id = summary["ID"].as_str().unwrap();
            let mut mail = get(format!("message/{id}"));
            let wanted = [
                "From",
                "To",
                "Cc",
                "Bcc",
                "ReplyTo",
                "ReturnPath",
                "Subject",
                "Text",
                "HTML",
                "Username",
            ];
            let is_empty = |value: &Json| value.is_null() || *value == json!([]) || value == "";
            mail.as_object_mut()
                .unwrap()
                .retain(|name, it| wanted.contains(&&**name) && !is_empty(it));
            // The rest are parsed above, change from run to run, or may be chosen by the client.
            let mut headers = get(format!("message/{id}/headers"));
            let skipped = [
                "Content-Transfer-Encoding",
                "Date",
                "Message-Id",
                "Mime-Version",
                "Received",
                "Reply-To",
                "Return-Path",
            ];
            headers
                .as_object_mut()
                .unwrap()
                .retain(|name, _| ![&wanted[..], &skipped].concat().contains(&&**name));
            mail["headers"] = headers;
            mail
        });
        mails.collect()
    }
}

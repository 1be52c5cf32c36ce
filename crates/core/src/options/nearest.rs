//! What comes nearest to a part of Camel that arriero lacks.

use arriero_syntax::catalog::Scope;

/// The starts of some schemes, and the components that do a like job. The first that arriero has is named.
const COMPONENTS: [(&str, &str); 13] = [
    ("quartz scheduler once", "cron timer"),
    ("ftp scp mina-sftp smb azure-files", "sftp"),
    ("vertx-http graphql cxf spring-ws knative", "http"),
    ("webhook rest-api", "platform-http"),
    ("jms sjms amqp activemq", "jms amqp kafka"),
    ("paho", "paho-mqtt5 kafka"),
    (
        "spring-rabbitmq nats pulsar rocketmq stomp azure-eventhubs azure-servicebus google-pubsub aws2-kinesis aws2-sqs",
        "amqp kafka",
    ),
    ("spring-jdbc sql-stored jpa mybatis jooq pgevent", "sql"),
    ("disruptor", "seda"),
    ("xslt xquery xj jslt jolt jsonapi json-patch", "jsonata"),
    ("thymeleaf jte chunk string-template", "mustache"),
    ("minio ibm-cos google-storage azure-storage-blob aws2-s3", "aws2-s3 file"),
    ("file-watch", "file"),
];

/// How many letters the names that work may have in all, for a help line to list them.
const MOST_LISTED: usize = 140;

/// What to do about `name`, where arriero has only the names in `supported`.
pub(super) fn instead_of(scope: Scope, name: &str, supported: &[&str]) -> String {
    match (scope, name) {
        (Scope::Components, _) => {
            let like = COMPONENTS
                .iter()
                .find(|(starts, _)| starts.split(' ').any(|it| name.starts_with(it)));
            let stub = format!("to try the routes without it, run with `--stub={name}`");
            match like.and_then(|(_, ours)| ours.split(' ').find(|it| supported.contains(it))) {
                Some(nearest) => format!("the nearest component is `{nearest}`; {stub}"),
                None => format!("call that system over `http:`; {stub}"),
            }
        }
        (Scope::Steps, "tokenizer") => "use `split` with `tokenize`".into(),
        (Scope::Steps, "pausable" | "resumable") => {
            "stop and start the route with `controlbus:`".into()
        }
        (Scope::Languages, "xquery" | "xtokenize") => {
            "use `xpath`, or `tokenize` with `xml`".into()
        }
        _ if (1..=MOST_LISTED).contains(&supported.concat().len()) => {
            let mut names = supported.to_vec();
            names.sort_unstable();
            names.dedup();
            format!("what works here is `{}`", names.join("`, `"))
        }
        _ => "leave it out; docs/reference.md lists what works here".into(),
    }
}

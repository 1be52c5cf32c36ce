//! What is measured. Each scenario adds its own rows to the report.

mod brokers;
mod each;
mod editor;
mod files;
mod http;
mod in_process;
mod inputs;
mod job_inputs;
mod jobs;
mod kafka;
mod library;
mod orders;
mod reload;
mod startup;
mod storage;
mod tools;

use crate::Bench;

type Scenario = fn(&mut Bench);

pub const ALL: &[(&str, Scenario)] = &[
    ("startup", startup::lesson),
    ("jobs-profiled", jobs::profiled),
    ("jobs-untuned", jobs::untuned),
    ("in-process-classifier", in_process::classifier),
    ("in-process-chain", in_process::chain),
    ("in-process-split", in_process::split),
    ("in-process-redelivery", in_process::redelivery),
    ("seda", in_process::seda),
    ("http-classifier", http::classifier),
    ("http-rest", http::rest),
    ("http-relay", http::relay),
    ("formats", inputs::formats),
    ("files-small", files::small),
    ("files-large", files::large),
    ("files-structured", files::structured),
    ("kafka", kafka::topics),
    ("jms", brokers::jms),
    ("mqtt", brokers::mqtt),
    ("storage-ftp", storage::ftp),
    ("storage-s3", storage::s3),
    ("storage-sqs", storage::sqs),
    ("storage-smtp", storage::smtp),
    ("orders", orders::lesson),
    ("unusual", inputs::unusual),
    ("waiting", in_process::waiting),
    ("groups", in_process::groups),
    ("each", each::all),
    ("lint", tools::lint),
    ("grading", tools::grading),
    ("mutate", tools::mutate),
    ("search", tools::search),
    ("library", library::embedded),
    ("reload", reload::save),
    ("editor", editor::keystroke),
];

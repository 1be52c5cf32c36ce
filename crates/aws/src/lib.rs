//! `aws2-s3` and `aws2-sqs`, for Amazon's services and for servers that speak their protocols.
//!
//! Each has a producer and a consumer that work on one trait, `s3::Store` or `sqs::Queue`. Signed
//! requests implement it, and under test so does a server in memory.

#![cfg_attr(
    not(all(feature = "s3", feature = "sqs")),
    allow(dead_code, reason = "only a client reads some options")
)]

mod account;
#[cfg(feature = "client")]
mod client;
mod faults;
mod md5;
mod polling;
mod s3;
mod sdk_object;
mod sqs;

pub use self::s3::{S3, S3_FEATURE, S3_MEMORY_SERVER};
pub use self::sqs::{SQS, SQS_FEATURE, SQS_MEMORY_SERVER};

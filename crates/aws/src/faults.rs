//! Failures, as the exceptions of Amazon's Java client.

use std::fmt::Display;

use arriero_core::value::{Class, Fault, Value};
use arriero_core::{class, fault};
use ecow::eco_format;

const STATUS: &str = "statusCode";

/// One of Amazon's services.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Service {
    S3,
    Sqs,
}

impl Service {
    /// Its name in a host, a signature and a Java package.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Service::S3 => "s3",
            Service::Sqs => "sqs",
        }
    }

    /// The failure that a server has answered with. Its `code` is one such as `NoSuchKey`.
    pub(crate) fn refusal(self, status: u16, code: &str, message: &str) -> Fault {
        let general = match self {
            Service::S3 => class!("software.amazon.awssdk.services.s3.model.S3Exception"),
            Service::Sqs => class!("software.amazon.awssdk.services.sqs.model.SqsException"),
        };
        let name = format!("software.amazon.awssdk.services.{}.model.{code}Exception", self.name());
        let message = eco_format!("{message} ({code}, Status Code: {status})");
        Fault::new(Class::named(&name).unwrap_or(general), Some(message))
            .with(STATUS, i32::from(status))
    }
}

/// Whether a failure is a server's answer with this status.
pub(crate) fn has_status(fault: &Fault, status: i32) -> bool {
    fault.field(STATUS) == Some(&Value::Int(status))
}

/// A failure that is not a server's answer.
pub(crate) fn client_failure(message: impl Display) -> Fault {
    fault!("software.amazon.awssdk.core.exception.SdkClientException", "{message}")
}

/// A request that got no answer.
pub(crate) fn network_failure(cause: Fault) -> Fault {
    let why = cause.message().map_or("", |message| message);
    client_failure(format_args!("Unable to execute HTTP request: {why}")).caused_by(cause.clone())
}

pub(crate) fn connection_refused() -> Fault {
    network_failure(fault!("java.net.ConnectException", "Connection refused"))
}

pub(crate) fn connection_reset() -> Fault {
    network_failure(fault!("java.net.SocketException", "Connection reset"))
}

pub(crate) fn illegal_argument(message: impl Display) -> Fault {
    fault!("java.lang.IllegalArgumentException", "{message}")
}

/// The failure for a header that asks for what only Camel does.
pub(crate) fn unsupported(what: impl Display) -> Fault {
    fault!("java.lang.UnsupportedOperationException", "arriero does not support {what}")
}

//! FTP, mail, S3 and SQS, on real servers. What Camel does with them is in the conformance topics.

mod ftp;
mod mail;
mod outage;
mod s3;
mod sqs;

use std::path::Path;

use tempfile::TempDir;

use crate::faults::app::{App, home};
use crate::process::{Runtime, free_address};

/// Starts routes that trust the certificate in this file, as if it were the system's.
fn start_trusting(routes: &str, certificate: &Path) -> (App, TempDir) {
    let (home, address) = (home(routes), free_address());
    let mut command = Runtime::Arriero.command(home.path(), address, &[]);
    command.env("SSL_CERT_FILE", certificate);
    (App::of(command, address, home.path()), home)
}

/// A route that sends the body of each POST to `/name` on to `uri`, and replies with what it
/// leaves, or with the classes of its failure.
fn relay(name: &str, uri: &str) -> String {
    format!(
        "
- from:
    uri: platform-http:/{name}
    steps:
      - doTry:
          steps: [to: '{uri}']
          doCatch:
            - exception: [java.lang.Exception]
              steps:
                - setBody: {{simple: '${{exception}}, by ${{exception.cause}}'}}
"
    )
}

//! How much arriero takes. Each limit is one row here, which gives its property, its default, its
//! row in the manual and its name in a refusal.

use std::fmt;

/// The most there may be of something. It prints as the end of a refusal, after "over".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub most: usize,
    pub spec: &'static LimitSpec,
}

/// What is known about a [`Limit`] besides its value.
#[derive(Debug, PartialEq, Eq)]
pub struct LimitSpec {
    /// The property that sets it.
    pub key: &'static str,
    pub unit: &'static str,
    /// The highest value that the property may have.
    pub ceiling: usize,
    pub help: &'static str,
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the limit of {} {} ({})", self.most, self.spec.unit, self.spec.key)
    }
}

macro_rules! limits {
    ($(#[doc = $help:literal] $key:literal => $field:ident = $default:expr, $unit:literal $(, at most $ceiling:literal)?;)*) => {
        /// The limits of one application.
        #[derive(Clone, Debug)]
        pub struct Limits {
            $(#[doc = $help] pub $field: Limit,)*
        }

        impl Limits {
            /// The limits where no property says otherwise.
            pub const DEFAULT: Limits = Limits {
                $($field: Limit {
                    most: $default,
                    spec: &LimitSpec {
                        key: concat!("arriero.limits.", $key),
                        unit: $unit,
                        ceiling: [$($ceiling,)? usize::MAX >> 4][0],
                        help: $help.trim_ascii(),
                    },
                },)*
            };

            /// Each limit, in the order of the table.
            pub fn each(&mut self) -> impl Iterator<Item = &mut Limit> {
                [$(&mut self.$field),*].into_iter()
            }
        }
    };
}

limits! {
    /// A route file, or a template, mapping or statement in a file
    "sourceSize" => source_size = 16 << 20, "bytes";
    /// Nesting in YAML, of routes or of a body
    "yamlDepth" => yaml_depth = 200, "levels", at most 500;
    /// What the aliases of one YAML document copy
    "yamlAliases" => yaml_aliases = 2_000_000, "nodes";
    /// A body that is read as YAML
    "yamlSize" => yaml_size = 3 << 20, "characters";
    /// Nesting in JSON
    "jsonDepth" => json_depth = 200, "levels", at most 500;
    /// `direct` calls inside each other
    "directDepth" => direct_depth = 500, "calls", at most 1_000_000_000;
    /// Messages of one route that wait with `asyncDelayedRedelivery`; further ones hold up their consumer
    "asyncRedeliveries" => async_redeliveries = 100_000, "messages";
    /// Backtracking in one match of a regular expression, which only look-around and back-references need
    "regexSteps" => regex_steps = 1_000_000, "steps";
    /// What one Simple function generates
    "simpleSize" => simple_size = 4 << 20, "characters or items";
    /// One evaluation of Simple, JSONPath, jq, XPath, JSONata, Mustache or a regular expression
    "expressionTime" => expression_time = 10_000, "ms";
    /// One run of a JSONata mapping; unless it is set, `expressionTime` holds
    "jsonataTime" => jsonata_time = 10_000, "ms";
    /// Recursion in a JSONata mapping
    "jsonataDepth" => jsonata_depth = 3000, "levels";
    /// A sequence that a JSONata mapping builds
    "jsonataSize" => jsonata_size = 10_000_000, "items";
    /// A consumed file in memory. A larger local one can still be copied, or cut by a streaming `split`
    "fileSize" => file_size = 256 << 20, "bytes";
    /// The reply to an HTTP call, packed or unpacked
    "replySize" => reply_size = 256 << 20, "bytes";
    /// A body that is decompressed, or all the entries of a zip archive together
    "unpackedSize" => unpacked_size = 256 << 20, "bytes";
    /// One message of a `stream`; a longer line is logged and skipped
    "streamSize" => stream_size = 64 << 20, "bytes";
    /// A JMS or MQTT message that is received; a larger one fails without reaching the route
    "brokerMessage" => broker_message = 64 << 20, "bytes";
    /// Nesting in XML
    "xmlDepth" => xml_depth = 1000, "levels";
    /// The headers of a Kafka record
    "kafkaHeaders" => kafka_headers = 10_000, "headers";
    /// What one `aggregate` or `resequence` holds; also the open sagas
    "heldMessages" => held_messages = 1_000_000, "messages";
    /// The wait of a message at an `idempotentConsumer` for earlier ones; then it fails
    "duplicateWait" => duplicate_wait = 60_000, "ms";
    /// The records of one Kafka member in open groups; then the oldest groups are completed
    "kafkaUnsettled" => kafka_unsettled = 250_000, "records";
    /// Connections to the HTTP server; the next ones wait
    "httpConnections" => http_connections = 10_000, "connections";
    /// The bodies over 64 KiB of all the HTTP requests in progress, together (503)
    "httpBodies" => http_bodies = 256 << 20, "bytes";
    /// The line and the headers of an HTTP request (431)
    "httpHeadSize" => http_head_size = 64 << 10, "bytes";
    /// The headers of an HTTP request (431)
    "httpHeaders" => http_headers = 100, "headers", at most 10_000;
    /// The parameters of a query, or the fields of a form (400)
    "httpFields" => http_fields = 1024, "fields";
    /// The wait for a request's line and headers, for each KiB of its body, or for a client to read the reply
    "httpWait" => http_wait = 30_000, "ms";
    /// What `test` reads or unpacks of one submission; each file counts as at least 4 KiB
    "submissionSize" => submission_size = 32 << 20, "bytes";
    /// What `test` unpacks from the zip of a class
    "classSize" => class_size = 1 << 30, "bytes";
    /// The entries in the zip of a class, or in all the zips of one submission
    "archiveEntries" => archive_entries = 100_000, "entries";
    /// The zips of a submission inside each other
    "archiveDepth" => archive_depth = 3, "levels", at most 100;
}

impl Default for Limits {
    fn default() -> Self {
        Limits::DEFAULT
    }
}

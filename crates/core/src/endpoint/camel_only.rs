//! The traits of components that only Camel runs, so that lint can follow messages through them.

use super::{Arrival, Fails, SqlSource, Traits};

const BEAN: Traits = Traits { is_polled_bean: true, is_never_stubbed: true, ..Traits::USER_CODE };

/// The schemes that have more to declare than [`Traits::REMOTE`].
pub(super) static CAMEL_ONLY: &[(&[&str], Traits)] = &[
    (&["scheduler"], Traits { arrival: |_| Arrival::TICK, ..Traits::REMOTE }),
    (&["bean"], Traits { names_a_bean: true, reads_simple_in_path: true, ..BEAN }),
    (&["class"], BEAN),
    (&["ref", "disruptor", "dynamic-router", "velocity", "freemarker"], Traits::USER_CODE),
    (&["rest-api", "vertx-http"], Traits { is_never_stubbed: true, ..Traits::REMOTE }),
    (&["spring-jdbc"], Traits { sql: Some(SqlSource::Body), ..Traits::REMOTE }),
    (&["validator"], Traits { fails: Fails::OnBadData, ..Traits::REMOTE }),
    (
        &[
            "sql-stored",
            "xslt",
            "xslt-saxon",
            "xquery",
            "micrometer",
            "metrics",
            "opentelemetry-metrics",
        ],
        Traits { reads_simple_in_path: true, ..Traits::REMOTE },
    ),
];

//! The rows, in the order of `docs/compatibility.md`.

use super::Difference;

/// Declares a static for each row, and `ROWS`, which lists them.
macro_rules! differences {
    ($($id:ident = $name:literal {
        camel: $camel:literal, arriero: $arriero:literal, instead: $instead:literal,
    })*) => {
        $(
            #[doc = concat!("Camel: ", $camel, ".")]
            #[allow(rustdoc::broken_intra_doc_links)]
            pub static $id: super::Difference = super::Difference {
                name: $name,
                camel: $camel,
                arriero: $arriero,
                instead: $instead,
            };
        )*
        pub(super) static ROWS: &[&super::Difference] = &[$(&$id),*];
    };
}

mod aws;
mod brokers;
mod data;
mod files;
mod ftp;
mod http;
mod kafka;
mod loading;
mod mail;
mod not_reproduced;
mod sql;
mod state;
mod steps;
mod unrecorded;
mod values;

pub use self::http::*;
pub use aws::*;
pub use brokers::*;
pub use data::*;
pub use files::*;
pub use ftp::*;
pub use kafka::*;
pub use loading::*;
pub use mail::*;
pub use not_reproduced::*;
pub use sql::*;
pub use state::*;
pub use steps::*;
pub use unrecorded::*;
pub use values::*;

/// The rows in which Camel is not at fault.
pub static NOT_REPRODUCED: &[&Difference] = not_reproduced::ROWS;

/// The faults of Camel's that a conformance case records, under their headings.
pub static FAULTS: &[(&str, &[&Difference])] = &[
    ("Loading", loading::ROWS),
    ("Simple and data", data::ROWS),
    ("Kinds of value", values::ROWS),
    ("Errors and steps", steps::ROWS),
    ("Steps that keep state", state::ROWS),
    ("HTTP", http::ROWS),
    ("SQL", sql::ROWS),
    ("Files", files::ROWS),
    ("FTP", ftp::ROWS),
    ("Mail", mail::ROWS),
    ("S3 and SQS", aws::ROWS),
    ("Kafka", kafka::ROWS),
    ("JMS and MQTT", brokers::ROWS),
];

/// The faults of Camel's that are known only from its source.
pub static UNRECORDED: &[&Difference] = unrecorded::ROWS;

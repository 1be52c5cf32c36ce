//! The integration tests, in one binary so that the crate is linked once. See `tests/README.md`.

mod conformance;
mod http;
mod judge;
mod servers;
mod sql;

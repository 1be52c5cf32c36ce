//! The integration tests, in one binary so that the crate is linked once. See `tests/README.md`.

mod conformance;
mod judge;
mod servers;
mod sql;

//! `arriero test`: suites, and the grading of route files against them.
//!
//! A [`Grader`] starts a [`worker`] process for each submission. The worker enters a sandbox
//! and plays each case on a *stage*: the services, their stubs and databases, and a virtual clock.

mod coverage;
mod differences;
mod first_suite;
mod grader;
mod hand_in;
mod judge;
mod language;
mod mutate;
pub mod report;
pub mod rule_summaries;
mod search;
mod servers;
mod service;
mod stage;
mod stub_names;
pub mod suite;
pub mod temp_server;
mod verdict;
pub mod worker;

pub use first_suite::{FirstSuite, NoSuite, first_suite};
pub use grader::{Graded, Grader, GraderError};
pub use hand_in::{Roster, Student};
pub use judge::{Answers, Mistake};
pub use language::Language;
pub use mutate::MutationReport;
pub use search::{Candidates, Replay, Schedule, Tried};
pub use servers::Servers;

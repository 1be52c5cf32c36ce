//! The integration tests, in one binary so that the crate is linked once. See `tests/README.md`.

#![allow(unreachable_pub, reason = "it is a program, and exports nothing")]

mod allocations;
mod as_camel;
mod authoring;
mod brokers;
mod cli;
mod components;
mod conformance;
mod editor;
mod engine;
mod examples;
mod faults;
mod files;
mod folders;
mod grading;
#[cfg(target_os = "linux")]
mod guards;
mod holding;
mod http;
mod judge;
#[cfg(feature = "kafka")]
mod kafka;

mod lesson;
mod library;
mod lint;
mod manual;
mod output;
mod parsers;
mod patterns;
mod process;
mod production;
mod redelivery;
mod reference;
mod routing;
mod servers;
mod simple;
mod sql;
mod storage;
mod storage_servers;
mod variants;

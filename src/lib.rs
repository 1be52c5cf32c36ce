//! Runs Apache Camel YAML routes with no JVM.
//!
//! A module imports only from those declared above it.

mod parallel;

mod terminal;

pub mod limits;

pub mod catalog;

pub mod source;

pub mod yaml;

pub mod value;

pub mod options;

pub mod exchange;

pub mod lang;

pub mod formats;

pub mod endpoint;

pub mod components;

pub mod model;

pub mod check;

pub mod lint;

pub mod outline;

pub mod graph;

pub mod engine;

pub mod testing;

pub mod cli;

//! The components that transform a message with a template ([`mustache`]), a mapping ([`jsonata`])
//! or a script ([`language`]), and the one that checks it against a schema ([`json_validator`]).
//!
//! Start reading at `mustache/mod.rs`. All load and cache their files with `resource.rs`.

pub mod json_validator;
pub mod jsonata;
pub mod language;
pub mod mustache;
mod resource;

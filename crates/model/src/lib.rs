//! Loads an application's route files into typed routes, steps and error handlers, and reports
//! what is wrong with them. It runs nothing: the engine and the linter both start from its result.
//!
//! Start reading at [`check::analyze`], which turns a [`check::Project`] into a
//! [`check::Program`]. Then see [`Route`], and [`steps`] for each kind of step.

mod address_guard;
mod address_list;
mod aggregation;
pub mod author_texts;
mod bean_setup;
mod beans;
pub mod check;
mod decoded_twice;
mod element;
mod elements;
mod endpoint;
mod error_beans;
mod errors;
mod file;
mod foreign;
pub mod graph;
mod hook;
mod integration;
mod kamelet_beans;
pub mod kamelet_component;
mod name_pattern;
mod named_formats;
pub mod outline;
mod pipe;
mod precondition;
mod redelivery;
mod rest;
mod route;
pub mod saga_service;
pub mod steps;
mod template;
mod uri_template;
pub mod xml;

pub use address_list::{AddressList, Delimiter};
pub use aggregation::{AGGREGATION_CLASSES, Aggregation, MEMORY_GROUPS};
pub use beans::{BeanDeclaration, BeanIdentity};
pub use element::Labels;
pub(crate) use element::{LoadElement, ReadElement};
pub use elements::ELEMENTS;
pub(crate) use endpoint::ReadUri;
pub use endpoint::{Endpoint, Source, Target};
pub use error_beans::ERROR_HANDLER_CLASSES;
pub(crate) use errors::ReadHandlers;
pub use errors::{
    DeadLetter, DeadLetterOptions, ErrorHandler, OnException, Original, OriginalOptions, Recovery,
    RouteConfiguration,
};
pub use file::{Document, RouteFile, TOP_LEVEL};
pub use foreign::Foreign;
pub(crate) use foreign::{LoadForeign, ReadForeign};
pub use hook::{
    CompletionMode, CompletionOptions, HOOKS, Hook, HookKind, InterceptFromOptions,
    InterceptSendOptions,
};
pub use name_pattern::NamePattern;
pub use redelivery::{ClausePolicy, DelayPattern, RedeliveryPolicy};
pub use rest::{ContractFirst, ParameterOptions, PathOptions, VerbOptions, api_route};
pub use route::{Role, Route, RouteOptions};
pub(crate) use steps::{LoadSteps, ReadSteps};
pub use steps::{Step, StepKind};
pub use template::{
    Arguments, Parameter, Template, TemplatedOptions, TemplatedRoute, leave_unresolved,
};
pub use uri_template::{UriTemplate, unresolved};

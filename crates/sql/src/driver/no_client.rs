//! What stands in for each database that this build leaves out.

use arriero_syntax::source::Files;
use sqlx::error::DatabaseError;

use super::{Call, ServerFailure, StatementResult};
use crate::{Address, features};

/// A connection that cannot be opened, so none exists.
pub(crate) enum Connection {}

impl Connection {
    pub(super) async fn open(address: &Address, _: &Files) -> sqlx::Result<Connection> {
        Err(sqlx::Error::Configuration(features::of(address.dialect).absence().into()))
    }

    pub(super) async fn open_shared(
        address: &Address,
        files: &Files,
        _: u64,
    ) -> sqlx::Result<Connection> {
        Connection::open(address, files).await
    }

    pub(super) async fn call(&mut self, _: &Call<'_>) -> sqlx::Result<StatementResult> {
        match *self {}
    }

    pub(super) fn stop_waiting_for_locks(&mut self) {
        match *self {}
    }

    pub(super) async fn script(&mut self, _: &str) -> sqlx::Result<()> {
        match *self {}
    }

    pub(super) async fn ping(&mut self) -> sqlx::Result<()> {
        match *self {}
    }
}

pub(super) fn failure(_: &dyn DatabaseError) -> Option<ServerFailure> {
    None
}

//! PostgreSQL, as pgjdbc uses it.
//!
//! This speaks the protocol through `postgres-protocol`, because neither sqlx nor tokio-postgres
//! can ask for a prepared statement's rows as text, which is the only form that every type has.

mod connect;
mod statements;
mod types;
mod values;
mod wire;

use std::collections::HashMap;

use arriero_core::value::Value;
use arriero_lang::sql::Verb;
use arriero_syntax::source::Files;
use bytes::BytesMut;
use postgres_protocol::message::frontend::{self, BindError};
use postgres_protocol::{IsNull, Oid, escape};

use self::statements::Statements;
use self::types::Type;
use self::values::Parameter;
use self::wire::{Reply, TransactionStatus, Wire};
use super::super::Address;
use super::{Call, StatementResult, row};

/// The name of the statement, and of the portal, that lasts only until the next one.
const UNNAMED: &str = "";

pub(crate) struct Connection {
    wire: Wire,
    /// `None` where a statement must not outlast its transaction.
    statements: Option<Statements>,
    /// The statement that sets `currentSchema`, if each transaction has to repeat it.
    set_schema: Option<String>,
    types: HashMap<Oid, Type>,
}

impl Connection {
    pub(crate) async fn open(address: &Address, files: &Files) -> sqlx::Result<Connection> {
        let mut wire = connect::log_in(address, files).await?;
        // A pooler such as PgBouncer may lend the session to another client after each transaction.
        let is_shared = is_behind_pooler(&mut wire).await?;
        let mut set_schema = address.schema.as_ref().map(|schema| {
            let schema = escape::escape_literal(schema);
            format!("SELECT pg_catalog.set_config('search_path', {schema}, {is_shared})")
        });
        if !is_shared && let Some(once) = set_schema.take() {
            wire.query(&once).await?;
        }
        let statements = (address.keeps_statements && !is_shared).then(Statements::default);
        Ok(Connection { wire, statements, set_schema, types: HashMap::new() })
    }

    /// Runs one statement in one round trip.
    pub(crate) async fn call(&mut self, call: &Call<'_>) -> sqlx::Result<StatementResult> {
        let parameters: Result<Vec<_>, _> = call.values.iter().map(Parameter::of).collect();
        let parameters = parameters.map_err(sqlx::Error::Encode)?;
        let key = (call.sql.clone(), parameters.iter().map(|parameter| parameter.oid).collect());

        let mut request = BytesMut::new();
        let written = self.write_call(call, &key, &parameters, &mut request);
        let reply = match written {
            Ok(()) => self.wire.exchange(&request).await,
            Err(BindError::Conversion(error)) => Err(sqlx::Error::Encode(error)),
            Err(BindError::Serialization(error)) => Err(sqlx::Error::Encode(error.into())),
        };
        if let (Some(statements), Err(_)) = (&mut self.statements, &reply) {
            // It may never have been prepared, or a change to its tables may have outdated it.
            statements.forget(&key);
        }
        let reply = reply?;
        Ok(match call.statement.verb {
            _ if !reply.columns.is_empty() && reply.rows.is_empty() => {
                StatementResult::NoRows(reply.columns.iter().map(|it| it.name.clone()).collect())
            }
            _ if !reply.columns.is_empty() => StatementResult::Rows(self.rows(&reply).await?),
            Verb::Call => StatementResult::Count(-1),
            _ => StatementResult::Count(reply.count),
        })
    }

    pub(crate) async fn script(&mut self, script: &str) -> sqlx::Result<()> {
        match self.schema_to_set() {
            Some(set_schema) => self.wire.query(&format!("{set_schema}; {script}")).await?,
            None => self.wire.query(script).await?,
        };
        Ok(())
    }

    pub(crate) async fn ping(&mut self) -> sqlx::Result<()> {
        self.wire.query("").await.map(drop)
    }

    fn schema_to_set(&self) -> Option<&str> {
        if self.wire.status == TransactionStatus::Failed {
            return None;
        }
        self.set_schema.as_deref()
    }

    fn write_call(
        &mut self,
        call: &Call<'_>,
        key: &statements::Key,
        parameters: &[Parameter],
        request: &mut BytesMut,
    ) -> Result<(), BindError> {
        // `BEGIN ISOLATION LEVEL …` must come first in its transaction, and names no table.
        if call.statement.verb != Verb::Control
            && let Some(sql) = self.schema_to_set()
        {
            frontend::parse(UNNAMED, sql, [], request)?;
            bind(UNNAMED, &[], request)?;
            frontend::execute(UNNAMED, 0, request)?;
        }
        let (name, is_prepared) = match &mut self.statements {
            Some(statements) => statements.name(key, request)?,
            None => (UNNAMED, false),
        };
        if !is_prepared {
            if !parameters.is_empty() {
                // Camel first has it described with no types, and fails where none can be inferred.
                frontend::parse(UNNAMED, &call.sql, [], request)?;
            }
            frontend::parse(name, &call.sql, key.1.iter().copied(), request)?;
        }
        bind(name, parameters, request)?;
        frontend::describe(b'P', UNNAMED, request)?;
        frontend::execute(UNNAMED, 0, request)?;
        frontend::sync(request);
        Ok(())
    }

    async fn rows(&mut self, reply: &Reply) -> sqlx::Result<Vec<Value>> {
        for column in &reply.columns {
            if !self.types.contains_key(&column.oid) {
                self.types.insert(column.oid, Type::look_up(column.oid, &mut self.wire).await?);
            }
        }
        let types: Vec<_> = reply.columns.iter().map(|column| &self.types[&column.oid]).collect();
        let decode = |data| {
            let cells = reply.columns.iter().zip(&types).zip(wire::cells(data));
            row(cells.map(|((column, kind), text)| {
                let value = text.map(|text| text.map_or(Value::Null, |it| values::read(kind, it)));
                (column.name.as_str(), value)
            }))
        };
        reply.rows.iter().map(decode).collect()
    }
}

/// A pooler makes up the process id that it gives at the login.
async fn is_behind_pooler(wire: &mut Wire) -> sqlx::Result<bool> {
    let sql = format!("SELECT 1 WHERE pg_catalog.pg_backend_pid() = {}", wire.process_id);
    match wire.query(&sql).await {
        Ok(reply) => Ok(reply.rows.is_empty()),
        // A server that only resembles PostgreSQL gets the treatment that is right for both.
        Err(sqlx::Error::Database(_)) => Ok(true),
        Err(error) => Err(error),
    }
}

fn bind(name: &str, parameters: &[Parameter], request: &mut BytesMut) -> Result<(), BindError> {
    let formats = parameters.iter().map(Parameter::format);
    let write = |parameter: &Parameter, out: &mut BytesMut| {
        let Some(bytes) = &parameter.bytes else { return Ok(IsNull::Yes) };
        out.extend_from_slice(bytes);
        Ok(IsNull::No)
    };
    // With no format given, every column comes as text.
    frontend::bind(UNNAMED, name, formats, parameters, write, [], request)
}

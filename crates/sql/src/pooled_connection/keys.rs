//! Learns the keys that a statement generates, as each JDBC driver does.

use arriero_core::value::{Fault, Value};

use super::{PooledConnection, Request};
use crate::Dialect;
use crate::driver::StatementResult;
use crate::parameters::Call;

impl PooledConnection {
    /// Runs a statement that writes, and gives [`StatementResult::Keys`].
    pub(super) async fn send_for_keys(
        &mut self,
        call: &Call<'_>,
        is_batch: bool,
    ) -> Result<StatementResult, Fault> {
        let dialect = self.dialect();
        if dialect == Dialect::Postgres {
            let sql = format!("{} RETURNING *", call.sql);
            let rows = self.rows_of(&sql, call.values.clone(), call).await?;
            return Ok(StatementResult::Keys(rows.len() as i64, rows));
        }
        // MariaDB keeps the key of an earlier statement if this one generates none.
        if dialect == Dialect::Mariadb {
            self.rows_of("SELECT LAST_INSERT_ID(0)", vec![], call).await?;
        }
        let count = match self.send(Request::Call(call)).await? {
            StatementResult::Count(count) => count,
            rows => return Ok(rows),
        };
        let verb = call.sql.split_whitespace().next().unwrap_or_default();
        let inserts = ["INSERT", "REPLACE"].iter().any(|it| it.eq_ignore_ascii_case(verb));
        let keys = match dialect {
            Dialect::Sqlite if inserts && !is_batch => {
                self.rows_of("SELECT last_insert_rowid()", vec![], call).await?
            }
            Dialect::Mariadb => {
                let sql =
                    "SELECT LAST_INSERT_ID() AS insert_id FROM DUAL WHERE LAST_INSERT_ID() > 0";
                self.rows_of(sql, vec![], call).await?
            }
            _ => Vec::new(),
        };
        Ok(StatementResult::Keys(count, keys))
    }

    /// The rows of `sql`, which is sent on behalf of `call`.
    async fn rows_of(
        &mut self,
        sql: &str,
        values: Vec<Value>,
        call: &Call<'_>,
    ) -> Result<Vec<Value>, Fault> {
        let call = Call { statement: call.statement, sql: sql.into(), values, wants_keys: false };
        Ok(match self.send(Request::Call(&call)).await? {
            StatementResult::Rows(rows) => rows,
            _ => Vec::new(),
        })
    }
}

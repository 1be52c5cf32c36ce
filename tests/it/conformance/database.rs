//! A fresh database for one run of a case.

use std::path::Path;

use serde_json::{Value as Json, json};
use sqlx::{AssertSqlSafe, Connection, MySqlConnection, PgConnection, Row, SqliteConnection};

use super::case::{self, DatabaseKind};

pub struct Database {
    kind: DatabaseKind,
    /// As JDBC spells it.
    url: String,
    user: String,
    password: String,
    /// As sqlx spells it, with the login.
    own_url: String,
}

impl Database {
    pub fn create(wanted: &case::Database, folder: &Path) -> Self {
        let file = folder.join("case.db").display().to_string();
        let (user, password) = Default::default();
        let database = match wanted.kind {
            DatabaseKind::Sqlite => Self {
                kind: wanted.kind,
                url: format!("jdbc:sqlite:{file}"),
                own_url: format!("sqlite:{file}?mode=rwc"),
                user,
                password,
            },
            _ => panic!("only SQLite can be set up"),
        };
        database.query(&wanted.setup);
        database
    }

    pub fn placeholders(&self) -> Vec<(&'static str, String)> {
        vec![
            ("<db.url>", self.url.clone()),
            ("<db.user>", self.user.clone()),
            ("<db.password>", self.password.clone()),
        ]
    }

    /// A route file with the beans `dataSource` and `transactions`.
    pub fn beans(&self) -> String {
        let login = json!({"url": self.url, "user": self.user, "password": self.password});
        let (class, properties): (_, Json) = match self.kind {
            DatabaseKind::Sqlite => ("org.sqlite.SQLiteDataSource", json!({"url": self.url})),
            DatabaseKind::Postgres => ("org.postgresql.ds.PGSimpleDataSource", login),
            DatabaseKind::Mariadb => ("org.mariadb.jdbc.MariaDbDataSource", login),
        };
        let manager = "org.springframework.jdbc.datasource.DataSourceTransactionManager";
        let beans = json!([
            {"name": "dataSource", "type": class, "properties": properties},
            {"name": "transactions", "type": manager, "properties": {"dataSource": "#bean:dataSource"}},
        ]);
        format!("- beans: {beans}\n")
    }

    /// Runs statements, and returns their rows in the database's own text.
    pub fn query(&self, sql: &str) -> Vec<Vec<Option<String>>> {
        macro_rules! fetch {
            ($connection:ty) => {{
                let mut connection = <$connection>::connect(&self.own_url).await?;
                let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await?;
                connection.close().await?;
                rows.iter()
                    .map(|row| (0..row.len()).map(|column| row.try_get_unchecked(column)).collect())
                    .collect()
            }};
        }
        let rows = async {
            match self.kind {
                DatabaseKind::Sqlite => fetch!(SqliteConnection),
                DatabaseKind::Postgres => fetch!(PgConnection),
                DatabaseKind::Mariadb => fetch!(MySqlConnection),
            }
        };
        let tokio = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let rows: sqlx::Result<_> = tokio.block_on(rows);
        rows.unwrap_or_else(|error| panic!("{sql}: {error}"))
    }
}

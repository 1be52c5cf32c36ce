//! A fresh database for one run of a case.

use std::path::Path;

use super::case::{self, DatabaseKind};
pub use crate::servers::Database;
use crate::servers::{Kind, PASSWORD, Server, USER};

impl Database {
    pub fn create(wanted: &case::Database, folder: &Path) -> Self {
        let database = match wanted.kind {
            DatabaseKind::Sqlite => Database::sqlite(folder),
            DatabaseKind::Postgres => Server::shared(Kind::Postgres).database(),
            DatabaseKind::Mariadb => Server::shared(Kind::Mariadb).database(),
        };
        if !wanted.setup.is_empty() {
            database.query(&wanted.setup);
        }
        database
    }

    pub fn placeholders(&self) -> Vec<(&'static str, String)> {
        vec![
            ("<db.url>", self.url.clone()),
            ("<db.user>", USER.into()),
            ("<db.password>", PASSWORD.into()),
        ]
    }
}

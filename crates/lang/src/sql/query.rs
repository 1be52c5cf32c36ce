//! Statements and their parameters, ready for one kind of database.

use std::fmt::Write;
use std::sync::Arc;

use super::Dialect;
use super::parameter::{Parameter, Source};
use crate::Expression;

/// The statements of one call.
#[derive(Debug, Default)]
pub struct Query {
    pub statements: Vec<Statement>,
    /// Message data of a `toD` stands where it could change the SQL, so nothing may run.
    pub is_tainted: bool,
}

/// One statement, without its comments.
#[derive(Debug)]
pub struct Statement {
    pub verb: Verb,
    /// Whether it has the word `RETURNING`.
    pub returning: bool,
    /// Whether message data in it is safe only if a backslash is an escape.
    pub data_needs_escapes: bool,
    /// Each parameter, and where in `text` it belongs.
    pub parameters: Vec<(usize, Parameter)>,
    text: String,
    /// What the database gets, unless a list makes that depend on the message.
    fixed: Arc<str>,
}

/// What a statement does, going by its first word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Read,
    Write,
    Call,
    /// Begins or ends a transaction.
    Control,
    Create,
    /// Changes or drops a table, which outdates what other connections have prepared.
    Alter,
    Other,
}

impl Query {
    /// Where each parameter gets its value.
    pub fn parameters(&self) -> impl Iterator<Item = &Source> {
        let parameters = self.statements.iter().flat_map(|statement| &statement.parameters);
        parameters.map(|(_, parameter)| &parameter.source)
    }

    /// The Simple in its parameters.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.parameters().filter_map(|source| match source {
            Source::Simple(expression) => Some(expression),
            Source::Position | Source::Name(_) => None,
        })
    }
}

impl Verb {
    pub fn of(word: &str) -> Verb {
        match word.to_ascii_uppercase().as_str() {
            "SELECT" | "VALUES" => Verb::Read,
            "INSERT" | "UPDATE" | "DELETE" | "MERGE" | "REPLACE" | "WITH" => Verb::Write,
            "CALL" => Verb::Call,
            "BEGIN" | "START" | "COMMIT" | "END" | "ROLLBACK" => Verb::Control,
            "CREATE" => Verb::Create,
            "ALTER" | "DROP" => Verb::Alter,
            _ => Verb::Other,
        }
    }
}

impl Statement {
    pub fn new(
        verb: Verb,
        returning: bool,
        has_data: bool,
        text: String,
        parameters: Vec<(usize, Parameter)>,
        dialect: Dialect,
    ) -> Statement {
        let data_needs_escapes = has_data && text.contains('\\');
        let fixed = Arc::default();
        let statement = Statement { verb, returning, data_needs_escapes, parameters, text, fixed };
        Statement { fixed: statement.render(dialect, &[]), ..statement }
    }

    /// The text for the database. `lengths` holds the length of each `:#in:` list.
    pub fn sql(&self, dialect: Dialect, lengths: &[usize]) -> Arc<str> {
        match lengths {
            [] => self.fixed.clone(),
            _ => self.render(dialect, lengths),
        }
    }

    fn render(&self, dialect: Dialect, lengths: &[usize]) -> Arc<str> {
        let mut sql = String::new();
        let mut copied = 0;
        let mut number = 0;
        let mut lengths = lengths.iter().copied();
        for (at, parameter) in &self.parameters {
            sql.push_str(&self.text[copied..*at]);
            copied = *at;
            let markers = if parameter.is_list { lengths.next().unwrap_or(1) } else { 1 };
            for item in 0..markers {
                number += 1;
                sql.push_str(if item == 0 { "" } else { "," });
                match dialect {
                    Dialect::Postgres => write!(sql, " ${number} ").expect("a string grows"),
                    _ => sql.push('?'),
                }
            }
        }
        sql.push_str(&self.text[copied..]);
        sql.trim().into()
    }
}

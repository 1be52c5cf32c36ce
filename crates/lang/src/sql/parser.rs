//! Splits an endpoint's text into statements, finds their parameters and opens message data.

use arriero_core::difference;
use arriero_core::options::Config;
use arriero_core::options::escapes;
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::lexer::{self, Token};
use super::parameter::{Parameter, Source};
use super::query::{Query, Statement, Verb};
use super::{Dialect, data};

impl Query {
    /// Parses `text`, in which `placeholder` marks a parameter as JDBC's `?` does.
    pub fn parse(
        text: &Text,
        dialect: Dialect,
        placeholder: Option<char>,
        config: &Config,
    ) -> Result<Query, Diagnostic> {
        let mut parser = Parser { text, dialect, placeholder, config, at: 0, is_tainted: false };
        let mut statements = Vec::new();
        while parser.at < text.len() {
            statements.extend(parser.statement()?);
        }
        difference::SQL_DATA_IN_STATEMENT.announce_if(|| parser.is_tainted);
        if dialect == Dialect::Sqlite && statements.len() > 1 {
            difference::SQL_SEVERAL_STATEMENTS.announce_at(text.span());
        }
        Ok(Query { statements, is_tainted: parser.is_tainted })
    }
}

struct Parser<'a> {
    text: &'a Text,
    dialect: Dialect,
    placeholder: Option<char>,
    config: &'a Config,
    at: usize,
    is_tainted: bool,
}

impl<'a> Parser<'a> {
    /// Reads up to the next `;`. There may be no statement before it.
    fn statement(&mut self) -> Result<Option<Statement>, Diagnostic> {
        let start = self.at;
        let mut sql = String::new();
        let mut parameters = Vec::new();
        let mut verb = None;
        let mut returning = false;
        let mut has_body = false;
        let mut depth = 0;
        loop {
            let rest: &'a str = &self.text[self.at..];
            if let Some((data, length)) = data::open(rest) {
                // As the first word, data would choose the statement.
                self.is_tainted |= !data::write_plain(&mut sql, &data) || verb.is_none();
                self.at += length;
            } else if let Some(name) = rest.strip_prefix(':').and_then(|rest| self.after_mark(rest))
                && let Some((parameter, length)) = Parameter::parse(self.text, name, self.config)?
            {
                parameters.push((sql.len(), parameter));
                self.at = self.text.len() - name.len() + length;
            } else if let Some(after) = self.after_mark(rest) {
                self.is_tainted |= after.starts_with(data::START);
                // pgjdbc reads two marks as PostgreSQL's `?` operator.
                let operator =
                    if self.dialect == Dialect::Postgres { self.after_mark(after) } else { None };
                match operator {
                    Some(_) => sql.push('?'),
                    None => parameters
                        .push((sql.len(), Parameter { source: Source::Position, is_list: false })),
                }
                self.at = self.text.len() - operator.unwrap_or(after).len();
            } else if let Some((token, length)) = lexer::next(rest, &sql, self.dialect) {
                let written = &rest[..length];
                self.at += length;
                match token {
                    Token::Symbol(';') if depth == 0 && !has_body => break,
                    Token::Symbol('(') => depth += 1,
                    Token::Symbol(')') => depth -= 1,
                    // The driver would rewrite `{call p()}` and its like. A `${…}` that lacks its `:#`
                    // goes to the database as it is, and fails only its own step, as in Camel.
                    Token::Symbol('{') if !sql.ends_with('$') => {
                        return Err(self.unsupported(written, "a JDBC escape"));
                    }
                    // Every path must go through `Files::resolve`.
                    Token::Word if self.dialect == Dialect::Sqlite && opens_file(&sql, written) => {
                        return Err(
                            self.unsupported(written, "an SQLite file named in a statement")
                        );
                    }
                    Token::Word => {
                        let verb = *verb.get_or_insert_with(|| Verb::of(written));
                        returning |= written.eq_ignore_ascii_case("returning");
                        // The body of a trigger or a procedure has semicolons of its own.
                        has_body |= verb == Verb::Create
                            && depth == 0
                            && written.eq_ignore_ascii_case("begin");
                    }
                    _ => {}
                }
                self.copy(token, written, &mut sql)?;
            } else {
                break;
            }
        }
        if sql.trim().is_empty() && parameters.is_empty() {
            return Ok(None);
        }
        let verb = verb.unwrap_or(Verb::Other);
        let has_data = self.text[start..self.at].contains(data::START);
        Ok(Some(Statement::new(verb, returning, has_data, sql, parameters, self.dialect)))
    }

    fn unsupported(&self, written: &str, what: &str) -> Diagnostic {
        Diagnostic::unsupported(self.text.part(written).span(), what)
    }

    /// What follows the parameter mark that `text` starts with.
    fn after_mark(&self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix(|mark| mark == '?' || Some(mark) == self.placeholder)
    }

    /// Appends a token, with any message data in it opened.
    fn copy(&mut self, token: Token, written: &'a str, sql: &mut String) -> Result<(), Diagnostic> {
        if token == Token::Blank {
            sql.push_str(if written.len() == 1 { written } else { " " });
            return Ok(());
        }
        if let (Token::String { .. }, Some(mark)) = (token, self.placeholder)
            && let Some((_, name)) = written.split_once(&format!(":{mark}"))
            && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '$')
        {
            let message = "a parameter inside quotes is never filled in";
            let error =
                Diagnostic::error(Problem::SqlStatement, self.text.part(written).span(), message)
                    .help(
                        "take it out of the quotes, and join it to any text with `||` or `concat`",
                    );
            return Err(difference::SQL_TEXT_AS_WRITTEN.refusal(error));
        }
        if matches!(token, Token::String { .. })
            && self.placeholder.is_some_and(|mark| written.contains(mark))
        {
            difference::SQL_TEXT_AS_WRITTEN.announce_at(self.text.part(written).span());
        }
        let mut rest = written;
        while let Some(at) = rest.find(data::START)
            && let Some((data, length)) = data::open(&rest[at..])
        {
            sql.push_str(&rest[..at]);
            let open_escape =
                rest[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2;
            let is_safe = match token {
                Token::String { backslashes: true, .. } if open_escape == 1 => false,
                Token::String { quote, backslashes } => {
                    difference::SQL_DATA_IN_STATEMENT.announce_if(|| {
                        data.contains([quote, '#', '?'])
                            || (backslashes && data.contains('\\'))
                            || escapes(&data).next().is_some()
                    });
                    data::write_quoted(sql, &data, quote, backslashes)
                }
                _ => data::write_plain(sql, &data),
            };
            self.is_tainted |= !is_safe;
            rest = &rest[at + length..];
        }
        sql.push_str(rest);
        Ok(())
    }
}

/// Whether `word`, after `before`, makes an `ATTACH` or a `VACUUM INTO`.
fn opens_file(before: &str, word: &str) -> bool {
    let verb = || before.rsplit(';').next().and_then(|last| last.split_whitespace().next());
    (word.eq_ignore_ascii_case("attach") && verb().is_none())
        || (word.eq_ignore_ascii_case("into")
            && verb().is_some_and(|verb| verb.eq_ignore_ascii_case("vacuum")))
}

//! Cuts text into rows of cells.

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::{Fault, Value, strings};
use ecow::EcoString;

use super::dialect::{Dialect, Quoting};

/// The rows of a text, each a list of strings and nulls.
pub(super) struct Rows<'a> {
    dialect: &'a Dialect,
    text: &'a str,
    rest: &'a str,
    /// For each byte, whether a delimiter, a quote, an escape or a line break starts with it.
    starts_mark: [bool; 256],
    /// Whether the text has ended inside quotes.
    is_in_quotes: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, dialect: &'a Dialect) -> Self {
        Rows::within(text.strip_prefix('\u{feff}').unwrap_or(text), dialect)
    }

    /// The rows of a piece of a text.
    pub(super) fn within(text: &'a str, dialect: &'a Dialect) -> Self {
        let mut starts_mark = [false; 256];
        let marks = [dialect.delimiter, '\r', '\n'].into_iter();
        for mark in marks.chain(dialect.quote).chain(dialect.escape) {
            starts_mark[usize::from(mark.encode_utf8(&mut [0; 4]).as_bytes()[0])] = true;
        }
        Rows { dialect, text, rest: text, starts_mark, is_in_quotes: false }
    }

    /// How many bytes have been read.
    pub(super) fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The failure of the row that was read last.
    pub(super) fn error(&self, why: &str) -> Fault {
        let read = self.text[..self.offset()].trim_end_matches(['\r', '\n']);
        let line = 1 + read.matches(if read.contains('\n') { '\n' } else { '\r' }).count();
        let cause =
            fault!("org.apache.commons.csv.CSVException", "In line {line} of the CSV, {why}");
        fault!("java.io.UncheckedIOException", "{cause}").caused_by(cause)
    }

    /// Fails if the route names no delimiter and the first line is cut by another one, as it is in
    /// what Excel saves in much of the world.
    pub(super) fn check_delimiter(&self) -> Result<(), Fault> {
        let Dialect { delimiter, names_delimiter, quote, comment, .. } = *self.dialect;
        if names_delimiter {
            return Ok(());
        }
        let is_row =
            |line: &&str| !line.is_empty() && !comment.is_some_and(|it| line.starts_with(it));
        let line = self.rest.split(['\r', '\n']).find(is_row).unwrap_or_default();
        let unquoted = || line.split(|it| Some(it) == quote).step_by(2);
        let count = |mark: char| unquoted().map(|text| text.matches(mark).count()).sum::<usize>();
        let own = count(delimiter);
        let others = [(';', "semicolons"), ('\t', "tabs"), ('|', "bars"), (',', "commas")];
        match others.into_iter().find(|&(mark, _)| count(mark) > own) {
            None => Ok(()),
            Some((mark, name)) => {
                difference::CSV_DELIMITER.announce();
                Err(fault!(
                    "java.lang.IllegalArgumentException",
                    "The first line of the CSV is separated by {name}, and not by {delimiter:?}. \
                 Write `delimiter: \"{}\"`",
                    mark.escape_default()
                ))
            }
        }
    }

    /// The next row. Unless the text is complete, one that reaches its end may go on, and is left.
    pub(super) fn next_whole(
        &mut self,
        width: usize,
        is_complete: bool,
    ) -> Result<Option<Vec<Value>>, Fault> {
        let row = self.next(width);
        if !is_complete && (self.rest.is_empty() || self.is_in_quotes) { Ok(None) } else { row }
    }

    /// The next row, or `None` at the end. `width` is a guess at its length.
    pub(super) fn next(&mut self, width: usize) -> Result<Option<Vec<Value>>, Fault> {
        loop {
            if self.rest.is_empty() {
                return Ok(None);
            } else if self.dialect.comment.is_some_and(|mark| self.rest.starts_with(mark)) {
                self.take_until(|next| matches!(next, '\r' | '\n'));
                self.take_line_break();
            } else if !(self.dialect.skips_empty_lines && self.take_line_break()) {
                break;
            }
        }
        let mut row = Vec::with_capacity(width);
        loop {
            let (cell, is_quoted) = self.cell()?;
            let is_last = !self.take(self.dialect.delimiter);
            if !(is_last && self.dialect.ends_in_delimiter && cell.is_empty()) {
                row.push(self.typed(cell, is_quoted));
            }
            if is_last {
                self.take_line_break();
                return Ok(Some(row));
            }
        }
    }

    fn typed(&self, cell: EcoString, is_quoted: bool) -> Value {
        let quotes_tell = matches!(self.dialect.quoting, Quoting::AllNonNull | Quoting::NonNumeric);
        let null = self.dialect.null.as_deref().or(quotes_tell.then_some(""));
        if null == Some(&cell) && !(quotes_tell && is_quoted) { Value::Null } else { cell.into() }
    }

    /// Reads a cell up to what ends it, and says whether it had quotes.
    fn cell(&mut self) -> Result<(EcoString, bool), Fault> {
        let Dialect { delimiter, quote, escape, skips_spaces, .. } = *self.dialect;
        let ends = |next| next == delimiter || next == '\r' || next == '\n';
        if skips_spaces {
            self.take_until(|next| ends(next) || !strings::is_space(next));
        }
        let start = self.rest;
        let mut cell = EcoString::new();
        let quote = quote.filter(|&quote| self.take(quote));
        loop {
            let stops = |next| Some(next) == escape || quote.map_or(ends(next), |it| next == it);
            match self.take_until_mark(stops) {
                text if cell.is_empty() => cell = text.into(),
                text => cell.push_str(text),
            }
            if let Some(quote) = quote.filter(|&quote| self.take(quote)) {
                if !self.take(quote) {
                    break;
                }
                cell.push(quote);
            } else if let Some(escape) = escape.filter(|&escape| self.take(escape)) {
                self.unescape(escape, &mut cell)?;
            } else if quote.is_some() {
                self.rest = &start[quote.map_or(0, char::len_utf8)..];
                self.is_in_quotes = true;
                difference::CSV_LOST_CELLS.announce_if(|| self.dialect.allows_trailing_text);
                return Err(self.error("a quote is never closed"));
            } else {
                break;
            }
        }
        match self.take_until_mark(ends) {
            "" => {}
            after if self.dialect.allows_trailing_text => cell.push_str(after),
            after if strings::is_blank(after) => {}
            _ => {
                return Err(
                    self.error("text follows a closing quote; a quote in a cell is doubled")
                );
            }
        }
        if self.dialect.trims {
            cell = strings::trim(&cell).into();
        } else if skips_spaces && quote.is_none() {
            cell = cell.trim_end_matches(strings::is_space).into();
        }
        Ok((cell, quote.is_some()))
    }

    fn unescape(&mut self, escape: char, cell: &mut EcoString) -> Result<(), Fault> {
        let next =
            self.rest.chars().next().ok_or_else(|| self.error("the text ends in an escape"))?;
        self.take(next);
        let Dialect { delimiter, quote, comment, .. } = *self.dialect;
        cell.push(match next {
            _ if next == delimiter => next,
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'b' => '\u{8}',
            'f' => '\u{c}',
            '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => next,
            _ if [Some(escape), quote, comment].contains(&Some(next)) => next,
            _ => {
                cell.extend([escape, next]);
                return Ok(());
            }
        });
        Ok(())
    }

    fn take(&mut self, wanted: char) -> bool {
        // A pattern that is a `char` would be encoded anew for each call.
        let Some(rest) = self.rest.strip_prefix(|next| next == wanted) else { return false };
        self.rest = rest;
        true
    }

    fn take_line_break(&mut self) -> bool {
        self.take('\r') | self.take('\n')
    }

    /// As [`Rows::take_until`], but `stops` is asked only about the dialect's own marks.
    fn take_until_mark(&mut self, stops: impl Fn(char) -> bool) -> &'a str {
        let is_stop = |&(at, byte): &(usize, u8)| {
            self.starts_mark[usize::from(byte)] && self.rest[at..].starts_with(&stops)
        };
        let stop = self.rest.bytes().enumerate().find(is_stop);
        let (taken, rest) = self.rest.split_at(stop.map_or(self.rest.len(), |(at, _)| at));
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, stops: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stops).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

//! Writes rows, with each value inside its own cell.

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::{Charset, Fault, Value, strings};

use super::dialect::{Dialect, Quoting};

impl Dialect {
    /// Appends a row.
    pub(super) fn write_row<'a>(
        &self,
        out: &mut String,
        cells: impl Iterator<Item = &'a Value>,
    ) -> Result<(), Fault> {
        for (column, cell) in cells.enumerate() {
            if column > 0 {
                out.push(self.delimiter);
            }
            self.write_cell(out, cell, column == 0)?;
        }
        if self.ends_in_delimiter {
            out.push(self.delimiter);
        }
        out.push_str(&self.separator);
        Ok(())
    }

    fn write_cell(&self, out: &mut String, cell: &Value, is_first: bool) -> Result<(), Fault> {
        cell.note_java_string();
        let Some(mut text) = cell.to_text_in(Charset::UTF_8)? else {
            let quote =
                if self.quoting == Quoting::All && self.null.is_some() { self.quote } else { None };
            out.extend(
                quote.into_iter().chain(self.null.iter().flat_map(|it| it.chars())).chain(quote),
            );
            return Ok(());
        };
        if self.trims {
            text = strings::trim(&text).into();
        }
        if self.is_for_spreadsheets && is_formula(&text) {
            difference::CSV_CELL_DATA.announce();
            text = ecow::eco_format!("'{text}");
        }
        let breaks = |it| it == self.delimiter || it == '\r' || it == '\n';
        let quote = if self.quoting == Quoting::None { None } else { self.quote };
        match (quote, self.escape) {
            (Some(quote), escape) => {
                let escape = escape.unwrap_or(quote);
                let is_quoted = match self.quoting {
                    Quoting::Minimal if text.is_empty() => is_first,
                    Quoting::Minimal => {
                        text.starts_with(|first| {
                            first <= '#' || (is_first && Some(first) == self.comment)
                        }) || text.ends_with(|last| last <= ' ')
                            || text.contains(|it| breaks(it) || it == quote || it == escape)
                    }
                    Quoting::NonNumeric => !cell.is_number(),
                    _ => true,
                };
                if !is_quoted {
                    out.push_str(&text);
                    return Ok(());
                }
                out.push(quote);
                for character in text.chars() {
                    if character == quote || character == escape {
                        out.push(escape);
                    }
                    out.push(character);
                }
                out.push(quote);
            }
            (None, Some(escape)) => {
                for character in text.chars() {
                    match character {
                        '\n' => out.extend([escape, 'n']),
                        '\r' => out.extend([escape, 'r']),
                        _ if character == escape || breaks(character) => {
                            out.extend([escape, character])
                        }
                        _ => out.push(character),
                    };
                }
            }
            (None, None) if text.contains(breaks) => {
                difference::CSV_CELL_DATA.announce();
                return Err(fault!(
                    "java.lang.IllegalArgumentException",
                    "A value has a delimiter or a line break, and the CSV has no quote or escape"
                ));
            }
            (None, None) => out.push_str(&text),
        }
        Ok(())
    }
}

/// Whether a spreadsheet would run this text. Signed numbers and telephone numbers call nothing.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start();
    let is_numeric = || {
        text.parse::<f64>().is_ok()
            || text.chars().all(|it| it.is_ascii_digit() || "+-.,() %".contains(it))
    };
    text.starts_with(['=', '@']) || (text.starts_with(['+', '-']) && !is_numeric())
}

//! The dialects that Commons CSV names, and the options that change one.

use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_core::{choices, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

choices! {
    pub enum Preset {
        Default = "DEFAULT",
        Excel = "EXCEL",
        Rfc4180 = "RFC4180",
        InformixUnload = "INFORMIX_UNLOAD",
        InformixUnloadCsv = "INFORMIX_UNLOAD_CSV",
        MongoCsv = "MONGODB_CSV",
        MongoTsv = "MONGODB_TSV",
        MySql = "MYSQL",
        Oracle = "ORACLE",
        PostgresCsv = "POSTGRESQL_CSV",
        PostgresText = "POSTGRESQL_TEXT",
        Tdf = "TDF",
    }
}

choices! {
    pub enum Quoting {
        Minimal = "MINIMAL",
        All = "ALL",
        AllNonNull = "ALL_NON_NULL",
        NonNumeric = "NON_NUMERIC",
        None = "NONE",
    }
}

/// One character with a meaning, which no line break can be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark(char);

impl OptionValue for Mark {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        text.parse().ok().filter(|mark| !matches!(mark, '\r' | '\n')).map(Mark).ok_or_else(|| {
            Diagnostic::error(Problem::InvalidValue, text.span(), "this must be one character")
                .help("a tab is `\"\\t\"`, in double quotes")
        })
    }
}

options! {
    pub struct Options {
        /// The dialect that the other options change. In `DEFAULT`, `EXCEL` and `RFC4180`, which
        /// spreadsheets open, `marshal` puts a `'` before text that would run as a formula.
        "format" => format: Preset = "DEFAULT",
        /// The character between cells.
        "delimiter" => delimiter: Option<Mark>,
        /// The character that quotes a cell.
        "quote" => quote: Option<Mark>,
        /// Whether there is no quote character.
        "quoteDisabled" => has_no_quote: bool = "false",
        /// Which cells `marshal` quotes.
        "quoteMode" => quoting: Option<Quoting>,
        /// The character that makes the next one plain text.
        "escape" => escape: Option<Mark>,
        /// Whether there is no escape character.
        "escapeDisabled" => has_no_escape: bool = "false",
        /// The character that starts a comment line, which `unmarshal` skips.
        "commentMarker" => comment: Option<Mark>,
        /// Whether there is no comment marker.
        "commentMarkerDisabled" => has_no_comment: bool = "false",
        /// The text that stands for null.
        "nullString" => null: Option<EcoString>,
        /// Whether no text stands for null.
        "nullStringDisabled" => has_no_null: bool = "false",
        /// What `marshal` ends a row with. `unmarshal` takes any line break.
        "recordSeparator" => separator: Option<EcoString>,
        /// Whether `marshal` writes nothing at the end of a row.
        "recordSeparatorDisabled" => has_no_separator: bool = "false",
        /// Whether `unmarshal` skips empty lines.
        "ignoreEmptyLines" => skips_empty_lines: Option<bool>,
        /// Whether `unmarshal` drops white space around a cell, outside its quotes.
        "ignoreSurroundingSpaces" => skips_spaces: bool = "false",
        /// Whether cells are trimmed, inside their quotes too.
        "trim" => trims: Option<bool>,
        /// Whether a row ends in a delimiter.
        "trailingDelimiter" => ends_in_delimiter: bool = "false",
        /// Whether a column may have no name.
        "allowMissingColumnNames" => allows_unnamed: Option<bool>,
    }
}

/// How cells and rows are written.
#[derive(Debug)]
pub(super) struct Dialect {
    pub delimiter: char,
    /// Whether the route names the delimiter, and does not leave it to the dialect.
    pub names_delimiter: bool,
    pub quote: Option<char>,
    pub quoting: Quoting,
    pub escape: Option<char>,
    pub comment: Option<char>,
    pub null: Option<EcoString>,
    pub separator: EcoString,
    pub skips_empty_lines: bool,
    pub skips_spaces: bool,
    pub trims: bool,
    pub ends_in_delimiter: bool,
    pub allows_unnamed: bool,
    /// Whether text may follow a closing quote.
    pub allows_trailing_text: bool,
    pub is_for_spreadsheets: bool,
}

impl Options {
    /// The dialect, or what keeps it from being read back.
    pub(super) fn dialect(self) -> Result<Dialect, &'static str> {
        use Preset::*;
        let format = self.format;
        let (delimiter, escape, null) = match format {
            Default | Excel | Rfc4180 | InformixUnloadCsv => (',', None, None),
            InformixUnload => ('|', Some('\\'), None),
            MongoCsv => (',', Some('"'), None),
            MongoTsv => ('\t', Some('"'), None),
            MySql | PostgresText => ('\t', Some('\\'), Some("\\N")),
            Oracle => (',', Some('\\'), Some("\\N")),
            PostgresCsv => (',', None, Some("")),
            Tdf => ('\t', None, None),
        };
        let is_dump = matches!(format, MySql | PostgresCsv | PostgresText);
        let quote = (!matches!(format, MySql | PostgresText)).then_some('"');
        let ends_in_crlf = format <= Rfc4180 || matches!(format, MongoCsv | MongoTsv | Tdf);
        let separator = self.separator.unwrap_or(if ends_in_crlf { "\r\n" } else { "\n" }.into());
        let keeps_empty_lines = is_dump || matches!(format, Excel | Rfc4180 | Oracle);
        let mark = |mark: Option<Mark>| mark.map(|mark| mark.0);
        let dialect = Dialect {
            delimiter: mark(self.delimiter).unwrap_or(delimiter),
            names_delimiter: self.delimiter.is_some(),
            quote: if self.has_no_quote { None } else { mark(self.quote).or(quote) },
            quoting: self.quoting.unwrap_or(if is_dump {
                Quoting::AllNonNull
            } else {
                Quoting::Minimal
            }),
            escape: if self.has_no_escape { None } else { mark(self.escape).or(escape) },
            comment: if self.has_no_comment { None } else { mark(self.comment) },
            null: if self.has_no_null { None } else { self.null.or(null.map(Into::into)) },
            separator: if self.has_no_separator { EcoString::new() } else { separator },
            skips_empty_lines: self.skips_empty_lines.unwrap_or(!keeps_empty_lines),
            skips_spaces: self.skips_spaces || format == Tdf,
            trims: self.trims.unwrap_or(format == Oracle),
            ends_in_delimiter: self.ends_in_delimiter,
            allows_unnamed: self.allows_unnamed.unwrap_or(format == Excel),
            allows_trailing_text: format == Excel,
            is_for_spreadsheets: format <= Rfc4180,
        };
        let Dialect { delimiter, quote, escape, comment, quoting, .. } = dialect;
        if [quote, escape, comment].contains(&Some(delimiter)) {
            Err("the delimiter cannot also be the quote, the escape or the comment marker")
        } else if comment.is_some() && [quote, escape].contains(&comment) {
            Err("the comment marker cannot also be the quote or the escape")
        } else if quoting == Quoting::None && escape.is_none() {
            Err("`quoteMode: NONE` needs an `escape`")
        } else {
            Ok(dialect)
        }
    }
}

//! `csv`, as Commons CSV reads and writes it.

mod cutter;
mod dialect;
mod read;
mod write;

use std::sync::Arc;

use arriero_core::exchange::{Message, Name};
use arriero_core::options::Settings;
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Charset, Fault, JavaType, Map, StaticType, Value, ValueKind, strings};
use arriero_core::{difference, fault, options};
use arriero_syntax::source::Problem;
use ecow::EcoString;
use indexmap::IndexSet;

use self::cutter::CsvCutter;
use self::dialect::Dialect;
use self::read::Rows;
use super::{Codec, Content, DataFormat, body_bytes};
use crate::pieces::StoredItems;

static HEADER_RECORD: Name = Name::known("CamelCsvHeaderRecord");

pub(super) static FORMAT: DataFormat = DataFormat {
    name: "csv",
    help: "CSV, to and from a list of rows, each a list or a map of strings.",
    options: &[Options::OPTIONS, dialect::Options::OPTIONS],
    load,
};

options! {
    struct Options {
        /// The names of the columns, with commas between them. `marshal` writes them first.
        "header" => header: Option<EcoString>,
        /// Whether `header` is not used.
        "headerDisabled" => has_no_header: bool = "false",
        /// Whether `unmarshal` skips the first row, and `marshal` does not write the names.
        "skipHeaderRecord" => skips_header: bool = "false",
        /// Whether a row becomes a map. With no `header`, the first row has the names.
        "useMaps" => makes_maps: bool = "false",
        /// Whether a row becomes a map, as with `useMaps`. A map always keeps the order of the
        /// columns.
        "useOrderedMaps" => makes_ordered_maps: bool = "false",
        /// Whether the map of a row ignores the case of a column's name.
        "ignoreHeaderCase" => ignores_case: bool = "false",
        /// Whether the names of the columns go in the header `CamelCsvHeaderRecord`.
        "captureHeaderRecord" => captures_header: bool = "false",
        /// Accepted: a large file stays on the disk for a streaming `split` either way, and a bad row
        /// is found before any is used.
        "lazyLoad" => _is_lazy: bool = "false",
    }
}

#[derive(Debug)]
struct Csv {
    dialect: Dialect,
    header: Option<Vec<EcoString>>,
    options: Options,
}

fn load(settings: &mut Settings) -> Option<Arc<dyn Codec>> {
    let (options, dialect) = Options::read(settings).zip(dialect::Options::read(settings))?;
    let header =
        options.header.as_deref().filter(|it| !options.has_no_header && !strings::is_blank(it));
    let header =
        header.map(|names| names.trim_end_matches(',').split(',').map(Into::into).collect());
    match dialect.dialect() {
        Ok(dialect) => Some(Arc::new(Csv { dialect, header, options })),
        Err(why) => settings.refuse(Problem::ConflictingOptions, settings.owner.span(), why),
    }
}

impl Csv {
    fn makes_maps(&self) -> bool {
        self.options.makes_maps || self.options.makes_ordered_maps
    }

    /// The names of the columns; reading them takes the first row, if that has them.
    fn names(&self, rows: &mut Rows) -> Result<Vec<EcoString>, Fault> {
        let Options { skips_header, captures_header, .. } = self.options;
        let has_names = self.makes_maps() || skips_header || captures_header;
        if self.header.as_ref().map_or(has_names, |names| names.len() > 1) {
            rows.check_delimiter()?;
        }
        let has_row =
            skips_header || (self.header.is_none() && (captures_header || self.makes_maps()));
        let first = if has_row { rows.next(0)?.unwrap_or_default() } else { Vec::new() };
        let written = || first.iter().map(|name| name.to_text().unwrap_or_default()).collect();
        let names: Vec<EcoString> = self.header.clone().unwrap_or_else(written);
        let mut seen = IndexSet::new();
        for (column, name) in (1..).zip(&names) {
            let is_unnamed = strings::is_blank(name);
            let why = if is_unnamed && !self.dialect.allows_unnamed {
                "no name. The first row must be the names, with no title above it and no delimiter \
                     at its end; or set allowMissingColumnNames"
            } else if !is_unnamed && self.makes_maps() && !seen.insert(name) {
                difference::CSV_LOST_CELLS.announce();
                "the name of an earlier one"
            } else {
                continue;
            };
            return Err(fault!(
                "java.lang.IllegalArgumentException",
                "Column {column} of the CSV has {why}"
            ));
        }
        Ok(names)
    }

    /// Each whole row as a list or a map, and the offset after the last.
    fn items(
        &self,
        names: &[EcoString],
        rows: &mut Rows,
        is_complete: bool,
    ) -> Result<(Vec<Value>, usize), Fault> {
        let (mut all, mut width, mut used) = (Vec::new(), names.len(), rows.offset());
        while let Some(row) = rows.next_whole(width, is_complete)? {
            (width, used) = (row.len(), rows.offset());
            all.push(if self.makes_maps() { self.map(names, row, rows)? } else { row.into() });
        }
        Ok((all, used))
    }

    fn capture(&self, names: &[EcoString], message: &mut Message) {
        if self.options.captures_header {
            let names: Vec<_> = names.iter().cloned().map(Value::from).collect();
            message.headers.set(&HEADER_RECORD, names);
        }
    }

    fn map(&self, names: &[EcoString], row: Vec<Value>, rows: &Rows) -> Result<Value, Fault> {
        let is_filled = |cell: &Value| cell.as_str().is_some_and(|text| !text.is_empty());
        if self.header.is_none() && row.iter().skip(names.len()).any(is_filled) {
            difference::CSV_LOST_CELLS.announce();
            return Err(rows.error(
                "there are more cells than the first row has names; is that row a title, or does a \
                 cell lack its quotes?",
            ));
        }
        let entries = names.iter().cloned().zip(row);
        // Only the columns without a name can share one.
        let map = if self.dialect.allows_unnamed {
            Map::from_iter(entries)
        } else {
            Map::from_distinct(entries.collect())
        };
        Ok(if self.options.ignores_case { map.ignoring_case() } else { map }.into())
    }
}

impl Codec for Csv {
    fn content(&self) -> Content {
        Content::Text
    }

    fn marshals(&self, kind: ValueKind) -> bool {
        use ValueKind::*;
        !matches!(kind, Text | Stream | File | Number | Boolean)
    }

    fn gives(&self) -> Option<StaticType> {
        Some(StaticType::list_of(if self.makes_maps() { ValueKind::Map } else { ValueKind::List }))
    }

    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        let plain = |value: &Value| {
            difference::NODE_AS_VALUE.announce_if(|| {
                matches!(ValueKind::of(value), ValueKind::JsonNode | ValueKind::Xml)
            });
            JsonNode::inside(value).unwrap_or(value).clone()
        };
        let rows = match plain(message.body()) {
            map @ Value::Map(_) => vec![map],
            other => other.items().iter().map(plain).collect(),
        };
        let mut out = String::new();
        let names: Vec<EcoString> = match &self.header {
            Some(names) => names.clone(),
            // Maps need not have the same keys, nor have them in the same order.
            None => {
                let maps = rows
                    .iter()
                    .filter_map(|row| if let Value::Map(map) = row { Some(map) } else { None });
                let mut keys = IndexSet::new();
                for (column, (key, _)) in maps.flat_map(|map| map.iter().enumerate()) {
                    // Most rows have their keys in the usual order, and these need no hashing.
                    if keys.get_index(column) != Some(&key) {
                        keys.insert(key);
                    }
                }
                keys.into_iter().cloned().collect()
            }
        };
        if self.header.is_some() && !self.options.skips_header {
            let names: Vec<Value> = names.iter().cloned().map(Value::from).collect();
            self.dialect.write_row(&mut out, names.iter())?;
        }
        for row in &rows {
            match row {
                Value::List(cells) => self.dialect.write_row(&mut out, cells.iter()),
                Value::Map(map) => {
                    difference::CSV_COLUMNS.announce_if(|| {
                        self.header.is_none() && !map.iter().map(|(key, _)| key).eq(&names)
                    });
                    let cells = names.iter().map(|name| map.get(name).unwrap_or(&Value::Null));
                    self.dialect.write_row(&mut out, cells)
                }
                other => {
                    difference::SPLIT_BYTES.announce_if(|| matches!(other, Value::Bytes(_)));
                    Err(other.no_converter(JavaType::List))
                }
            }?;
        }
        message.set_body(out.as_bytes());
        Ok(())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        let text = Charset::UTF_8.decode(&body_bytes(message.body())?);
        difference::CSV_TEXT
            .announce_if(|| text.as_ref().ok().is_none_or(|text| text.starts_with('\u{feff}')));
        let text = text?;
        let mut rows = Rows::new(&text, &self.dialect);
        let names = self.names(&mut rows)?;
        let (all, _) = self.items(&names, &mut rows, true)?;
        self.capture(&names, message);
        message.set_body(all);
        Ok(())
    }

    fn stored_items(self: Arc<Self>, body: &Value, charset: Charset) -> Option<StoredItems> {
        StoredItems::of(body, charset, CsvCutter { csv: self, names: None })
    }
}

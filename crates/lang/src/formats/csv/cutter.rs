//! Reads the rows of a large file, a piece at a time.

use std::sync::Arc;

use arriero_core::exchange::Message;
use arriero_core::value::{Fault, Value};
use ecow::EcoString;

use super::Csv;
use super::read::Rows;
use crate::pieces::Cut;

#[derive(Clone)]
pub(super) struct CsvCutter {
    pub csv: Arc<Csv>,
    /// The names of the columns, once the first row has been read.
    pub names: Option<Vec<EcoString>>,
}

impl Cut for CsvCutter {
    fn cut(&mut self, text: &str, is_complete: bool) -> Result<(Vec<Value>, usize), Fault> {
        let rows = || Rows::within(text, &self.csv.dialect);
        let has_row = || !matches!(rows().next_whole(0, false), Ok(None));
        let mut unread = rows();
        let names = match &mut self.names {
            Some(names) => names,
            None if !is_complete && !has_row() => return Ok((vec![], 0)),
            none => none.insert(self.csv.names(&mut unread)?),
        };
        self.csv.items(names, &mut unread, is_complete)
    }

    fn describe(&self, message: &mut Message) {
        self.csv.capture(self.names.as_deref().unwrap_or_default(), message);
    }
}

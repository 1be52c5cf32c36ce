//! Reads the items of a large file a piece at a time, for a streaming `split`.
//!
//! A language or a data format brings a [`Cut`]. The file is cut twice: once to see that all of it
//! is right, so that no item of a bad file is used, and then for the items.

mod json_array;

use std::fmt;
use std::sync::Arc;

use arriero_core::exchange::{Exchange, Message};
use arriero_core::fault;
use arriero_core::value::{Charset, Decoder, Fault, Object, Stored, Value};
use ecow::eco_format;
pub(crate) use json_array::JsonArray;

use crate::{Expression, simple};

/// How many bytes are read at a time: few enough not to hold up the thread's other tasks.
const PIECE: usize = 64 << 10;
/// A batch ends at this many items or bytes. A parallel `split` runs one batch at a time.
const BATCH_ITEMS: usize = 256;
const BATCH_BYTES: u64 = 1 << 20;
/// The field that marks a file which may be right, but cannot be cut.
const UNSUITED: &str = "unsuited";

/// Finds the items in a text that arrives in pieces.
pub(crate) trait Cut: Send + Sync {
    /// The whole items at the start of `text`, and how many of its bytes are done with. The rest
    /// comes again with more after it, unless the text `is_complete`.
    fn cut(&mut self, text: &str, is_complete: bool) -> Result<(Vec<Value>, usize), Fault>;

    /// Whether any text is right, so that there is nothing to check.
    fn takes_any_text(&self) -> bool {
        false
    }

    /// Sets the headers that tell of the text, once all of it has been cut.
    fn describe(&self, _: &mut Message) {}
}

/// A list whose items are still in their file.
#[derive(Clone)]
pub struct StoredItems {
    file: Value,
    charset: Charset,
    new_cutter: Arc<dyn Fn() -> Box<dyn Cut> + Send + Sync>,
}

impl StoredItems {
    /// What `cutter` finds in the body, if that is still in its file.
    pub(crate) fn of(
        body: &Value,
        charset: Charset,
        cutter: impl Cut + Clone + 'static,
    ) -> Option<StoredItems> {
        Stored::inside(body)?;
        let new_cutter = Arc::new(move || -> Box<dyn Cut> { Box::new(cutter.clone()) });
        Some(StoredItems { file: body.clone(), charset, new_cutter })
    }

    /// The items of `expression`, if they can be read from a body that is still in its file.
    pub async fn of_expression(
        expression: &Expression,
        exchange: &mut Exchange,
    ) -> Result<Option<StoredItems>, Fault> {
        if let Some(items) = exchange.body().as_object::<StoredItems>() {
            return Ok(is_body(expression).then(|| items.clone()));
        }
        let Some(items) = expression.stored_items(exchange)? else { return Ok(None) };
        Ok(items.check().await?.map(|_| items))
    }

    /// Cuts the whole file and keeps nothing. `None` leaves the file to be read whole, which gives
    /// the usual result or the usual error.
    pub(crate) async fn check(&self) -> Result<Option<Box<dyn Cut>>, Fault> {
        let (mut reader, stored) = (self.reader(), self.stored());
        while !reader.is_finished() {
            match reader.check_piece() {
                Ok(()) => tokio::task::coop::consume_budget().await,
                Err(fault) if fault.field(UNSUITED).is_some() => return Ok(None),
                Err(_) if stored.fits(stored.length).is_ok() => return Ok(None),
                Err(fault) => return Err(fault),
            }
        }
        Ok(Some(reader.cutter))
    }

    /// The items, some at a time, each batch with whether it is the last. No item is null.
    pub fn batches(&self) -> impl Iterator<Item = Result<(Vec<Value>, bool), Fault>> + Send {
        let (mut reader, mut held) = (self.reader(), None);
        std::iter::from_fn(move || (!reader.is_finished()).then(|| reader.batch(&mut held)))
    }

    fn stored(&self) -> &Stored {
        Stored::inside(&self.file).expect("it was made from one")
    }

    fn reader(&self) -> Reader<'_> {
        let (cutter, decoder) = ((self.new_cutter)(), self.charset.decoder());
        Reader { stored: self.stored(), cutter, decoder, read: 0, text: String::new(), line: 1 }
    }
}

/// Whether an expression is just `${body}`.
pub fn is_body(expression: &Expression) -> bool {
    let root = expression.downcast::<simple::Node>().filter(|_| expression.result_type().is_none());
    root.is_some_and(|root| matches!(root.kind, simple::Kind::Read(simple::Place::Body)))
}

/// What a [`Cut`] fails with when the file has another shape than it can cut.
fn unsuited() -> Fault {
    fault!("java.io.IOException", "The file cannot be read in pieces").with(UNSUITED, true)
}

impl Object for StoredItems {
    fn class_name(&self) -> &'static str {
        "java.util.ArrayList"
    }

    fn is_stored(&self) -> bool {
        true
    }

    fn load(&self) -> Option<Result<Value, Fault>> {
        let (mut reader, mut items) = (self.reader(), Vec::new());
        let all = self.stored().fits(self.stored().length).and_then(|()| {
            while !reader.is_finished() {
                items.extend(reader.cut_piece()?);
            }
            Ok(items.into())
        });
        Some(all)
    }
}

/// For logs and traces, which name a file that is too large to show.
impl fmt::Display for StoredItems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.load() {
            Some(Ok(list)) => list.fmt(formatter),
            _ => write!(formatter, "{self:?}"),
        }
    }
}

impl fmt::Debug for StoredItems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "[the items of {}]", self.stored().path)
    }
}

/// One pass over the file.
struct Reader<'a> {
    stored: &'a Stored,
    cutter: Box<dyn Cut>,
    decoder: Decoder,
    /// How many bytes have been read.
    read: u64,
    /// What has been read and not cut off.
    text: String,
    /// The line in which `text` starts. Only a check counts it.
    line: usize,
}

impl Reader<'_> {
    fn is_finished(&self) -> bool {
        self.read == self.stored.length
    }

    /// Adds the next piece to the text, and says whether it was the last.
    fn read_piece(&mut self) -> Result<bool, Fault> {
        // Doubling keeps the cutting of one long item linear.
        let bytes = self.stored.read(self.read..self.read + PIECE.max(self.text.len()) as u64)?;
        let is_first = self.read == 0;
        self.read += bytes.len() as u64;
        self.stored.fits((self.text.len() + bytes.len()) as u64)?;
        let is_last = self.is_finished();
        self.decoder.decode(&bytes, &mut self.text, is_last)?;
        if is_first && self.text.starts_with('\u{feff}') {
            self.text.remove(0);
        }
        Ok(is_last)
    }

    fn cut_piece(&mut self) -> Result<Vec<Value>, Fault> {
        let is_last = self.read_piece()?;
        let (items, used) = self.cutter.cut(&self.text, is_last)?;
        self.text.drain(..used);
        Ok(items)
    }

    fn check_piece(&mut self) -> Result<(), Fault> {
        let is_last = self.read_piece()?;
        if self.cutter.takes_any_text() {
            self.text.clear();
            return Ok(());
        }
        let (_, used) = self.cutter.cut(&self.text, is_last).map_err(|it| self.placed(it))?;
        self.line += self.text.as_bytes()[..used].iter().filter(|&&byte| byte == b'\n').count();
        self.text.drain(..used);
        Ok(())
    }

    /// Says where the piece is, since a parser counts from its start.
    fn placed(&self, fault: Fault) -> Fault {
        let (line, path) = (self.line, &self.stored.path);
        let Some(why) = fault.message().filter(|_| fault.field(UNSUITED).is_none()) else {
            return fault;
        };
        let message = eco_format!("In the piece of {path} that starts in its line {line}: {why}");
        Fault::new(fault.class(), Some(message)).caused_by(fault)
    }

    /// One item is `held` for the next batch, so that the last batch has the last item.
    fn batch(&mut self, held: &mut Option<Value>) -> Result<(Vec<Value>, bool), Fault> {
        let (mut items, end) = (Vec::from_iter(held.take()), self.read + BATCH_BYTES);
        while !self.is_finished() && items.len() <= BATCH_ITEMS && self.read < end {
            items.extend(self.cut_piece()?.into_iter().filter(|item| !item.is_null()));
        }
        *held = items.pop_if(|_| !self.is_finished());
        Ok((items, self.is_finished()))
    }
}

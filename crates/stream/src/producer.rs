//! Writes each message whole, so that those of parallel routes never mix.

use std::io;
use std::path::{Component, Path};
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring, blocking};
use arriero_core::exchange::{Exchange, Level};
use arriero_core::options::{Millis, Settings, Uri};
use arriero_core::value::{Charset, Fault, Stored, Value};
use arriero_core::{fault, options};
use arriero_file::{Appender, Content};
use arriero_runtime::console::{STDERR, STDOUT};
use ecow::{EcoBytes, EcoString};
use tokio::sync::Mutex;

use super::{failure, refuse_kind};

options! {
    pub(super) struct Options {
        /// The file that `stream:file` appends to.
        "fileName" => file: Option<EcoString>,
        /// The character set that text is written in.
        "encoding" => charset: Charset = "UTF-8",
        /// Whether a line break follows each message.
        "appendNewLine" => ends_line: bool = "true",
        /// The wait before each message.
        "delay" => delay: Millis = "0",
        /// Has no effect: the file is closed after each message.
        "closeOnDone" => _closes: bool = "false",
        /// Has no effect: the file is closed after each message.
        "autoCloseCount" => _count: u32 = "0",
    }
}

#[derive(Clone, Debug)]
enum Sink {
    Out,
    Err,
    File(EcoString),
}

#[derive(Debug)]
struct Writer {
    sink: Sink,
    options: Options,
}

pub(crate) fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let options = Options::read(settings)?;
    let sink = match &*uri.path {
        "out" => Sink::Out,
        "err" => Sink::Err,
        "file" => Sink::File(options.file.clone().or_else(|| settings.missing("fileName"))?),
        _ => return refuse_kind(uri, "`out`, `err` or `file`", settings),
    };
    Some(Arc::new(Writer { sink, options }))
}

impl ProducerConfig for Writer {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let Sink::File(name) = &self.sink else { return Ok(Delivery::Awaited(self)) };
        let name = name.clone();
        let appender = Appender::new(wiring);
        Ok(Delivery::Awaited(Arc::new(FileWriter { writer: self, name, appender })))
    }

    fn takes_stored_body(&self) -> bool {
        matches!(self.sink, Sink::File(_))
    }

    fn wire_dynamic(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let climbs = |name| Path::new(name).components().any(|it| it == Component::ParentDir);
        match &self.sink {
            Sink::File(name) if climbs(name.as_str()) => {
                difference::STREAM_ADDRESS_DATA.announce();
                Err(fault!(
                    "java.lang.IllegalArgumentException",
                    "In a toD, the fileName of a stream cannot have a `..`"
                ))
            }
            _ => self.wire(wiring),
        }
    }
}

impl Writer {
    async fn delay(&self) {
        if let Some(delay) = self.options.delay.limit() {
            tokio::time::sleep(delay).await;
        }
    }

    /// The line break after each message, if there is one.
    fn ending(&self) -> EcoBytes {
        if self.options.ends_line { self.options.charset.ascii(b'\n') } else { EcoBytes::new() }
    }

    /// Bytes go as they are. Text has no byte order mark, since it may follow other text.
    fn encode(&self, exchange: &Exchange) -> Result<EcoBytes, Fault> {
        let body = exchange.body();
        let mut bytes = match body {
            Value::Null => return Ok(EcoBytes::new()),
            _ if body.is_bytes() => body.to_bytes()?,
            _ => self
                .options
                .charset
                .for_appending()
                .encode(&exchange.text(body)?.unwrap_or_default())?,
        };
        bytes.extend_from_slice(&self.ending());
        Ok(bytes)
    }
}

impl Producer for Writer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            self.delay().await;
            if !exchange.context.permissions.standard_streams {
                exchange.log(Level::Info, "stream", format_args!("{}", exchange.body()));
                return Ok(());
            }
            let bytes = self.encode(exchange)?;
            match self.sink {
                Sink::Err => write_err(bytes).await.map_err(|error| failure("stream:err", &error)),
                _ => write_out(bytes).await.map_err(|error| failure("stream:out", &error)),
            }
        })
    }
}

/// Writes to standard output, after the log lines that came before.
async fn write_out(bytes: EcoBytes) -> io::Result<()> {
    // One message at a time, so that a stalled reader holds up only one thread.
    static WRITE_LOCK: Mutex<()> = Mutex::const_new(());
    let _guard = WRITE_LOCK.lock().await;
    blocking(move || STDOUT.write_now(&bytes)).await
}

/// Writes to standard error. Earlier log lines go first, since both streams often end in one place.
async fn write_err(bytes: EcoBytes) -> io::Result<()> {
    static WRITE_LOCK: Mutex<()> = Mutex::const_new(());
    let _guard = WRITE_LOCK.lock().await;
    blocking(move || {
        STDOUT.flush();
        STDERR.write_now(&bytes)
    })
    .await
}

/// The producer of `stream:file`. A message that cannot be written whole leaves no part behind.
struct FileWriter {
    writer: Arc<Writer>,
    name: EcoString,
    appender: Appender,
}

impl Producer for FileWriter {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            self.writer.delay().await;
            let content = if Stored::inside(exchange.body()).is_some() {
                Content::new(exchange.body(), &self.writer.ending())?
            } else {
                exchange.load_body()?;
                Content::from(&self.writer.encode(exchange)?[..])
            };
            let appended = self.appender.append(self.name.clone(), content).await;
            appended.map_err(|error| failure(&self.name, &error))
        })
    }
}

//! Writes each message whole, so that those of parallel routes never mix.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};
use std::sync::Arc;

use ecow::EcoString;

use super::{Charset, failure, refuse_kind};
use crate::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring, blocking};
use crate::exchange::{Exchange, Level};
use crate::options::{Millis, Settings, Uri};
use crate::source::Files;
use crate::value::{Fault, Value};
use crate::{fault, options};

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
        /// Accepted: a file is closed after each message.
        "closeOnDone" => _closes: bool = "false",
        /// Accepted, for the same reason.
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

pub fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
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
    fn wire(self: Arc<Self>, _: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Awaited(self))
    }

    fn wire_dynamic(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let climbs = |name| Path::new(name).components().any(|it| it == Component::ParentDir);
        match &self.sink {
            Sink::File(name) if climbs(name.as_str()) => Err(fault!(
                "java.lang.IllegalArgumentException",
                "In a toD, the fileName of a stream cannot have a `..`"
            )),
            _ => self.wire(wiring),
        }
    }
}

impl Writer {
    fn encode(&self, body: &Value) -> Result<Vec<u8>, Fault> {
        let mut bytes = match (body, body.to_text()) {
            (_, None) => return Ok(Vec::new()),
            (Value::Bytes(_) | Value::Object(_), _) => body.to_bytes()?.to_vec(),
            (_, Some(text)) => match self.options.charset.0.encode(&text) {
                (bytes, _, false) => bytes.into_owned(),
                (_, charset, true) => Err(fault!(
                    "java.nio.charset.UnmappableCharacterException",
                    "The body has a character that {} lacks",
                    charset.name()
                ))?,
            },
        };
        bytes.extend(self.options.ends_line.then_some(b'\n'));
        Ok(bytes)
    }
}

impl Sink {
    fn write(&self, bytes: &[u8], files: &Files) -> Result<(), Fault> {
        let flushed = |out: &mut dyn Write| out.write_all(bytes).and_then(|()| out.flush());
        let append = |name: &str| {
            let path = files.resolve(name)?;
            let open = || File::options().create(true).append(true).open(&path);
            let in_new_folder =
                |_| path.parent().map(fs::create_dir_all).transpose().and_then(|_| open());
            flushed(&mut open().or_else(in_new_folder)?)
        };
        match self {
            Sink::Out => flushed(&mut io::stdout().lock()).map_err(|it| failure("stream:out", &it)),
            Sink::Err => flushed(&mut io::stderr().lock()).map_err(|it| failure("stream:err", &it)),
            Sink::File(name) => append(name).map_err(|error| failure(name, &error)),
        }
    }
}

impl Producer for Writer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            if let Some(delay) = self.options.delay.limit() {
                tokio::time::sleep(delay).await;
            }
            let (sink, config) = (self.sink.clone(), exchange.context.config.clone());
            if config.files.is_confined() && !matches!(sink, Sink::File(_)) {
                exchange.context.log(Level::Info, "stream", format_args!("{}", exchange.body()));
                return Ok(());
            }
            let bytes = self.encode(exchange.body())?;
            blocking(move || sink.write(&bytes, &config.files)).await
        })
    }
}

//! Feeds a route the lines of a stream, one message at a time.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{ConsumerConfig, Inlet, Wiring};
use arriero_core::exchange::{Level, Name, Pattern};
use arriero_core::options;
use arriero_core::options::{Millis, Secret, Settings, Uri};
use arriero_core::value::{Charset, Fault, Value};
use arriero_http::{Download, Downloader};
use arriero_runtime::console::STDOUT;
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;
use tokio::time::sleep;

use super::lines::{Lines, too_long};
use super::progress::{Progress, Reservation};
use super::source::Source;
use super::{failure, refuse_kind};

static INDEX: Name = Name::known("CamelStreamIndex");
static COMPLETE: Name = Name::known("CamelStreamComplete");

/// The least waits before a stream is read again at its end, and opened again.
const MIN_SCAN_DELAY: Duration = Duration::from_millis(50);
const MIN_RETRY_DELAY: Duration = Duration::from_millis(500);

options! {
    pub(super) struct Options {
        /// The file that `stream:file` reads, from its start.
        "fileName" => file: Option<EcoString>,
        /// The URL that `stream:http` reads.
        "httpUrl" => url: Option<Text>,
        /// The headers of the request to `httpUrl`, as `name: value`, separated by commas.
        "httpHeaders" => headers: Option<Secret>,
        /// The character set of the lines.
        "encoding" => charset: Charset = "UTF-8",
        /// Whether each line is a message. If not, the whole stream is one message, as bytes.
        "readLine" => reads_lines: bool = "true",
        /// How many lines make a message, as a list. On `stream:in` it needs `scanStream`.
        "groupLines" => group: usize = "0",
        /// Whether the consumer waits for more at the end of the stream, as `tail -f` does.
        "scanStream" => scans: bool = "false",
        /// With `scanStream`, the wait before looking for more at the end of the stream.
        "scanStreamDelay" => scan_delay: Millis = "0",
        /// With `scanStream`, whether to reopen a file that was replaced or emptied, or a URL that
        /// ended.
        "retry" => retries: bool = "false",
        /// Has no effect: `retry` always checks whether the file was replaced.
        "fileWatcher" => _watches: bool = "false",
        /// What `stream:in` writes before it waits for a line.
        "promptMessage" => prompt: Option<EcoString>,
        /// The wait before the first prompt.
        "initialPromptDelay" => first_prompt_delay: Millis = "2000",
        /// The wait before each prompt after the first.
        "promptDelay" => prompt_delay: Millis = "0",
        /// The exchange pattern of the messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
    }
}

#[derive(Debug)]
enum Kind {
    Input,
    File(EcoString),
    Http(Box<http::Request<()>>),
}

#[derive(Debug)]
struct Reader {
    kind: Kind,
    options: Options,
}

pub(crate) fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ConsumerConfig>> {
    let options = Options::read(settings)?;
    let report = settings.loader.report;
    let kind = match &*uri.path {
        "in" => Kind::Input,
        "file" => Kind::File(options.file.clone().or_else(|| settings.missing("fileName"))?),
        "http" => {
            arriero_http::FEATURE.require(uri.span(), settings.loader.config);
            let url = options.url.as_ref().or_else(|| settings.missing("httpUrl"))?;
            let headers = options.headers.as_ref().map_or("", Secret::expose);
            Kind::Http(Box::new(report.ok(Download::request(url, headers))?))
        }
        _ => return refuse_kind(uri, "`in`, `file` or `http`", settings),
    };
    if options.scans && !options.reads_lines {
        let what = "`scanStream` with `readLine=false`";
        return report.refuse(Diagnostic::unsupported(uri.span(), what));
    }
    Some(Arc::new(Reader { kind, options }))
}

impl ConsumerConfig for Reader {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        if let Kind::File(name) = &self.kind
            && !self.options.scans
        {
            let path = wiring.context.files.resolve(name.as_str());
            let path = path.map_err(|error| failure(name, &error))?;
            wiring.before_start(async { Source::file(path).await.map(drop) });
        }
        let downloader = matches!(self.kind, Kind::Http(_)).then(|| Downloader::new(wiring));
        let reservation = match &self.kind {
            Kind::Input => Reservation::of_input(wiring),
            Kind::File(name) => {
                let Options { charset, reads_lines, .. } = self.options;
                Reservation::of_file(&format!("{name} {charset:?} {reads_lines}"), wiring)
            }
            Kind::Http(_) => Reservation::default(),
        };
        let charset = self.options.charset;
        let consumer = StreamConsumer {
            reader: self,
            inlet,
            downloader,
            index: 0,
            group: Vec::new(),
            charset,
        };
        wiring.lifecycle.spawn_awaited(consumer.resume(reservation));
        Ok(())
    }
}

struct StreamConsumer {
    reader: Arc<Reader>,
    inlet: Inlet,
    downloader: Option<Downloader>,
    /// How many messages it has sent, and the lines that it has gathered for the next.
    index: i64,
    group: Vec<Value>,
    /// The character set of a body that stays bytes.
    charset: Charset,
}

impl StreamConsumer {
    /// Goes on from where the consumer before a reload stopped, if there was one.
    async fn resume(mut self, reservation: Reservation) {
        let Some(mut progress) = self.unless_stopping(reservation.progress()).await else { return };
        progress.restart_if_changed().await;
        self.index = progress.index;
        self.run(&mut progress).await;
        progress.index = self.index;
    }

    async fn run(&mut self, progress: &mut Progress) {
        let reader = self.reader.clone();
        let mut last_error = String::new();
        let Options { scans, retries, scan_delay, .. } = reader.options;
        loop {
            let mut was_opened = false;
            let outcome = async {
                if !progress.is_open {
                    let Some(source) = self.unless_stopping(self.open()).await else {
                        return Ok(());
                    };
                    progress.open(source?);
                }
                was_opened = true;
                if reader.options.reads_lines {
                    self.by_line(progress).await
                } else {
                    self.whole(progress).await
                }
            };
            let error = outcome.await.err().map_or(String::new(), |fault| fault.to_string());
            if !error.is_empty() && error != last_error {
                self.inlet.context.log(Level::Warn, "stream", format_args!("Cannot read: {error}"));
            }
            last_error = error;
            let goes_on = scans && (retries || !was_opened) && !matches!(reader.kind, Kind::Input);
            let pause = sleep(scan_delay.duration().max(MIN_RETRY_DELAY));
            if !goes_on || self.unless_stopping(pause).await.is_none() {
                return self.send_group(true).await;
            }
            progress.is_open = false;
        }
    }

    async fn unless_stopping<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.inlet.lifecycle.stopping.run_until_cancelled(work).await
    }

    async fn open(&self) -> Result<Source, Fault> {
        let files = &self.inlet.context.files;
        match (&self.reader.kind, &self.downloader) {
            (Kind::Input, _) if self.inlet.context.permissions.standard_streams => {
                Ok(Source::input())
            }
            (Kind::File(name), _) => {
                Source::file(files.resolve(name.as_str()).map_err(|it| failure(name, &it))?).await
            }
            (Kind::Http(request), Some(it)) => it.open(request).await.map(Source::Http),
            _ => Ok(Source::Empty),
        }
    }

    async fn whole(&mut self, progress: &mut Progress) -> Result<(), Fault> {
        let Progress { source, bytes, .. } = progress;
        let limit = self.inlet.context.config.limits.stream_size;
        while let Some(piece) = self.unless_stopping(source.read()).await.transpose()? {
            if piece.is_empty() {
                if !bytes.is_empty() {
                    let body = std::mem::take(bytes)[..].into();
                    self.send(body, true).await;
                }
                break;
            }
            if bytes.len() + piece.len() > limit.most {
                progress.is_open = false;
                return Err(too_long(limit));
            }
            bytes.extend_from_slice(&piece);
        }
        Ok(())
    }

    async fn by_line(&mut self, progress: &mut Progress) -> Result<(), Fault> {
        let reader = self.reader.clone();
        let Options { scans, retries, scan_delay, charset, .. } = reader.options;
        let is_input = matches!(reader.kind, Kind::Input);
        let is_file = matches!(reader.kind, Kind::File(_));
        // To tell whether a line is the last, there must be something after it. Nobody waits for that.
        let looks_ahead = !scans && !is_input;
        let limit = self.inlet.context.config.limits.stream_size;
        let Progress { source, lines: unsent, has_ended, .. } = progress;
        let lines = unsent.get_or_insert_with(|| Lines::new(charset, limit));
        loop {
            loop {
                // A file can be read again, but what came from elsewhere would be lost.
                if is_file && self.inlet.lifecycle.stopping.is_cancelled() {
                    return Ok(());
                }
                let Some(line) = lines.next(looks_ahead, *has_ended) else { break };
                self.take(line, !scans && (is_input || (*has_ended && lines.is_empty()))).await;
            }
            if std::mem::take(has_ended) {
                *unsent = None;
                return Ok(());
            }
            let has_half_line = !lines.is_empty();
            let piece = async {
                self.prompt(is_input && !scans && lines.is_empty()).await;
                let mut piece = source.read().await?;
                while piece.is_empty()
                    && scans
                    && is_file
                    && !(retries && source.needs_reopening().await)
                {
                    sleep(scan_delay.duration().max(MIN_SCAN_DELAY)).await;
                    piece = source.read().await?;
                    difference::STREAM_LINES
                        .announce_if(|| !piece.is_empty() && (retries || has_half_line));
                }
                Ok::<_, Fault>(piece)
            };
            let piece = self.unless_stopping(piece).await;
            let Some(Ok(piece)) = piece else {
                while !is_file && let Some(line) = lines.next(false, false) {
                    self.take(line, false).await;
                }
                return piece.transpose().map(drop);
            };
            *has_ended = piece.is_empty();
            if let Err(fault) = lines.push(&piece) {
                self.inlet.context.log(Level::Error, "stream", format_args!("Skipped: {fault}"));
            }
            self.charset = lines.charset;
        }
    }

    async fn prompt(&self, is_wanted: bool) {
        let options = &self.reader.options;
        let is_wanted = is_wanted && self.inlet.context.permissions.standard_streams;
        if is_wanted && let Some(prompt) = &options.prompt {
            let delay =
                if self.index == 0 { options.first_prompt_delay } else { options.prompt_delay };
            sleep(delay.duration()).await;
            STDOUT.queue(prompt.as_bytes());
        }
    }

    async fn take(&mut self, line: Value, is_last: bool) {
        self.group.push(line);
        if is_last || self.group.len() >= self.reader.options.group {
            self.send_group(is_last).await;
        }
    }

    async fn send_group(&mut self, is_last: bool) {
        let body = match &self.group[..] {
            [] => return,
            [line] if self.reader.options.group == 0 => line.clone(),
            lines => lines.to_vec().into(),
        };
        self.group.clear();
        self.send(body, is_last).await;
    }

    async fn send(&mut self, body: Value, is_last: bool) {
        let mut exchange = self.inlet.exchange(self.reader.options.pattern);
        exchange.work.can_wait = true;
        if !self.charset.is_utf8() && body.has_bytes() {
            exchange.set_charset(self.charset);
        }
        exchange.message.set_body(body);
        exchange.message.headers.set(&INDEX, self.index);
        exchange.message.headers.set(&COMPLETE, is_last);
        self.index += 1;
        self.inlet.process(&mut exchange).await;
    }
}

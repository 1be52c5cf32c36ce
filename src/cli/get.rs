//! `arriero get`.

use std::fmt::Write;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Clock, Context, TracingLog};
use arriero_engine::ROUTES_PATH;
use arriero_http::{Download, Downloader};
use arriero_syntax::source::{Text, redact};
use serde::Deserialize;

use super::{fail, print};

/// The environment variable with the `Authorization` header, which a command line would show to all.
const LOGIN_VARIABLE: &str = "ARRIERO_AUTHORIZATION";
const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_PAGE: usize = 64 << 20;

/// Shows the routes of a process that runs with --observe: counts, messages in flight, last errors.
#[derive(clap::Args)]
#[command(after_help = "If the port needs a login, put the Authorization header's value in \
    ARRIERO_AUTHORIZATION.\n\nExamples:\n  arriero get\n  arriero get orders.internal:9876 --json")]
pub(super) struct Get {
    /// The management server: a port, host:port, or an http or https address
    #[arg(default_value = "9876")]
    address: String,
    /// Prints the server's own JSON
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Overview {
    name: String,
    uptime_millis: u64,
    routes: Vec<Route>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Route {
    id: String,
    from: String,
    status: String,
    ready: bool,
    consumer_error: Option<String>,
    total: u64,
    failed: u64,
    handled: u64,
    in_flight: u64,
    oldest: Vec<Exchange>,
    last_error: Option<Exchange>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Exchange {
    exchange: String,
    age_millis: u64,
    #[serde(default)]
    error: String,
}

impl Get {
    pub(super) fn execute(self) -> ExitCode {
        let url = self.url();
        let shown = fetch(&url).and_then(|page| {
            let overview: Overview = serde_json::from_slice(&page)?;
            Ok(if self.json { String::from_utf8(page)? + "\n" } else { overview.text() })
        });
        match shown {
            Ok(text) => print(&text),
            Err(error) => {
                let help = "name the management port of a process that runs with --observe";
                return fail(format_args!("cannot read {}: {error}\nhelp: {help}", redact(&url)));
            }
        }
        ExitCode::SUCCESS
    }

    fn url(&self) -> String {
        let address = self.address.trim_end_matches('/');
        let start = match address.parse::<u16>() {
            Ok(_) => "http://127.0.0.1:",
            Err(_) if address.contains("://") => "",
            Err(_) => "http://",
        };
        format!("{start}{address}{ROUTES_PATH}")
    }
}

fn fetch(url: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut request =
        Download::request(&Text::unplaced(url), "").map_err(|_| "it is no address")?;
    if let Ok(login) = std::env::var(LOGIN_VARIABLE) {
        request.headers_mut().insert("authorization", login.parse()?);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let read = async {
        let context = Context::new(Arc::default(), Clock::real(), 0, Arc::new(TracingLog));
        let mut download = Downloader::new(&Wiring::new(Arc::new(context))).open(&request).await?;
        let mut page = Vec::new();
        loop {
            let piece = download.read().await?;
            if piece.is_empty() || page.len() > MAX_PAGE {
                return Ok(page);
            }
            page.extend_from_slice(&piece);
        }
    };
    runtime.block_on(async { tokio::time::timeout(TIMEOUT, read).await })?
}

impl Overview {
    fn text(&self) -> String {
        let heading = ["ROUTE", "STATUS", "TOTAL", "FAILED", "HANDLED", "IN FLIGHT", "FROM"];
        let mut rows = vec![heading.map(String::from)];
        rows.extend(self.routes.iter().map(Route::cells));
        let mut text = format!("{}, up for {}\n\n", one_line(&self.name), age(self.uptime_millis));
        let widths: [usize; 7] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        for row in &rows {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
            writeln!(text, "{}", cells.collect::<String>().trim_end()).ok();
        }
        let details: String = self.routes.iter().flat_map(Route::details).collect();
        if details.is_empty() { text } else { format!("{text}\n{details}") }
    }
}

impl Route {
    fn cells(&self) -> [String; 7] {
        let status =
            if self.status == "Started" && !self.ready { "Not ready" } else { &self.status };
        let [total, failed, handled, in_flight] =
            [self.total, self.failed, self.handled, self.in_flight].map(|count| count.to_string());
        [
            one_line(&self.id),
            one_line(status),
            total,
            failed,
            handled,
            in_flight,
            one_line(&self.from),
        ]
    }

    /// A line for its outage, for its last error, and for each of its oldest messages.
    fn details(&self) -> impl Iterator<Item = String> {
        let outage =
            self.consumer_error.iter().map(|error| format!("cannot read its source: {error}"));
        let failure = self.last_error.iter().map(|it| {
            format!("last error, {} ago in {}: {}", age(it.age_millis), it.exchange, it.error)
        });
        let in_flight = (self.oldest.iter())
            .map(|it| format!("in flight for {}: {}", age(it.age_millis), it.exchange));
        let lines = outage.chain(failure).chain(in_flight);
        lines.map(|line| one_line(&format!("{}: {line}", self.id)) + "\n")
    }
}

/// An error may quote data, which must not steer the terminal.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn age(millis: u64) -> String {
    match millis / 1000 {
        0 => format!("{millis}ms"),
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m{}s", seconds / 60, seconds % 60),
        seconds => format!("{}h{}m", seconds / 3600, seconds / 60 % 60),
    }
}

//! `log`: a line that shows the message.

mod mask;
mod throughput;

use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Component, DataPolicy, Delivery, Fails, Processor, ProducerConfig, Reply, Side,
    Traits, Wiring,
};
use arriero_core::exchange::{Exchange, Level, sorted_text};
use arriero_core::options::{Facts, Millis, same_name};
use arriero_core::value::{Fault, Value, strings};
use arriero_core::{choices, difference, options};
use ecow::{EcoString, eco_format};

pub(crate) use self::mask::masked;
use self::throughput::{ByInterval, Throughput};

/// How the names start of the properties that only `showAll` shows.
const INTERNAL: [&str; 5] =
    ["CamelCorrelationId", "CamelExceptionCaught", "CamelFailure", "CamelSplit", "CamelToEndpoint"];

pub static COMPONENT: Component = Component {
    schemes: &["log"],
    help: "Logs the message, under the logger that the path names.",
    producer: Some(Side {
        options: &[LogOptions::OPTIONS],
        load: |uri, settings| {
            let is_styled = uri.options.iter().any(|(name, value)| changes_style(name, value));
            let mut options = LogOptions::read(settings)?;
            // Camel's stock format has the pattern, and any other starts without it.
            options.shows_pattern |= !is_styled;
            Some(Arc::new(Logger { name: uri.path.value().clone(), options }))
        },
    }),
    consumer: None,
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        is_never_stubbed: true,
        reply: |_| Reply::Unchanged,
        fails: Fails::Never,
        data_policy: DataPolicy::ANY_ADDRESS,
        ..Traits::LOCAL
    },
};

choices! {
    enum Style {
        Default = "Default",
        Tab = "Tab",
        Fixed = "Fixed",
    }
}

options! {
    struct LogOptions {
        /// The level of the line.
        "level" => level: Level = "INFO",
        /// Logs only a count and a rate, once for this many messages.
        "groupSize" => group_size: Option<u64>,
        /// Logs only a count and a rate, once in this time.
        "groupInterval" => group_interval: Option<Millis>,
        /// The wait before the first line of `groupInterval`; by default 1 second.
        "groupDelay" => group_delay: Option<Millis>,
        /// Whether `groupInterval` logs nothing for a time with no message; by default true.
        "groupActiveOnly" => skips_idle_groups: Option<bool>,
        /// Whether passwords and keys are hidden; by default, as the route says.
        "logMask" => masks: Option<bool>,
        /// What parts the parts of the line: commas, tabs, or tabs and names of one width.
        "style" => style: Style = "Default",
        /// Whether the line is the body and nothing else.
        "plain" => is_plain: bool = "false",
        /// Whether each part has a line of its own.
        "multiline" => is_multiline: bool = "false",
        /// How many characters of a line are kept.
        "maxChars" => max_chars: usize = "10000",
        /// Shows the id, route, pattern, variables, headers and body.
        "showAll" => shows_all: bool = "false",
        /// Shows the exchange id.
        "showExchangeId" => shows_id: bool = "false",
        /// Shows the route id.
        "showRouteId" => shows_route: bool = "false",
        /// Shows the exchange pattern, as does leaving every option but `level` alone.
        "showExchangePattern" => shows_pattern: bool = "false",
        /// Shows the exchange properties.
        "showProperties" => shows_properties: bool = "false",
        /// Shows the exchange properties, with Camel's own.
        "showAllProperties" => shows_all_properties: bool = "false",
        /// Shows the route's group, if it has one.
        "showRouteGroup" => shows_group: bool = "false",
        /// Shows the content of a stream, and not only its class.
        "showCachedStreams" => shows_streams: bool = "true",
        /// Shows the causes of the exception that is shown.
        "showStackTrace" => shows_causes: bool = "false",
        /// Shows the variables.
        "showVariables" => shows_variables: bool = "false",
        /// Shows the headers.
        "showHeaders" => shows_headers: bool = "false",
        /// Shows the Java type of the body.
        "showBodyType" => shows_body_type: bool = "true",
        /// Shows the body.
        "showBody" => shows_body: bool = "true",
        /// Has no effect: a stream has always been read.
        "showStreams" => _shows_streams: bool = "false",
        /// Shows the content of a file, and not only its name.
        "showFiles" => shows_files: bool = "false",
        /// Has no effect: no body is a future.
        "showFuture" => _shows_future: bool = "false",
        /// Has no effect: a failed exchange reaches no `log`. See `showCaughtException`.
        "showException" => _shows_exception: bool = "false",
        /// Shows the exception that was caught.
        "showCaughtException" => shows_caught: bool = "false",
        /// Whether line breaks in the body are left out.
        "skipBodyLineSeparator" => joins_lines: bool = "true",
    }
}

fn changes_style(name: &str, value: &str) -> bool {
    let option = LogOptions::OPTIONS.iter().find(|option| same_name(option.name, name));
    option.is_some_and(|option| {
        option.name != "level" && option.default.is_some_and(|default| !same_name(default, value))
    })
}

#[derive(Debug)]
struct Logger {
    name: EcoString,
    options: LogOptions,
}

impl ProducerConfig for Logger {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let LogOptions { level, group_size, group_interval, group_delay, .. } = self.options;
        Ok(Delivery::Inline(match (group_size, group_interval.and_then(Millis::limit)) {
            (Some(size), _) => Arc::new(Throughput::new(self.name.clone(), level, size)),
            (None, Some(interval)) => ByInterval {
                logger: self.name.clone(),
                level,
                delay: group_delay.unwrap_or(Millis(1000)).duration(),
                interval,
                skips_idle: self.options.skips_idle_groups != Some(false),
            }
            .start(wiring),
            (None, None) => self,
        }))
    }

    fn add_facts(&self, facts: &mut Facts) {
        if self.options.shows_all_properties {
            facts.note_properties(|_| true);
        }
    }

    /// A file that is too large to show is named.
    fn takes_stored_body(&self) -> bool {
        true
    }
}

impl Processor for Logger {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        if exchange.context.logs(self.options.level) {
            let mut line = self.line(exchange);
            if self.options.masks.unwrap_or_else(|| exchange.masks_logs()) {
                line = masked(&line, exchange)?.into();
            }
            exchange.log(self.options.level, &self.name, format_args!("{line}"));
        }
        Ok(())
    }
}

impl Logger {
    fn line(&self, exchange: &Exchange) -> String {
        let options = &self.options;
        let body = || match exchange.body() {
            Value::File(file) if !options.shows_files => {
                eco_format!("[Body is file based: {file}]")
            }
            Value::Stream(_) if !options.shows_streams => {
                "[Body is instance of org.apache.camel.StreamCache]".into()
            }
            body => exchange.display(body).unwrap_or_else(|| "[Body is null]".into()),
        };
        if options.is_plain {
            return body().into();
        }
        let mut parts = Vec::new();
        let mut show = |is_shown: bool, label: &str, value: &dyn Fn() -> String| {
            if is_shown || options.shows_all {
                parts.push(match options.style {
                    Style::Fixed => format!("{label:<20}{}", value()),
                    Style::Default | Style::Tab => format!("{label}: {}", value()),
                });
            }
        };
        show(options.shows_id, "Id", &|| exchange.id().into());
        if let Some(Some(group)) = exchange.context.groups.get(exchange.progress.route as usize) {
            show(options.shows_group, "RouteGroup", &|| group.into());
        }
        show(options.shows_route, "RouteId", &|| exchange.route_name().into());
        show(options.shows_pattern, "ExchangePattern", &|| exchange.pattern.to_string());
        let shows_internal = options.shows_all || options.shows_all_properties;
        show(options.shows_properties || shows_internal, "Properties", &|| {
            let is_internal = |name: &str| INTERNAL.iter().any(|start| name.starts_with(start));
            sorted_text(
                exchange.properties.iter().filter(|(name, _)| shows_internal || !is_internal(name)),
            )
        });
        if exchange.variables.iter().len() > 0 {
            show(options.shows_variables, "Variables", &|| sorted_text(exchange.variables.iter()));
        }
        show(options.shows_headers, "Headers", &|| sorted_text(exchange.message.headers.iter()));
        show(options.shows_body_type, "BodyType", &|| {
            exchange.body().class_name().trim_start_matches("java.lang.").into()
        });
        show(options.shows_body, "Body", &|| {
            if options.joins_lines { body().replace("\n", "") } else { body() }.into()
        });
        if let Some(caught) = exchange.exception() {
            show(options.shows_caught, "CaughtExceptionType", &|| caught.class().name().into());
            show(options.shows_caught, "CaughtExceptionMessage", &|| {
                caught.message().map_or("null", |message| message).into()
            });
            if options.shows_causes {
                show(options.shows_caught, "StackTrace", &|| {
                    difference::EXCEPTION_TEXT.announce();
                    format!("{caught:#}")
                });
            }
        }
        let clip = |line: &str| strings::clip(line, options.max_chars);
        let has_tabs = options.style != Style::Default;
        if options.is_multiline {
            let indent = if has_tabs { "\t" } else { "  " };
            format!(
                "Exchange[\n{}]",
                parts
                    .iter()
                    .map(|part| clip(&format!("{indent}{part}")) + "\n")
                    .collect::<String>()
            )
        } else if has_tabs {
            format!("Exchange[{}]", clip(&format!("\t{}", parts.join("\t"))))
        } else {
            // Camel counts a separator before the first part too.
            let line = clip(&format!(", {}", parts.join(", ")));
            format!("Exchange[{}]", line.strip_prefix(", ").unwrap_or(&line))
        }
    }
}

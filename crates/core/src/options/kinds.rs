//! The types that an option can have, and how each is read from text.

use std::fmt;
use std::time::Duration;

use arriero_syntax::source::{Diagnostic, Problem, Text, distance};
use ecow::EcoString;
use jiff::tz::TimeZone;

use super::Loader;
use crate::value::date::time_zone;
use crate::value::{Charset, Class, JavaType};

/// The type of an option, as the reference names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionKind {
    Text,
    Secret,
    Boolean,
    Integer,
    Number,
    Duration,
    Choice(&'static [&'static str]),
    Class,
    Charset,
    Bean,
    Expression,
}

impl fmt::Display for OptionKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            OptionKind::Text => "text",
            OptionKind::Secret => "secret text",
            OptionKind::Boolean => "`true` or `false`",
            OptionKind::Integer => "a whole number",
            OptionKind::Number => "a number",
            OptionKind::Duration => "milliseconds, or a time such as `1m30s`",
            OptionKind::Choice(choices) => {
                return write!(formatter, "one of `{}`", choices.join("`, `"));
            }
            OptionKind::Class => "a Java class name",
            OptionKind::Charset => "a character set, such as `ISO-8859-1`",
            OptionKind::Bean => "the name of a bean",
            OptionKind::Expression => "a Simple expression",
        })
    }
}

/// A type that an option can have.
pub trait OptionValue: Sized {
    /// What the reference calls it.
    const KIND: OptionKind;

    /// Reads the option's text, whose placeholders are already resolved.
    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic>;

    /// The value when the option is left out and has no default; `None` makes it required.
    fn absent() -> Option<Self> {
        None
    }
}

/// The error for text that is not of the expected kind.
pub fn invalid_value(text: &Text, expected: OptionKind) -> Diagnostic {
    let problem = match expected {
        OptionKind::Class => Problem::InvalidClassName,
        _ => Problem::InvalidValue,
    };
    let error = Diagnostic::error(problem, text.span(), format!("`{text}` is not {expected}"));
    match expected {
        OptionKind::Choice(choices) => error.suggest(text, choices.iter().copied()),
        _ => error,
    }
}

/// Whether two names are the same to Camel, which ignores case, `-` and `_` in options and enums.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// Text that never reaches a log.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Secret(EcoString);

impl Secret {
    /// The text itself, for the one place that must send it.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Secret {
        Secret(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("xxxxxx")
    }
}

/// A length of time. Camel gives zero and negative ones meanings such as "no limit".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Millis(pub i64);

impl Millis {
    /// Reads `1500`, `1m30s` or `PT1M30S`.
    pub fn parse(text: &str) -> Option<Millis> {
        if let Ok(millis) = text.parse() {
            return Some(Millis(millis));
        }
        let span: jiff::Span = text.parse().ok()?;
        let days = jiff::SpanRelativeTo::days_are_24_hours();
        span.to_duration(days).ok()?.as_millis().try_into().ok().map(Millis)
    }

    /// The time, with a negative one as zero.
    pub fn duration(self) -> Duration {
        Duration::from_millis(self.0.try_into().unwrap_or(0))
    }

    /// The time as a limit, where zero or less means none.
    pub fn limit(self) -> Option<Duration> {
        (self.0 > 0).then(|| self.duration())
    }

    /// The result of `work`, unless this [limit](Millis::limit) runs out first.
    pub fn within<T>(self, work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
        within(self.limit(), work)
    }
}

/// The result of `work`, unless there is a `limit` and it runs out first.
pub async fn within<T>(limit: Option<Duration>, work: impl Future<Output = T>) -> Option<T> {
    match limit {
        Some(limit) => tokio::time::timeout(limit, work).await.ok(),
        None => Some(work.await),
    }
}

macro_rules! option_values {
    ($($($kind:ty),+ => $name:ident, $parse:expr;)*) => {$($(
        impl OptionValue for $kind {
            const KIND: OptionKind = OptionKind::$name;

            fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
                let parse: fn(&Text) -> Option<Self> = $parse;
                parse(text).ok_or_else(|| invalid_value(text, Self::KIND))
            }
        }
    )+)*};
}

option_values! {
    Text => Text, |text| Some(text.clone());
    EcoString => Text, |text| Some(text.value().clone());
    Secret => Secret, |text| Some(Secret(text.value().clone()));
    bool => Boolean, |text| text.to_ascii_lowercase().parse().ok();
    u16, u32, u64, usize, i32, i64 => Integer, |text| text.parse().ok();
    f64 => Number, |text| text.parse().ok().filter(|number: &f64| number.is_finite());
    Millis => Duration, |text| Millis::parse(text);
}

impl<T: OptionValue> OptionValue for Option<T> {
    const KIND: OptionKind = T::KIND;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        T::parse(text, loader).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl OptionValue for Class {
    const KIND: OptionKind = OptionKind::Class;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        Class::among(text.trim(), &loader.config.tolerance.exceptions).ok_or_else(|| {
            let message = format!("`{text}` is not an exception class of Java or Camel");
            let error = Diagnostic::error(Problem::UnknownClass, text.span(), message);
            let last = text.rsplit('.').next().unwrap_or_default();
            match Class::all().find(|class| class.simple_name() == last) {
                Some(class) => error.did_you_mean(class.name()),
                None => error.suggest(text, Class::all().map(Class::name)),
            }
        })
    }
}

impl OptionValue for Charset {
    const KIND: OptionKind = OptionKind::Charset;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        Charset::named(text.trim()).ok_or_else(|| {
            if Charset::is_lacking(text.trim()) {
                return Diagnostic::unsupported(text.span(), format!("the character set `{text}`"));
            }
            Diagnostic::error(
                Problem::InvalidValue,
                text.span(),
                format!("`{text}` is no character set"),
            )
            .help("write Java's name for it, such as `UTF-8`, `ISO-8859-1` or `windows-1252`")
            .suggest(text, Charset::names())
        })
    }
}

impl OptionValue for TimeZone {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        time_zone(text).ok_or_else(|| {
            Diagnostic::error(
                Problem::InvalidValue,
                text.span(),
                format!("`{text}` is no time zone"),
            )
            .help("write a name such as `UTC` or `America/Mexico_City`")
        })
    }
}

impl OptionValue for JavaType {
    const KIND: OptionKind = OptionKind::Class;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        JavaType::named(text).ok_or_else(|| {
            if !JavaType::may_exist(text) {
                return invalid_value(text, Self::KIND)
                    .help("write a name such as `java.lang.String`");
            }
            let instead = "convert to `String`, `byte[]` or a number, or use `unmarshal`";
            Diagnostic::needs_jvm(text.span(), format!("converting to `{text}`"), instead)
                .suggest(text, JavaType::names().filter(|name| distance(name, text) <= 1))
        })
    }
}

//! An exchange's place in a distributed trace.

use std::fmt;

use super::{Exchange, Name};

/// The content of a W3C `traceparent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceContext {
    pub trace: u128,
    pub span: u64,
    pub is_sampled: bool,
}

impl TraceContext {
    /// The header that carries it to other systems.
    pub const HEADER: Name = Name::known("traceparent");
    /// The property with the span that an exchange is in. It is set only if traces are on.
    pub const PROPERTY: Name = Name::known("CamelTraceParent");

    /// The span that an exchange is in.
    pub fn of(exchange: &Exchange) -> Option<TraceContext> {
        Self::parse(exchange.properties.get(&Self::PROPERTY)?.as_str()?)
    }

    /// Reads a `traceparent`. A version after `00` may have more fields.
    pub fn parse(text: &str) -> Option<TraceContext> {
        let mut fields = text.trim().split('-');
        let mut next = |digits: usize| {
            let is_hex =
                |field: &&str| field.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
            let field = fields.next().filter(|field| field.len() == digits).filter(is_hex)?;
            u128::from_str_radix(field, 16).ok()
        };
        let [version, trace, span, flags] = [next(2)?, next(32)?, next(16)?, next(2)?];
        let is_whole = version > 0 || fields.next().is_none();
        let context = TraceContext { trace, span: span as u64, is_sampled: flags & 1 == 1 };
        (is_whole && version != 0xff && trace != 0 && span != 0).then_some(context)
    }
}

impl fmt::Display for TraceContext {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "00-{:032x}-{:016x}-0{}",
            self.trace,
            self.span,
            u8::from(self.is_sampled)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::TraceContext;

    #[test]
    fn only_a_valid_traceparent_is_followed() {
        let valid = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        assert_eq!(TraceContext::parse(valid).unwrap().to_string(), valid);
        assert!(TraceContext::parse(&format!("01{}-more", &valid[2..])).is_some());
        for invalid in [
            format!("{valid}-more"),
            format!("ff{}", &valid[2..]),
            valid.to_uppercase(),
            valid.replace("b7ad6b7169203331", "0000000000000000"),
            valid.replace("0af7", "+af7"),
            valid[..40].into(),
        ] {
            assert_eq!(TraceContext::parse(&invalid), None, "{invalid}");
        }
    }
}

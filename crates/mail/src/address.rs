//! Mail addresses. Nothing that passes here can end a header or an SMTP command.

use std::fmt;

use arriero_core::fault;
use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_core::value::Fault;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

/// RFC 5321 allows a path of 256 bytes, with its brackets.
const MAX_ADDRESS: usize = 254;

/// `ana@example.com` or `Ana <ana@example.com>`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mailbox {
    pub name: Option<EcoString>,
    pub address: EcoString,
}

impl Mailbox {
    pub(crate) fn parse(text: &str) -> Result<Mailbox, Fault> {
        let text = text.trim();
        let (name, address) = match text.strip_suffix('>').and_then(|it| it.rsplit_once('<')) {
            Some((name, address)) => (name.trim(), address.trim()),
            None => ("", text),
        };
        let quoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
        let is_name = quoted.is_some() || !name.contains(['<', '>', '"']);
        if text.contains(char::is_control) || !is_name || !is_address(address) {
            // The text may be anything that a message held, so it stays out of the log.
            return Err(fault!("jakarta.mail.internet.AddressException", "Illegal address"));
        }
        let name = quoted.map_or(name.into(), |it| it.replace("\\\"", "\"").replace("\\\\", "\\"));
        Ok(Mailbox { name: (!name.is_empty()).then(|| name.into()), address: address.into() })
    }
}

/// As in Java, a name with no `@` is one on the server itself.
fn is_address(text: &str) -> bool {
    let is_allowed = |it: char| !it.is_whitespace() && !"()<>[]\\\",;:@".contains(it);
    let is_part = |part: &str| !part.is_empty() && part.chars().all(is_allowed);
    text.len() <= MAX_ADDRESS && text.splitn(2, '@').all(is_part)
}

impl fmt::Display for Mailbox {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(formatter, "{name} <{}>", self.address),
            None => formatter.write_str(&self.address),
        }
    }
}

/// Mailboxes between commas or semicolons.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mailboxes(pub Vec<Mailbox>);

impl Mailboxes {
    pub(crate) fn from_text(text: &str) -> Result<Mailboxes, Fault> {
        let mut is_quoted = false;
        let parts = text.split(|letter| {
            is_quoted ^= letter == '"';
            !is_quoted && matches!(letter, ',' | ';')
        });
        let parts = parts.map(str::trim).filter(|part| !part.is_empty());
        Ok(Mailboxes(parts.map(Mailbox::parse).collect::<Result<_, _>>()?))
    }
}

fn invalid(text: &Text) -> Diagnostic {
    Diagnostic::error(Problem::InvalidValue, text.span(), "this is not a mail address")
        .help("write it as `ana@example.com` or `Ana <ana@example.com>`")
}

impl OptionValue for Mailbox {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        Mailbox::parse(text).map_err(|_| invalid(text))
    }
}

impl OptionValue for Mailboxes {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        Mailboxes::from_text(text).map_err(|_| invalid(text))
    }

    fn absent() -> Option<Self> {
        Some(Mailboxes::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_cut_only_outside_quotes() {
        let list = Mailboxes::from_text("\"Paz, Ana\" <ana@x.mx>; root,, Íñigo <i@x.mx>").unwrap();
        let list = Vec::from_iter(list.0.iter().map(Mailbox::to_string));
        assert_eq!(list, ["Paz, Ana <ana@x.mx>", "root", "Íñigo <i@x.mx>"]);
    }

    #[test]
    fn nothing_can_follow_an_address_in_its_command() {
        for text in [
            "a@x.mx\r\nRCPT TO:<b@x.mx>",
            "a@x.mx> NOTIFY=NEVER",
            "Ana\n<a@x.mx>",
            "<a@x.mx> <b@x.mx>",
            "a@b@c",
            "@x.mx",
            "",
        ] {
            assert!(Mailbox::parse(text).is_err(), "{text:?}");
        }
    }
}

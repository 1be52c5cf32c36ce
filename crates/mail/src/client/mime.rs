//! A mail as the bytes that a server gets.

use std::fmt::Write;

use arriero_core::value::strings::{starts_ignoring_case, with_line_endings};
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use lettre::message::Body;
use lettre::message::header::{HeaderName, HeaderValue, Headers};

use crate::address::Mailbox;
use crate::mail::Mail;

/// How many bytes fit in one encoded word of RFC 2047.
const WORD_BYTES: usize = 45;

pub(super) fn encode(mail: &Mail, now: Timestamp) -> Vec<u8> {
    let mut head = String::with_capacity(512);
    if !mail.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("date")) {
        write!(head, "Date: {}\r\n", now.strftime("%a, %d %b %Y %H:%M:%S +0000")).ok();
    }
    add_mailboxes(&mut head, "From", std::slice::from_ref(&mail.from));
    add_mailboxes(&mut head, "Sender", mail.sender.as_slice());
    add_mailboxes(&mut head, "Reply-To", &mail.reply_to);
    add_mailboxes(&mut head, "To", &mail.to);
    add_mailboxes(&mut head, "Cc", &mail.cc);
    write!(head, "Message-ID: {}\r\nMIME-Version: 1.0\r\n", mail.id).ok();
    if let Some(subject) = &mail.subject {
        add_header(&mut head, "Subject", subject);
    }
    for (name, value) in &mail.headers {
        add_header(&mut head, name, value);
    }
    let content = part(&mail.content_type, &mail.body);
    let Some(alternative) = &mail.alternative else { return [head.as_bytes(), &content].concat() };
    let plain = part("text/plain; charset=UTF-8", alternative.as_bytes());
    let boundary = boundary_for([&plain, &content]);
    write!(head, "Content-Type: multipart/alternative; boundary=\"{boundary}\"\r\n").ok();
    let between = format!("\r\n--{boundary}\r\n");
    let end = format!("\r\n--{boundary}--\r\n");
    [head.as_bytes(), between.as_bytes(), &plain, between.as_bytes(), &content, end.as_bytes()]
        .concat()
}

/// A boundary that is in neither part.
fn boundary_for(parts: [&[u8]; 2]) -> String {
    let lines = || parts.into_iter().flat_map(|part| part.split(|&byte| byte == b'\n'));
    let taken = Vec::from_iter(lines().filter_map(|line| line.strip_prefix(b"--=_part_")));
    let names = (0_u32..).map(|number| format!("{number}_"));
    let mut free = names.filter(|name| !taken.iter().any(|it| it.starts_with(name.as_bytes())));
    format!("=_part_{}", free.next().unwrap_or_default())
}

/// A body with the headers that describe it.
fn part(content_type: &str, bytes: &[u8]) -> Vec<u8> {
    let has_lines = starts_ignoring_case(content_type, "text/") && !bytes.contains(&0);
    let body = match str::from_utf8(bytes) {
        Ok(text) if has_lines => Body::new(text.to_owned()),
        Err(_) if has_lines => Body::new(with_line_endings(bytes, b"\r\n")),
        _ => Body::new(bytes.to_vec()),
    };
    let mut head = String::new();
    add_header(&mut head, "Content-Type", content_type);
    write!(head, "Content-Transfer-Encoding: {}\r\n\r\n", body.encoding()).ok();
    [head.as_bytes(), body.as_ref()].concat()
}

/// lettre folds the value, and encodes what is not ASCII.
fn add_header(head: &mut String, name: &str, value: &str) {
    let Ok(name) = HeaderName::new_from_ascii(name.into()) else { return };
    let mut one = Headers::new();
    one.insert_raw(HeaderValue::new(name, value.into()));
    write!(head, "{one}").ok();
}

fn add_mailboxes(head: &mut String, header: &str, mailboxes: &[Mailbox]) {
    let written = mailboxes.iter().map(|Mailbox { name, address }| match name {
        Some(name) => format!("{} <{address}>", phrase(name)),
        None => address.to_string(),
    });
    if !mailboxes.is_empty() {
        write!(head, "{header}: {}\r\n", Vec::from_iter(written).join(",\r\n ")).ok();
    }
}

/// A person's name, quoted or encoded so that nothing in it is read as an address.
fn phrase(mut name: &str) -> String {
    if name.is_ascii() {
        return format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    }
    let mut words = Vec::new();
    while !name.is_empty() {
        let (word, rest) = name.split_at(name.floor_char_boundary(WORD_BYTES));
        words.push(format!("=?UTF-8?B?{}?=", BASE64_STANDARD.encode(word)));
        name = rest;
    }
    words.join("\r\n ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_cannot_hold_its_own_boundary() {
        assert_eq!(boundary_for([b"--=_part_0_\r\n", b"a\r\n--=_part_1_--"]), "=_part_2_");
    }
}

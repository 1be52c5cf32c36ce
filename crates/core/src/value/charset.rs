//! Character sets, by Java's names. All bytes become text here, and all text bytes. Nothing is
//! guessed and nothing is replaced: what does not fit is an error.

use std::fmt;

use ecow::{EcoBytes, EcoString};
use encoding_rs::{DecoderResult, Encoding};

use super::Fault;
use crate::difference;
use crate::fault;

/// One character set a line: its name in Java, then its aliases there.
const NAMES: &str = include_str!("charsets.txt");

/// The names and aliases of the other character sets of Java 17.
const LACKING: &str = include_str!("charsets_lacking.txt");

/// The characters of the bytes from 0x80 up, in the two DOS code pages that encoding_rs lacks.
const IBM437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
const IBM850: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
    └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A character set that arriero reads and writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charset {
    name: &'static str,
    coding: Coding,
}

/// encoding_rs follows the WHATWG, which reads ISO-8859-1 and US-ASCII as windows-1252, fills the
/// gaps of the Windows code pages and does not write UTF-16. Java does otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Coding {
    Utf8,
    /// With `has_mark`, a byte order mark is written, and one that is read overrules the order.
    Utf16 {
        is_big_endian: bool,
        has_mark: bool,
    },
    Latin1,
    /// ASCII, then these characters.
    Table(&'static str),
    /// A Windows code page, whose unused bytes the library would read as control characters.
    Windows(&'static Encoding),
    /// A Windows code page without its bytes from 0x80 to 0x9F.
    InsideWindows(&'static Encoding),
    Library(&'static Encoding),
}

impl Coding {
    fn of(name: &str) -> Option<Coding> {
        Some(match name {
            "UTF-8" => Coding::Utf8,
            "UTF-16" => Coding::Utf16 { is_big_endian: true, has_mark: true },
            "UTF-16BE" => Coding::Utf16 { is_big_endian: true, has_mark: false },
            "UTF-16LE" => Coding::Utf16 { is_big_endian: false, has_mark: false },
            "x-UTF-16LE-BOM" => Coding::Utf16 { is_big_endian: false, has_mark: true },
            "ISO-8859-1" => Coding::Latin1,
            "US-ASCII" => Coding::Table(""),
            "IBM437" => Coding::Table(IBM437),
            "IBM850" => Coding::Table(IBM850),
            "ISO-8859-9" => Coding::InsideWindows(encoding_rs::WINDOWS_1254),
            "TIS-620" => Coding::InsideWindows(encoding_rs::WINDOWS_874),
            "x-windows-874" => Coding::Windows(encoding_rs::WINDOWS_874),
            "x-windows-949" => Coding::Library(encoding_rs::EUC_KR),
            "x-MacRoman" => Coding::Library(encoding_rs::MACINTOSH),
            _ if name.starts_with("windows-125") => {
                Coding::Windows(Encoding::for_label(name.as_bytes())?)
            }
            _ => Coding::Library(Encoding::for_label(name.as_bytes())?),
        })
    }

    /// The place of the first byte that the library knows and Java does not.
    fn first_gap(self, bytes: &[u8]) -> Option<usize> {
        let is_control = |byte: u8| (0x80..=0x9f).contains(&byte);
        match self {
            Coding::InsideWindows(_) => bytes.iter().position(|&byte| is_control(byte)),
            Coding::Windows(encoding) => bytes.iter().position(|&byte| {
                is_control(byte)
                    && encoding.decode_without_bom_handling(&[byte]).0.starts_with(char::from(byte))
            }),
            _ => None,
        }
    }
}

impl Charset {
    /// What is read and written where nothing names another.
    pub const UTF_8: Charset = Charset { name: "UTF-8", coding: Coding::Utf8 };
    /// The code page of DOS, which the zip format uses for names.
    pub const IBM437: Charset = Charset { name: "IBM437", coding: Coding::Table(IBM437) };
    const UTF_16BE: Charset = Charset {
        name: "UTF-16BE",
        coding: Coding::Utf16 { is_big_endian: true, has_mark: false },
    };
    const UTF_16LE: Charset = Charset {
        name: "UTF-16LE",
        coding: Coding::Utf16 { is_big_endian: false, has_mark: false },
    };

    /// The character set with this name or alias, in any case.
    pub fn named(name: &str) -> Option<Charset> {
        if name.eq_ignore_ascii_case("UTF-8") {
            return Some(Charset::UTF_8);
        }
        let has_name = |line: &&str| line.split(' ').any(|it| it.eq_ignore_ascii_case(name));
        let name = NAMES.lines().find(has_name)?.split(' ').next()?;
        Some(Charset { name, coding: Coding::of(name)? })
    }

    /// Whether Java has a character set of this name that arriero lacks.
    pub fn is_lacking(name: &str) -> bool {
        LACKING.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(name))
    }

    /// The name of each character set, without its aliases.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.lines().filter_map(|line| line.split(' ').next())
    }

    /// Its name in Java.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether it is UTF-8, in which text is kept.
    #[inline]
    pub fn is_utf8(self) -> bool {
        matches!(self.coding, Coding::Utf8)
    }

    /// Whether Java's table lacks what Windows has added to it, and the library's does not.
    fn is_narrower_in_java(self) -> bool {
        ["Shift_JIS", "EUC-JP", "ISO-2022-JP", "GB2312", "EUC-KR", "Big5"].contains(&self.name)
    }

    /// Whether it is one of the forms of UTF-16.
    pub fn is_utf16(self) -> bool {
        matches!(self.coding, Coding::Utf16 { .. })
    }

    /// The character set of what follows `start` in the same file: it has no byte order mark.
    pub fn after(self, start: &[u8]) -> Charset {
        match (self.coding, start) {
            (Coding::Utf16 { has_mark: true, .. }, [0xff, 0xfe, ..]) => Charset::UTF_16LE,
            (Coding::Utf16 { has_mark: true, .. }, [0xfe, 0xff, ..]) => Charset::UTF_16BE,
            (Coding::Utf16 { is_big_endian: true, .. }, _) => Charset::UTF_16BE,
            (Coding::Utf16 { .. }, _) => Charset::UTF_16LE,
            _ => self,
        }
    }

    /// The character set of text that is added to a file, which gets no byte order mark.
    pub fn for_appending(self) -> Charset {
        let unmarked = self.after(&[]);
        difference::APPENDED_UTF_16.announce_if(|| unmarked != self);
        unmarked
    }

    /// The byte order mark that may start a file, in the order that it writes.
    pub fn byte_order_mark(self) -> &'static [u8] {
        match self.coding {
            Coding::Utf8 => b"\xef\xbb\xbf",
            Coding::Utf16 { is_big_endian: true, .. } => b"\xfe\xff",
            Coding::Utf16 { .. } => b"\xff\xfe",
            _ => b"",
        }
    }

    /// The bytes of one ASCII character, such as a line feed.
    pub fn ascii(self, byte: u8) -> EcoBytes {
        match self.coding {
            Coding::Utf16 { is_big_endian: true, .. } => [0, byte][..].into(),
            Coding::Utf16 { .. } => [byte, 0][..].into(),
            _ => [byte][..].into(),
        }
    }

    /// The text that the bytes spell.
    pub fn decode(self, bytes: &EcoBytes) -> Result<EcoString, Undecodable> {
        if self.is_utf8()
            && let Ok(text) = EcoString::try_from(bytes.clone())
        {
            return Ok(text);
        }
        let mut text = String::new();
        self.decoder().decode(bytes, &mut text, true)?;
        Ok(text.into())
    }

    /// A decoder for bytes that come in pieces.
    pub fn decoder(self) -> Decoder {
        let library = match self.coding {
            Coding::Latin1 | Coding::Table(_) => None,
            Coding::Utf8 => Some(encoding_rs::UTF_8.new_decoder_without_bom_handling()),
            Coding::Utf16 { is_big_endian, has_mark } => {
                let encoding =
                    if is_big_endian { encoding_rs::UTF_16BE } else { encoding_rs::UTF_16LE };
                Some(if has_mark {
                    encoding.new_decoder()
                } else {
                    encoding.new_decoder_without_bom_handling()
                })
            }
            Coding::Windows(encoding)
            | Coding::InsideWindows(encoding)
            | Coding::Library(encoding) => Some(encoding.new_decoder_without_bom_handling()),
        };
        Decoder { charset: self, library, line: 1 }
    }

    /// The bytes that spell the text.
    pub fn encode(self, text: &EcoString) -> Result<EcoBytes, Fault> {
        if self.is_utf8() {
            return Ok(text.clone().into());
        }
        difference::ASIAN_CHARSETS.announce_if(|| self.is_narrower_in_java() && !text.is_ascii());
        // A mark that was read with the text belongs to the character set that it came in.
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        self.try_encode(text).map(EcoBytes::from).ok_or_else(|| {
            difference::STRICT_TEXT.announce();
let lacks = |it: &char| self.try_encode(it.encode_utf8(&mut [0; 4])).is_none();
            fault!(
                "java.nio.charset.UnmappableCharacterException",
                "{self} has no character U+{:04X}. Name a character set that has it, such as UTF-8, \
                 in the `charset` or `encoding` option or in CamelCharsetName",
                text.chars().find(lacks).map_or(0, u32::from)
            )
        })
    }

    fn try_encode(self, text: &str) -> Option<Vec<u8>> {
        match self.coding {
            Coding::Utf8 => Some(text.into()),
            Coding::Utf16 { is_big_endian, has_mark } => {
                let mark = (has_mark && !text.is_empty()).then_some(BYTE_ORDER_MARK as u16);
                let bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                Some(mark.into_iter().chain(text.encode_utf16()).flat_map(bytes).collect())
            }
            Coding::Latin1 => text.chars().map(|it| u8::try_from(it).ok()).collect(),
            Coding::Table(upper_half) => {
                let characters = || (0..0x80).map(char::from).chain(upper_half.chars());
                let byte = |wanted| characters().position(|it| it == wanted).map(|at| at as u8);
                text.chars()
                    .map(|it| if it.is_ascii() { Some(it as u8) } else { byte(it) })
                    .collect()
            }
            Coding::Windows(encoding)
            | Coding::InsideWindows(encoding)
            | Coding::Library(encoding) => {
                let (bytes, _, has_replaced) = encoding.encode(text);
                let fits = !has_replaced && self.coding.first_gap(&bytes).is_none();
                fits.then(|| bytes.into_owned())
            }
        }
    }
}

impl AsRef<str> for Charset {
    fn as_ref(&self) -> &str {
        self.name
    }
}

impl fmt::Display for Charset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Decodes bytes piece by piece, wherever the pieces end.
pub struct Decoder {
    charset: Charset,
    library: Option<encoding_rs::Decoder>,
    /// The line that it has reached.
    line: usize,
}

impl Decoder {
    /// Appends the text of the next piece.
    pub fn decode(
        &mut self,
        bytes: &[u8],
        text: &mut String,
        is_last: bool,
    ) -> Result<(), Undecodable> {
        difference::ASIAN_CHARSETS
            .announce_if(|| self.charset.is_narrower_in_java() && !bytes.is_ascii());
        let start = text.len();
        let fits = self.append(bytes, text, is_last);
        self.line += memchr::memchr_iter(b'\n', &text.as_bytes()[start..]).count();
        if fits { Ok(()) } else { Err(Undecodable { charset: self.charset, line: self.line }) }
    }

    /// Appends text up to the first byte that does not fit, and says whether all did.
    fn append(&mut self, bytes: &[u8], text: &mut String, is_last: bool) -> bool {
        match (&mut self.library, self.charset.coding) {
            (Some(library), coding) => {
                let gap = coding.first_gap(bytes);
                let bytes = &bytes[..gap.unwrap_or(bytes.len())];
                let room = library.max_utf8_buffer_length_without_replacement(bytes.len());
                text.reserve(room.unwrap_or_default());
                let (result, _) =
                    library.decode_to_string_without_replacement(bytes, text, is_last);
                result == DecoderResult::InputEmpty && gap.is_none()
            }
            (None, Coding::Table(upper_half)) => bytes.iter().all(|&byte| {
                let character = match byte.checked_sub(0x80) {
                    Some(at) => upper_half.chars().nth(at.into()),
                    None => Some(byte.into()),
                };
                text.extend(character);
                character.is_some()
            }),
            (None, _) => {
                text.push_str(&encoding_rs::mem::decode_latin1(bytes));
                true
            }
        }
    }
}

/// Bytes that are not text in a character set.
#[derive(Debug)]
pub struct Undecodable {
    charset: Charset,
    line: usize,
}

impl Undecodable {
    /// Whether this, at its root, is what the fault is about.
    pub fn is_cause_of(fault: &Fault) -> bool {
        fault.is_among(&[crate::class!("java.nio.charset.MalformedInputException")])
    }
}

impl fmt::Display for Undecodable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {} is not {}", self.line, self.charset)
    }
}

impl From<Undecodable> for Fault {
    fn from(error: Undecodable) -> Fault {
        difference::STRICT_TEXT.announce();
        fault!(
            "java.nio.charset.MalformedInputException",
            "The bytes cannot be read as text: {error}. Name their character set, such as \
             windows-1252 or UTF-16, in the consumer's `charset` or `encoding` option, in the \
             `charset` of `convertBodyTo`, or in CamelCharsetName"
        )
    }
}

//! `base64`, in lines as MIME has it.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::Message;
use arriero_core::value::Fault;
use arriero_core::value::StaticType;
use arriero_core::{fault, options};
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ecow::EcoString;

use super::{Codec, DataFormat, body_bytes};

const DECODER: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(super) static FORMAT: DataFormat = DataFormat {
    name: "base64",
    help: "Base64. `unmarshal` reads both alphabets, with or without line breaks and padding.",
    options: &[Base64::OPTIONS],
    load: |settings| Some(Arc::new(Base64::read(settings)?)),
};

options! {
    struct Base64 {
        /// How long a line is, rounded down to a multiple of 4; zero or less means one line.
        "lineLength" => line_length: i32 = "76",
        /// What ends each line; by default CR and LF.
        "lineSeparator" => separator: Option<EcoString>,
        /// Whether `marshal` writes `-` and `_` for `+` and `/`, and no padding.
        "urlSafe" => is_url_safe: bool = "false",
    }
}

impl Base64 {
    fn separator(&self) -> &[u8] {
        self.separator.as_deref().unwrap_or("\r\n").as_bytes()
    }
}

impl Codec for Base64 {
    fn gives(&self) -> Option<StaticType> {
        Some(StaticType::STREAM)
    }

    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        let engine = if self.is_url_safe { &BASE64_URL_SAFE_NO_PAD } else { &BASE64_STANDARD };
        let mut text = engine.encode(&body_bytes(message.body())?[..]).into_bytes();
        if let Ok(length @ 1..) = usize::try_from(self.line_length / 4 * 4) {
            text = text
                .chunks(length)
                .flat_map(|line| [line, self.separator()])
                .collect::<Vec<_>>()
                .concat();
        }
        message.set_body(&text[..]);
        Ok(())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        let text = body_bytes(message.body())?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let symbols = text.iter().filter_map(|&byte| match byte {
            b'-' => Some(b'+'),
            b'_' => Some(b'/'),
            _ if byte.is_ascii_whitespace() || self.separator().contains(&byte) => None,
            _ => Some(byte),
        });
        let bytes = DECODER.decode(symbols.collect::<Vec<_>>()).map_err(|_| {
            difference::DAMAGED_DATA.announce();
            fault!("java.lang.IllegalArgumentException", "The body is not Base64, or is cut short")
        })?;
        message.set_body(&bytes[..]);
        Ok(())
    }
}

//! `gzipDeflater` and `zipDeflater`, and the limit on all that is decompressed.

use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;

use arriero_core::exchange::Message;
use arriero_core::value::StaticType;
use arriero_core::value::{Fault, Stored};
use arriero_core::{fault, options};
use arriero_syntax::limits::Limit;
use arriero_syntax::source::Problem;
use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};

use super::{Codec, DataFormat, body_bytes};

pub(super) static GZIP: DataFormat = DataFormat {
    name: "gzipDeflater",
    help: "A gzip stream, as in a `.gz` file.",
    options: &[],
    load: |settings| Some(Arc::new(Gzip(settings.loader.config.limits.unpacked_size))),
};

pub(super) static ZLIB: DataFormat = DataFormat {
    name: "zipDeflater",
    help: "A zlib stream. For a `.zip` file see `zipFile`.",
    options: &[ZlibOptions::OPTIONS],
    load: |settings| {
        let level = ZlibOptions::read(settings)?.level;
        if !(-1..=9).contains(&level) {
            let why = "`compressionLevel` is from -1 to 9";
            return settings.refuse(Problem::InvalidValue, settings.owner.span(), why);
        }
        let level = level.try_into().map_or(Compression::default(), Compression::new);
        Some(Arc::new(Zlib { level, limit: settings.loader.config.limits.unpacked_size }))
    },
};

#[derive(Debug)]
struct Gzip(Limit);

#[derive(Debug)]
struct Zlib {
    level: Compression,
    limit: Limit,
}

options! {
    struct ZlibOptions {
        /// How hard to compress, from 0, which only stores, to 9; -1 is the usual level.
        "compressionLevel" => level: i32 = "-1",
    }
}

/// Reads `stream` to its end, and gives up once that is past the `room` that `limit` leaves.
pub(super) fn read_within(
    stream: impl Read,
    room: usize,
    limit: impl Display,
) -> Result<Vec<u8>, Fault> {
    let bytes = read_all(stream.take((room as u64).saturating_add(1)))?;
    if bytes.len() > room {
        return Err(fault!("java.io.IOException", "Decompressed, the data is over {limit}"));
    }
    Ok(bytes)
}

fn read_all(mut stream: impl Read) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            fault!("java.io.EOFException", "The compressed data is cut short")
        }
        _ => fault!("java.util.zip.ZipException", "The compressed data is damaged: {error}"),
    })?;
    Ok(bytes)
}

/// Packs a file that is too large for memory into a temporary one, which has no name.
fn gzip_file(stored: &Stored) -> io::Result<Stored> {
    let mut encoder = flate2::write::GzEncoder::new(tempfile::tempfile()?, Compression::default());
    stored.copy_to(&mut encoder)?;
    let file = encoder.finish()?;
    Ok(Stored {
        length: file.metadata()?.len(),
        file: file.into(),
        path: stored.path.clone() + ".gz",
        modified: 0,
        limit: stored.limit,
    })
}

impl Codec for Gzip {
    fn gives(&self) -> Option<StaticType> {
        Some(StaticType::STREAM)
    }

    fn marshals_stored_body(&self) -> bool {
        true
    }

    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        if let Some(stored) = Stored::inside(message.body())
            && stored.fits(stored.length).is_err()
        {
            let packed = gzip_file(stored).map_err(|error| {
                fault!("java.io.IOException", "Cannot gzip {}: {error}", stored.path)
            })?;
            message.set_body(packed);
            return Ok(());
        }
        let body = body_bytes(message.body())?;
        message.set_body(&read_all(GzEncoder::new(&body[..], Compression::default()))?[..]);
        Ok(())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        let body = body_bytes(message.body())?;
        if !body.starts_with(&[0x1f, 0x8b]) {
            return Err(fault!("java.io.IOException", "The body is not in the gzip format"));
        }
        message.set_body(&read_within(MultiGzDecoder::new(&body[..]), self.0.most, self.0)?[..]);
        Ok(())
    }
}

impl Codec for Zlib {
    fn gives(&self) -> Option<StaticType> {
        Some(StaticType::STREAM)
    }

    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        let body = body_bytes(message.body())?;
        message.set_body(&read_all(ZlibEncoder::new(&body[..], self.level))?[..]);
        Ok(())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        let body = body_bytes(message.body())?;
        message
            .set_body(&read_within(ZlibDecoder::new(&body[..]), self.limit.most, self.limit)?[..]);
        Ok(())
    }
}

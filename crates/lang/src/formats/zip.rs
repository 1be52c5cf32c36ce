//! `zipFile`: a body as the one entry of an archive, and an archive as its entries.

use std::error::Error;
use std::fmt;
use std::io::Write;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::names::FILE_NAME;
use arriero_core::exchange::{Exchange, Message, Name};
use arriero_core::options::{Loader, Settings};
use arriero_core::value::{Charset, Fault, Object, Value};
use arriero_core::{fault, options};
use arriero_syntax::limits::Limits;
use arriero_syntax::source::Text;
use ecow::{EcoBytes, EcoString, eco_format};
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};

use super::{Codec, DataFormat, body_bytes, deflate};

pub(super) static FORMAT: DataFormat = DataFormat {
    name: "zipFile",
    help: "A zip archive. The header `CamelFileName` names an entry, and never has its folders.",
    options: &[Zip::OPTIONS],
    load: |settings| Some(Arc::new(Zip::load(settings)?)),
};

options! {
    struct Zip {
        /// Whether `unmarshal` gives a list of messages to `split`, one for each entry, with its
        /// whole name in the header `zipFileName`. If not, there must be one entry.
        "usingIterator" => lists: bool = "false",
        /// Whether the list that `usingIterator` gives has the folders too.
        "allowEmptyDirectory" => lists_folders: bool = "false",
        /// Whether `marshal` keeps the folders in the entry's name.
        "preservePathElements" => keeps_folders: bool = "false",
        /// How many bytes all the entries may hold; -1 means no limit. By default
        /// `arriero.limits.unpackedSize`.
        "maxDecompressedSize" => limit: Option<i64>,
    }
    with { limits: Limits }
}

/// An entry as a message, which `split` makes the message of its part.
#[derive(Debug)]
pub struct ZipEntry(pub Message);

impl Object for ZipEntry {
    fn class_name(&self) -> &'static str {
        "org.apache.camel.support.DefaultMessage"
    }

    fn is_bytes(&self) -> bool {
        true
    }

    fn to_bytes(&self) -> EcoBytes {
        self.0.body().to_bytes().unwrap_or_default()
    }
}

impl fmt::Display for ZipEntry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.body().fmt(formatter)
    }
}

/// The last part of a name. An archive's author chooses it, so it must lead nowhere.
fn file_name(path: &str) -> &str {
    match path.rsplit(['/', '\\']).next().unwrap_or_default() {
        "." | ".." => "_",
        name => name,
    }
}

/// The content of the entry with this name, if the archive has one.
pub fn zip_entry(archive: &[u8], name: &str, loader: Loader) -> Result<Option<Value>, Fault> {
    let mut defaults = Settings::of_options(loader, &Text::unplaced(FORMAT.name), None, vec![]);
    let zip = Zip::load(&mut defaults).expect("no option is required");
    Ok(zip.entries(archive, Some(name))?.pop().map(|(_, content)| content))
}

impl Zip {
    fn load(settings: &mut Settings) -> Option<Zip> {
        Some(Zip { limits: settings.loader.config.limits.clone(), ..Zip::read(settings)? })
    }

    fn write(&self, message: &mut Message, unnamed: EcoString, second: i64) -> Result<(), Fault> {
        let path = message.headers.get(&FILE_NAME).and_then(Value::to_text);
        let path = path.filter(|path| !file_name(path).is_empty()).unwrap_or(unnamed);
        let name = if self.keeps_folders { &path } else { file_name(&path) };
        let archive = archive(name, &body_bytes(message.body())?, UtcDateTime::from_unix(second));
        message.set_body(&archive.map_err(|error| fault!("java.io.IOException", "{error}"))?[..]);
        message.headers.set(&FILE_NAME, eco_format!("{}.zip", file_name(&path)));
        Ok(())
    }

    /// The name and the content of each entry, or of those with the `only` name.
    fn entries(
        &self,
        archive: &[u8],
        only: Option<&str>,
    ) -> Result<Vec<(EcoString, Value)>, Fault> {
        let damaged = |error| fault!("java.util.zip.ZipException", "Unable to unzip: {error}");
        let (mut room, limit): (_, &dyn fmt::Display) = match self.limit {
            Some(limit) => (limit.try_into().unwrap_or(usize::MAX), &"maxDecompressedSize"),
            None => (self.limits.unpacked_size.most, &self.limits.unpacked_size),
        };
        let archive = ZipArchive::from_slice(archive).map_err(|_| {
            fault!("java.lang.IllegalStateException", "The body is no zip archive, or is cut short")
        })?;
        let mut records = archive.entries();
        let mut entries = Vec::new();
        // Entries that share their data could keep the decompressor busy for no output.
        let mut unread = archive.get_ref().len();
        while let Some(record) = records.next_entry().map_err(damaged)? {
            let is_other = only.is_some_and(|it| record.file_path().as_bytes() != it.as_bytes());
            if is_other || (record.is_dir() && !(self.lists && self.lists_folders)) {
                continue;
            }
            let entry = archive.get_entry(record.wayfinder()).map_err(damaged)?;
            unread = unread.checked_sub(entry.data().len()).ok_or_else(|| {
                fault!("java.util.zip.ZipException", "Unable to unzip: the entries overlap")
            })?;
            let content = match record.compression_method() {
                CompressionMethod::STORE if !record.flags().is_encrypted() => {
                    deflate::read_within(entry.verifying_reader(entry.data()), room, limit)
                }
                CompressionMethod::DEFLATE if !record.flags().is_encrypted() => {
                    let decoder = DeflateDecoder::new(entry.data());
                    deflate::read_within(entry.verifying_reader(decoder), room, limit)
                }
                _ => Err(fault!(
                    "org.apache.commons.compress.archivers.zip.UnsupportedZipFeatureException",
                    "An entry is encrypted, or compressed by another method than deflate"
                )),
            };
            // Camel reads an entry without its checksum.
            difference::DAMAGED_DATA.announce_if(|| {
                content.is_err()
                    && !record.flags().is_encrypted()
                    && match record.compression_method() {
                        CompressionMethod::STORE => entry.data().len() <= room,
                        _ => deflate::read_within(DeflateDecoder::new(entry.data()), room, limit)
                            .is_ok(),
                    }
            });
            let content = content?;
            room -= content.len();
            // The format's own character set is that of DOS, in which Windows still writes names.
            let name = EcoBytes::from(record.file_path().as_bytes());
            let name = Charset::UTF_8.decode(&name).or_else(|_| Charset::IBM437.decode(&name))?;
            entries.push((name, content[..].into()));
        }
        Ok(entries)
    }
}

/// An archive of one entry. The library takes `..` and a leading `/` out of its name.
fn archive(name: &str, content: &[u8], time: UtcDateTime) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    let entry = archive.new_file(name).compression_method(CompressionMethod::DEFLATE);
    let (mut entry, config) = entry.last_modified(time).start()?;
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Default::default()));
    writer.write_all(content)?;
    let (encoder, descriptor) = writer.finish()?;
    encoder.finish()?;
    entry.finish(descriptor)?;
    Ok(archive.finish()?)
}

impl Codec for Zip {
    fn marshal(&self, message: &mut Message) -> Result<(), Fault> {
        self.write(message, "message".into(), 0)
    }

    fn marshal_exchange(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let id = exchange.id();
        let now = exchange.context.clock.now();
        self.write(&mut exchange.message, id, now.as_second())
    }

    fn unmarshal(&self, message: &mut Message) -> Result<(), Fault> {
        let entries = self.entries(&body_bytes(message.body())?, None)?;
        let fill = |message: &mut Message, name: &str, content: &Value| {
            message.set_body(content.clone());
            message.headers.set(&FILE_NAME, file_name(name));
        };
        match &entries[..] {
            _ if self.lists => {
                let listed = entries.iter().map(|(name, content)| {
                    let mut part = message.clone();
                    fill(&mut part, name, content);
                    part.headers.set(&Name::new("zipFileName"), name.clone());
                    Value::Object(Arc::new(ZipEntry(part)))
                });
                message.set_body(listed.collect::<Vec<_>>());
            }
            [(name, content)] => fill(message, name, content),
            _ => Err(fault!(
                "java.lang.IllegalStateException",
                "The archive has {} entries, not 1: set usingIterator and split the body",
                entries.len()
            ))?,
        }
        Ok(())
    }
}

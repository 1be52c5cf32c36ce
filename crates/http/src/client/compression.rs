//! Compressed replies: which encodings are asked for, and how each is decompressed.

use std::io::Read;

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
use ecow::EcoBytes;
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH};
use http::{HeaderMap, HeaderName, Uri};

use super::NetworkFailure;
use crate::headers;

/// The codings that [`decompress`] undoes.
const SUPPORTED: [&str; 4] = ["gzip", "x-gzip", "deflate", "identity"];
/// The other encodings that compress a body. Servers also put words there that mean nothing.
const UNSUPPORTED: [&str; 6] = ["br", "zstd", "compress", "x-compress", "dcb", "dcz"];
/// No server compresses a body more often than this.
const MAX_CODINGS: usize = 4;

/// The items of a header's list, in lower case.
fn listed(wire: &HeaderMap, name: HeaderName) -> Vec<String> {
    let values = wire.get_all(name).iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).map(|item| item.trim().to_lowercase()).collect()
}

/// Takes the codings that cannot be undone out of an `Accept-Encoding`, such as a browser's.
pub(super) fn restrict_accepted(wire: &mut HeaderMap) {
    let mut accepted = listed(wire, ACCEPT_ENCODING);
    let count = accepted.len();
    accepted.retain(|item| SUPPORTED.contains(&item.split(';').next().unwrap_or_default().trim()));
    if accepted.len() < count {
        difference::HTTP_ACCEPT_ENCODING.announce();
        let rest = if accepted.is_empty() { "identity".into() } else { accepted.join(", ") };
        wire.insert(ACCEPT_ENCODING, headers::wire_value(&rest));
    }
}

/// Undoes `Content-Encoding`, and removes the headers that were about the compressed bytes. An
/// unsupported encoding fails, unless the route `accepts_compressed` bytes.
pub(super) fn decompress(
    mut bytes: EcoBytes,
    wire: &mut HeaderMap,
    uri: &Uri,
    limit: Limit,
    accepts_compressed: bool,
) -> Result<EcoBytes, Fault> {
    let codings = listed(wire, CONTENT_ENCODING);
    if codings.iter().all(|coding| coding == "identity") || bytes.is_empty() {
        return Ok(bytes);
    }
    let is_unsupported = codings.iter().any(|coding| UNSUPPORTED.contains(&coding.as_str()));
    if !accepts_compressed && (is_unsupported || codings.len() > MAX_CODINGS) {
        difference::HTTP_ACCEPT_ENCODING.announce();
        return Err(fault!(
            "java.io.IOException",
            "The reply has a Content-Encoding that was not asked for and cannot be unpacked. To \
             take the packed bytes, set camel.component.http.contentCompressionDisabled=true"
        ));
    }
    if codings.len() > MAX_CODINGS || !codings.iter().all(|it| SUPPORTED.contains(&it.as_str())) {
        return Ok(bytes);
    }
    for coding in codings.iter().rev() {
        let decoder: Box<dyn Read> = match coding.as_str() {
            "identity" => continue,
            "deflate" if has_zlib_header(&bytes) => Box::new(ZlibDecoder::new(&*bytes)),
            "deflate" => Box::new(DeflateDecoder::new(&*bytes)),
            _ => Box::new(MultiGzDecoder::new(&*bytes)),
        };
        let mut plain = Vec::new();
        let size = decoder.take(limit.most as u64 + 1).read_to_end(&mut plain);
        difference::HTTP_BROKEN_REPLY.announce_if(|| size.is_err());
        if size.map_err(|error| fault!("java.util.zip.ZipException", "{error}"))? > limit.most {
            return Err(NetworkFailure::TooLarge(limit).fault(uri));
        }
        bytes = plain.into();
    }
    wire.remove(CONTENT_ENCODING);
    wire.remove(CONTENT_LENGTH);
    Ok(bytes)
}

/// HTTP's `deflate` is zlib's format, but some servers leave out its header (RFC 1950).
fn has_zlib_header(bytes: &[u8]) -> bool {
    let [method, flags, ..] = *bytes else { return false };
    method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}

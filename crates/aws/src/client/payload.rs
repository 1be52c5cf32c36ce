//! The body of a request, which can be sent again.

use std::fmt::Write;
use std::ops::Range;

use arriero_core::value::{Stored, Value};
use bytes::Bytes;
use futures_util::stream;
use http::HeaderValue;
use http_body_util::StreamBody;
use hyper::body::Frame;
use ring::digest::{SHA256, digest};

/// How many bytes of a file are read at a time.
const PIECE: u64 = 256 << 10;

pub(crate) enum Payload {
    Bytes(Bytes),
    /// A part of a [`Stored`] body, which is never all in memory.
    Stored(Value, Range<u64>),
}

impl Payload {
    pub(crate) const EMPTY: Payload = Payload::Bytes(Bytes::new());

    pub(super) fn len(&self) -> u64 {
        match self {
            Payload::Bytes(bytes) => bytes.len() as u64,
            Payload::Stored(_, range) => range.end - range.start,
        }
    }

    /// What the signature says of it. A file would have to be read twice for that.
    pub(super) fn hash(&self) -> HeaderValue {
        let Payload::Bytes(bytes) = self else {
            return HeaderValue::from_static("UNSIGNED-PAYLOAD");
        };
        let mut hex = String::with_capacity(64);
        for byte in digest(&SHA256, bytes).as_ref() {
            write!(hex, "{byte:02x}").ok();
        }
        hex.try_into().expect("it is ASCII")
    }

    pub(super) fn body(&self) -> reqwest::Body {
        let (body, Range { start, end }) = match self {
            Payload::Bytes(bytes) => return bytes.clone().into(),
            Payload::Stored(body, range) => (body.clone(), range.clone()),
        };
        let pieces = (start..end).step_by(PIECE as usize).filter_map(move |from| {
            let piece = Stored::inside(&body)?.read(from..end.min(from + PIECE));
            Some(piece.map(|piece| Frame::data(Bytes::from(piece))))
        });
        reqwest::Body::wrap(StreamBody::new(stream::iter(pieces)))
    }
}

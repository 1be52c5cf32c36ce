//! Queries and forms, as names and values.

use std::convert::Infallible;

use arriero_core::value::Charset;
use bytes::Bytes;
use ecow::{EcoBytes, EcoString};
use futures_util::{FutureExt, stream};
use multer::Multipart;

use super::path::is_well_escaped;
use super::refusal::Refusal;
use crate::{charset, headers};

/// Names and values in order, less those named like Camel's own headers.
type Fields = Vec<(EcoString, EcoString)>;

pub(super) struct Form {
    pub fields: Fields,
    /// `None` unless the form is multipart.
    pub uploads: Option<Vec<Upload>>,
}

/// A file in a multipart form.
pub(super) struct Upload {
    /// Its name, with no folder.
    pub name: EcoString,
    pub content_type: Option<EcoString>,
    pub content: EcoBytes,
}

pub(super) fn query(query: &str, most: usize) -> Result<Fields, Refusal> {
    url_encoded(query.as_bytes(), b"&;", Charset::UTF_8, most)
}

impl Form {
    /// The form in a body; `None` if its type is not that of a form.
    pub(super) fn read(
        content_type: &str,
        body: &EcoBytes,
        most: usize,
    ) -> Option<Result<Form, Refusal>> {
        let is = |media_type| charset::essence(content_type).eq_ignore_ascii_case(media_type);
        if is("application/x-www-form-urlencoded") {
            let fields = url_encoded(body, b"&", charset::announced(content_type), most);
            return Some(fields.map(|fields| Form { fields, uploads: None }));
        }
        // The whole body is here, so the parser never has to wait.
        let parts =
            || multipart(content_type, Bytes::from_owner(body.clone()), most).now_or_never();
        is("multipart/form-data").then(|| parts().unwrap_or(Err(Refusal::Malformed)))
    }
}

fn url_encoded(
    encoded: &[u8],
    separators: &[u8],
    encoding: Charset,
    most: usize,
) -> Result<Fields, Refusal> {
    if !is_well_escaped(encoded) {
        return Err(Refusal::Malformed);
    }
    let mut fields = Fields::new();
    for pair in encoded.split(|byte| separators.contains(byte)).filter(|pair| !pair.is_empty()) {
        let mut halves = pair.splitn(2, |&byte| byte == b'=');
        let mut next = || {
            charset::decode_parameter(halves.next().unwrap_or_default(), encoding)
                .ok_or(Refusal::Malformed)
        };
        add(&mut fields, next()?, next()?, most)?;
    }
    Ok(fields)
}

async fn multipart(content_type: &str, body: Bytes, most: usize) -> Result<Form, Refusal> {
    let malformed = |_| Refusal::Malformed;
    let boundary = multer::parse_boundary(content_type).map_err(malformed)?;
    let mut parts = Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    let mut fields = Fields::new();
    let mut uploads = Vec::new();
    while let Some(part) = parts.next_field().await.map_err(malformed)? {
        let file_name = part.file_name().and_then(|path| path.rsplit(['/', '\\']).next());
        match file_name.map(EcoString::from) {
            None => {
                let name = part.name().unwrap_or_default().into();
                let encoding = charset::announced(part.content_type().map_or("", AsRef::as_ref));
                let value = encoding.decode(&part.bytes().await.map_err(malformed)?[..].into());
                add(&mut fields, name, value.map_err(|_| Refusal::Malformed)?, most)?;
            }
            Some(_) if uploads.len() == most => return Err(Refusal::TooManyParameters),
            Some(name) => {
                let content_type = part.content_type().map(|media_type| media_type.as_ref().into());
                let content = part.bytes().await.map_err(malformed)?[..].into();
                uploads.push(Upload { name, content_type, content });
            }
        }
    }
    Ok(Form { fields, uploads: Some(uploads) })
}

fn add(fields: &mut Fields, name: EcoString, value: EcoString, most: usize) -> Result<(), Refusal> {
    if fields.len() == most {
        return Err(Refusal::TooManyParameters);
    }
    if !headers::is_internal(&name) {
        fields.push((name, value));
    }
    Ok(())
}

//! S3's requests.

use std::fmt::Write as _;
use std::io::Write as _;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::Wiring;
use arriero_core::fault;
use arriero_core::value::{Fault, Stored, Value};
use arriero_syntax::limits::Limit;
use bytes::Bytes;
use ecow::{EcoBytes, EcoString, eco_format};
use http::header::ETAG;
use http::{Method, Request};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Response;
use url::{Host, Position, Url};

use super::options::Endpoint;
use super::store::{Call, Fields, Page, Place, Query, Store, precondition_failed};
use super::xml;
use crate::client::{Client, Payload, next_piece, whole_body};
use crate::faults::{Service, client_failure, has_status, illegal_argument};

/// What is escaped in a query, and in a path.
const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_PATH: &AsciiSet = &IN_QUERY.remove(b'/');
/// A larger object is kept in a temporary file.
const EAGER_BYTES: u64 = 8 << 20;
const MAX_PARTS: u64 = 10_000;
const NO_FIELDS: &Fields = &Fields(Vec::new());

pub(super) struct S3Client {
    client: Arc<Client>,
    server: Url,
    region: EcoString,
    is_path_style: bool,
    /// Whether the server is known to check `If-Match` on a delete, as Amazon's does.
    checks_deletes: bool,
    /// How much of an object may be in memory.
    limit: Limit,
}

impl S3Client {
    pub(super) fn new(endpoint: &Endpoint, wiring: &Wiring) -> Result<S3Client, Fault> {
        let server = endpoint.account.url_of("s3")?;
        Ok(S3Client {
            client: Client::shared(Service::S3, &endpoint.account, xml::refusal, wiring)?,
            is_path_style: endpoint.options.is_path_style
                || !matches!(server.host(), Some(Host::Domain(_))),
            checks_deletes: endpoint.account.endpoint.is_none(),
            server,
            region: endpoint.account.region()?,
            limit: wiring.context.config.limits.file_size,
        })
    }

    /// A bucket's URL. As in Java, the bucket goes in the path if it cannot be one label of a host.
    fn bucket_url(&self, bucket: &str) -> String {
        let scheme = self.server.scheme();
        let server = self.server[Position::BeforeHost..].trim_end_matches('/');
        let is_label = bucket.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        match is_label && !self.is_path_style {
            true => format!("{scheme}://{bucket}.{server}"),
            false => format!("{scheme}://{server}/{bucket}"),
        }
    }

    fn url(&self, at: &Place) -> String {
        format!("{}/{}", self.bucket_url(&at.bucket), utf8_percent_encode(&at.key, IN_PATH))
    }

    async fn send(
        &self,
        method: Method,
        url: &str,
        fields: &Fields,
        payload: Payload,
    ) -> Result<Response, Fault> {
        let start = Request::builder().method(method).uri(url);
        let request = fields.0.iter().fold(start, |it, (name, value)| it.header(&**name, &**value));
        let request = request.body(payload).map_err(|error| {
            illegal_argument(format_args!("The message's headers do not fit in a request: {error}"))
        })?;
        self.client.send(request, Duration::ZERO).await
    }

    /// Reads an object into memory or, once it proves large, into a file that has no name.
    async fn download(&self, at: &Place, mut response: Response) -> Result<Value, Fault> {
        let mut start = EcoBytes::new();
        let announced = response.content_length().unwrap_or(0);
        while announced.max(start.len() as u64) <= EAGER_BYTES.min(self.limit.most as u64) {
            let Some(piece) = next_piece(&mut response).await? else { return Ok(start.into()) };
            start.extend_from_slice(&piece);
        }
        let cannot_keep =
            |error| fault!("java.io.IOException", "Cannot keep {at} in a file: {error}");
        let mut file = tempfile::tempfile().map_err(cannot_keep)?;
        let mut length = 0;
        let mut next = Some(Bytes::from_owner(start));
        while let Some(piece) = next {
            file.write_all(&piece).map_err(cannot_keep)?;
            length += piece.len() as u64;
            next = next_piece(&mut response).await?;
        }
        let path = eco_format!("{at}");
        Ok(Stored { file: file.into(), path, length, modified: 0, limit: self.limit }.into())
    }

    async fn put_in_parts(
        &self,
        url: &str,
        fields: &Fields,
        parts: impl Iterator<Item = Payload>,
    ) -> Result<Fields, Fault> {
        // The condition is checked when the parts are joined, and a digest would be of the whole.
        let mut description = fields.clone();
        description.0.retain(|(name, _)| name != "if-none-match" && name != "content-md5");
        let mut conditions = Fields::default();
        conditions.set("if-none-match", fields.get("if-none-match").cloned());
        let begun = self
            .send(Method::POST, &format!("{url}?uploads"), &description, Payload::EMPTY)
            .await?;
        let id =
            xml::field(&whole_body(begun).await?, "InitiateMultipartUploadResult", "UploadId")?;
        let id = id.ok_or_else(|| client_failure("The server gave the upload no id"))?;
        let url = format!("{url}?uploadId={}", utf8_percent_encode(&id, IN_QUERY));
        let joined = self.send_parts(&url, &conditions, parts).await;
        if joined.is_err() {
            // The server would keep the parts, and charge for them.
            self.send(Method::DELETE, &url, NO_FIELDS, Payload::EMPTY).await.ok();
        }
        joined
    }

    async fn send_parts(
        &self,
        url: &str,
        conditions: &Fields,
        parts: impl Iterator<Item = Payload>,
    ) -> Result<Fields, Fault> {
        let mut etags = Vec::new();
        for (part, number) in parts.zip(1..) {
            let sent = self
                .send(Method::PUT, &format!("{url}&partNumber={number}"), NO_FIELDS, part)
                .await?;
            etags.push(fields_of(&sent).get("etag").cloned().unwrap_or_default());
        }
        let completion = Payload::Bytes(xml::completion(&etags).into());
        let joined = self.send(Method::POST, url, conditions, completion).await?;
        result_of(joined, "CompleteMultipartUploadResult").await
    }
}

fn fields_of(response: &Response) -> Fields {
    let text = |bytes| EcoString::from(String::from_utf8_lossy(bytes));
    let headers = response.headers().iter();
    Fields(headers.map(|(name, value)| (name.as_str().into(), text(value.as_bytes()))).collect())
}

/// The fields of a reply whose body says whether it has succeeded, and has the object's tag.
async fn result_of(response: Response, root: &str) -> Result<Fields, Fault> {
    let mut fields = fields_of(&response);
    fields.set("etag", xml::field(&whole_body(response).await?, root, "ETag")?);
    Ok(fields)
}

impl Store for S3Client {
    fn ensure_bucket<'a>(&'a self, bucket: &'a str) -> Call<'a, ()> {
        Box::pin(async move {
            let url = self.bucket_url(bucket);
            match self.send(Method::HEAD, &url, NO_FIELDS, Payload::EMPTY).await {
                Err(fault) if has_status(&fault, 404) => {}
                other => return other.map(drop),
            }
            let location = match self.region.as_str() {
                "us-east-1" => String::new(),
                region => format!(
                    "<CreateBucketConfiguration><LocationConstraint>{region}</LocationConstraint></CreateBucketConfiguration>"
                ),
            };
            match self.send(Method::PUT, &url, NO_FIELDS, Payload::Bytes(location.into())).await {
                // Another endpoint or process was quicker.
                Err(fault) if has_status(&fault, 409) => Ok(()),
                other => other.map(drop),
            }
        })
    }

    fn list<'a>(&'a self, query: &'a Query<'a>) -> Call<'a, Page> {
        Box::pin(async move {
            let Query { bucket, prefix, delimiter, limit, after } = *query;
            // XML cannot hold every character that a key can, so the keys are to be encoded.
            let mut url = self.bucket_url(bucket);
            write!(url, "?list-type=2&encoding-type=url&max-keys={limit}").ok();
            for (name, value) in
                [("prefix", prefix), ("delimiter", delimiter), ("continuation-token", after)]
            {
                if let Some(value) = value {
                    write!(url, "&{name}={}", utf8_percent_encode(value, IN_QUERY)).ok();
                }
            }
            let response = self.send(Method::GET, &url, NO_FIELDS, Payload::EMPTY).await?;
            xml::page(&whole_body(response).await?)
        })
    }

    fn get<'a>(
        &'a self,
        at: &'a Place,
        conditions: &'a Fields,
        wants_body: bool,
    ) -> Call<'a, (Fields, Value)> {
        Box::pin(async move {
            // The reply to a HEAD would not say why it fails.
            let response =
                self.send(Method::GET, &self.url(at), conditions, Payload::EMPTY).await?;
            let fields = fields_of(&response);
            Ok((fields, if wants_body { self.download(at, response).await? } else { Value::Null }))
        })
    }

    fn put<'a>(
        &'a self,
        at: &'a Place,
        fields: &'a Fields,
        body: &'a Value,
        part_size: u64,
    ) -> Call<'a, Fields> {
        Box::pin(async move {
            let bytes = body.as_bytes().cloned().map(Bytes::from_owner).unwrap_or_default();
            let length = Stored::inside(body).map_or(bytes.len() as u64, |stored| stored.length);
            let part = |range: Range<u64>| match body.is_stored() {
                true => Payload::Stored(body.clone(), range),
                false => Payload::Bytes(bytes.slice(range.start as usize..range.end as usize)),
            };
            let url = self.url(at);
            if length <= part_size {
                return Ok(fields_of(
                    &self.send(Method::PUT, &url, fields, part(0..length)).await?,
                ));
            }
            let size = part_size.max(length.div_ceil(MAX_PARTS));
            let ranges = (0..length).step_by(size as usize).map(|it| it..length.min(it + size));
            self.put_in_parts(&url, fields, Vec::from_iter(ranges.map(part)).into_iter()).await
        })
    }

    fn copy<'a>(&'a self, from: &'a Place, to: &'a Place, fields: &'a Fields) -> Call<'a, Fields> {
        Box::pin(async move {
            let source = eco_format!("{}/{}", from.bucket, utf8_percent_encode(&from.key, IN_PATH));
            let mut fields = fields.clone();
            fields.set("x-amz-copy-source", Some(source));
            let copied = self.send(Method::PUT, &self.url(to), &fields, Payload::EMPTY).await?;
            result_of(copied, "CopyObjectResult").await
        })
    }

    fn delete<'a>(&'a self, at: &'a Place, etag: Option<&'a str>) -> Call<'a, ()> {
        Box::pin(async move {
            let (url, mut condition) = (self.url(at), Fields::default());
            match etag {
                Some(etag) if self.checks_deletes => condition.set("if-match", Some(etag.into())),
                Some(etag) => {
                    let now = self.send(Method::HEAD, &url, NO_FIELDS, Payload::EMPTY).await?;
                    if now.headers().get(ETAG).is_some_and(|now| now != etag) {
                        return Err(precondition_failed());
                    }
                }
                None => {}
            }
            self.send(Method::DELETE, &url, &condition, Payload::EMPTY).await.map(drop)
        })
    }
}

//! Uploads a body, or gets, copies, deletes or lists objects.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::names::HTTP_RESPONSE_CODE;
use arriero_core::exchange::{Exchange, Name};
use arriero_core::fault;
use arriero_core::value::{Fault, Stored, Value, ValueKind};
use ecow::EcoString;
use tokio::sync::OnceCell;

use super::headers::{self, ETAG, KEY, LENGTH, VERSION, text};
use super::options::{Endpoint, Operation};
use super::store::{Fields, Listed, MAX_PAGE, Place, Query, Store};
use crate::account::is_name;
use crate::faults::{illegal_argument, unsupported};
use crate::sdk_object::{Instant, SdkObject};

static OPERATION: Name = Name::known("CamelAwsS3Operation");
static OTHER_BUCKET: Name = Name::known("CamelAwsS3OverrideBucketName");
static DESTINATION_BUCKET: Name = Name::known("CamelAwsS3BucketDestinationName");
static DESTINATION_KEY: Name = Name::known("CamelAwsS3DestinationKey");
static PRODUCED_BUCKET: Name = Name::known("CamelAwsS3ProducedBucketName");
static PRODUCED_KEY: Name = Name::known("CamelAwsS3ProducedKey");
static PREFIX: Name = Name::known("CamelAwsS3Prefix");
static DELIMITER: Name = Name::known("CamelAwsS3Delimiter");

/// The most bytes that S3 takes in one request.
const MAX_UPLOAD: u64 = 5 << 30;

impl ProducerConfig for Endpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let store = self.store(wiring)?;
        let producer = S3Producer { endpoint: self, store, has_bucket: OnceCell::new() };
        Ok(Delivery::Awaited(Arc::new(producer)))
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

struct S3Producer {
    endpoint: Arc<Endpoint>,
    store: Arc<dyn Store>,
    has_bucket: OnceCell<()>,
}

impl Producer for S3Producer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let endpoint = &self.endpoint;
            let operation = match text(exchange, &OPERATION)? {
                Some(name) => Some(Operation::named(&name).ok_or_else(|| {
                    unsupported(format_args!("the operation `{}` of S3", name.escape_debug()))
                })?),
                None => endpoint.producer.operation,
            };
            if endpoint.options.creates_bucket {
                let create = || self.store.ensure_bucket(&endpoint.bucket);
                self.has_bucket.get_or_try_init(create).await?;
            }
            let bucket = text(exchange, &OTHER_BUCKET)?.unwrap_or_else(|| endpoint.bucket.clone());
            let status = match operation {
                Some(Operation::ListObjects) => self.list(&bucket, exchange).await?,
                other => self.on_object(other, bucket, exchange).await?,
            };
            exchange.message.headers.set(&HTTP_RESPONSE_CODE, status);
            Ok(())
        })
    }
}

impl S3Producer {
    /// Performs an operation on one object, and returns the status of the reply.
    async fn on_object(
        &self,
        operation: Option<Operation>,
        bucket: EcoString,
        exchange: &mut Exchange,
    ) -> Result<i32, Fault> {
        let key = match (text(exchange, &KEY)?, &self.endpoint.producer.key) {
            (None, Some(written)) => written.text(exchange)?,
            (header, _) => header,
        };
        let key =
            key.ok_or_else(|| illegal_argument("AWS S3 Key is not set, or resolved to null."))?;
        let place = Place::new(bucket, key)?;
        let mut status = 200;
        match operation {
            Some(Operation::GetObject) => self.get(&place, exchange).await?,
            Some(Operation::CopyObject) => self.copy(&place, exchange).await?,
            Some(Operation::DeleteObject) => {
                self.store.delete(&place, None).await?;
                exchange.message.set_body(true);
                status = 204;
            }
            Some(Operation::ListObjects) | None => self.put(&place, exchange).await?,
        }
        exchange.message.headers.set(&PRODUCED_KEY, place.key);
        exchange.message.headers.set(&PRODUCED_BUCKET, place.bucket);
        Ok(status)
    }

    async fn put(&self, place: &Place, exchange: &mut Exchange) -> Result<(), Fault> {
        let options = &self.endpoint.producer;
        let (body, length) = content(exchange)?;
        difference::S3_LENGTH.announce_if(|| {
            let said = exchange.message.headers.get(&LENGTH).and_then(|it| it.to_long().ok()?);
            said.is_some_and(|said| said > 0 && said as u64 != length)
        });
        let mut fields = Fields::default();
        fields.set("content-type", Some("application/octet-stream".into()));
        fields.set("x-amz-storage-class", options.storage_class.clone());
        fields.set("if-none-match", options.is_conditional.then(|| "*".into()));
        self.add_encryption(&mut fields);
        headers::add_description(exchange, &mut fields)?;
        let in_parts = options.is_multipart || length > MAX_UPLOAD;
        let part_size = if in_parts { options.part_size.clamp(1, MAX_UPLOAD) } else { MAX_UPLOAD };
        let reply = self.store.put(place, &fields, &body, part_size).await?;
        exchange.message.headers.set(&ETAG, reply.get("etag").cloned());
        note_version(&reply, exchange);
        Ok(())
    }

    fn add_encryption(&self, fields: &mut Fields) {
        let options = &self.endpoint.producer;
        if options.uses_kms {
            fields.set("x-amz-server-side-encryption", Some("aws:kms".into()));
            fields.set("x-amz-server-side-encryption-aws-kms-key-id", options.kms_key.clone());
        }
        fields
            .set("x-amz-server-side-encryption", options.uses_server_key.then(|| "AES256".into()));
    }

    async fn get(&self, place: &Place, exchange: &mut Exchange) -> Result<(), Fault> {
        let wants_body = !self.endpoint.options.ignores_body;
        let conditions = headers::conditions(exchange, "")?;
        let (fields, body) = self.store.get(place, &conditions, wants_body).await?;
        if wants_body {
            exchange.message.set_body(body);
            exchange.message.make_body_a_stream();
        }
        headers::describe(&fields, &mut exchange.message.headers);
        Ok(())
    }

    async fn copy(&self, from: &Place, exchange: &mut Exchange) -> Result<(), Fault> {
        let required = |name, what| {
            let missing = format!("{what} must be specified for copyObject Operation");
            text(exchange, name)?.ok_or_else(|| illegal_argument(missing))
        };
        let bucket = required(&DESTINATION_BUCKET, "Bucket Name Destination")?;
        let to = Place::new(bucket, required(&DESTINATION_KEY, "Destination Key")?)?;
        let mut fields = headers::conditions(exchange, "x-amz-copy-source-")?;
        self.add_encryption(&mut fields);
        note_version(&self.store.copy(from, &to, &fields).await?, exchange);
        Ok(())
    }

    async fn list(&self, bucket: &str, exchange: &mut Exchange) -> Result<i32, Fault> {
        if !is_name(bucket) {
            return Err(illegal_argument("The header does not hold the name of a bucket"));
        }
        let options = &self.endpoint.options;
        let prefix = text(exchange, &PREFIX)?.or_else(|| options.prefix.clone());
        let delimiter = text(exchange, &DELIMITER)?.or_else(|| options.delimiter.clone());
        let (prefix, delimiter) = (prefix.as_deref(), delimiter.as_deref());
        let (mut objects, mut next) = (Vec::new(), None::<EcoString>);
        loop {
            let query =
                Query { bucket, prefix, delimiter, limit: MAX_PAGE, after: next.as_deref() };
            let page = self.store.list(&query).await?;
            objects.extend(page.objects.into_iter().map(summary));
            next = page.next;
            if next.is_none() {
                break;
            }
        }
        difference::S3_LISTING.announce_if(|| objects.len() > MAX_PAGE);
        exchange.message.set_body(objects);
        Ok(200)
    }
}

/// The body as bytes, unless it is still in its file, and its length.
fn content(exchange: &Exchange) -> Result<(Value, u64), Fault> {
    let body = exchange.body();
    if let Some(stored) = Stored::inside(body) {
        return Ok((body.clone(), stored.length));
    }
    if body.is_null() || !ValueKind::of(body).is_payload() {
        return Err(fault!(
            "org.apache.camel.InvalidPayloadException",
            "A {} cannot be uploaded; marshal it, or convert it to a String",
            body.class_name()
        ));
    }
    let bytes = exchange.bytes(body)?;
    let length = bytes.len() as u64;
    Ok((bytes.into(), length))
}

fn note_version(reply: &Fields, exchange: &mut Exchange) {
    if let Some(version) = reply.get("x-amz-version-id") {
        exchange.message.headers.set(&VERSION, version.clone());
    }
}

fn summary(object: Listed) -> Value {
    let fields = vec![
        ("Key", object.key.into()),
        ("LastModified", object.modified.map(Instant).into()),
        ("ETag", object.etag.into()),
        ("Size", object.size.into()),
        ("StorageClass", object.storage_class.into()),
    ];
    SdkObject { class: "software.amazon.awssdk.services.s3.model.S3Object", fields }.into()
}

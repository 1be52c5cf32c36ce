//! A message's headers to and from those of a request.

use arriero_core::exchange::{Exchange, Headers, Name};
use arriero_core::value::{Fault, Map, Value};
use ecow::EcoString;

use super::store::Fields;
use crate::faults::unsupported;

pub(super) static KEY: Name = Name::known("CamelAwsS3Key");
pub(super) static ETAG: Name = Name::known("CamelAwsS3ETag");
pub(super) static VERSION: Name = Name::known("CamelAwsS3VersionId");
pub(super) static LENGTH: Name = Name::known("CamelAwsS3ContentLength");
static METADATA: Name = Name::known("CamelAwsS3Metadata");
static CANNED_ACL: Name = Name::known("CamelAwsS3CannedAcl");
static ACL: Name = Name::known("CamelAwsS3Acl");
static MD5: Name = Name::known("CamelAwsS3ContentMD5");

const METADATA_PREFIX: &str = "x-amz-meta-";

/// What an upload says of an object, and a download gives back.
static STORED: [(Name, &str); 5] = [
    (Name::known("CamelAwsS3ContentType"), "content-type"),
    (Name::known("CamelAwsS3ContentEncoding"), "content-encoding"),
    (Name::known("CamelAwsS3ContentDisposition"), "content-disposition"),
    (Name::known("CamelAwsS3ContentControl"), "cache-control"),
    (Name::known("CamelAwsS3StorageClass"), "x-amz-storage-class"),
];

/// What only a server says of an object.
static REPORTED: [(Name, &str); 3] = [
    (Name::known("CamelAwsS3ServerSideEncryption"), "x-amz-server-side-encryption"),
    (Name::known("CamelAwsS3ExpirationTime"), "x-amz-expiration"),
    (Name::known("CamelAwsS3ReplicationStatus"), "x-amz-replication-status"),
];

static CONDITIONS: [(Name, &str); 2] = [
    (Name::known("CamelAwsS3IfMatchCondition"), "if-match"),
    (Name::known("CamelAwsS3IfNoneMatchCondition"), "if-none-match"),
];

static TIME_CONDITIONS: [Name; 2] = [
    Name::known("CamelAwsS3IfModifiedSinceCondition"),
    Name::known("CamelAwsS3IfUnmodifiedSinceCondition"),
];

/// A header's text, unless it is missing or empty.
pub(super) fn text(exchange: &Exchange, name: &Name) -> Result<Option<EcoString>, Fault> {
    let value = exchange.message.headers.get(name).unwrap_or(&Value::Null);
    Ok(exchange.text(value)?.filter(|text| !text.is_empty()))
}

/// Sets the headers that describe a downloaded object.
pub(super) fn describe(fields: &Fields, headers: &mut Headers) {
    headers.reserve(16);
    headers.set(&ETAG, fields.get("etag").cloned());
    headers.set(&VERSION, fields.get("x-amz-version-id").cloned());
    headers.set(&LENGTH, fields.get("content-length").and_then(|it| it.parse::<i64>().ok()));
    for (name, field) in STORED.iter().chain(&REPORTED) {
        headers.set(name, fields.get(field).cloned());
    }
    let mut metadata = Map::default();
    for (name, value) in &fields.0 {
        if let Some(name) = name.strip_prefix(METADATA_PREFIX) {
            metadata.insert(name, value.clone());
        }
    }
    headers.set(&METADATA, metadata);
}

/// Adds what the message says of an object that is to be uploaded.
pub(super) fn add_description(exchange: &Exchange, fields: &mut Fields) -> Result<(), Fault> {
    for (name, field) in &STORED {
        fields.set(field, text(exchange, name)?);
    }
    fields.set("content-md5", text(exchange, &MD5)?);
    for name in [&CANNED_ACL, &ACL] {
        // Java's name for `public-read` is `PUBLIC_READ`.
        fields
            .set("x-amz-acl", text(exchange, name)?.map(|it| it.to_lowercase().replace("_", "-")));
    }
    if let Some(Value::Map(metadata)) = exchange.message.headers.get(&METADATA) {
        for (name, value) in metadata.iter() {
            fields.set(&format!("{METADATA_PREFIX}{}", name.to_lowercase()), exchange.text(value)?);
        }
    }
    Ok(())
}

/// What must hold of an object for it to be read. Each field's name starts with `prefix`.
pub(super) fn conditions(exchange: &Exchange, prefix: &str) -> Result<Fields, Fault> {
    let is_set = |name: &&Name| exchange.message.headers.get(name).is_some_and(|it| !it.is_null());
    if let Some(name) = TIME_CONDITIONS.iter().find(is_set) {
        return Err(unsupported(format_args!("the header {}", &**name)));
    }
    let mut fields = Fields::default();
    for (name, field) in &CONDITIONS {
        fields.set(&format!("{prefix}{field}"), text(exchange, name)?);
    }
    Ok(fields)
}

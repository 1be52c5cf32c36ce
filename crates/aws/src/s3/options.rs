//! The options of an endpoint. Both ends take all of them, since routes often repeat one URI.

use arriero_core::options::{EndpointDefaults, OptionTables, Settings, Uri};
use arriero_core::{choices, options};
use arriero_lang::{Expression, simple};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use crate::account::{Account, AccountOptions, is_name};
use crate::polling::PollOptions;

pub(super) const OPTIONS: OptionTables = &[
    AccountOptions::OPTIONS,
    BucketOptions::OPTIONS,
    ProducerOptions::OPTIONS,
    ConsumerOptions::OPTIONS,
    PollOptions::OPTIONS,
];

choices! {
    /// What a producer does instead of an upload.
    pub enum Operation {
        CopyObject = "copyObject",
        DeleteObject = "deleteObject",
        GetObject = "getObject",
        ListObjects = "listObjects",
    }
}

options! {
    /// The options of producers and consumers alike.
    pub struct BucketOptions {
        /// Whether a missing bucket is created.
        "autoCreateBucket" => creates_bucket: bool = "false",
        /// Whether the bucket is named in the URL's path, and not in its host. Most servers but Amazon's need that.
        "forcePathStyle" => is_path_style: bool = "false",
        /// How the keys start that are listed.
        "prefix" => prefix: Option<EcoString>,
        /// Keys that have this after the prefix are not listed.
        "delimiter" => delimiter: Option<EcoString>,
        /// Whether an object's content is left out of the message.
        "ignoreBody" => ignores_body: bool = "false",
    }
}

options! {
    /// The options of a producer.
    pub struct ProducerOptions {
        /// What to do, unless the header `CamelAwsS3Operation` says. The default is to upload the body.
        "operation" => operation: Option<Operation>,
        /// The object's key, unless the header `CamelAwsS3Key` gives one.
        "keyName" => key: Option<Expression>,
        /// Whether a body over `partSize` is uploaded in parts. One over 5 GiB always is.
        "multiPartUpload" => is_multipart: bool = "false",
        /// The bytes in each part.
        "partSize" => part_size: u64 = "26214400",
        /// The storage class of an upload, unless the header `CamelAwsS3StorageClass` gives one.
        "storageClass" => storage_class: Option<EcoString>,
        /// Whether an upload fails if the key is taken.
        "conditionalWritesEnabled" => is_conditional: bool = "false",
        /// Whether the server encrypts the object with a key of its own.
        "useSSES3" => uses_server_key: bool = "false",
        /// Whether the server encrypts the object with a key from KMS.
        "useAwsKMS" => uses_kms: bool = "false",
        /// That key's id.
        "awsKMSKeyId" => kms_key: Option<EcoString>,
    }
}

options! {
    /// The options of a consumer.
    pub struct ConsumerOptions {
        /// The most objects that one poll takes; 0 means 1,000. The next poll goes on from there.
        "maxMessagesPerPoll" => max_per_poll: i32 = "10",
        /// The only key to read.
        "fileName" => only_key: Option<EcoString>,
        /// Whether a processed object is deleted. If not, each pass over the bucket reads it again.
        "deleteAfterRead" => deletes: bool = "true",
        /// Whether a processed object is copied to `destinationBucket` first.
        "moveAfterRead" => moves: bool = "false",
        /// The bucket that processed objects are moved to.
        "destinationBucket" => destination: Option<Text>,
        /// What is put before the key of a moved object.
        "destinationBucketPrefix" => destination_prefix: Option<Expression>,
        /// What is put after it.
        "destinationBucketSuffix" => destination_suffix: Option<Expression>,
        /// Whether `prefix` is taken off the start of that key.
        "removePrefixOnMove" => removes_prefix: bool = "false",
        /// Whether the body is a `byte[]`, and not a stream.
        "includeBody" => gives_bytes: bool = "true",
        /// Whether the objects that stand for folders are read too.
        "includeFolders" => includes_folders: bool = "true",
        /// Makes no difference: a body never has to be closed.
        "autocloseBody" => _closes_body: bool = "true",
    }
}

/// A loaded `aws2-s3:…`.
#[derive(Debug)]
pub(super) struct Endpoint {
    pub bucket: EcoString,
    pub account: Account,
    pub options: BucketOptions,
    pub producer: ProducerOptions,
    pub consumer: ConsumerOptions,
    pub polls: PollOptions,
}

type Tables = (AccountOptions, BucketOptions, ProducerOptions, ConsumerOptions, PollOptions);

pub(super) fn read_tables(settings: &mut Settings) -> Option<Tables> {
    let account = AccountOptions::read(settings);
    let bucket = BucketOptions::read(settings);
    let producer = ProducerOptions::read(settings);
    let consumer = ConsumerOptions::read(settings);
    let polls = PollOptions::read(settings);
    Some((account?, bucket?, producer?, consumer?, polls?))
}

impl Endpoint {
    pub(super) fn load(uri: &Uri, settings: &mut Settings) -> Option<Endpoint> {
        let loader = settings.loader;
        let defaults = loader.config.beans.find::<EndpointDefaults>("aws2-s3").unwrap_or_default();
        defaults.apply("aws2-s3", settings).read(|settings| {
            let (account, options, producer, consumer, polls) = read_tables(settings)?;
            let account = Account::check(account, settings)?;
            let bucket = loader.report.ok(bucket_name(&uri.path))?;
            match &consumer.destination {
                Some(destination) => drop(loader.report.ok(bucket_name(destination))?),
                None if consumer.moves => return settings.missing("destinationBucket"),
                None => {}
            }
            Some(Endpoint { bucket, account, options, producer, consumer, polls })
        })
    }
}

/// The bucket that a name or an ARN stands for.
fn bucket_name(text: &Text) -> Result<EcoString, Diagnostic> {
    if simple::has_function(text) {
        let error = Diagnostic::unsupported(text.span(), "Simple in the name of a bucket");
        return Err(error.help("use `toD`, or the header `CamelAwsS3OverrideBucketName`"));
    }
    let name = if text.starts_with("arn:") { text.rsplit(':').next() } else { Some(&**text) };
    name.filter(|name| is_name(name)).map(Into::into).ok_or_else(|| {
        Diagnostic::error(Problem::EndpointUri, text.span(), "this is not the name of a bucket")
            .help("write one such as `aws2-s3:orders`; a folder goes in `prefix` or `keyName`")
    })
}

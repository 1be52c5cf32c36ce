//! SQS's requests, in its JSON protocol.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::class;
use arriero_core::endpoint::Wiring;
use arriero_core::value::Fault;
use base64::prelude::{BASE64_STANDARD, Engine};
use ecow::EcoString;
use http::header::CONTENT_TYPE;
use http::{Request, Uri};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::attributes::Attribute;
use super::options::{ConsumerOptions, DeduplicationId, Endpoint};
use super::queue::{Call, Incoming, Outgoing, Queue, Sent, USUAL_VISIBILITY, names};
use crate::client::{Client, Payload, whole_body};
use crate::faults::{Service, client_failure};

/// The longest that a server holds a long poll.
const MAX_WAIT: Duration = Duration::from_secs(20);

pub(super) struct SqsClient {
    client: Arc<Client>,
    server: Uri,
    endpoint: Arc<Endpoint>,
    /// The queue's URL, once the server has given it.
    url: Mutex<Option<EcoString>>,
}

/// The fields of every reply. Each action fills in its own.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Reply {
    queue_url: String,
    message_id: String,
    #[serde(rename = "MD5OfMessageBody")]
    md5: String,
    sequence_number: Option<String>,
    messages: Option<Vec<Message>>,
    attributes: Option<BTreeMap<String, String>>,
    failed: Option<Vec<Refusal>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Message {
    message_id: String,
    receipt_handle: String,
    #[serde(rename = "MD5OfBody")]
    md5: String,
    body: String,
    attributes: Option<BTreeMap<String, String>>,
    message_attributes: Option<BTreeMap<String, AttributeValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct AttributeValue {
    data_type: String,
    string_value: Option<String>,
    binary_value: Option<String>,
}

/// The failure of a request, or of one entry in a batch.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Refusal {
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "Code")]
    code: String,
    #[serde(alias = "Message")]
    message: String,
}

fn read_refusal(body: &[u8]) -> Option<(String, String)> {
    let Refusal { kind, message, .. } = parse(body).ok()?;
    Some((kind.rsplit('#').next()?.into(), message))
}

/// serde's own error could quote a message.
fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Fault> {
    serde_json::from_slice(body).map_err(|_| client_failure("The server's reply is not SQS's JSON"))
}

fn is_missing_queue(fault: &Fault) -> bool {
    fault.class() == class!("software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException")
}

impl SqsClient {
    pub(super) fn new(endpoint: Arc<Endpoint>, wiring: &Wiring) -> Result<SqsClient, Fault> {
        Ok(SqsClient {
            client: Client::shared(Service::Sqs, &endpoint.account, read_refusal, wiring)?,
            server: endpoint.account.url_of("sqs")?.as_str().parse().map_err(client_failure)?,
            endpoint,
            url: Mutex::default(),
        })
    }

    /// Sends a request, without its fields that are null.
    async fn call(&self, action: &str, mut fields: Json) -> Result<Reply, Fault> {
        if let Json::Object(fields) = &mut fields {
            fields.retain(|_, value| !value.is_null());
        }
        let request = Request::post(self.server.clone())
            .header(CONTENT_TYPE, "application/x-amz-json-1.0")
            .header("x-amz-target", format!("AmazonSQS.{action}"))
            .body(Payload::Bytes(serde_json::to_vec(&fields).map_err(client_failure)?.into()));
        let response = self.client.send(request.map_err(client_failure)?, MAX_WAIT).await?;
        let mut reply: Reply = parse(&whole_body(response).await?)?;
        // A batch has the status 200 even if its entries fail.
        match reply.failed.take().into_iter().flatten().next() {
            Some(failed) => Err(Service::Sqs.refusal(400, &failed.code, &failed.message)),
            None => Ok(reply),
        }
    }

    async fn call_on_queue(&self, action: &str, mut fields: Json) -> Result<Reply, Fault> {
        fields["QueueUrl"] = self.queue_url().await?.as_str().into();
        let reply = self.call(action, fields).await;
        if reply.as_ref().is_err_and(is_missing_queue) {
            // The next request looks for it again, and may create it.
            *self.url.lock() = None;
        }
        reply
    }

    async fn queue_url(&self) -> Result<EcoString, Fault> {
        let Endpoint { name, options, producer, .. } = &*self.endpoint;
        if let Some(url) = options.url.clone().or_else(|| self.url.lock().clone()) {
            return Ok(url);
        }
        let wanted =
            json!({"QueueName": &**name, "QueueOwnerAWSAccountId": options.owner.as_deref()});
        let reply = match self.call("GetQueueUrl", wanted).await {
            Err(fault) if options.creates_queue && is_missing_queue(&fault) => {
                let by_content = producer.deduplication == DeduplicationId::Content;
                let attributes = self.endpoint.is_fifo().then(
                    || json!({"FifoQueue": "true", "ContentBasedDeduplication": by_content.to_string()}),
                );
                self.call("CreateQueue", json!({"QueueName": &**name, "Attributes": attributes}))
                    .await?
            }
            other => other?,
        };
        Ok(self.url.lock().insert(reply.queue_url.into()).clone())
    }
}

fn entries(receipts: &[EcoString], seconds: Option<u32>) -> Json {
    let entries = receipts.iter().enumerate().map(|(index, receipt)| {
        let mut entry = json!({"Id": index.to_string(), "ReceiptHandle": &**receipt});
        if let Some(seconds) = seconds {
            entry["VisibilityTimeout"] = seconds.into();
        }
        entry
    });
    json!({"Entries": Json::from_iter(entries)})
}

fn encode(attribute: &Attribute) -> (&str, Json) {
    let Attribute { name, kind, text, bytes } = attribute;
    let value = match bytes {
        Some(bytes) => json!({"DataType": &**kind, "BinaryValue": BASE64_STANDARD.encode(bytes)}),
        None => json!({"DataType": &**kind, "StringValue": text.as_deref()}),
    };
    (name, value)
}

fn decode(message: Message) -> Incoming {
    let system = message.attributes.into_iter().flatten();
    let attributes = message.message_attributes.into_iter().flatten().map(|(name, value)| {
        let bytes = value.binary_value.and_then(|text| BASE64_STANDARD.decode(text).ok());
        Attribute {
            name: name.into(),
            kind: value.data_type.into(),
            text: value.string_value.map(Into::into),
            bytes: bytes.map(|bytes| bytes.as_slice().into()),
        }
    });
    Incoming {
        id: message.message_id.into(),
        receipt: message.receipt_handle.into(),
        md5: message.md5.into(),
        body: message.body.into(),
        system_attributes: system.map(|(name, value)| (name.into(), value.into())).collect(),
        attributes: attributes.collect(),
    }
}

impl Queue for SqsClient {
    fn send<'a>(&'a self, message: &'a Outgoing) -> Call<'a, Sent> {
        Box::pin(async move {
            let attributes = Json::from_iter(message.attributes.iter().map(encode));
            let fields = json!({
                "MessageBody": &*message.body,
                "MessageAttributes": (!message.attributes.is_empty()).then_some(attributes),
                "DelaySeconds": message.delay,
                "MessageGroupId": message.group.as_deref(),
                "MessageDeduplicationId": message.deduplication_id.as_deref(),
            });
            let reply = self.call_on_queue("SendMessage", fields).await?;
            if reply.message_id.is_empty() {
                return Err(client_failure("The server gave the message no id"));
            }
            let sequence_number = reply.sequence_number.map(Into::into);
            Ok(Sent { id: reply.message_id.into(), md5: reply.md5.into(), sequence_number })
        })
    }

    fn receive<'a>(
        &'a self,
        limit: usize,
        may_wait: bool,
        options: &'a ConsumerOptions,
    ) -> Call<'a, Vec<Incoming>> {
        Box::pin(async move {
            let list =
                |option: &'a Option<_>| option.as_ref().map(|_| Json::from_iter(names(option)));
            let fields = json!({
                "MaxNumberOfMessages": limit,
                "WaitTimeSeconds": if may_wait { options.wait } else { Some(0) },
                "VisibilityTimeout": options.visibility,
                "MessageSystemAttributeNames": list(&options.system_attributes),
                "MessageAttributeNames": list(&options.attributes),
            });
            let reply = self.call_on_queue("ReceiveMessage", fields).await?;
            Ok(reply.messages.into_iter().flatten().map(decode).collect())
        })
    }

    fn delete<'a>(&'a self, receipts: &'a [EcoString]) -> Call<'a, ()> {
        let call = self.call_on_queue("DeleteMessageBatch", entries(receipts, None));
        Box::pin(async { call.await.map(drop) })
    }

    fn hide<'a>(&'a self, receipts: &'a [EcoString], seconds: u32) -> Call<'a, ()> {
        let entries = entries(receipts, Some(seconds));
        let call = self.call_on_queue("ChangeMessageVisibilityBatch", entries);
        Box::pin(async { call.await.map(drop) })
    }

    fn visibility(&self) -> Call<'_, u32> {
        Box::pin(async move {
            let wanted = json!({"AttributeNames": ["VisibilityTimeout"]});
            let attributes = self.call_on_queue("GetQueueAttributes", wanted).await?.attributes;
            let seconds = attributes.and_then(|it| it.get("VisibilityTimeout")?.parse().ok());
            Ok(seconds.unwrap_or(USUAL_VISIBILITY))
        })
    }
}

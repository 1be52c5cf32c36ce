//! The XML in a server's replies.

use arriero_core::value::Fault;
use ecow::EcoString;
use percent_encoding::percent_decode_str;
use roxmltree::{Document, Node};

use super::store::{Listed, Page};
use crate::faults::{Service, client_failure};

fn child<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    parent.children().find(|child| child.tag_name().name() == name)?.text()
}

/// The code and the message of an error.
pub(super) fn refusal(body: &[u8]) -> Option<(String, String)> {
    let document = Document::parse(str::from_utf8(body).ok()?.trim_start()).ok()?;
    let error = Some(document.root_element()).filter(|root| root.tag_name().name() == "Error")?;
    Some((child(error, "Code")?.into(), child(error, "Message").unwrap_or_default().into()))
}

/// Parses a reply whose root is `root`. A long operation can fail after its status has said 200.
fn parse<'a>(body: &'a [u8], root: &str) -> Result<Document<'a>, Fault> {
    let text = str::from_utf8(body).unwrap_or_default().trim_start();
    let document = Document::parse(text).ok();
    document.filter(|it| it.root_element().tag_name().name() == root).ok_or_else(|| {
        match refusal(body) {
            Some((code, message)) => Service::S3.refusal(500, &code, &message),
            None => client_failure(format_args!("The server's reply is not a {root}")),
        }
    })
}

/// The text of one element of a reply.
pub(super) fn field(body: &[u8], root: &str, name: &str) -> Result<Option<EcoString>, Fault> {
    Ok(child(parse(body, root)?.root_element(), name).map(Into::into))
}

pub(super) fn page(body: &[u8]) -> Result<Page, Fault> {
    let document = parse(body, "ListBucketResult")?;
    let root = document.root_element();
    let is_encoded = child(root, "EncodingType") == Some("url");
    let decode = |key: &str| match is_encoded {
        true => percent_decode_str(&key.replace('+', " ")).decode_utf8_lossy().as_ref().into(),
        false => key.into(),
    };
    let listed = |object: Node| {
        Some(Listed {
            key: decode(child(object, "Key")?),
            modified: child(object, "LastModified").and_then(|text| text.parse().ok()),
            etag: child(object, "ETag").map(Into::into),
            size: child(object, "Size").and_then(|text| text.parse().ok()).unwrap_or(0),
            storage_class: child(object, "StorageClass").map(Into::into),
        })
    };
    let objects = root.children().filter(|child| child.tag_name().name() == "Contents");
    let next = child(root, "NextContinuationToken").map(Into::into);
    if next.is_none() && child(root, "IsTruncated") == Some("true") {
        return Err(client_failure("The server has cut a listing short, with no way to go on"));
    }
    Ok(Page { objects: objects.filter_map(listed).collect(), next })
}

/// The request that joins uploaded parts, given the tag of each.
pub(super) fn completion(etags: &[EcoString]) -> String {
    let parts = etags.iter().zip(1..).map(|(etag, number)| {
        let etag = etag.replace("&", "&amp;").replace("<", "&lt;");
        format!("<Part><PartNumber>{number}</PartNumber><ETag>{etag}</ETag></Part>")
    });
    format!("<CompleteMultipartUpload>{}</CompleteMultipartUpload>", String::from_iter(parts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_after_a_status_of_200_is_a_failure() {
        let body = b"\n  <Error><Code>InternalError</Code><Message>Try again</Message></Error>";
        let fault = field(body, "CopyObjectResult", "ETag").unwrap_err();
        assert_eq!(fault.brief(), "S3Exception: Try again (InternalError, Status Code: 500)");
        assert!(field(b"", "CopyObjectResult", "ETag").is_err());
    }

    #[test]
    fn keys_are_decoded_only_if_the_server_encoded_them() {
        let key = |encoding: &str| {
            let contents = "<Contents><Key>a+b%2B%01</Key></Contents>";
            let body = format!("<ListBucketResult>{encoding}{contents}</ListBucketResult>");
            page(body.as_bytes()).unwrap().objects.remove(0).key
        };
        assert_eq!(key("<EncodingType>url</EncodingType>"), "a b+\u{1}");
        assert_eq!(key(""), "a+b%2B%01");
    }
}

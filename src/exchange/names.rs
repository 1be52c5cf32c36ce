//! Camel's own header and property names that more than one module uses.

use super::Name;

/// Property: the exception that an error handler or a `doCatch` took.
pub static EXCEPTION_CAUGHT: Name = Name::known("CamelExceptionCaught");
/// Header: the media type of the body.
pub static CONTENT_TYPE: Name = Name::known("Content-Type");
/// Header: the status of an HTTP reply.
pub static HTTP_RESPONSE_CODE: Name = Name::known("CamelHttpResponseCode");
/// Header: a file's name, relative to the endpoint's folder.
pub static FILE_NAME: Name = Name::known("CamelFileName");
/// Header: a file's size in bytes.
pub static FILE_LENGTH: Name = Name::known("CamelFileLength");
/// Header: a file's whole path.
pub static FILE_ABSOLUTE_PATH: Name = Name::known("CamelFileAbsolutePath");
/// Property: the id of the exchange that this one is a copy or a part of.
pub static CORRELATION_ID: Name = Name::known("CamelCorrelationId");

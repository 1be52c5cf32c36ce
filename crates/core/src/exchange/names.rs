//! Camel's own header and property names that more than one module uses.

use super::Name;

/// Property: the exception that an error handler or a `doCatch` took.
pub static EXCEPTION_CAUGHT: Name = Name::known("CamelExceptionCaught");
/// Header: the media type of the body.
pub static CONTENT_TYPE: Name = Name::known("Content-Type");
/// Header or property: the character set in which bytes are read and text is written.
pub static CHARSET_NAME: Name = Name::known("CamelCharsetName");
/// Header: the status of an HTTP reply.
pub static HTTP_RESPONSE_CODE: Name = Name::known("CamelHttpResponseCode");
/// Header: a file's name, relative to the endpoint's folder.
pub static FILE_NAME: Name = Name::known("CamelFileName");
/// Header: a file's size in bytes.
pub static FILE_LENGTH: Name = Name::known("CamelFileLength");
/// Header: a file's whole path.
pub static FILE_ABSOLUTE_PATH: Name = Name::known("CamelFileAbsolutePath");
/// Header: a file's name with no folders.
pub static FILE_NAME_ONLY: Name = Name::known("CamelFileNameOnly");
/// Header: a file's path, from where the endpoint's own starts.
pub static FILE_PATH: Name = Name::known("CamelFilePath");
/// Header: whether a file's path is absolute.
pub static FILE_ABSOLUTE: Name = Name::known("CamelFileAbsolute");
/// Header: the folder that holds a file.
pub static FILE_PARENT: Name = Name::known("CamelFileParent");
/// Header: when a file last changed, in milliseconds since 1970.
pub static FILE_LAST_MODIFIED: Name = Name::known("CamelFileLastModified");
/// Header: when a message was made at its source, in milliseconds since 1970.
pub static MESSAGE_TIMESTAMP: Name = Name::known("CamelMessageTimestamp");
/// Property: the id of the exchange that this one is a copy or a part of.
pub static CORRELATION_ID: Name = Name::known("CamelCorrelationId");
/// Property: the id of the innermost `step`.
pub static STEP_ID: Name = Name::known("CamelStepId");
/// Property: how many messages there are in the poll that brought this one.
pub static BATCH_SIZE: Name = Name::known("CamelBatchSize");
/// Property: the last endpoint called. It is set only in an application that reads it.
pub static TO_ENDPOINT: Name = Name::known("CamelToEndpoint");
/// Property: the last endpoint called before a failure. It is set only in an application that reads it.
pub static FAILURE_ENDPOINT: Name = Name::known("CamelFailureEndpoint");
/// Property: the failure is a consumer's own, which `bridgeErrorHandler` has handed to the route.
pub static ERROR_HANDLER_BRIDGE: Name = Name::known("CamelErrorHandlerBridge");
/// Header: the method of a request.
pub static HTTP_METHOD: Name = Name::known("CamelHttpMethod");
/// Header: the path of a request.
pub static HTTP_PATH: Name = Name::known("CamelHttpPath");

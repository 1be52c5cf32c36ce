//! The methods of exceptions. A getter of one class alone reads a [field](Fault::field) of the fault.

use arriero_core::class;
use arriero_core::value::{Class, Fault, ListClass, Value};

use super::{Method, Receiver, method};
use crate::simple::EvalResult;

pub(super) static METHODS: &[Method] = &[
    method("getMessage", "", "The exception's message.", message),
    method("getLocalizedMessage", "", "The exception's message.", message),
    method("getCause", "", "The exception that caused this one, or null.", |it| {
        Ok(it.fault().cause().cloned().into())
    }),
    method("getSuppressed", "", "The exceptions that this one has suppressed: none.", |_| {
        Ok(ListClass::ObjectArray.of([]))
    }),
    method("getOriginalMessage", "", "Of a JSON or jq failure: the message.", |it| {
        it.of_class(class!("com.fasterxml.jackson.core.JacksonException"))?;
        message(it)
    }),
    method("getRootCause", "", "Of a failed statement: the last cause, or null.", |it| {
        Ok(it.of_spring()?.chain().skip(1).last().cloned().into())
    }),
    method("getMostSpecificCause", "", "Of a failed statement: the last cause, or itself.", |it| {
        Ok(it.of_spring()?.chain().last().cloned().into())
    }),
    method("getSQLException", "", "Of a failed statement: the driver's exception.", |it| {
        Ok(it.of_spring()?.cause().cloned().into())
    }),
    method(
        "getNextException",
        "",
        "Of a driver's exception: the next in a failed batch, or null.",
        |it| {
            let fault = it.of_class(class!("java.sql.SQLException"))?;
            Ok(fault
                .cause()
                .filter(|_| fault.class() == class!("java.sql.BatchUpdateException"))
                .cloned()
                .into())
        },
    ),
    field("getErrorCode", "Of a driver's exception: the database's own code."),
    field("getSQLState", "Of a driver's exception: the SQLSTATE."),
    field("getErrors", "Of a failed `json-validator`: a list of what is wrong."),
    field("getNumberOfErrors", "Of a failed `json-validator`: the size of that list."),
    field("getUri", "Of a failed HTTP call: its address."),
    field("getStatusCode", "Of a failed HTTP call: the status."),
    field("getHttpResponseCode", "Of a failed HTTP call: the status."),
    field("getStatusText", "Of a failed HTTP call: the words after the status."),
    field("getHttpResponseStatus", "Of a failed HTTP call: the words after the status."),
    field("getResponseBody", "Of a failed HTTP call: the reply as text."),
    field("getResponseHeaders", "Of a failed HTTP call: the reply's headers as a map."),
    field("isRedirectError", "Of a failed HTTP call: whether the status is 3xx."),
    field("getRedirectLocation", "Of a failed HTTP call: where it was sent on to, or null."),
    method("hasRedirectLocation", "", "Of a failed HTTP call: whether it was sent on.", |it| {
        let fault =
            it.of_class(class!("org.apache.camel.http.base.HttpOperationFailedException"))?;
        Ok(fault.field("redirectLocation").is_some_and(|location| !location.is_null()).into())
    }),
];

/// A getter that gives the field of its name.
const fn field(getter: &'static str, help: &'static str) -> Method {
    method(getter, "", help, |it| {
        let names = &it.invocation.names;
        let found = it
            .fault()
            .fields()
            .find(|(field, _)| names.iter().any(|name| is_getter_of(name, field)));
        found.map(|(_, value)| value.clone()).ok_or_else(|| it.invocation.not_found(it.this))
    })
}

fn is_getter_of(method: &str, field: &str) -> bool {
    method
        .strip_prefix("get")
        .or(method.strip_prefix("is"))
        .is_some_and(|rest| rest.eq_ignore_ascii_case(field))
}

fn message(it: &mut Receiver) -> EvalResult {
    it.fault().note_wording();
    Ok(it.fault().message().cloned().into())
}

impl Receiver<'_> {
    fn fault(&self) -> &Fault {
        let Value::Fault(fault) = &*self.this else {
            unreachable!("a method is called only on its own class")
        };
        fault
    }

    /// The exception, if it has the methods of `class`.
    fn of_class(&self, class: Class) -> EvalResult<&Fault> {
        Some(self.fault())
            .filter(|fault| fault.class().is_a(class))
            .ok_or_else(|| self.invocation.not_found(self.this))
    }

    fn of_spring(&self) -> EvalResult<&Fault> {
        self.of_class(class!("org.springframework.core.NestedRuntimeException"))
    }
}

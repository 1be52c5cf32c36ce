//! Small things that Camel is not wrong about, and that arriero does not reproduce.

differences! {
    LATE_FAILURE = "late-failure" {
        camel: "Loads what can only fail when it is reached: a `throwException` of a class that it \
            cannot make, a delay with a unit in an `onException`, a bad constant address in an \
            `enrich` or a list of recipients, a source Kamelet in `to`, an `aggregate` with \
            `UseOriginalAggregationStrategy`, a saga service that nothing starts",
        arriero: "Refuses it",
        instead: "Correct what the error names",
    }
    VALIDATION_TEXT = "validation-text" {
        camel: "For some conditions, the message of a failed `validate` has a form of its own, \
            such as `header(n) > 5`",
        arriero: "It quotes the condition as written",
        instead: "Set the message yourself, with `throwException` inside a `filter`",
    }
    INTERCEPTED_STEPS = "intercepted-steps" {
        camel: "`CamelInterceptedNodeId` numbers a step that has no `id`, as in `log3`",
        arriero: "It is the step's name alone",
        instead: "Give each step an `id`",
    }
    STEP_IDS = "step-ids" {
        camel: "`${stepId}` numbers a `step` that has no `id`, as in `step2`",
        arriero: "It is `step`",
        instead: "Give the `step` an `id`",
    }
    KAMELET_EXCHANGE = "kamelet-exchange" {
        camel: "A Kamelet works on a copy of the exchange, with its own id, `fromRouteId` and \
            `CamelCorrelationId`",
        arriero: "It works on the exchange itself, as a `direct` route does",
        instead: "Pass the id that the Kamelet needs in a header",
    }
    HTTP_ACCEPT = "http-accept" {
        camel: "A call with no `Accept` header sends none",
        arriero: "It sends `Accept: */*`, which means the same. It is announced if the reply is a \
            406 or varies by `Accept`",
        instead: "Set the header `Accept`",
    }
    HTTP_PROXY_LOGIN = "http-proxy-login" {
        camel: "The proxy's password is sent after a 407, and a 407 to an `https` call is its reply",
        arriero: "It is sent at once, and a refused `https` call fails with a `SocketException`",
        instead: "Catch `java.lang.Exception` for a proxy that refuses the call",
    }
    HTTP_HEADER_SPELLING = "http-header-spelling" {
        camel: "A header keeps the spelling it had on the wire",
        arriero: "It is spelt `Like-This`, both ways; lookups ignore case",
        instead: "Read a header by its name, and not from a list of all of them",
    }
    LIBRARY_EXCEPTIONS = "library-exceptions" {
        camel: "A jq filter fails with one of several kinds of `JsonQueryException`, and the last \
            cause of a jq, XPath or `jacksonXml` failure is a class of that library's. A stream \
            has one of several classes too",
        arriero: "Always `JsonQueryException` itself, and no such cause. A stream is always an \
            `InputStreamCache`",
        instead: "Catch `JsonQueryException` or `java.lang.Exception`, and test a stream with \
            `is 'java.io.InputStream'`",
    }
    CRON_HEADERS = "cron-headers" {
        camel: "A tick also has Quartz's own headers, such as `jobDetail` and `refireCount`",
        arriero: "It has the four times and the trigger's name and group",
        instead: "Read only the times and the trigger's name and group",
    }
}

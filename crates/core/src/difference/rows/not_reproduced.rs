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
    POLICY_SPREADS = "policy-spreads" {
        camel: "A transaction `policy` changes its route's error handler, so each later step, and \
            a `split` around it, runs in a transaction too",
        arriero: "Only its own steps do",
        instead: "Put `transacted` first in a route of its own, and call that route",
    }
    INTERCEPTED_STEPS = "intercepted-steps" {
        camel: "`CamelInterceptedNodeId` numbers a step that has no `id`, as in `log3`, and \
            `intercept` also takes each `onCompletion` for a first step",
        arriero: "It is the step's name alone, and only steps are intercepted",
        instead: "Give each step an `id`, and keep `onCompletion` and `intercept` in different \
            files",
    }
    STEP_IDS = "step-ids" {
        camel: "`${stepId}` numbers a `step` that has no `id`, as in `step2`",
        arriero: "It is `step`",
        instead: "Give the `step` an `id`",
    }
    BREAKER_CAUSE = "breaker-cause" {
        camel: "In the recordings, made with a 4.18 build of the breaker, the fallback of a \
            skipped or late call sees no exception",
        arriero: "It sees `CallNotPermittedException`, as the course shows for 4.22, or \
            `TimeoutException`. Times are in milliseconds, as in 4.22's catalog",
        instead: "Read `CamelCircuitBreakerResponseShortCircuited` and \
            `CamelCircuitBreakerResponseTimedOut`",
    }
    JSONATA_NUMBERS = "jsonata-numbers" {
        camel: "A number that a mapping only copies keeps its Java type: `210.0` stays `210.0`",
        arriero: "Only under a plain path (`\"a\": b.c`) or in a copied object; elsewhere it is \
            `210`. A whole number past 2^53 is copied exactly, and fails if it is made text or \
            rounds to the same double as another",
        instead: "Format the number with `$formatNumber`, and send long ids as text",
    }
    GENERATED_IDS = "generated-ids" {
        camel: "A template uses up one of the ids `route1`, `route2`…",
        arriero: "Only routes do",
        instead: "Give each route an `id`",
    }
    REST_LAST_SLASH = "rest-last-slash" {
        camel: "An operation whose own `path` is `/` needs the last slash in a request",
        arriero: "It is optional",
        instead: "Leave out the operation's `path`",
    }
    KAMELET_EXCHANGE = "kamelet-exchange" {
        camel: "A Kamelet works on a copy of the exchange, with its own id, `fromRouteId` and \
            `CamelCorrelationId`",
        arriero: "It works on the exchange itself, as a `direct` route does",
        instead: "Pass the id that the Kamelet needs in a header",
    }
    REST_API_DOCUMENT = "rest-api-document" {
        camel: "The API document names the server `http://0.0.0.0`, and has a YAML form",
        arriero: "Its server is a path, unless `apiHost` is set. It is always written as JSON",
        instead: "Set `apiHost`, and ask for JSON",
    }
    YAML_TAGS = "yaml-tags" {
        camel: "`unmarshal` reads YAML tags such as `!!str`",
        arriero: "The exchange fails",
        instead: "Put the value in quotes, with no tag",
    }
    HTTP_ACCEPT = "http-accept" {
        camel: "A call with no `Accept` header sends none",
        arriero: "It sends `Accept: */*`, which means the same",
        instead: "Set the header `Accept`",
    }
    HTTP_PROXY_LOGIN = "http-proxy-login" {
        camel: "The proxy's password is sent after a 407, and a 407 to an `https` call is its reply",
        arriero: "It is sent at once, and a refused `https` call fails with a `SocketException`",
        instead: "Catch `java.lang.Exception` for a proxy that refuses the call",
    }
    HTTP_ALLOW = "http-allow" {
        camel: "A 405 has an empty `Allow` header",
        arriero: "It lists the methods",
        instead: "Do not rely on `Allow`",
    }
    HTTP_FILE_TYPE = "http-file-type" {
        camel: "A file sent with no `Content-Type` gets one for any of hundreds of extensions",
        arriero: "Only for `csv`, `html`, `jpeg`, `jpg`, `json`, `pdf`, `png`, `txt`, `xml` and \
            `zip`; the rest are `application/octet-stream`",
        instead: "Set the header `Content-Type`",
    }
    HTTP_HEADER_SPELLING = "http-header-spelling" {
        camel: "A header keeps the spelling it had on the wire",
        arriero: "It is spelt `Like-This`, both ways; lookups ignore case",
        instead: "Read a header by its name, and not from a list of all of them",
    }
    HTTP_UPLOADS = "http-uploads" {
        camel: "Uploaded files are kept on disk, as attachments",
        arriero: "One file becomes the body, in memory, with no `CamelFilePath`; a form with more \
            gets 415",
        instead: "Send one file in each request",
    }
    SQL_BACKSLASHES = "sql-backslashes" {
        camel: "Under MariaDB's `NO_BACKSLASH_ESCAPES`, a backslash in a statement is text",
        arriero: "The statement fails. A backslash in a parameter works",
        instead: "Pass the text as a parameter",
    }
    SQLITE_NEW_TRANSACTION = "sqlite-new-transaction" {
        camel: "`REQUIRES_NEW` inside an SQLite transaction works until the outer one has \
            written",
        arriero: "It always fails, at once",
        instead: "Do that work before the outer transaction, or after it",
    }
    FILE_OFFSET = "file-offset" {
        camel: "A consumed file has the header `CamelFileInitialOffset`, a Java object for \
            resuming",
        arriero: "It is not set",
        instead: "Do not read that header",
    }
    LIBRARY_EXCEPTIONS = "library-exceptions" {
        camel: "A jq filter fails with one of several kinds of `JsonQueryException`, and the last \
            cause of a jq, XPath or `jacksonXml` failure is a class of that library's",
        arriero: "Always `JsonQueryException` itself, and no such cause",
        instead: "Catch `JsonQueryException` or `java.lang.Exception`",
    }
    CRON_HEADERS = "cron-headers" {
        camel: "A tick also has Quartz's own headers, such as `jobDetail` and `refireCount`",
        arriero: "It has the four times and the trigger's name and group",
        instead: "Read only the times and the trigger's name and group",
    }
    JDBC_COLUMNS = "jdbc-columns" {
        camel: "`CamelJdbcColumnNames` names the columns even of no rows",
        arriero: "It is empty then",
        instead: "Test `CamelJdbcRowCount` first",
    }
    ZONE_NAMES = "zone-names" {
        camel: "The `z` of a date pattern gives Java's own abbreviation, such as `ART` or `GST`",
        arriero: "For a zone that has none in the time zone database, it gives the offset, such \
            as `-03`",
        instead: "Write `Z` or `XXX` in the pattern",
    }
    PRETTY_XML = "pretty-xml" {
        camel: "`${prettyBody}` and `${pretty(…)}` also indent XML, and give nothing for text in \
            brackets that is no JSON, such as that of a map",
        arriero: "Both stay as they are",
        instead: "Write `${body}`",
    }
}

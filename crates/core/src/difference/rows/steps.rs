//! Camel's faults in error handling and in steps.

differences! {
    FAILED_DEAD_LETTER = "failed-dead-letter" {
        camel: "If the dead letter channel fails too, the exchange succeeds and its message is \
            gone",
        arriero: "The exchange fails, unless `deadLetterHandleNewException` is `true`",
        instead: "Write `deadLetterHandleNewException`, as `false` to keep the message",
    }
    HANDLING_AFTER_CATCH = "handling-after-catch" {
        camel: "Once a `doCatch` has taken the failure of a called route, the rest of the exchange \
            gets no redelivery, `onException` or dead letter channel",
        arriero: "Later failures are handled like any other",
        instead: "Give the called route `errorHandler: {noErrorHandler: {}}`",
    }
    CATCH_CONDITION = "catch-condition" {
        camel: "If the `onWhen` of a `doCatch` throws, the exchange never ends",
        arriero: "`doFinally` runs, and the exchange fails with the new exception",
        instead: "Write an `onWhen` that cannot fail",
    }
    HALF_RUN_FINALLY = "half-run-finally" {
        camel: "If a route called in a `doTry` handles its own failure, only the first step of \
            `doFinally` runs",
        arriero: "All of them run",
        instead: "Give the called route `errorHandler: {noErrorHandler: {}}`, or give `doFinally` \
            one step",
    }
    KAMELET_CLAUSE = "kamelet-clause" {
        camel: "For a failure after a `kamelet` step, `onException` marks it handled without \
            running its own steps",
        arriero: "They run",
        instead: "Call the Kamelet with `to: kamelet:name`",
    }
    CHANGED_ORIGINAL = "changed-original" {
        camel: "Steps that run on `useOriginalMessage` can change the original itself, so a later \
            clause gets it altered",
        arriero: "It stays as it arrived",
        instead: "Do not change the message in or after a clause that has both `useOriginalMessage` and \
            `continued`",
    }
    STALE_COUNTER = "stale-counter" {
        camel: "After a `continued` clause with `useOriginalMessage` and several steps, the \
            redelivery headers of the original stay, and use up the retries of later steps",
        arriero: "They are removed, as they are after one step",
        instead: "Remove the headers `CamelRedeliver*` at the start of the route",
    }
    TRANSACTED_ORDER = "transacted-order" {
        camel: "The steps after a `transacted` or a `saga` that has `steps` run before those inside it",
        arriero: "Steps run in the order written",
        instead: "Write every step after `transacted` or `saga`, and none inside it",
    }
    SPLIT_BYTES = "split-bytes" {
        camel: "`split`, `join`, `sum` and a CSV row take a `byte[]` as single bytes",
        arriero: "It is one part, as a stream is",
        instead: "Put `convertBodyTo: String` before the `split`",
    }
    GROUPED_FAILURE = "grouped-failure" {
        camel: "When bodies, texts or messages are gathered, a failed branch or part is listed \
            like the rest and the step succeeds, unless it gave the first body",
        arriero: "The exchange fails. A `doTry` in the branch keeps it going",
        instead: "Write `stopOnException: true`, or put a `doTry` in the branch",
    }
    HALF_RUN_ROLLBACK = "half-run-rollback" {
        camel: "After a `rollback` that it does not handle, an `onException` runs only its first \
            step",
        arriero: "All of them run",
        instead: "Write `handled` on the clause, or give it one step",
    }
    COMPLETION_REPEATED = "completion-repeated" {
        camel: "An `onCompletion` is set off again by the routes that it calls, and \
            `BeforeConsumer` runs three times for two calls of a route",
        arriero: "It runs once for each call, and never from inside itself",
        instead: "Put the `onCompletion` in a file with only the route that needs it",
    }
    UNBOUND_REQUEST = "unbound-request" {
        camel: "A route that starts with `doTry` runs on a `rest` request that could not be \
            bound",
        arriero: "It does not run, and the reply is 400",
        instead: "Put another step, such as a `log`, before the `doTry`",
    }
    CONVERTED_GLOBAL = "converted-global" {
        camel: "`convertVariableTo` stores a `global:` variable under another name, and leaves it \
            unconverted",
        arriero: "It is converted",
        instead: "Use `setVariable`, with a `resultType`",
    }
    BREAKER_OPEN = "breaker-open" {
        camel: "An open `circuitBreaker` with no `onFallback` skips its steps and reports \
            success",
        arriero: "The exchange fails with `CallNotPermittedException`, unless \
            `throwExceptionWhenHalfOpenOrOpenState` is written as `false`",
        instead: "Write `throwExceptionWhenHalfOpenOrOpenState`, or an `onFallback`",
    }
    UNREAD_QUEUE = "unread-queue" {
        camel: "Messages for a `seda` queue that no route reads pile up in silence, and are lost \
            at shutdown",
        arriero: "The send fails, unless `failIfNoConsumers` is `false`",
        instead: "Write `failIfNoConsumers`, or add a route that reads the queue",
    }
    DATA_NAMES_ENDPOINT = "data-names-endpoint" {
        camel: "Data in a dynamic address can name any endpoint, so a caller can read and write \
            files, run SQL and call internal routes",
        arriero: "[It names only what the author offers](running.md#dynamic-addresses), unless the \
            step has `allowedSchemes`",
        instead: "Write `allowedSchemes`, or choose the endpoint in a `choice`",
    }
    DYNAMIC_ADDRESS_DATA = "dynamic-address-data" {
        camel: "Data in a dynamic address can add options to the endpoint, such as \
            `showHeaders=true`, or more endpoints to a list",
        arriero: "It stays part of the name or value where it stands. Only a `${…}` that stands \
            alone names whole endpoints",
        instead: "Write each option and each endpoint in the route, with a `${…}` for the value \
            alone",
    }
}

//! Faults that the conformance suite cannot put to Camel, so its side is taken from its source.

differences! {
    CONTRACT_MISSING_OPERATION = "contract-missing-operation" {
        camel: "In the `dev` profile, an operation of a [REST contract](rest.md#from-a-contract) \
            with no route and no mock file answers 200, echoing a request that it drops",
        arriero: "Answers 501, unless `missingOperation` is written as `mock` or `ignore`",
        instead: "Write `missingOperation`, or add the route",
    }
    CONTRACT_SCHEMAS = "contract-schemas" {
        camel: "`clientRequestValidation` lets in a request that breaks the schemas of its \
            [contract](rest.md#from-a-contract), unless `camel-openapi-validator` is added",
        arriero: "Answers 400, and says what is wrong",
        instead: "Add that module to Camel, and do not rely on the text of the reply",
    }
    TEMPLATE_FROM_HEADER = "template-from-header" {
        camel: "With `allowTemplateFromHeader=true`, the sender of a request or a record chooses \
            the template, by `MustacheTemplate` or `MustacheResourceUri`",
        arriero: "Only a header that the route sets does",
        instead: "Remove those headers at the start of the route",
    }
    ENDLESS_EXPRESSION = "endless-expression" {
        camel: "An expression that never ends keeps its thread for good",
        arriero: "It fails its exchange after [`expressionTime`](reliability.md#long-work)",
        instead: "Bound the expression, or raise `arriero.limits.expressionTime`",
    }
    TLS_WITHOUT_KEY = "tls-without-key" {
        camel: "With [TLS](production.md) turned on and no key store, it warns and serves plain \
            HTTP",
        arriero: "Does not start",
        instead: "Name a key store, or turn TLS off",
    }
    ASIAN_CHARSETS = "asian-charsets" {
        camel: "Has a table for each of `Shift_JIS`, `GB2312`, `EUC-KR`, `Big5` and the other \
            Asian sets",
        arriero: "Uses the tables of the WHATWG, which add the characters of Windows and differ in \
            a few signs",
        instead: "Name the set of Windows, such as `windows-31j` or `GBK`, or use UTF-8",
    }
    UNKNOWN_STUB = "unknown-stub" {
        camel: "With a [`--stub`](running.md#stubs) that names no component, or one that is never \
            stubbed, it runs with the real endpoints",
        arriero: "Refuses it",
        instead: "Name a component that can be stubbed",
    }
    DUPLICATE_IN_FLIGHT = "duplicate-in-flight" {
        camel: "A duplicate of a message that is in flight is skipped at once, and lost if the \
            first fails",
        arriero: "It [waits for the outcome](reliability.md#duplicates)",
        instead: "Let one message through at a time, as a `seda` queue does",
    }
    REDELIVERED_DUPLICATE = "redelivered-duplicate" {
        camel: "In a redelivery of a step around an `idempotentConsumer` that failed, the message \
            is its own duplicate, and succeeds",
        arriero: "The steps run again",
        instead: "Write `completionEager: true`",
    }
    ROLLED_BACK_PART = "rolled-back-part" {
        camel: "A key in memory or in a file, taken by a part of a `split` that a rollback undoes, \
            is kept, so that part is skipped when it comes again",
        arriero: "It is freed",
        instead: "Keep the keys in the same database, with `JdbcMessageIdRepository`",
    }
    SQL_TEXT_VALUES = "sql-text-values" {
        camel: "PostgreSQL's `money`, `timetz`, `infinity` and years outside 1 to 9999, and \
            MariaDB's times outside a day and dates with a zero, give a `Double`, a `java.sql` \
            object or a failure",
        arriero: "They give the database's text, which can be written back",
        instead: "Cast the column to text in the statement",
    }
    SQL_TIME_WRITTEN_BACK = "sql-time-written-back" {
        camel: "A timestamp in an hour that the local clock skips, or a time with a fraction, is \
            changed when written back",
        arriero: "It is written back as it was read",
        instead: "Cast the column to text in the statement",
    }
    FILE_BACKLOG = "file-backlog" {
        camel: "Every poll lists the folder",
        arriero: "With over 1,000 files waiting, a new file may be seen up to a minute later",
        instead: "Keep fewer files waiting, or do not rely on the order of new ones",
    }
    KAFKA_DELETED_OFFSET = "kafka-deleted-offset" {
        camel: "If the records at the group's offset were deleted, `autoOffsetReset=latest` also \
            skips those that are left",
        arriero: "It reads them",
        instead: "Write `autoOffsetReset=earliest`",
    }
    RETRY_PAUSE = "retry-pause" {
        camel: "A failed file or row is read again at every poll",
        arriero: "The pause doubles from 250 ms to 30 seconds, unless `repeatCount` is set",
        instead: "Set a `redeliveryPolicy`, and move what still fails aside with `moveFailed` or \
            `onConsumeFailed`",
    }
}

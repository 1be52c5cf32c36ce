//! Camel's faults in the steps that hold messages or keys.

differences! {
    HELD_AT_STOP = "held-at-stop" {
        camel: "A shutdown drops what `aggregate` and `resequence` hold, and leaves open sagas as \
            they are",
        arriero: "It leaves a group whose input can be read again for the next start, sends the \
            other messages on, and compensates the sagas. With `forceCompletionOnStop: false` or \
            `discardOnCompletionTimeout`, it logs each group that it drops",
        instead: "Write `forceCompletionOnStop: true`, or a timeout that ends before the \
            shutdown",
    }
    HELD_INPUT = "held-input" {
        camel: "A file is moved, or an offset committed, as soon as its message enters an \
            `aggregate`, so a crash or a failure of the group loses it",
        arriero: "[It is acknowledged with its group](reliability.md#held-messages)",
        instead: "Handle the group's failures with `onException`",
    }
    TAPPED_INPUT = "tapped-input" {
        camel: "Input is given up while a `wireTap` or a parallel `onCompletion` still runs, so a \
            crash or a failure loses that copy. A file may be gone before the copy has read it",
        arriero: "The input waits for it, and a copy that fails [is tried again \
            alone](reliability.md#delivery)",
        instead: "Handle the copy's failures with `onException`, or send it with `to`. Put \
            `convertBodyTo` before the `wireTap` of a file",
    }
    FULL_QUEUE = "full-queue" {
        camel: "A send to a full `seda` queue fails, unless `blockWhenFull` is `true`",
        arriero: "[A sender that can wait does](reliability.md#overload), unless `blockWhenFull` \
            is written as `false`",
        instead: "Write `blockWhenFull`",
    }
    FAILED_AGGREGATION = "failed-aggregation" {
        camel: "A message whose `completionPredicate` fails stays in the group, so a retry adds it \
            twice",
        arriero: "The group is as it was",
        instead: "Write a `completionPredicate` that cannot fail",
    }
    FAILED_DUPLICATE = "failed-duplicate" {
        camel: "With `skipDuplicate: false`, a duplicate that fails removes the key of the first \
            message",
        arriero: "The key stays",
        instead: "Write `removeOnFailure: false`, or catch the duplicate's failure with `doTry`",
    }
    ROLLED_BACK_KEY = "rolled-back-key" {
        camel: "The key of a message that `markRollbackOnly` undid is kept, so that message is \
            skipped when it comes again",
        arriero: "The key is forgotten",
        instead: "Roll back without `markRollbackOnly`, so that the exchange fails",
    }
    KEY_TABLE = "key-table" {
        camel: "Outside a transaction, `JdbcMessageIdRepository` commits a key before its message \
            is done, so after a crash that message is skipped",
        arriero: "It commits the key afterwards and [locks it](reliability.md#duplicates) \
            meanwhile, unless `eager: true` is written",
        instead: "Put the `idempotentConsumer` inside `transacted`, or write `eager`",
    }
    KEY_FILE = "key-file" {
        camel: "`FileIdempotentRepository` writes a key before its message is done, so after a \
            crash that message is skipped. A key with a line break becomes two, and a file saved \
            on Windows matches nothing",
        arriero: "It writes the key afterwards, with `␊` for a line break, and reads any line \
            ending",
        instead: "Write `eager: false`, keep line breaks out of keys, and save the file with `\\n` \
            line endings",
    }
    KEY_CASE = "key-case" {
        camel: "The table that `JdbcMessageIdRepository` makes on MariaDB ignores case, so the key \
            `A` is a duplicate of `a`",
        arriero: "Its `messageId` is `BINARY`",
        instead: "Make the table yourself, with a `BINARY` `messageId`",
    }
    CONTROL_UNKNOWN_ROUTE = "control-unknown-route" {
        camel: "A `controlbus` action on a route that does not exist does nothing",
        arriero: "It is refused at load, and in a `toD` the exchange fails",
        instead: "Name a route that exists",
    }
}

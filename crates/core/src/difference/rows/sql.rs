//! Camel's faults in SQL and transactions.

differences! {
    SQL_DATA_IN_STATEMENT = "sql-data-in-statement" {
        camel: "`toD: sql:…${x}` pastes message data into the SQL",
        arriero: "Inside quotes, data stays that string's text. Elsewhere only a plain number or \
            name passes; anything else fails the exchange. So does a \
            backslash in or before data, under MariaDB's `NO_BACKSLASH_ESCAPES`",
        instead: "Use `to`, and pass the data as `:#${…}`",
    }
    SQL_QUERY_HEADER = "sql-query-header" {
        camel: "The header `CamelSqlQuery` replaces the statement",
        arriero: "The header has no effect",
        instead: "Remove the header, and use `useMessageBodyForSql` or `jdbc` for a statement that \
            the route builds",
    }
    SQL_TEXT_AS_WRITTEN = "sql-text-as-written" {
        camel: "`'#1'` is stored as `?1`, `':#x'` as `?`, `LIKE '%ca%'` is garbled, a `--` comment \
            in a URI swallows the lines after it, and `O'Hara` in a list opens a quote",
        arriero: "Each stays as written; `':#x'` is refused at load",
        instead: "Pass such text as a parameter, and write comments as `/* … */`",
    }
    SQL_SEVERAL_STATEMENTS = "sql-several-statements" {
        camel: "SQLite runs only the first of several statements",
        arriero: "All run, or none",
        instead: "Send each statement in a step of its own, inside `transacted`",
    }
    SQL_SILENT_ROLLBACK = "sql-silent-rollback" {
        camel: "On PostgreSQL, a handled failure inside `transacted` undoes the earlier writes and \
            reports success",
        arriero: "The exchange fails with `UnexpectedRollbackException` if writes were lost",
        instead: "End the handler with `rollback: {markRollbackOnly: true}`, or let the failure \
            through",
    }
    SQL_DEADLOCK = "sql-deadlock" {
        camel: "After a caught deadlock on MariaDB, the later statements commit without the \
            earlier ones",
        arriero: "The later statements fail, and nothing commits",
        instead: "Do not catch the deadlock inside the transaction",
    }
    SQL_ERROR_DETAIL = "sql-error-detail" {
        camel: "PostgreSQL's error messages repeat the values of the failing row",
        arriero: "That detail is left out",
        instead: "Do not read the values from the message, or write `logServerErrorDetail=false` \
            in the URL",
    }
    SQL_MEMORY = "sql-memory" {
        camel: "`jdbc:sqlite::memory:` is a new, empty database for each statement",
        arriero: "It lasts as long as the application",
        instead: "Use a database in a file",
    }
    SQL_MARKED_EARLY = "sql-marked-early" {
        camel: "A polled row is marked as done while its copy is still in a `seda` queue, and by \
            `onConsumeBatchComplete` even if it failed",
        arriero: "It is marked once its copies have ended. If nothing marks single rows, a batch \
            with a failed row is not completed",
        instead: "Mark each row with `onConsume`, and send it on with `direct`",
    }
    JDBC_TRANSACTED = "jdbc-transacted" {
        camel: "Inside `transacted`, `jdbc` commits on a connection of its own",
        arriero: "It joins the transaction, as `spring-jdbc` does",
        instead: "Use `sql` inside `transacted`",
    }
    PARALLEL_TRANSACTION = "parallel-transaction" {
        camel: "Inside `transacted`, work on another thread is outside the transaction, so it \
            survives a rollback",
        arriero: "It [stays inside](reliability.md#transactions)",
        instead: "Keep the statements of a transaction out of parallel steps, queues and \
            timeouts",
    }
}

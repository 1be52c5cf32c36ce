//! Camel's faults in loading routes and properties.

differences! {
    REPEATED_KEY = "repeated-key" {
        camel: "Given a YAML key or a URI option twice, it keeps the last value or joins both: a \
            second `when:` drops the first one's branches",
        arriero: "Refuses it, and points at both",
        instead: "Write the key once",
    }
    IGNORED_MISTAKES = "ignored-mistakes" {
        camel: "Ignores or guesses at slips, such as a step at the top level, two expressions in one \
            step, `{{key` with no end, or a misspelt parameter of a template or group of `camel.*` \
            properties",
        arriero: "Refuses them, with the file and line",
        instead: "Correct what the error names",
    }
    CHECKED_AT_LOAD = "checked-at-load" {
        camel: "A mistake in a JSONPath, a mapping or a template, or a missing file, fails each \
            message; a slice's step is ignored",
        arriero: "Refuses it at load. With `contentCache=false` the file may come later",
        instead: "Correct what the error names",
    }
    UTF8_PROPERTIES = "utf8-properties" {
        camel: "Reads properties files as Latin-1, which garbles accents and hides the first key \
            after a byte order mark",
        arriero: "Reads them as UTF-8",
        instead: "Write accents as escapes, such as `\\u00f1`, and save the file with no byte \
            order mark",
    }
    URI_DECODED_ONCE = "uri-decoded-once" {
        camel: "Decodes a URI twice, so `%2B` in an option ends as a space and `%26` starts \
            another option",
        arriero: "Decodes it once",
        instead: "Write the value as `RAW(a+b)`",
    }
    PARAMETERS_AS_WRITTEN = "parameters-as-written" {
        camel: "Pastes `parameters` into the URI and parses it again, so `+`, `%20` and `&` in a \
            value change it or add options, and sends `page-size` as `pageSize`",
        arriero: "Takes each name and value as written",
        instead: "Write the value as `RAW(a+b)`. Put a query with such a name in the header \
            `CamelHttpQuery`",
    }
    BRACES_IN_PROPERTY = "braces-in-property" {
        camel: "Does not start if a placeholder's value has `}}`, as nested JSON does",
        arriero: "Takes the value as written",
        instead: "Put a space between the two braces",
    }
}

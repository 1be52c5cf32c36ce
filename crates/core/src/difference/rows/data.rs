//! Camel's faults in languages, data formats and character sets.

differences! {
    DECIMAL_COMPARISON = "decimal-comparison" {
        camel: "Simple cuts numbers of two types to one before comparing: `100.50 > 100` is false, \
            `2.5 == 2` is true, and a `BigDecimal` is never `in '1,2'`",
        arriero: "Compares their exact values",
        instead: "Give both sides one type, as in `${headerAs(price, Double)} > 100.0`",
    }
    DECIMAL_ARITHMETIC = "decimal-arithmetic" {
        camel: "`sum`, `min`, `max`, `average` and `abs` cut decimals, and the first four skip \
            text that has them: the sum of `19.90` and `0.2` is `19`",
        arriero: "Exact: a `Long` if the result is whole, or else a `BigDecimal`. With whole \
            numbers alone it follows Camel, so `average(1,2)` is `1`",
        instead: "Do the sum in jq, JSONata or SQL",
    }
    BOOLEAN_RESULT = "boolean-result" {
        camel: "`resultType: Boolean` does nothing to a lone `${…}`, so text stays text",
        arriero: "Gives true or false, as the condition would",
        instead: "Write a comparison, or `${headerAs(name, Boolean)}`",
    }
    HASH_CODES = "hash-codes" {
        camel: "Simple orders two lists or two maps by their hash codes",
        arriero: "`ClassCastException`",
        instead: "Compare or sort by a field",
    }
    ARGUMENTS_STAY_DATA = "arguments-stay-data" {
        camel: "A value passed to a method loses the quotes around it, and the text `null` becomes \
            null",
        arriero: "It is passed as it is",
        instead: "Join text in a template, as in `${body}${header.x}`",
    }
    SIMPLE_JSONPATH = "simple-jsonpath" {
        camel: "`simpleJsonpath(a.b)` gives the top-level `b` if `a` is not an object, and fails \
            on `a.b[0]`, `[0].a`, `a.?b` and a `b[0]` that is an object",
        arriero: "Each gives what it says. A position that is no number is refused at load",
        instead: "Use `${jsonpath(…)}`",
    }
    JSONPATH_FAULTS = "jsonpath-faults" {
        camel: "`max()` of negative numbers is `4.9E-324`, `last()` of one item and `first().a` \
            fail, `length($.a)` counts a level too deep, `..[0].a.b` ignores the index, and \
            `[?($.a)]` looks in the item",
        arriero: "Each gives what it says",
        instead: "Use jq for that path",
    }
    DATA_IN_JSONPATH = "data-in-jsonpath" {
        camel: "The value of a `${…}` is pasted into the path, so it can add steps and \
            conditions",
        arriero: "In quotes or a regular expression it stays text. Elsewhere it must be one name \
            or value",
        instead: "Use jq, and read the value with `header(\"name\")`",
    }
    DATA_IN_RESOURCE = "data-in-resource" {
        camel: "Data in a `toD` address can name a template outside the folder written",
        arriero: "The exchange fails",
        instead: "Choose the template in a `choice`",
    }
    TEXT_AFTER_JSON = "text-after-json" {
        camel: "Whatever follows the first JSON value is dropped, such as every later line of JSON \
            Lines",
        arriero: "The exchange fails",
        instead: "`split` the lines first, with `tokenize`",
    }
    JSONATA_LONG_NUMBERS = "jsonata-long-numbers" {
        camel: "JSONata's `=` rounds whole numbers past 2^53, so two long ids can be equal",
        arriero: "They are told apart",
        instead: "Send long ids as text",
    }
    PRETTY_TEXT = "pretty-text" {
        camel: "`${prettyBody}` and `${pretty(…)}` drop the text of an XML root and any that \
            follows an element, write `&amp;` as `&`, and break text into lines at entities and \
            comments. Text in brackets that is no JSON, such as that of a map, gives null",
        arriero: "All text is kept as it is written",
        instead: "Write `${body}`",
    }
    TEMPLATE_BOM = "template-bom" {
        camel: "A byte order mark in a template goes into the message",
        arriero: "It is dropped",
        instead: "Save the template with no byte order mark",
    }
    STRICT_TEXT = "strict-text" {
        camel: "Bytes that are not text in their character set become `�`, and a character that a \
            set lacks becomes `?`. A condition reads bytes as UTF-8 whatever `CamelCharsetName` \
            says",
        arriero: "The exchange fails, and a query, form or path gets 400. A log shows such bytes \
            as `\\xE9`. A condition follows `CamelCharsetName`. See [character \
            sets](running.md#character-sets)",
        instead: "Name the character set, with `convertBodyTo` and its `charset`, before anything \
            reads the body",
    }
    CHARSET_FOLLOWS_BODY = "charset-follows-body" {
        camel: "`CamelCharsetName` stays as it is after a step writes the body in another \
            character set, as `marshal` to JSON does, so the next step garbles it",
        arriero: "It is set to the new one",
        instead: "Remove the header and the property `CamelCharsetName` once the body is text",
    }
    APPENDED_UTF_16 = "appended-utf-16" {
        camel: "Each message that is appended in `UTF-16` starts with a byte order mark",
        arriero: "None does. The order is big-endian, which is what `UTF-16` means with no mark",
        instead: "Write the encoding as `UTF-16BE`",
    }
    TOKENIZE_TEXT = "tokenize-text" {
        camel: "Parts keep a byte order mark and, with the token `\\n`, a carriage return. `group` \
            joins them with the text of the regular expression",
        arriero: "Both are dropped, and a group keeps what stood between its parts",
        instead: "Write the token as `\\r?\\n`, and save the input with no byte order mark. With \
            `group`, set `groupDelimiter`",
    }
    TOKENIZE_BLOCKS = "tokenize-blocks" {
        camel: "An `endToken` with no start before it drops every later part. With `xml`, nested \
            elements are cut in the middle, and commented ones count",
        arriero: "Every part is found. The XML must be well formed",
        instead: "Split XML with `xpath`",
    }
    JQ_CONDITION = "jq-condition" {
        camel: "As a condition, one output counts only if it is `true`, and several count even if \
            all are `false`",
        arriero: "As in jq: some output is neither `false` nor `null`",
        instead: "Make the filter give one `true` or `false`, as `any(…)` does",
    }
    JQ_ANY = "jq-any" {
        camel: "Where its condition gives several outputs for an item, `any` can be `false` \
            because more than one is true",
        arriero: "As in jq: it is `true` if some output is true",
        instead: "Give the condition one output, as in `any(.lines[].tags[]; . == \"red\")`",
    }
    JQ_RESULTS = "jq-results" {
        camel: "Several outputs with a `resultType` other than `String` give null",
        arriero: "A list, with each output converted",
        instead: "Collect the outputs with `[…]`, and leave out `resultType`",
    }
    JQ_OVERFLOW = "jq-overflow" {
        camel: "Whole numbers wrap around past 2^63",
        arriero: "They become doubles, as in jq",
        instead: "Multiply by `1.0` first",
    }
    JQ_EMPTY_INPUT = "jq-empty-input" {
        camel: "A filter that reads a field, such as `.id`, fails on an empty body",
        arriero: "The input is `null`",
        instead: "Test `${bodyAs(String)} != ''` first",
    }
    JQ_MISSING_ELSE = "jq-missing-else" {
        camel: "Does not start if an `if` has no `else`",
        arriero: "As in jq 1.7, the input is passed on",
        instead: "Write `else . end`",
    }
    JQ_CONSTANT = "jq-constant" {
        camel: "`constant` fails each message unless its argument is one bare word",
        arriero: "It gives any other argument as it is",
        instead: "Write the value alone, as in `\"norway\"`",
    }
    JSONATA_SORT = "jsonata-sort" {
        camel: "A sort fails if it compares a whole number with a decimal one",
        arriero: "They are sorted by their values",
        instead: "Sort with a function: `$sort(items, function($a, $b) { $a.price > $b.price })`",
    }
    LOG_MASK = "log-mask" {
        camel: "`logMask` hides the secrets of JSON or XML only in a line that starts with it, and \
            so never in `Exchange[…]`",
        arriero: "It hides them anywhere in a line",
        instead: "Log the body alone, with `plain=true`",
    }
    CSV_TEXT = "csv-text" {
        camel: "A byte order mark joins the first cell, and bytes that are not UTF-8 become `�`",
        arriero: "The mark is dropped, and such bytes fail the exchange",
        instead: "Save the input as UTF-8 with no byte order mark, or name its character set with \
            `convertBodyTo`",
    }
    CSV_DELIMITER = "csv-delimiter" {
        camel: "With no `delimiter`, a file with semicolons, tabs or bars is read as one column, \
            named `id;name;qty`",
        arriero: "Where the columns have names, the exchange fails and says which `delimiter` to \
            write",
        instead: "Write the `delimiter`",
    }
    CSV_LOST_CELLS = "csv-lost-cells" {
        camel: "Maps lose the cells past the last name, and one of two columns with the same name. \
            With `EXCEL`, a quote left open swallows every later row",
        arriero: "The exchange fails",
        instead: "Read such a file without `useMaps`, and with the format `DEFAULT`",
    }
    CSV_COLUMNS = "csv-columns" {
        camel: "With no `header`, each map is written in its own order, so columns shift",
        arriero: "Each key has one column",
        instead: "Write the `header`",
    }
    CSV_CELL_DATA = "csv-cell-data" {
        camel: "Text such as `=1+1` runs when a spreadsheet opens the file. With no quote or \
            escape, a delimiter in a value adds a cell",
        arriero: "In `DEFAULT`, `EXCEL` and `RFC4180` such text gets a `'` before it; numbers and \
            telephone numbers do not. That delimiter fails the exchange",
        instead: "Put the `'` before such text yourself, or write `format: POSTGRESQL_CSV` for a \
            file that no spreadsheet opens. Keep quotes on",
    }
    DAMAGED_DATA = "damaged-data" {
        camel: "What is not Base64 is skipped, and the checksum of a zip entry is not checked",
        arriero: "The exchange fails",
        instead: "Take away what is not Base64, such as a `data:` prefix, before `unmarshal`",
    }
    XML_NAMES = "xml-names" {
        camel: "`jacksonXml` writes any key as a tag, so data can break the document or add \
            elements to it",
        arriero: "A key that is no XML name fails. The empty key is the element's own text, as \
            `unmarshal` reads it",
        instead: "Rename such keys before `marshal`",
    }
}

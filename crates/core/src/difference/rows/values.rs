//! Camel's faults in streams, files and nodes as values.

differences! {
    STREAM_READ_ONCE = "stream-read-once" {
        camel: "A stream, such as the body of a request or the result of `marshal`, is empty when \
            one step reads it again, as `file:out?fileName=${jsonpath($.id)}` does. So is one that \
            is read again from a header, a property or a list",
        arriero: "Each read gives all of it",
        instead: "Put `convertBodyTo: String` before the first read",
    }
    STREAM_IN_CONDITION = "stream-in-condition" {
        camel: "A stream or a file is never `== 42`, `== true`, `in` a list or empty, and is \
            greater than any number. A file `contains` nothing",
        arriero: "Its text is compared",
        instead: "Write `${bodyAs(String)}`, or put `convertBodyTo: String` first",
    }
    PRINTED_OBJECT = "printed-object" {
        camel: "A stream, a file or XML nodes become an address, such as `InputStreamCache@1b6d`, \
            as an SQL parameter, in a template, in `toJson`, or inside a list that is made text. \
            An array prints as its address too, and grouped bodies as `List<Exchange>(2 elements)`",
        arriero: "The content is written",
        instead: "Convert the value to `String` first, and write a list with `marshal` or `${join()}`",
    }
    NODE_AS_VALUE = "node-as-value" {
        camel: "The node that jq, JSONata or XPath gives does not count as its value. As an HTTP \
            header it is left out or fails, text keeps its quotes as an SQL parameter, a CSV cell \
            is empty, a number is not `== '42'`, and a text node is no number",
        arriero: "Its value is used",
        instead: "Write a `resultType`, such as `String`, on the expression, or `unmarshal` the \
            node as JSON",
    }
    SHARED_LISTS = "shared-lists" {
        camel: "A list or a map that `listAdd`, `put` and the like change is also changed for the \
            copies in a `wireTap` or a queue, while other threads read it",
        arriero: "Such a copy keeps what it was given. A part of a `split` may also miss what an \
            earlier part has changed deep inside a large value",
        instead: "`marshal` the body before it is sent off, and change a list under the name that \
            it is read by",
    }
    BASE64_LINES = "base64-lines" {
        camel: "`${base64Encode(…)}` ends each 76 characters and the whole text with a line break, \
            which spoils an `Authorization` header",
        arriero: "The text is one line",
        instead: "Use `marshal` to `base64` with `lineLength: 0`",
    }
    EXCEPTION_TEXT = "exception-text" {
        camel: "The message of a failed parser, conversion or method call is its library's, and \
            may quote the data. A stack trace lists Java's frames, and `${messageHistory}` each step",
        arriero: "The class is the same, but the message is in other words and has no data. A \
            stack trace has only the causes, and the history only the routes",
        instead: "Test the exception's class, and write the text of a reply in the route",
    }
}

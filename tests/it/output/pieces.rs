//! A streaming `split` gives the same parts from a file, piece by piece, as from memory.

use std::io::Write;

use arriero_core::exchange::{Exchange, Pattern};
use arriero_core::value::{Stored, Value};
use arriero_syntax::limits::{Limit, Limits};

use crate::engine::App;

/// How many bytes are read at a time.
const PIECE: usize = 64 << 10;

/// A step that comes first, what the `split` takes, and a text. `~` in it is a run of `x` that moves
/// the end of the first piece.
type Sample = (&'static str, &'static str, &'static str);

const BODY: &str = "simple: '${body}'";
const LINES: &str = "~\r\nñandú\n\n😀\r\n\r\norder 1\nlast\n";
const CSV: &str = "id,note\r\n0,~\r\n1,\"a,\r\n\"\"b\"\"\"\r\n\r\n\u{feff}2,ñ\n3,\"\"\r4,last";
const ARRAY: &str = r#" ["~", {"a": [1, {"b": "],\\\""}]}, null, -1.5e3 , [], "ñ\\", true] "#;
const ORDERS: &str = r#"{"x": {"all": [0]}, "y": "~", "in": {"a": "all", "all" : [{"n": 1}, {"n": 2, "s": "}"}, {"n": 3}], "z": []}, "end": 1}"#;
const XML: &str = "<?xml version='1.0'?><r xmlns:p='u'><!--~--><g a='>'><p:o n='1'><p:o/></p:o>\
    <![CDATA[<o>]]><o/></g><!-- <o> --><g xmlns:q='v'><?o ?><o>ñ</o></g><o>4</o></r><!-- end -->";

const SAMPLES: [Sample; 16] = [
    ("", r#"tokenize: "\n""#, LINES),
    ("", r#"tokenize: {token: "\n+", group: 2, skipFirst: true}"#, LINES),
    ("", "tokenize: {token: '<<', endToken: '>>', group: 2}", "<<~>>ñ<<a>> < <<b>><<>>ñ<<open"),
    ("", "tokenize: {token: o, xml: true}", XML),
    (
        "",
        "tokenize: {token: o, xml: true, inheritNamespaceTagName: g, group: 2, skipFirst: true}",
        XML,
    ),
    ("", "tokenize: {token: o, xml: true, inheritNamespaceTagName: '*'}", XML),
    ("unmarshal: {csv: {}}", BODY, CSV),
    ("unmarshal: {csv: {useMaps: true, captureHeaderRecord: true, lazyLoad: true}}", BODY, CSV),
    (
        "unmarshal: {csv: {useMaps: true, commentMarker: '#', escape: '\\'}}",
        BODY,
        "#~\na,b\n#c\n1\\\n,2\n3,4\n",
    ),
    ("unmarshal: {json: {}}", BODY, ARRAY),
    (
        "unmarshal: {json: {useList: true, unmarshalType: java.util.Map}}",
        BODY,
        r#"[{"a": "~"}, {}, {"b": 2}]"#,
    ),
    ("", "jsonpath: '$[*]'", ARRAY),
    ("", "jsonpath: {expression: '$', writeAsString: true}", ARRAY),
    ("", "jsonpath: $.in.all", ORDERS),
    ("", "jsonpath: '$.in.all[*].n'", ORDERS),
    ("", "jsonpath: '$.in.all[?(@.n > 1)]'", ORDERS),
];

async fn start((first, parts, _): Sample, after: &str) -> App {
    let first = if first.is_empty() { "log: first" } else { first };
    App::start(&format!(
        "- from: {{uri: 'direct:in', steps: [{first}, split: {{{parts}, streaming: true, steps: [log: 'part \
         ${{exchangeProperty.CamelSplitIndex}} ${{exchangeProperty.CamelSplitSize}} \
         ${{exchangeProperty.CamelSplitComplete}} ${{header.CamelCsvHeaderRecord}} ${{body}}']}}, {after}]}}"
    ))
    .await
}

fn stored(text: &str, most: usize) -> Value {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let (length, limit) = (text.len() as u64, Limit { most, ..Limits::DEFAULT.file_size });
    Stored { file: file.into(), path: "orders".into(), length, modified: 0, limit }.into()
}

/// The parts of a body, and the exchange at the end.
async fn split(app: &App, body: Value) -> (Vec<String>, Exchange) {
    let before = app.lines("INFO part").len();
    let mut exchange = app.engine.exchange(Pattern::InOut);
    exchange.message.set_body(body);
    app.engine.send("in", &mut exchange).await;
    (app.lines("INFO part").split_off(before), exchange)
}

/// The text, padded so that the first piece ends `offset` bytes after the padding.
fn padded(text: &str, offset: usize) -> String {
    text.replace('~', &"x".repeat(PIECE - text.find('~').unwrap() - offset))
}

/// Checks that the file gives what memory gives, and says whether it was left on the disk.
async fn compare(sample: Sample, text: &str) -> bool {
    let app = start(sample, "").await;
    let (expected, whole) = split(&app, text.as_bytes().into()).await;
    let (parts, in_pieces) = split(&app, stored(text, usize::MAX)).await;
    let short = |text: &str| text.replace(&"x".repeat(100), "");
    let why = |exchange: &Exchange| exchange.fault.as_ref().map(ToString::to_string);
    assert!(
        (&parts, why(&in_pieces)) == (&expected, why(&whole)),
        "{}",
        short(&format!(
            "{sample:?} on {text}: {parts:#?} {:?}, not {expected:#?}",
            why(&in_pieces)
        ))
    );
    in_pieces.body().is_stored() && parts.len() > 1
}

#[tokio::test(start_paused = true)]
async fn a_piece_may_end_anywhere() {
    for sample @ (_, _, text) in SAMPLES {
        for offset in 0..text.len() - text.find('~').unwrap() {
            assert!(compare(sample, &padded(text, offset)).await, "{sample:?} at {offset}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_damaged_file_gives_what_it_gives_in_memory() {
    let mut random = fastrand::Rng::with_seed(19);
    for sample @ (_, _, text) in SAMPLES {
        for _ in 0..20 {
            let mut letters: Vec<_> = text.chars().collect();
            let at = random.usize(..letters.len());
            let other = letters[random.usize(..letters.len())];
            match random.u8(..3) {
                _ if letters[at] == '~' || other == '~' => continue,
                0 => drop(letters.remove(at)),
                1 => letters.insert(at, other),
                _ => letters[at] = other,
            }
            let after = text.len() - text.find('~').unwrap();
            compare(sample, &padded(&String::from_iter(letters), random.usize(..after))).await;
        }
    }
    for (path, text) in [
        ("jsonpath: $.a", r#"{"a": [1, 2], "b": "~", "a": [3, 4]}"#),
        ("jsonpath: '$.a[*]'", r#"{"a": {"b": "~", "c": 2}}"#),
        ("jsonpath: '$.a[?(@ > $.least)]'", r#"{"a": [1, 2, 3], "b": "~", "least": 1}"#),
        ("jsonpath: '$[*]'", r#"["~",,1]"#),
        ("jsonpath: '$[*]'", r#"["~",]"#),
    ] {
        for offset in 0..4 {
            assert!(!compare(("", path, text), &padded(text, offset)).await, "{path}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_file_over_the_limit_is_cut_or_fails_before_its_first_part() {
    let filler = "x".repeat(1000);
    for (sample, head, item, tail, why) in [
        (SAMPLES[3], "<r>\n", "<o>~</o>\n", "</r>", "not well formed"),
        (SAMPLES[7], "id,note\n", "1,~\n", "", "text follows a closing quote"),
        (SAMPLES[9], "[\n", "\"~\",\n", "null]", "JsonParseException"),
        (SAMPLES[13], "{\"in\": {\"all\": [\n", "\"~\",\n", "null]}}", "InvalidJsonException"),
    ] {
        let app = start(sample, "").await;
        let items = item.replace('~', &filler).repeat(600);
        let (parts, end) = split(&app, stored(&format!("{head}{items}{tail}"), 3 * PIECE)).await;
        assert_eq!((parts.len(), end.fault.map(|it| it.to_string())), (600, None));
        assert!(parts[599].starts_with("INFO part 599 600 true"), "{:.40}", parts[599]);

        let damaged = format!("{head}{items}\"a\"b<{tail}\n>");
        let (parts, end) = split(&app, stored(&damaged, 3 * PIECE)).await;
        let fault = end.fault.unwrap();
        let said: String = fault.chain().map(ToString::to_string).collect();
        assert!(parts.is_empty() && said.contains(why), "{said}");
        assert!(said.contains("In the piece of orders that starts in its line 5"), "{said}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_list_can_still_be_used_whole_after_the_split() {
    let sample @ (_, _, text) = SAMPLES[9];
    let app = start(sample, "setBody: {simple: '${body.size()} ${body[3]}'}").await;
    let (_, end) = split(&app, stored(&padded(text, 5), usize::MAX)).await;
    assert_eq!(end.body().to_string(), "7 -1500.0");
}

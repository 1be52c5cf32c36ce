//! Seeded Simple expressions over mixed types, each run on both engines.
//!
//! `ARRIERO_SEED=7 ARRIERO_COUNT=100000 cargo test --test it generated_expressions -- --ignored --nocapture`

use std::cmp::Ordering;
use std::env;

use bigdecimal::BigDecimal;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::case::plain;
use super::{Case, driver, run_here};
use crate::judge::Judge;

/// In the patterns below, each `<x>` is drawn from the list that [`Grammar::fill`] names.
const VALUES: &[&str] = &[
    "${<place>[<key>]}",
    "${<place>[<key>][<key>]}",
    "${body?[<key>]}",
    "${body?.get(<int>)?.toString()}",
    "${header.s.<text method>}",
    "${header.s.<text method>}",
    "${header.s.<text method>.toString().length()}",
    "${header.s.split(<regex>)[<key>]}",
    "${header.s.split(<regex>,<int>).length}",
    "${<place>.<any method>}",
    "${<place>.<any method>}",
    "${<unary>(<read>)}",
    "${<unary>(<read>)}",
    "${<unary>()}",
    "${<unary>(${<unary>(<read>)})}",
    "${<variadic>(<read>,<read>)}",
    "${<variadic>(<read>,<int>,<word>)}",
    "${substring(<int>,<int>,<read>)}",
    "${substring(<int>)}",
    "${substringBefore(<read>,<quoted>)}",
    "${substringAfter(<read>,<read>)}",
    "${substringBetween(<read>,<quoted>,<quoted>)}",
    "${replace(<quoted>,<quoted>,<read>)}",
    "${concat(<read>,<read>,<quoted>)}",
    "${pad(<read>,<int>,<quoted>)}",
    "${contains(${header.s},<read>)}",
    "${join(<quoted>,<quoted>,${header.s})}",
    "${sort(<read>,true)}",
    "${range(<int>,<int>)}",
    "${listAdd(<read>,${header.s})}",
    "${listRemove(<read>,<key>)}",
    "${mapAdd(<read>,<word>,${header.s})}",
    "${forEach(${header.s},${<unary>()})}",
    "${convertTo(<read>,<type>)}",
    "${bodyAs(<type>)}",
    "${headerAs(a,<type>)}",
    "<read> ?: <quoted>",
    "<read> ?: <read>",
    "<read>++",
    "<read>--",
    "<read> ~> ${<unary>()}",
    "<read> ?~> ${<unary>()} ?~> ${<unary>()}",
    "<word><read> <read>}",
];
const PLACES: &str = "body header.a header.b variable.v exchangeProperty.p header.s header.none";
const UNARY: &str = "uppercase lowercase capitalize trim normalizeWhitespace quote safeQuote unquote \
    length size isEmpty isAlpha isNumeric isAlphaNumeric kindOfType abs floor ceil";
const VARIADIC: &str = "sum min max average list reverse";
const TEXT_METHODS: &str = "length() trim() strip() toUpperCase() toLowerCase() isBlank() \
    substring(<int>) substring(<int>,<int>) indexOf(<quoted>) indexOf(<quoted>,<int>) lastIndexOf(<quoted>) \
    lastIndexOf(<quoted>,<int>) contains(<quoted>) startsWith(<quoted>) endsWith(<quoted>) concat(<quoted>) \
    replace(<quoted>,<quoted>) replaceAll(<regex>,<quoted>) replaceFirst(<regex>,'<$0>') matches(<regex>) \
    compareTo(<quoted>) equalsIgnoreCase(<quoted>) repeat(<int>)";
const ANY_METHODS: &str = "size() size isEmpty() toString() intValue() doubleValue() containsKey(<quoted>) trim() nothing";
const TYPES: &str =
    "String Integer Long Double Boolean java.math.BigInteger java.lang.Number java.util.Map";
const CLASSES: &str =
    "String Integer Long java.lang.Number java.util.List java.util.Map java.lang.Object";
const REGEXES: &str =
    r"\d+ \w* [a-z]+ .* , \s (?i)HELLO.* a|b ^.$ \W [^,]* (a)?b* -?\d+(\.\d+)? l+?";
const OPERATORS: &str =
    "== == == != =~ !=~ < <= > >= < > contains !contains ~~ !~~ startsWith !endsWith in !in";
const NUMBERS: &str = "0 1 2 -1 5 7 12 100 429 2147483647 4294967297 2.5 2.0 100.5 -0.5 0.1";
const TEXTS: &[&str] = &[
    "",
    " ",
    "a",
    "b",
    "A",
    "ab",
    "Hello World",
    " hello  world ",
    "true",
    "TRUE",
    "false",
    "null",
    "año",
    "Ñ",
    "0",
    "1",
    "2",
    "5",
    "007",
    "-1",
    "+5",
    "429",
    "2.5",
    "2.50",
    "100",
    "1e2",
    " 5",
    "a,b",
    "1,2,5",
    "b,,a,",
    "99999999999999999999",
];

struct Grammar(Rng);

impl Grammar {
    fn pick<'a>(&mut self, words: &'a str) -> &'a str {
        self.0.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    }

    fn text(&mut self) -> &'static str {
        self.0.choice(TEXTS).unwrap()
    }

    fn fill(&mut self, pattern: &str) -> String {
        let Some((before, (hole, after))) = pattern
            .split_once('<')
            .and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
        else {
            return pattern.into();
        };
        let drawn = match hole {
            "read" => format!("${{{}}}", self.pick(PLACES)),
            "place" => self.pick(PLACES).into(),
            "key" => self.pick("0 1 2 a b last last-1").into(),
            "int" => self.0.i32(-2..7).to_string(),
            "word" => self.pick("a b x 1 l").into(),
            "quoted" => format!("'{}'", self.text()),
            "regex" => format!("'{}'", self.pick(REGEXES)),
            "unary" => self.pick(UNARY).into(),
            "variadic" => self.pick(VARIADIC).into(),
            "type" => self.pick(TYPES).into(),
            "text method" => self.one_of(TEXT_METHODS),
            "any method" => self.one_of(ANY_METHODS),
            other => format!("<{other}>"),
        };
        format!("{before}{drawn}{}", self.fill(after))
    }

    fn one_of(&mut self, patterns: &str) -> String {
        let pattern = self.pick(patterns);
        self.fill(pattern)
    }

    fn data(&mut self, depth: usize) -> Json {
        match self.0.usize(..if depth < 2 { 14 } else { 11 }) {
            0 => Json::Null,
            1 => self.0.bool().into(),
            2 | 3 => self.0.choice([0, 1, 2, -1, 5, 100, 429, i32::MAX]).into(),
            4 => json!({"Long": self.pick("0 1 5 429 4294967297 -7")}),
            5 => json!({"Double": self.pick("0.0 2.0 2.5 100.5 -0.5 0.1 1.0E7 1.0E-4")}),
            6 => json!({"BigDecimal": self.pick("0 2 2.50 2.5 100.50 100.00 -0.5 1E+2")}),
            7 => json!({"BigInteger": self.pick("5 100 99999999999999999999")}),
            8..11 => self.text().into(),
            11 | 12 => (0..self.0.usize(..4)).map(|_| self.data(depth + 1)).collect(),
            _ => json!({"Map": {"a": self.data(depth + 1), "b": self.data(depth + 1)}}),
        }
    }

    fn message(&mut self) -> Json {
        json!({
            "body": self.data(0),
            "headers": {"a": self.data(0), "b": self.data(0), "s": self.text()},
            "variables": {"v": self.data(0)},
            "properties": {"p": self.data(0)},
        })
    }
}

struct Run {
    grammar: Grammar,
    camel: Judge,
    message: Json,
    count: usize,
    listed: usize,
    complaints: Vec<String>,
}

impl Run {
    /// Runs one expression, and gives its value if the engines agree on one. They may part only
    /// if arriero announces a difference, and gives what `listed` says, if that is known.
    fn check(&mut self, expression: &str, predicate: bool, listed: Option<Json>) -> Option<Json> {
        let case =
            json!({"expression": expression, "predicate": predicate, "message": self.message});
        let case = Case::new(case);
        let camel = driver::run(&case, &mut self.camel).result;
        let (ours, is_announced) = match run_here(&case) {
            Ok(outcome) => (outcome.result, !outcome.announced.is_empty()),
            Err(panic) => (panic.into(), false),
        };
        self.count += 1;
        if ours == camel {
            return camel.get("value").cloned();
        } else if is_announced && listed.is_none_or(|listed| listed == ours) {
            self.listed += 1;
        } else {
            self.complaints.push(format!("{}\n  Camel   {camel}\n  arriero {ours}", case.text()));
        }
        None
    }

    /// One side of a comparison, and its value.
    fn operand(&mut self, may_be_literal: bool) -> Option<(String, Json)> {
        Some(match self.grammar.0.usize(..if may_be_literal { 6 } else { 1 }) {
            0 | 1 => {
                let is_plain = self.grammar.0.usize(..5) < 2;
                let pattern =
                    if is_plain { "<read>" } else { *self.grammar.0.choice(VALUES).unwrap() };
                let text = self.grammar.fill(pattern);
                let value = self.check(&text, false, None)?;
                // These either change the message, or are more than one term.
                let is_term =
                    pattern.ends_with('}') && !pattern.contains(' ') || pattern.contains("method>");
                let changes =
                    ["${listAdd", "${listRemove", "${mapAdd"].iter().any(|it| text.starts_with(it));
                (is_term && !changes && !(text.contains('\'') && text[2..].contains("${")))
                    .then_some((text, value))?
            }
            2 | 3 => {
                let number = self.grammar.pick(NUMBERS);
                (
                    number.into(),
                    if number.contains('.') {
                        json!({"Double": number})
                    } else {
                        json!({"Long": number})
                    },
                )
            }
            4 => {
                let text = self.grammar.text();
                (format!("'{text}'"), text.into())
            }
            _ => {
                let word = self.grammar.pick("null true false");
                (word.into(), word.parse().unwrap())
            }
        })
    }

    /// A comparison that both engines answer alike.
    fn comparison(&mut self) -> Option<String> {
        let (left, value) = self.operand(false)?;
        let (operator, (right, other)) = match self.grammar.0.usize(..10) {
            0 => ("regex", (self.grammar.fill("<regex>"), Json::Null)),
            1 => ("is", (format!("'{}'", self.grammar.pick(CLASSES)), Json::Null)),
            2 => {
                let range = self.grammar.pick("0..2 1..100 200..299 5..5 0..4294967297 1.5..2");
                (self.grammar.pick("range !range"), (format!("'{range}'"), range.into()))
            }
            _ => (self.grammar.pick(OPERATORS), self.operand(true)?),
        };
        let text = format!("{left} {operator} {right}");
        self.check(&text, true, listed(&value, operator, &other)).map(|_| text)
    }

    fn round(&mut self) {
        self.message = self.grammar.message();
        let agreed: Vec<_> = (0..6).filter_map(|_| self.comparison()).collect();
        if let [a, b, c, ..] = &agreed[..] {
            let [first, second] = [(); 2].map(|()| self.grammar.pick("&& ||"));
            self.check(&format!("{a} {first} {b} {second} {c}"), true, None);
            let branches = self.grammar.fill("<quoted> : <read>");
            self.check(&format!("${{{a} {first} {b} ? {branches}}}"), false, None);
        }
    }
}

/// What the differences `decimal-comparison` and `hash-codes` require of arriero, worked out here
/// on its own; `None` if neither applies.
fn listed(left: &Json, operator: &str, right: &Json) -> Option<Json> {
    let is_order = operator.starts_with(['<', '>']);
    if is_order
        && (left.is_array() && right.is_array() || left.get("Map").and(right.get("Map")).is_some())
    {
        return Some(json!({"exception": ["java.lang.ClassCastException"]}));
    }
    let number = |value: &Json| {
        let text = value.as_object().and_then(|kind| kind.values().next()).unwrap_or(value);
        plain(text).parse::<BigDecimal>().ok()
    };
    // Camel is right about a pair that an Integer holds, unless a BigDecimal is one of them.
    let is_awkward = |value: &Json| {
        let fits = |it: BigDecimal| it.is_integer() && it.abs() <= i32::MAX;
        value.get("BigDecimal").is_some() || number(value).is_some_and(|it| !fits(it))
    };
    let plain_operator = operator.strip_prefix('!').unwrap_or(operator);
    let others: Vec<Json> = match (plain_operator, right) {
        ("in", Json::Array(items)) => items.clone(),
        ("in", Json::String(items)) => items.split(',').map(Json::from).collect(),
        ("range", Json::String(range)) => range.split("..").map(Json::from).collect(),
        _ => vec![right.clone()],
    };
    let this = number(left)?;
    let is_between_texts = left.is_string() && others.iter().all(Json::is_string);
    if is_between_texts || !(is_awkward(left) || others.iter().any(is_awkward)) {
        return None;
    }
    let orders: Vec<_> = others.iter().filter_map(number).map(|other| this.cmp(&other)).collect();
    let holds = match (plain_operator, &orders[..]) {
        ("in", _) => orders.contains(&Ordering::Equal),
        ("range", [from, to]) => from.is_ge() && to.is_le(),
        ("==" | "=" | "=~" | "contains" | "~~", [order]) => order.is_eq(),
        ("<", [order]) => order.is_lt(),
        ("<=", [order]) => order.is_le(),
        (">", [order]) => order.is_gt(),
        (">=", [order]) => order.is_ge(),
        _ => return None,
    };
    Some(json!({"value": holds != operator.starts_with('!')}))
}

#[test]
#[ignore = "needs a JVM and Camel's jars"]
fn generated_expressions_agree_on_camel() {
    let setting = |name, default| env::var(name).map_or(default, |it| it.parse().expect(name));
    let (seed, count) = (setting("ARRIERO_SEED", 1), setting("ARRIERO_COUNT", 2000));
    let mut run = Run {
        grammar: Grammar(Rng::with_seed(seed as u64)),
        camel: Judge::start(),
        message: Json::Null,
        count: 0,
        listed: 0,
        complaints: Vec::new(),
    };
    while run.count < count && run.complaints.len() < 200 {
        run.round();
    }
    let Run { count, listed, complaints, .. } = run;
    println!(
        "seed {seed}: {count} expressions, {listed} differ as announced, {} in silence",
        complaints.len()
    );
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

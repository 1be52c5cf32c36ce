//! Compiles and runs one JSONata expression.

use std::cell::RefCell;
use std::sync::OnceLock;

use arriero_core::exchange::{Context, Name};
use arriero_core::options::Config;
use arriero_core::value::{Fault, Value};
use arriero_core::{difference, fault};
use arriero_lang::budget;
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use jsonata_core::ast::AstNode;
use jsonata_core::evaluator::{self, Evaluator, EvaluatorError, EvaluatorOptions};
use jsonata_core::parser::{ParserError, parse};
use jsonata_core::value::JValue;

use super::copies::Copies;
use super::sorts::SortKeys;
use super::values::Converter;
use super::{marks, replacements};
use crate::resource::Compiler;

#[derive(Debug)]
pub(super) struct Jsonata;

#[derive(Debug)]
pub(super) struct Mapping {
    tree: AstNode,
    /// The tree for a run with [marks], made when one is first needed.
    unmarking: OnceLock<AstNode>,
    copies: Copies,
    /// Whether it may ask if two values are equal.
    tests_equality: bool,
    sort_keys: SortKeys,
    /// Whether it may read the clock or draw random numbers.
    is_impure: bool,
    /// Whether it may call a function that has one of the [`replacements`].
    needs_replacements: bool,
}

impl Compiler for Jsonata {
    type Compiled = Mapping;

    const HEADER: Name = Name::known("CamelJsonataResourceUri");

    fn compile(&self, text: &Text, _: &Config) -> Result<Mapping, Diagnostic> {
        let source = text.replace("\r\n", "\n");
        let tree = parse(&source).map_err(|error| {
            let start = start_of_bad_line(text, &error);
            Diagnostic::error(Problem::JsonataSyntax, text.span_of(start..start), error.to_string())
        })?;
        let impure = ["$now", "$millis", "$random", "$shuffle", "$eval"];
        let is_impure = impure.iter().any(|name| source.contains(name));
        let needs_replacements = replacements::USERS.iter().any(|name| source.contains(name));
        let tests_equality = source.replace(":=", "").contains('=') || source.contains(" in ");
        let copies = Copies::find(&source);
        Ok(Mapping {
            tree,
            unmarking: OnceLock::new(),
            copies,
            tests_equality,
            sort_keys: SortKeys::find(&source),
            is_impure,
            needs_replacements,
        })
    }
}

/// The parser gives no place, so this looks for the fewest lines that fail in the same way.
fn start_of_bad_line(text: &str, error: &ParserError) -> usize {
    let text = text.trim_end();
    let message = error.to_string();
    let ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let is_cut_short = ["S0203", "S0207"].iter().any(|code| message.contains(code));
    let good = ends.partition_point(|&end| {
        is_cut_short || parse(&text[..end]).err().is_none_or(|other| other.to_string() != message)
    });
    good.checked_sub(1).map_or(0, |last| ends[last])
}

impl Mapping {
    pub(super) fn evaluate(&self, input: &Value, context: &Context) -> Result<Value, Fault> {
        difference::JSONATA_SORT.announce_if(|| self.sort_keys.mix_numbers(input));
        let mut converter = Converter::new(&self.copies, context.config.limits.json_depth);
        let mut imported = converter.import(Copies::ROOT, input)?;
        if converter.wide.spread_out() {
            difference::JSONATA_LONG_NUMBERS.announce_if(|| self.tests_equality);
            imported = converter.import(Copies::ROOT, input)?;
        }
        let limits = &context.config.limits;
        let run = |tree, input: &JValue| {
            budget::within(limits.jsonata_time, || {
                self.run(tree, input, context).map_err(|error| explain(error, limits))
            })
        };
        let output = run(&self.tree, &imported)?;
        let result = converter.export(Copies::ROOT, &output, None, 0)?;
        if !converter.is_in_doubt {
            return Ok(result);
        }
        converter.is_marking = true;
        let unmarking = self.unmarking.get_or_init(|| marks::unmarking(&self.tree));
        let marked = run(unmarking, &converter.import(Copies::ROOT, input)?).ok();
        converter.export(Copies::ROOT, &output, marked.as_ref(), 0)
    }

    fn run(
        &self,
        tree: &AstNode,
        input: &JValue,
        context: &Context,
    ) -> Result<JValue, EvaluatorError> {
        let mut variables = evaluator::Context::new();
        if self.needs_replacements {
            replacements::bind(&mut variables)?;
        }
        let mut evaluator = Evaluator::with_options(variables, bounds(&context.config.limits));
        if self.needs_replacements {
            replacements::register(&mut evaluator)?;
        }
        if self.is_impure {
            use_context(&mut evaluator, context)?;
        }
        if !std::ptr::eq(tree, &self.tree) {
            marks::register(&mut evaluator)?;
        }
        evaluator.evaluate(tree, input)
    }
}

/// Makes time and chance come from the context, so that a test can repeat them.
fn use_context(evaluator: &mut Evaluator, context: &Context) -> Result<(), EvaluatorError> {
    let millis = context.clock.now().as_millisecond() as f64;
    evaluator.register_fn_override("millis", move |_: &[JValue]| Ok(JValue::Number(millis)))?;
    evaluator.register_fn_override("now", move |format: &[JValue]| {
        let call = parse("$fromMillis($[0], $[1], $[2])").expect("valid JSONata");
        let arguments = [&[JValue::Number(millis)], format].concat();
        Evaluator::new().evaluate(&call, &JValue::array(arguments))
    })?;
    let random = RefCell::new(context.random(fastrand::Rng::fork));
    evaluator.register_fn_override("random", move |_: &[JValue]| {
        Ok(JValue::Number(random.borrow_mut().f64()))
    })?;
    let random = RefCell::new(context.random(fastrand::Rng::fork));
    evaluator.register_fn_override("shuffle", move |arguments: &[JValue]| {
        let mut items = match arguments.first() {
            None | Some(JValue::Undefined) => return Ok(JValue::Undefined),
            Some(list) => list.as_array().cloned().unwrap_or_else(|| vec![list.clone()]),
        };
        random.borrow_mut().shuffle(&mut items);
        Ok(JValue::array(items))
    })
}

/// What one evaluation may take, so that an endless recursion fails only its own message.
fn bounds(limits: &Limits) -> EvaluatorOptions {
    EvaluatorOptions {
        timeout_ms: Some(limits.jsonata_time.most as u64),
        max_stack_depth: Some(limits.jsonata_depth.most),
        max_sequence_length: Some(limits.jsonata_size.most),
        cancel: None,
    }
}

fn explain(error: EvaluatorError, limits: &Limits) -> Fault {
    let passed = [
        ("D1012", limits.jsonata_time),
        ("D1011", limits.jsonata_depth),
        ("D2015", limits.jsonata_size),
    ];
    if let Some((code, limit)) = passed.iter().find(|(code, _)| error.message().starts_with(code)) {
        return fault!("com.dashjoin.jsonata.JException", "{code}: The mapping is over {limit}");
    }
    // Camel's `$number` lets the failure of Java's own parser through.
    if error.message().starts_with("D3030: Cannot convert '") {
        return fault!("java.lang.NumberFormatException", "{}", error.message());
    }
    // These two codes mark the author's own words, from `$error` and `$assert`.
    let own = ["D3137: ", "D3141: "].iter().find_map(|code| error.message().strip_prefix(code));
    fault!("com.dashjoin.jsonata.JException", "{}", own.unwrap_or(error.message()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arriero_core::exchange::{Clock, TracingLog};
    use arriero_core::value::json;

    use super::*;

    fn failure(source: &str, input: &str) -> String {
        let config = Arc::new(Config::default());
        let mapping = Jsonata.compile(&Text::unplaced(source), &config).unwrap();
        let context = Context::new(config, Clock::real(), 1, Arc::new(TracingLog));
        let input = json::parse(input.as_bytes()).unwrap();
        mapping.evaluate(&input, &context).unwrap_err().to_string()
    }

    #[test]
    fn what_cannot_be_done_right_fails_the_message() {
        for (source, input, reason) in [
            ("($f := function($n) { 1 + $f($n) }; $f(0))", "0", "D1011"),
            ("$reduce([1..999], function($all, $n) { {'a': $all} })", "0", "nests deeper"),
        ] {
            let failure = failure(source, input);
            assert!(failure.contains(reason), "{source}: {failure}");
        }
    }

    #[track_caller]
    fn assert_same_as_built_in(source: &str, input: &JValue) {
        let config = Arc::new(Config::default());
        let mapping = Jsonata.compile(&Text::unplaced(source), &config).unwrap();
        let context = Context::new(config, Clock::real(), 1, Arc::new(TracingLog));
        let built_in = Evaluator::new().evaluate(&mapping.tree, input);
        assert_eq!(mapping.run(&mapping.tree, input, &context).ok(), built_in.ok(), "{source}");
    }

    #[test]
    fn replace_gives_what_the_built_in_one_does() {
        let input = r#"{"text": "a*ñ~A", "empty": "", "n": 7, "list": ["a*"], "nothing": null}"#;
        let input = JValue::from_json_str(input).unwrap();
        let calls = ["$replace(V, R)", "V.$replace(R)", "V ~> $replace(R)", "$replace(?, R)(V)"];
        let rests = [
            "/[*~]/, ' '",
            "/a/i, ''",
            "/(a)/, '[$1]'",
            "/a/i, 'b', 1",
            "/a/, 'b', absent",
            "/x*/, '-'",
            "/a/, function($m) { $uppercase($m.match) }",
            "'*', '-'",
            "'', '-'",
            "/a/, 1",
            "/a/",
        ];
        for value in ["text", "empty", "n", "list", "nothing", "absent"] {
            for (call, rest) in calls.iter().flat_map(|call| rests.map(|rest| (call, rest))) {
                assert_same_as_built_in(&call.replace('V', value).replace('R', rest), &input);
            }
        }
    }

    #[test]
    fn the_linear_functions_give_what_the_built_in_ones_do() {
        let input = r#"{"n": [1, 2, 1, "1", 0, -0.0, null, null, true, [1, 2], [2, 1], [1, 2]],
            "o": [{"a": 1, "b": 2}, {"b": 2, "a": 1}, 7, {"c": 3, "a": 1}], "one": [{"k": 1}],
            "same": [5, 5], "none": [], "text": "t", "nothing": null}"#;
        let input = JValue::from_json_str(input).unwrap();
        let values = ["n", "o", "o.a", "one", "same", "none", "text", "nothing", "absent", "$"];
        let calls = ["F(V)", "V.F()", "V ~> F", "[F(V)]", "F(V)[]", "$map(V, F)", "F(V, 1)"];
        let more = ["{'a': F(V)}", "$map([1], function($n) { F(V) })", "$eval('F(V)')"];
        for function in ["$distinct", "$keys"] {
            for (call, value) in calls.iter().chain(&more).flat_map(|it| values.map(|v| (it, v))) {
                assert_same_as_built_in(&call.replace('F', function).replace('V', value), &input);
            }
        }
    }

    #[test]
    fn a_mistake_is_placed_on_its_line() {
        for (text, line) in [
            ("{\n \"a\": 1,\n \"b\" 2,\n \"c\": 3\n}\n", 3),
            ("/* one\r\n two */\r\n(\r\n $a := 1;\r\n $a + * )) \r\n\r\n", 5),
            ("{\n \"a\": 1,\n \"b\": 2\n", 3),
        ] {
            let start = start_of_bad_line(text, &parse(text).unwrap_err());
            assert_eq!(text[..start].lines().count() + 1, line, "{text}");
        }
    }
}

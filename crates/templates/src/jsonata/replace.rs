//! `$replace` with its regular expression kept. The evaluator's own compiles it at each call.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use jsonata_core::evaluator::EvaluatorError;
use jsonata_core::functions::FunctionError;
use jsonata_core::functions::string::{RegexMatches, build_regex, replace_regex};
use jsonata_core::value::JValue;
use regex::Regex;

/// How many expressions a thread keeps. `$eval` can make new ones without end.
const MAX_KEPT: usize = 64;

type PatternAndFlags = (Rc<str>, Rc<str>);

thread_local! {
    static COMPILED: RefCell<HashMap<PatternAndFlags, Regex>> = RefCell::default();
}

/// The result of the usual call, which replaces every match with plain text. For any other call it
/// gives `false`, and the built-in function does the work.
pub(super) fn replace_all(arguments: &[JValue]) -> Result<JValue, EvaluatorError> {
    let [JValue::String(text), JValue::Regex { pattern, flags }, JValue::String(new), limit @ ..] =
        arguments
    else {
        return Ok(JValue::Bool(false));
    };
    if new.contains('$') || !limit.iter().all(JValue::is_undefined) {
        return Ok(JValue::Bool(false));
    }
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > MAX_KEPT {
            compiled.clear();
        }
        let regex = match compiled.entry((pattern.clone(), flags.clone())) {
            Entry::Occupied(kept) => kept.into_mut(),
            Entry::Vacant(place) => place.insert(build_regex(pattern, flags)?),
        };
        let replaced = replace_regex(RegexMatches::new(regex, text), None, |_, out| {
            out.push_str(new);
            Ok::<_, FunctionError>(())
        });
        Ok(JValue::string(replaced?))
    })
}

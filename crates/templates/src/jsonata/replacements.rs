//! Puts faster functions in the place of some of the evaluator's own.

use std::sync::LazyLock;

use jsonata_core::ast::AstNode;
use jsonata_core::evaluator::{Context, Evaluator, EvaluatorError};
use jsonata_core::parser::parse;
use jsonata_core::value::JValue;

use super::linear::{distinct, merged};
use super::replace::replace_all;

/// The functions that call for the replacements. `$eval` may call any.
pub(super) const USERS: [&str; 4] = ["$distinct", "$keys", "$replace", "$eval"];

/// Each hides a built-in function behind a variable, so that it can still call that function. The
/// signatures are those of the built-in ones.
static REPLACEMENTS: LazyLock<AstNode> = LazyLock::new(|| {
    let source = "(
        $builtInKeys := $keys;
        $builtInReplace := $replace;
        {
            'distinct': function($value)<x:x> { $arrieroDistinct($value) },
            'keys': function($value)<x-:a<s>> { $builtInKeys($arrieroMerged($value)) },
            'replace': function($text, $pattern, $new, $limit)<s-(sf)(sf)n?:s> {(
                $replaced := $arrieroReplaceAll($text, $pattern, $new, $limit);
                $replaced = false ? $builtInReplace($text, $pattern, $new, $limit) : $replaced
            )}
        }
    )";
    parse(source).expect("valid JSONata")
});

/// Binds the replacements in the context of an evaluator, which then needs [`register`].
pub(super) fn bind(context: &mut Context) -> Result<(), EvaluatorError> {
    if let JValue::Object(functions) = Evaluator::new().evaluate(&REPLACEMENTS, &JValue::Null)? {
        for (name, function) in functions.iter() {
            context.bind(name.clone(), function.clone());
        }
    }
    Ok(())
}

/// Adds the functions that the replacements call.
pub(super) fn register(evaluator: &mut Evaluator) -> Result<(), EvaluatorError> {
    evaluator.register_fn("arrieroDistinct", |arguments: &[JValue]| Ok(distinct(&arguments[0])))?;
    evaluator.register_fn("arrieroReplaceAll", replace_all)?;
    evaluator.register_fn("arrieroMerged", |arguments: &[JValue]| Ok(merged(&arguments[0])))
}

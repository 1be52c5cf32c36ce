//! Tells a whole double that a mapping passes on from one that it computes, where the text of the
//! mapping does not show it.
//!
//! The mapping runs a second time, with each whole double of the input marked by being the next
//! double up. Whatever computes or compares takes the mark off, so only a copy comes out with it.
//! That run decides how a number is spelt, and never its value.

use jsonata_core::ast::{AstNode, BinaryOp, Stage};
use jsonata_core::evaluator::{Evaluator, EvaluatorError};
use jsonata_core::value::JValue;

const UNMARK: &str = "arrieroUnmark";
const UNMARK_LONE: &str = "arrieroUnmarkLone";

/// The built-in functions that compute with their first argument.
#[rustfmt::skip]
const COMPUTING: [&str; 14] = [
    "abs", "average", "boolean", "ceil", "floor", "max", "min", "not", "number", "power", "round",
    "sqrt", "string", "sum",
];

/// Those that Camel takes to have computed a lone number, though they only pick it.
const PICKING: [&str; 3] = ["lookup", "reduce", "single"];

pub(super) fn marked(whole: f64) -> f64 {
    whole.next_up()
}

/// Adds the functions that [`unmarking`] calls.
pub(super) fn register(evaluator: &mut Evaluator) -> Result<(), EvaluatorError> {
    evaluator.register_fn(UNMARK, |arguments: &[JValue]| {
        Ok(arguments.first().map_or(JValue::Undefined, unmarked))
    })?;
    evaluator.register_fn(UNMARK_LONE, |arguments: &[JValue]| {
        Ok(match arguments.first() {
            Some(number @ JValue::Number(_)) => unmarked(number),
            other => other.cloned().unwrap_or(JValue::Undefined),
        })
    })
}

fn unmarked(value: &JValue) -> JValue {
    match value {
        JValue::Number(number) if number.next_down().fract() == 0.0 && number.fract() != 0.0 => {
            JValue::Number(number.next_down())
        }
        JValue::Array(items) => JValue::array(items.iter().map(unmarked).collect()),
        other => other.clone(),
    }
}

/// The mapping for the second run.
pub(super) fn unmarking(tree: &AstNode) -> AstNode {
    let mut tree = tree.clone();
    rewrite(&mut tree);
    tree
}

fn rewrite(node: &mut AstNode) {
    for child in children(node) {
        stacker::maybe_grow(64 << 10, 1 << 20, || rewrite(child));
    }
    match node {
        AstNode::Binary { op: BinaryOp::ChainPipe, lhs, rhs } if is_computing(rhs) => wrap(lhs),
        AstNode::Binary { op, lhs, rhs } if computes(*op) => {
            wrap(lhs);
            wrap(rhs);
        }
        AstNode::Unary { operand, .. } | AstNode::Conditional { condition: operand, .. } => {
            wrap(operand)
        }
        AstNode::Function { name, args, .. } if COMPUTING.contains(&&**name) => {
            args.iter_mut().filter(|it| **it != AstNode::Placeholder).take(1).for_each(wrap)
        }
        AstNode::Function { name, args, .. } if PICKING.contains(&&**name) && args.len() > 1 => {
            wrap_in(UNMARK_LONE, node)
        }
        AstNode::Path { steps } => {
            // Such a call may take its argument from the step before it.
            for step in steps.iter_mut().skip(1) {
                if let AstNode::FunctionApplication(call) = &mut step.node
                    && is_computing(call)
                {
                    wrap(call);
                }
            }
        }
        _ => {}
    }
}

fn is_computing(node: &AstNode) -> bool {
    matches!(node, AstNode::Function { name, .. } | AstNode::Variable(name) if COMPUTING.contains(&&**name))
}

fn computes(operator: BinaryOp) -> bool {
    use BinaryOp::*;
    !matches!(operator, ColonEqual | FocusBind | IndexBind | Coalesce | Default | ChainPipe | Range)
}

fn wrap(node: &mut AstNode) {
    wrap_in(UNMARK, node);
}

fn wrap_in(function: &str, node: &mut AstNode) {
    let inner = std::mem::replace(node, AstNode::Null);
    *node = AstNode::Function { name: function.into(), args: vec![inner], is_builtin: true };
}

fn children(node: &mut AstNode) -> Vec<&mut AstNode> {
    use AstNode::*;
    fn flat(pairs: &mut [(AstNode, AstNode)]) -> impl Iterator<Item = &mut AstNode> {
        pairs.iter_mut().flat_map(|(key, value)| [key, value])
    }
    match node {
        Path { steps } => {
            let parts = steps.iter_mut().flat_map(|step| {
                let filters = step.stages.iter_mut().filter_map(|stage| match stage {
                    Stage::Filter(filter) => Some(&mut **filter),
                    Stage::KeepArray | Stage::Index(_) => None,
                });
                filters.chain([&mut step.node])
            });
            parts.collect()
        }
        Binary { lhs, rhs, .. } => vec![lhs, rhs],
        Unary { operand: only, .. } | Lambda { body: only, .. } | FunctionApplication(only) => {
            vec![only]
        }
        Function { args: all, .. } | Array(all) | ArrayGroup(all) | Block(all) => {
            all.iter_mut().collect()
        }
        Call { procedure, args } => args.iter_mut().chain([&mut **procedure]).collect(),
        Object(pairs) => flat(pairs).collect(),
        ObjectTransform { input, pattern } => flat(pattern).chain([&mut **input]).collect(),
        Sort { input, .. } => vec![input],
        Conditional { condition: first, then_branch: second, else_branch: third }
        | Transform { location: first, update: second, delete: third } => {
            [first, second].into_iter().chain(third).map(|child| &mut **child).collect()
        }
        String(_)
        | Name(_)
        | Number(_)
        | Boolean(_)
        | Null
        | Undefined
        | Placeholder
        | Regex { .. }
        | Variable(_)
        | ParentVariable(_)
        | Wildcard
        | Descendant
        | Parent(_) => {
            vec![]
        }
    }
}

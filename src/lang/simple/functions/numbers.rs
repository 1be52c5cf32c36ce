//! Functions on numbers. As in Camel, they work on whole numbers.

use super::signature::{Body, Parameter, Role, Style, template};
use super::{Arguments, Function, call, unary, variadic};
use crate::fault;
use crate::lang::simple::parse::Quotes;
use crate::lang::simple::{Kind, Node, Outcome, bounded, illegal, runtime_failure};
use crate::value::{JavaType, Value};

const NUMBERS: &[Parameter] = &[template("value")];

pub(super) static FUNCTIONS: &[Function] = &[
    unary("abs", "The whole number without its sign.", |it| {
        Ok(it.value(0)?.to_long()?.map(i64::wrapping_abs).into())
    }),
    unary("floor", "Rounded down.", |it| {
        Ok(it.value(0)?.to_double()?.map(|it| it.floor() as i64).into())
    }),
    unary("ceil", "Rounded up.", |it| {
        Ok(it.value(0)?.to_double()?.map(|it| it.ceil() as i64).into())
    }),
    variadic("sum", "The sum of whole numbers, and of lists of them.", NUMBERS, |it| {
        Ok(whole(it)?.into_iter().reduce(i64::wrapping_add).into())
    }),
    variadic("min", "The least of whole numbers.", NUMBERS, |it| {
        Ok(whole(it)?.into_iter().min().into())
    }),
    variadic("max", "The greatest of whole numbers.", NUMBERS, |it| {
        Ok(whole(it)?.into_iter().max().into())
    }),
    variadic("average", "The mean of whole numbers, without its decimals.", NUMBERS, |it| {
        let numbers = whole(it)?;
        Ok(numbers
            .iter()
            .copied()
            .reduce(i64::wrapping_add)
            .map(|sum| sum / numbers.len() as i64)
            .into())
    }),
    call(
        "random",
        "A random number from `min` up to, but not including, `max`.",
        Style::Split(Quotes::Keep),
        &["max", "min,max"],
        &[Parameter("min", Role::Integer, "0"), Parameter("max", Role::Integer, "")],
        Body::Run(|it| {
            let range = Some(it.int(0)?..it.int(1)?).filter(|range| !range.is_empty());
            let range = range.ok_or_else(|| illegal("bound must be positive"))?;
            Ok(it.exchange.context.random(|random| random.i32(range)).into())
        }),
    ),
    call(
        "range",
        "The numbers from `min` (or 1) up to, but not including, `max`.",
        Style::Split(Quotes::Keep),
        &["max", "min,max"],
        &[Parameter("min", Role::Template, "1"), template("max")],
        Body::Run(|it| {
            let range = it.int(0)?..it.int(1)?;
            if range.start < 0 || range.is_empty() {
                return Ok(Value::Null);
            }
            bounded(range.len())?;
            Ok(range.map(Value::Int).collect::<Vec<_>>().into())
        }),
    ),
];

/// The items of the arguments that convert to a Long.
fn whole(it: &mut Arguments) -> Outcome<Vec<i64>> {
    Ok(it.items()?.iter().filter_map(|item| item.to_long().ok()?).collect())
}

/// `${…}++` and `${…}--`, whose result has the type of the value.
pub fn increment(value: Node, step: i32) -> Node {
    let run = |it: &mut Arguments| {
        let value = it.value(0)?;
        let number = value.clone().convert(JavaType::Number)?.to_long()?.ok_or_else(|| {
            runtime_failure(fault!(
                "org.apache.camel.CamelExchangeException",
                "Cannot evaluate as a number"
            ))
        })?;
        let next = Value::Long(number.wrapping_add(it.int(1)?.into()));
        match next.converted_like(&value)? {
            Value::Null => Err(runtime_failure(
                next.no_converter(JavaType::of(&value).unwrap_or(JavaType::Object)),
            )),
            converted => Ok(converted),
        }
    };
    let span = value.span;
    let step = Node { span, kind: Kind::Literal(step.into()) };
    Node { span, kind: Kind::call("increment", run, vec![value, step]) }
}

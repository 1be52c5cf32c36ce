//! Functions on numbers.

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::{JavaType, Value, parse_exact};
use bigdecimal::{BigDecimal, ToPrimitive};

use super::signature::{Body, Parameter, Role, Style, template};
use super::{Arguments, Function, call, unary, variadic};
use crate::simple::parse::Quotes;
use crate::simple::{EvalResult, Kind, Node, bounded, illegal, runtime_failure};

const NUMBERS: &[Parameter] = &[template("value")];
/// How many digits of a mean are kept, as in Java's `MathContext.DECIMAL128`.
const MEAN_DIGITS: u64 = 34;

pub(super) static FUNCTIONS: &[Function] = &[
    unary("abs", "The number without its sign.", |it| {
        let value = it.value(0)?;
        let whole = value.to_long()?.map(i64::wrapping_abs);
        Ok(decimal(&value).map_or(whole.into(), |number| uncut(narrowed(number.abs()), whole)))
    }),
    unary("floor", "The number rounded down.", |it| {
        Ok(it.value(0)?.to_double()?.map(|it| it.floor() as i64).into())
    }),
    unary("ceil", "The number rounded up.", |it| {
        Ok(it.value(0)?.to_double()?.map(|it| it.ceil() as i64).into())
    }),
    variadic("sum", "The sum of numbers, and of lists of them.", NUMBERS, |it| {
        reduce(it, whole_sum, |terms| Some(terms.into_iter().sum()))
    }),
    variadic("min", "The least of numbers.", NUMBERS, |it| {
        reduce(it, |terms| terms.iter().copied().min(), |terms| terms.into_iter().min())
    }),
    variadic("max", "The greatest of numbers.", NUMBERS, |it| {
        reduce(it, |terms| terms.iter().copied().max(), |terms| terms.into_iter().max())
    }),
    variadic("average", "The mean of numbers; a whole number if they all are.", NUMBERS, |it| {
        reduce(it, |terms| Some(whole_sum(terms)? / terms.len() as i64), |terms| Some(mean(&terms)))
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
            bounded(it.limits(), range.len())?;
            Ok(range.map(Value::Int).collect::<Vec<_>>().into())
        }),
    ),
];

/// Makes one number of the items of the arguments that are numbers: `exactly` if any has decimals,
/// which Camel would cut, or skip if it is text.
fn reduce(
    it: &mut Arguments,
    as_whole: fn(&[i64]) -> Option<i64>,
    exactly: fn(Vec<BigDecimal>) -> Option<BigDecimal>,
) -> EvalResult {
    let items = it.items()?;
    let whole = |item: &Value| item.to_long().ok()?;
    let cut = as_whole(&Vec::from_iter(items.iter().filter_map(whole)));
    if items.iter().all(|item| decimal(item).is_none()) {
        return Ok(cut.into());
    }
    let exact = |item| decimal(item).or_else(|| whole(item).map(BigDecimal::from));
    Ok(uncut(exactly(items.iter().filter_map(exact).collect()).map(narrowed).into(), cut))
}

/// The `exact` result, where Camel gives the `cut` one.
fn uncut(exact: Value, cut: Option<i64>) -> Value {
    difference::DECIMAL_ARITHMETIC.announce_if(|| exact != cut.into());
    exact
}

fn whole_sum(terms: &[i64]) -> Option<i64> {
    terms.iter().copied().reduce(i64::wrapping_add)
}

fn mean(terms: &[BigDecimal]) -> BigDecimal {
    let mean = terms.iter().sum::<BigDecimal>() / BigDecimal::from(terms.len() as u64);
    if mean.digits() > MEAN_DIGITS { mean.with_prec(MEAN_DIGITS) } else { mean }
}

/// The value, if it is a `Double`, a `BigDecimal`, or text with a decimal point.
fn decimal(value: &Value) -> Option<BigDecimal> {
    let number = match value {
        Value::Decimal(number) => (**number).clone(),
        Value::Float(_) | Value::Double(_) => value.to_string().parse().ok()?,
        Value::Str(text) if text.contains('.') => parse_exact(text)?,
        _ => return None,
    };
    // Adding to a number with a larger exponent could fill the memory.
    (number.fractional_digit_count().abs() <= 1_000).then_some(number)
}

/// A `Long`, as in Camel, if that loses nothing.
fn narrowed(number: BigDecimal) -> Value {
    match number.to_i64() {
        Some(whole) if number.is_integer() => Value::Long(whole),
        _ => number.into(),
    }
}

/// `${…}++` and `${…}--`, whose result has the type of the value.
pub(crate) fn increment(value: Node, step: i32) -> Node {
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

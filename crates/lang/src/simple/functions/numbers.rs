//! Functions on numbers.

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
        Ok(decimal(&value).map_or(whole.into(), |number| narrowed(number.abs())))
    }),
    unary("floor", "The number rounded down.", |it| {
        Ok(it.value(0)?.to_double()?.map(|it| it.floor() as i64).into())
    }),
    unary("ceil", "The number rounded up.", |it| {
        Ok(it.value(0)?.to_double()?.map(|it| it.ceil() as i64).into())
    }),
    variadic("sum", "The sum of numbers, and of lists of them.", NUMBERS, |it| {
        Ok(match Terms::of(it)? {
            Terms::Whole(terms) => terms.into_iter().reduce(i64::wrapping_add).into(),
            Terms::Decimal(terms) => narrowed(terms.into_iter().sum()),
        })
    }),
    variadic("min", "The least of numbers.", NUMBERS, |it| {
        Ok(match Terms::of(it)? {
            Terms::Whole(terms) => terms.into_iter().min().into(),
            Terms::Decimal(terms) => terms.into_iter().min().map(narrowed).into(),
        })
    }),
    variadic("max", "The greatest of numbers.", NUMBERS, |it| {
        Ok(match Terms::of(it)? {
            Terms::Whole(terms) => terms.into_iter().max().into(),
            Terms::Decimal(terms) => terms.into_iter().max().map(narrowed).into(),
        })
    }),
    variadic("average", "The mean of numbers; a whole number if they all are.", NUMBERS, |it| {
        Ok(match Terms::of(it)? {
            Terms::Whole(terms) => {
                let sum = terms.iter().copied().reduce(i64::wrapping_add);
                sum.map(|sum| sum / terms.len() as i64).into()
            }
            Terms::Decimal(terms) => {
                let mean = terms.iter().sum::<BigDecimal>() / BigDecimal::from(terms.len() as u64);
                narrowed(if mean.digits() > MEAN_DIGITS {
                    mean.with_prec(MEAN_DIGITS)
                } else {
                    mean
                })
            }
        })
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

/// The items of the arguments that are numbers.
enum Terms {
    Whole(Vec<i64>),
    /// At least one has decimals, which Camel would cut, or skip if it is text.
    Decimal(Vec<BigDecimal>),
}

impl Terms {
    fn of(it: &mut Arguments) -> EvalResult<Terms> {
        let items = it.items()?;
        let whole = |item: &Value| item.to_long().ok()?;
        Ok(if items.iter().any(|item| decimal(item).is_some()) {
            let exact = |item| decimal(item).or_else(|| whole(item).map(BigDecimal::from));
            Terms::Decimal(items.iter().filter_map(exact).collect())
        } else {
            Terms::Whole(items.iter().filter_map(whole).collect())
        })
    }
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

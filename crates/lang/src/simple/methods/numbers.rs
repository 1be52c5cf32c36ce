//! The methods of numbers and booleans.

use arriero_core::fault;
use arriero_core::value::{Fault, JavaType, Value};
use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive, Zero};

use super::{Method, Receiver, method};
use crate::simple::{EvalResult, bounded};

pub(super) static NUMBER: &[Method] = &[
    method("intValue", "", "The number as an Integer, without its decimals.", |it| {
        Ok(it.this.to_int()?.unwrap_or(0).into())
    }),
    method("longValue", "", "The number as a Long, without its decimals.", |it| {
        Ok(it.this.to_long()?.unwrap_or(0).into())
    }),
    method("shortValue", "", "The number as a Short, without its decimals.", |it| {
        it.this.clone().convert(JavaType::Short)
    }),
    method("doubleValue", "", "The number as a Double.", |it| Ok(it.this.to_double()?.into())),
    method("floatValue", "", "The number as a Float.", |it| {
        it.this.clone().convert(JavaType::Float)
    }),
    method(
        "compareTo",
        "number",
        "-1, 0 or 1, as the number is less than, equal to or greater than the argument.",
        compare,
    ),
];

pub(super) static DOUBLE: &[Method] = &[
    method("isNaN", "", "Whether it is not a number.", |it| {
        Ok(it.this.to_double()?.map(f64::is_nan).into())
    }),
    method("isInfinite", "", "Whether it is infinite.", |it| {
        Ok(it.this.to_double()?.map(f64::is_infinite).into())
    }),
];

pub(super) static BOOLEAN: &[Method] = &[
    method("booleanValue", "", "The boolean itself.", |it| Ok(it.this.clone())),
    method("compareTo", "boolean", "-1, 0 or 1; `false` comes first.", compare),
];

pub(super) static BIG: &[Method] = &[
    method("signum", "", "-1, 0 or 1, as the number is negative, zero or positive.", |it| {
        Ok((it.decimal().cmp(&BigDecimal::zero()) as i32).into())
    }),
    method(
        "abs",
        "",
        "The number without its sign.",
        |it| Ok(it.alike(Signed::abs(&it.decimal()))),
    ),
    method("negate", "", "The number with the opposite sign.", |it| Ok(it.alike(-it.decimal()))),
    method("add", "number", "The number plus the argument.", |it| {
        it.combine(i64::max, |a, b| a + b)
    }),
    method("subtract", "number", "The number minus the argument.", |it| {
        it.combine(i64::max, |a, b| a - b)
    }),
    method("multiply", "number", "The number times the argument.", |it| {
        it.combine(i64::saturating_add, |a, b| a * b)
    }),
    method(
        "divide",
        "number,decimals?,rounding?",
        "The number divided by the argument. With no `rounding`, a `BigDecimal` must come out exact.",
        divide,
    ),
    method("remainder", "number", "What is left after a whole division.", |it| {
        it.divisor()?;
        it.combine(i64::max, |a, b| a % b)
    }),
    method("pow", "exponent", "The number to a power.", |it| {
        let exponent = u32::try_from(it.int(0)?).map_err(|_| arithmetic("Invalid operation"))?;
        let (digits, scale) = it.decimal().into_bigint_and_scale();
        bounded(
            it.limits,
            (digits.bits() as usize).saturating_mul(exponent as usize).saturating_mul(10),
        )?;
        Ok(it.alike(BigDecimal::new(digits.pow(exponent), scale.saturating_mul(exponent.into()))))
    }),
    method("max", "number", "The greater of the two.", |it| it.pick(std::cmp::Ordering::is_ge)),
    method("min", "number", "The lesser of the two.", |it| it.pick(std::cmp::Ordering::is_le)),
    method(
        "intValueExact",
        "",
        "The number as an Integer; it fails if that loses anything.",
        |it| {
            let number = it.decimal();
            number
                .to_i32()
                .filter(|_| number.is_integer())
                .map(Value::Int)
                .ok_or_else(|| arithmetic("Rounding necessary"))
        },
    ),
];

pub(super) static DECIMAL: &[Method] = &[
    method("scale", "", "The number of decimals.", |it| {
        Ok(Value::integer(it.decimal().fractional_digit_count()))
    }),
    method("precision", "", "The number of digits.", |it| {
        Ok(Value::integer(it.decimal().digits() as i64))
    }),
    method("stripTrailingZeros", "", "The number without zeros at its end.", |it| {
        Ok(it.decimal().normalized().into())
    }),
    method("toPlainString", "", "The number as text with no exponent.", |it| {
        bounded(it.limits, it.decimal().fractional_digit_count().unsigned_abs() as usize)?;
        Ok(it.decimal().to_plain_string().into())
    }),
    method(
        "setScale",
        "decimals,rounding?",
        "The number with so many decimals. A `rounding` of 4 rounds half up.",
        set_scale,
    ),
    method("movePointLeft", "places", "The number divided by ten so many times.", |it| {
        it.move_point(1)
    }),
    method("movePointRight", "places", "The number multiplied by ten so many times.", |it| {
        it.move_point(-1)
    }),
    method("toBigInteger", "", "The number without its decimals.", |it| {
        Ok(it.scaled(0, Some(RoundingMode::Down))?.into_bigint_and_scale().0.into())
    }),
    method("unscaledValue", "", "The digits as a whole number.", |it| {
        Ok(it.decimal().into_bigint_and_scale().0.into())
    }),
];

fn compare(it: &mut Receiver) -> EvalResult {
    Ok((it.this.natural_order(&it.peer()?)? as i32).into())
}

fn set_scale(it: &mut Receiver) -> EvalResult {
    Ok(it.scaled(it.int(0)?.into(), it.rounding(1)?)?.into())
}

fn divide(it: &mut Receiver) -> EvalResult {
    let (number, divisor) = (it.decimal(), it.divisor()?);
    let scales = (number.fractional_digit_count(), divisor.fractional_digit_count());
    let (scale, mode) = match it.arguments.len() {
        1 if matches!(it.this, Value::BigInt(_)) => (0, Some(RoundingMode::Down)),
        // If it ends at all, it ends within four decimals for each digit of the divisor.
        1 => (scales.0 - scales.1 + 4 * divisor.digits() as i64, None),
        2 => (scales.0, it.rounding(1)?),
        _ => (it.int(1)?.into(), it.rounding(2)?),
    };
    // One more digit, and a last one that says whether anything follows, decide every rounding.
    let shift = scale + 1 + scales.1 - scales.0;
    bounded(it.limits, (shift.unsigned_abs() as usize).saturating_mul(1000))?;
    let power = |exponent: i64| BigInt::from(10).pow(exponent.max(0) as u32);
    let top = number.into_bigint_and_scale().0 * power(shift);
    let bottom = divisor.into_bigint_and_scale().0 * power(-shift);
    let rest = (&top % &bottom).signum() * bottom.signum();
    let quotient = rounded(&BigDecimal::new(top / bottom * 10 + rest, scale + 2), scale, mode)?;
    if it.arguments.len() > 1 || mode.is_some() {
        return Ok(it.alike(quotient));
    }
    let shortest =
        if quotient.is_zero() { i64::MIN } else { quotient.normalized().fractional_digit_count() };
    Ok(quotient.with_scale(shortest.max(scales.0 - scales.1)).into())
}

/// The number with `scale` decimals. With no `mode`, it must lose nothing.
fn rounded(number: &BigDecimal, scale: i64, mode: Option<RoundingMode>) -> EvalResult<BigDecimal> {
    let rounded = number.with_scale_round(scale, mode.unwrap_or(RoundingMode::Down));
    if mode.is_some() || rounded == *number {
        Ok(rounded)
    } else {
        Err(arithmetic("Rounding necessary"))
    }
}

fn arithmetic(why: &str) -> Fault {
    fault!("java.lang.ArithmeticException", "{why}")
}

impl Receiver<'_> {
    fn decimal(&self) -> BigDecimal {
        decimal(self.this)
    }

    /// A result in the class of the value.
    fn alike(&self, number: BigDecimal) -> Value {
        match self.this {
            Value::BigInt(_) => number.with_scale(0).into_bigint_and_scale().0.into(),
            _ => number.into(),
        }
    }

    fn divisor(&self) -> EvalResult<BigDecimal> {
        Some(decimal(&self.peer()?))
            .filter(|it| !it.is_zero())
            .ok_or_else(|| arithmetic("Division by zero"))
    }

    fn rounding(&self, at: usize) -> EvalResult<Option<RoundingMode>> {
        use RoundingMode::*;
        let modes = [Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven];
        Ok(self.optional_int(at)?.and_then(|mode| modes.get(usize::try_from(mode).ok()?)).copied())
    }

    fn scaled(&self, scale: i64, mode: Option<RoundingMode>) -> EvalResult<BigDecimal> {
        let number = self.decimal();
        bounded(
            self.limits,
            scale.abs_diff(number.fractional_digit_count()).saturating_mul(1000) as usize,
        )?;
        rounded(&number, scale, mode)
    }

    fn move_point(&self, direction: i64) -> EvalResult {
        let (digits, scale) = self.decimal().into_bigint_and_scale();
        let scale = scale.saturating_add(direction * i64::from(self.int(0)?));
        bounded(self.limits, (scale.unsigned_abs() as usize).saturating_mul(1000))?;
        Ok(BigDecimal::new(digits, scale).with_scale(scale.max(0)).into())
    }

    fn pick(&self, keeps_own: fn(std::cmp::Ordering) -> bool) -> EvalResult {
        let other = self.peer()?;
        Ok(if keeps_own(self.this.natural_order(&other)?) { self.this.clone() } else { other })
    }

    fn combine(
        &self,
        scale: fn(i64, i64) -> i64,
        operation: fn(BigDecimal, BigDecimal) -> BigDecimal,
    ) -> EvalResult {
        let left = self.decimal();
        let right = decimal(&self.peer()?);
        let scales = (left.fractional_digit_count(), right.fractional_digit_count());
        bounded(self.limits, scales.0.abs_diff(scales.1).saturating_mul(1000) as usize)?;
        Ok(self.alike(operation(left, right).with_scale(scale(scales.0, scales.1))))
    }
}

fn decimal(value: &Value) -> BigDecimal {
    match value {
        Value::Decimal(number) => (**number).clone(),
        Value::BigInt(number) => (**number).clone().into(),
        _ => BigDecimal::zero(),
    }
}

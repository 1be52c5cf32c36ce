//! jq's numbers and operators.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::value::{Map, Value};
use jaq_core::Error;
use jaq_core::ops::Math;

use super::value::{JqResult, Json};

/// The longest string that `*` makes.
const MAX_REPEATED: usize = 64 << 20;

impl Json {
    /// The number, if it is an `Integer` or a `Long`.
    pub(super) fn whole(&self) -> Option<i64> {
        match self.0 {
            Value::Int(number) => Some(number.into()),
            Value::Long(number) => Some(number),
            _ => None,
        }
    }

    /// Orders two numbers, with NaN below the rest.
    pub(super) fn compare_numbers(&self, other: &Json) -> Ordering {
        if let Some((a, b)) = self.whole().zip(other.whole()) {
            return a.cmp(&b);
        }
        let [a, b] = [self, other].map(|it| it.number().unwrap_or(f64::NAN));
        a.partial_cmp(&b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()))
    }

    /// Whole numbers stay exact for as long as they fit.
    fn calculate(
        self,
        operator: Math,
        other: Json,
        exact: fn(i64, i64) -> Option<i64>,
        rounded: fn(f64, f64) -> f64,
    ) -> JqResult {
        if let Some(result) = self.whole().zip(other.whole()).and_then(|(a, b)| exact(a, b)) {
            return Ok(Json(Value::integer(result)));
        }
        difference::JQ_OVERFLOW.announce_if(|| {
            self.whole().and(other.whole()).is_some() && !matches!(operator, Math::Div | Math::Rem)
        });
        match (self.number(), other.number()) {
            (Ok(_), Ok(0.0)) if matches!(operator, Math::Div | Math::Rem) => {
                Err(Error::str("cannot divide by zero"))
            }
            (Ok(a), Ok(b)) => Ok(rounded(a, b).into()),
            _ => Err(Error::math(self, operator, other)),
        }
    }
}

/// A whole result is written with no point.
impl From<f64> for Json {
    fn from(number: f64) -> Json {
        let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
        Json(if is_whole { Value::integer(number as i64) } else { number.into() })
    }
}

impl From<isize> for Json {
    fn from(number: isize) -> Json {
        Json(Value::integer(number as i64))
    }
}

impl From<usize> for Json {
    fn from(number: usize) -> Json {
        Json(Value::integer(number as i64))
    }
}

impl Add for Json {
    type Output = JqResult;

    fn add(mut self, other: Json) -> JqResult {
        match (&mut self.0, &other.0) {
            (Value::Null, _) => return Ok(other),
            (_, Value::Null) => {}
            (Value::Str(text), Value::Str(more)) => text.push_str(more),
            (Value::List(items), Value::List(more)) => Arc::make_mut(items).extend_from_slice(more),
            (Value::Map(map), Value::Map(more)) => merge(Arc::make_mut(map), more, false),
            _ => return self.calculate(Math::Add, other, i64::checked_add, f64::add),
        }
        Ok(self)
    }
}

impl Sub for Json {
    type Output = JqResult;

    fn sub(self, other: Json) -> JqResult {
        let (Value::List(items), Value::List(unwanted)) = (&self.0, &other.0) else {
            return self.calculate(Math::Sub, other, i64::checked_sub, f64::sub);
        };
        let unwanted: BTreeSet<_> = unwanted.iter().cloned().map(Json::of).collect();
        Ok(items.iter().cloned().map(Json::of).filter(|item| !unwanted.contains(item)).collect())
    }
}

impl Mul for Json {
    type Output = JqResult;

    fn mul(mut self, other: Json) -> JqResult {
        match (&mut self.0, &other.0) {
            (Value::Map(map), Value::Map(more)) => merge(Arc::make_mut(map), more, true),
            (number, Value::Str(_)) if number.is_number() => return other * self,
            (Value::Str(text), number) if number.is_number() => {
                let times = other.number()?;
                if text.len() as f64 * times > MAX_REPEATED as f64 {
                    return Err(Error::str("the repeated string is too long"));
                }
                let repeated = || text.as_str().repeat(times.max(1.0) as usize);
                return Ok(Json::of((times > 0.0).then(repeated)));
            }
            _ => return self.calculate(Math::Mul, other, i64::checked_mul, f64::mul),
        }
        Ok(self)
    }
}

impl Div for Json {
    type Output = JqResult;

    fn div(self, other: Json) -> JqResult {
        let exact = |a: i64, b| a.checked_div(b).filter(|quotient| quotient * b == a);
        match (self.0.as_str(), other.0.as_str()) {
            (Some(""), Some(_)) => Ok(Json::of(Vec::new())),
            (Some(text), Some("")) => Ok(text.chars().map(|it| Json::of(it.to_string())).collect()),
            (Some(text), Some(separator)) => Ok(text.split(separator).map(Json::of).collect()),
            _ => self.calculate(Math::Div, other, exact, f64::div),
        }
    }
}

impl Rem for Json {
    type Output = JqResult;

    fn rem(self, other: Json) -> JqResult {
        let cut = |it: Json| match it.number() {
            Ok(number) if it.whole().is_none() => number.trunc().into(),
            _ => it,
        };
        cut(self).calculate(Math::Rem, cut(other), i64::checked_rem, f64::rem)
    }
}

impl Neg for Json {
    type Output = JqResult;

    fn neg(self) -> JqResult {
        Json::of(0) - self
    }
}

fn merge(map: &mut Map, more: &Map, is_deep: bool) {
    for (key, value) in more.iter() {
        let earlier = map.insert(key.clone(), value.clone());
        if is_deep
            && let Some(Value::Map(mut inner)) = earlier
            && let Value::Map(more) = value
        {
            merge(Arc::make_mut(&mut inner), more, true);
            map.insert(key.clone(), Value::Map(inner));
        }
    }
}

//! The functions that jaq's library lacks or defines otherwise than jq, and Camel's own.

use arriero_core::exchange::Name;
use arriero_core::value::{Value, json};
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use jaq_core::load::parse::Def;
use jaq_core::native::{Fun, v};
use jaq_core::{Error, ValT};
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::patterns::Wanted;
use super::value::{JqResult, Json};
use super::{Kinds, Run};
use crate::{Input, budget};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'!')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

/// jaq's definitions that rest on functions which are left out here.
const UNUSED: &str = "stderr debug halt halt_error logb significand drem nexttoward scalb gamma \
    @htmld @urid";

/// Functions written as `name(arguments) => result`, with the input and the run in scope.
macro_rules! functions {
    ($input:ident, $run:ident; $($name:literal($($argument:ident),*) => $result:expr,)*) => {
        [$(jaq_core::native::run::<Kinds>(($name, v(<[&str]>::len(&[$(stringify!($argument)),*])), |called| {
            #[allow(unused_mut, unused_variables, reason = "not every function uses them")]
            let (mut context, $input) = called;
            let mut arguments = [$({ stringify!($argument); context.pop_var() }),*];
            <[Json]>::reverse(&mut arguments);
            let [$($argument),*] = arguments;
            #[allow(unused_variables, reason = "as above")]
            let $run: &$crate::jq::Run = context.data();
            #[allow(clippy::redundant_closure_call, reason = "it lets a row use `?`")]
            jaq_core::native::bome((|| Ok($result))())
        })),)*]
    };
}

pub(super) use functions;

/// As in Camel, these give a double even where it is whole.
macro_rules! of_a_number {
    ($($name:literal => $function:expr),* $(,)?) => {
        functions! { it, _run; $($name() => Json::of($function(it.number()?)),)* }
    };
}

fn own() -> impl Iterator<Item = Fun<Kinds>> {
    let general = functions! { it, run;
        "header"(name) => text_of(Input::Header(Name::new(name.text()?)), run)?,
        "property"(name) => text_of(Input::Property(Name::new(name.text()?)), run)?,
        "variable"(name) => text_of(Input::variable(name.text()?), run)?,
        "body"() => text_of(Input::Body, run)?,
        "now"() => Json::of(run.exchange.context.clock.now().as_millisecond() as f64 / 1000.0),
        "type"() => Json::of(it.kind()),
        "length"() => length(&it)?,
        "has"(key) => has(it, key)?.into(),
        "contains"(part) => match it.kind() == part.kind() {
            true => contains(&it, &part).into(),
            false => Err(Error::str(format_args!("{it} cannot contain {part}")))?,
        },
        "indices"(part) => indices(&it, &part)?,
        "tojson"() => Json::of(json::to_text(&it.0)),
        "fromjson"() => Json(json::parse(it.text()?.as_bytes()).map_err(Error::str)?),
        "tonumber"() => match it.0.as_str() {
            Some(digits) => Json::from_num(digits.trim())?,
            None => it.number().map(|_| it)?,
        },
        "nan"() => f64::NAN.into(),
        "infinite"() => f64::INFINITY.into(),
        "isnan"() => it.number().is_ok_and(f64::is_nan).into(),
        "pow"(base, power) => base.number()?.powf(power.number()?).into(),
        "atan2"(y, x) => y.number()?.atan2(x.number()?).into(),
        "matches"(pattern, flags) => run.patterns.search(&it, &pattern, &flags, Wanted::Matches)?,
        "split_"(pattern, flags) => run.patterns.search(&it, &pattern, &flags, Wanted::Rest)?,
        "split_matches"(pattern, flags) => run.patterns.search(&it, &pattern, &flags, Wanted::Both)?,
        "encode_uri"() => utf8_percent_encode(it.text()?, RESERVED).to_string().into(),
        "encode_base64"() => BASE64_STANDARD.encode(it.text()?).into(),
        "decode_base64"() => {
            let bytes = BASE64_STANDARD_NO_PAD.decode(it.text()?.trim_end_matches('='));
            let text = String::from_utf8(bytes.map_err(Error::str)?);
            Json::of(text.map_err(|_| Error::str("the Base64 does not hold UTF-8 text"))?)
        },
        "todateiso8601"() => {
            Timestamp::from_second(it.number()? as i64).map_err(Error::str)?.to_string().into()
        },
        "fromdateiso8601"() => match it.text()?.parse::<Timestamp>() {
            Ok(date) => Json(Value::integer(date.as_second())),
            Err(_) => Err(Error::str("the date is not like 2015-03-05T23:51:47Z"))?,
        },
    };
    let numeric = of_a_number! {
        "floor" => f64::floor, "ceil" => f64::ceil, "round" => f64::round,
        "sqrt" => f64::sqrt, "cbrt" => f64::cbrt,
        "exp" => f64::exp, "exp2" => f64::exp2, "exp10" => |x| 10f64.powf(x), "expm1" => f64::exp_m1,
        "log" => f64::ln, "log2" => f64::log2, "log10" => f64::log10, "log1p" => f64::ln_1p,
        "sin" => f64::sin, "cos" => f64::cos, "tan" => f64::tan,
        "asin" => f64::asin, "acos" => f64::acos, "atan" => f64::atan,
        "sinh" => f64::sinh, "cosh" => f64::cosh, "tanh" => f64::tanh,
    };
    general.into_iter().chain(numeric).chain(super::frequent::natives())
}

/// Every function that is written in Rust.
pub(super) fn natives() -> impl Iterator<Item = Fun<Kinds>> {
    let is_used = |(name, ..): &Fun<Kinds>| !["floor", "ceil", "round", "halt"].contains(name);
    own().chain(jaq_core::funs()).chain(jaq_std::base_funs().filter(is_used))
}

/// Every function that is written in jq.
pub(super) fn definitions() -> impl Iterator<Item = Def> {
    // A definition would hide the function of its name that is written in Rust.
    let in_rust = Vec::from_iter(own().map(|(name, arguments, _)| (name, arguments.len())));
    let is_used = move |it: &Def| {
        !UNUSED.split(' ').any(|name| name == it.name)
            && !in_rust.contains(&(it.name, it.args.len()))
    };
    let prelude = jaq_core::load::parse(include_str!("prelude.jq"), |parser| parser.defs());
    jaq_core::defs().chain(jaq_std::defs()).filter(is_used).chain(prelude.expect("it is valid jq"))
}

fn text_of(input: Input, run: &Run) -> JqResult {
    let value = input.get(run.exchange).map_err(Error::str)?;
    Ok(Json::of(run.exchange.text(&value).map_err(Error::str)?))
}

fn length(value: &Json) -> JqResult {
    Ok(match &value.0 {
        Value::Null => Json::of(0),
        Value::Str(text) => text.chars().count().into(),
        Value::List(items) => items.len().into(),
        Value::Map(map) => map.len().into(),
        _ if value.number()? < 0.0 => (-value.clone())?,
        _ => value.clone(),
    })
}

fn has(whole: Json, key: Json) -> JqResult<bool> {
    match (&whole.0, key.0.as_str(), key.number()) {
        (Value::Null, ..) => Ok(false),
        (Value::Map(map), Some(key), _) => Ok(map.get(key).is_some()),
        (Value::List(items), _, Ok(index)) => Ok((0.0..items.len() as f64).contains(&index)),
        _ => Err(Error::index(whole, key)),
    }
}

fn contains(whole: &Json, part: &Json) -> bool {
    budget::step();
    let inside = |a: &Value, b: &Value| contains(&Json::of(a.clone()), &Json::of(b.clone()));
    match (&whole.0, &part.0) {
        (Value::Str(whole), Value::Str(part)) => whole.contains(part.as_str()),
        (Value::List(whole), Value::List(part)) => {
            part.iter().all(|b| whole.iter().any(|a| inside(a, b)))
        }
        (Value::Map(whole), Value::Map(part)) => {
            part.iter().all(|(key, b)| whole.get(key).is_some_and(|a| inside(a, b)))
        }
        _ => whole == part,
    }
}

/// Each place where `part` starts in a string or an array.
pub(super) fn indices(whole: &Json, part: &Json) -> JqResult {
    fn starts<T: PartialEq>(whole: Vec<T>, part: Vec<T>) -> Json {
        let windows = whole.windows(part.len().max(1)).enumerate();
        let windows = windows.inspect(|_| budget::step());
        windows.filter(|(_, window)| *window == part).map(|(at, _)| at.into()).collect()
    }
    let items = |items: &[Value]| items.iter().cloned().map(Json::of).collect();
    Ok(match (&whole.0, &part.0) {
        (Value::Null, _) => whole.clone(),
        (Value::Str(a), Value::Str(b)) => starts(a.chars().collect(), b.chars().collect()),
        (Value::List(a), Value::List(b)) => starts(items(a), items(b)),
        (Value::List(a), _) => starts(items(a), vec![part.clone()]),
        _ => return Err(Error::index(whole.clone(), part.clone())),
    })
}

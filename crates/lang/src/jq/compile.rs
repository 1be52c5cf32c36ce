//! From the text of a filter to jaq's compiled form, or to an error at the right characters.

use arriero_core::difference;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use jaq_core::compile::Undefined;
use jaq_core::load::parse::Def;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::native::v;
use jaq_core::{Compiler, Filter};

use super::{Kinds, functions};

/// The longest filter, and the stack that each of its bytes may take to parse.
const MAX_LENGTH: usize = 64 << 10;
const STACK_PER_BYTE: usize = 8 << 10;

/// The functions that Camel has, each with the numbers of arguments that it takes.
const CAMEL: &str = "@base64 @base64d @csv @html @json @sh @text @tsv @uri acos add all/012 \
    any/012 arrays ascii_downcase ascii_upcase asin atan atan2/2 body booleans capture/12 cbrt ceil \
    combinations/01 constant/1 contains/1 cos cosh del/1 delpaths/1 empty endswith/1 error/01 exp exp10 exp2 \
    explode expm1 false finites first/01 flatten/01 floor from_entries fromdateiso8601 fromjson \
    getpath/1 group_by/1 gsub/23 has/1 header/12 implode in/1 index/1 indices/1 infinite inside/1 \
    isfinite isinfinite isnan isnormal iterables join/1 keys keys_unsorted last/01 leaf_paths \
    length limit/2 log log10 log1p log2 ltrimstr/1 map/1 map_values/1 match/12 max max_by/1 min \
    min_by/1 nan normals not now nth/12 null nulls numbers objects path/1 paths/01 pick/1 pow/2 \
    property/12 range/123 recurse/012 recurse_down reverse rindex/1 round rtrimstr/1 scalars \
    scan/12 select/1 setpath/2 sin sinh sort sort_by/1 split/12 splits/12 sqrt startswith/1 strings \
    sub/23 tan tanh test/12 to_entries todateiso8601 tojson tonumber tostring transpose true type \
    unique unique_by/1 until/2 utf8bytelength values variable/12 walk/1 while/2 with_entries/1";

/// Those that it has and arriero lacks.
const UNSUPPORTED: [&str; 2] = ["builtins", "debug_scope"];

fn camels_functions() -> impl Iterator<Item = (&'static str, usize)> {
    CAMEL.split(' ').flat_map(|function| {
        let (name, counts) = function.split_once('/').unwrap_or((function, "0"));
        counts.bytes().map(move |count| (name, usize::from(count - b'0')))
    })
}

pub(super) fn filter(text: &Text) -> Result<Filter<Kinds>, Diagnostic> {
    if text.len() > MAX_LENGTH {
        let what = format!("a jq filter of more than {} KiB", MAX_LENGTH >> 10);
        return Err(Diagnostic::unsupported(text.span(), what));
    }
    let text = &with_quoted_constants(text);
    let stack = (1 << 20) + text.len() * STACK_PER_BYTE;
    stacker::maybe_grow(stack, stack, || {
        // First against Camel's names alone, since jaq has functions that would fail there.
        let names = camels_functions().map(|(name, count)| (name, v(count), ()));
        build(text, std::iter::empty(), jaq_core::compile::Compiler::default().with_funs(names))?;
        build(text, functions::definitions(), Compiler::default().with_funs(functions::natives()))
    })
}

/// In Camel the argument of `constant` is a bare word, which stands for itself as text.
fn with_quoted_constants(text: &Text) -> Text {
    const CALL: &str = "constant(";
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let is_call = |&at: &usize| {
        let before = &text[..at];
        let quotes = before.matches('"').count() - before.matches("\\\"").count();
        !before.ends_with(is_in_name) && (quotes.is_multiple_of(2) || before.ends_with("\\("))
    };
    let calls = text.match_indices(CALL).map(|(at, _)| at).filter(is_call);
    text.replacing(calls.filter_map(|at| {
        let start = at + CALL.len();
        let end = start + text[start..].find(')')?;
        let word = text[start..end].trim();
        if !word.chars().all(is_in_name) || word.starts_with(|it: char| it.is_ascii_digit()) {
            difference::JQ_CONSTANT.announce_at(text.span_of(at..end + 1));
            return None;
        }
        Some((start..end, format!("\"{word}\"")))
    }))
}

fn build<F>(
    text: &Text,
    definitions: impl Iterator<Item = Def>,
    compiler: jaq_core::compile::Compiler<&'static str, F>,
) -> Result<jaq_core::compile::Filter<F>, Diagnostic> {
    let arena = Arena::default();
    #[expect(clippy::map_identity, reason = "it shortens the lifetime to that of the text")]
    let loader = Loader::new(definitions.map(|definition| -> Def<&str> { definition }));
    let modules = loader.load(&arena, File { code: &**text, path: () });
    let modules = modules.map_err(|mut files| unreadable(text, files.swap_remove(0).1))?;
    compiler.compile(modules).map_err(|mut files| {
        let mut unknown = files.swap_remove(0).1;
        unknown.sort_by_key(|(name, _)| !UNSUPPORTED.contains(name));
        undefined(text, unknown.swap_remove(0))
    })
}

/// An error at `part`, or at the whole text if that is no part of it.
fn error(text: &Text, part: &str, message: String) -> Diagnostic {
    let is_inside = text.as_bytes().as_ptr_range().contains(&part.as_ptr());
    let span = if is_inside { text.part(part).span() } else { text.span() };
    Diagnostic::error(Problem::JqSyntax, span, message)
}

fn unreadable(text: &Text, why: load::Error<&str>) -> Diagnostic {
    let (expected, found) = match &why {
        load::Error::Io(_) => return Diagnostic::unsupported(text.span(), "a module in jq"),
        load::Error::Lex(errors) => (errors[0].0.as_str(), errors[0].1),
        load::Error::Parse(errors) => (errors[0].0.as_str(), errors[0].1),
    };
    error(text, found, format!("jq expects {expected} here"))
}

fn undefined(text: &Text, (name, kind): (&str, Undefined)) -> Diagnostic {
    match kind {
        _ if UNSUPPORTED.contains(&name) => {
            Diagnostic::unsupported(text.span(), format!("jq's `{name}`"))
        }
        Undefined::Filter(count) if camels_functions().any(|(other, _)| other == name) => {
            error(text, name, format!("jq's `{name}` does not take {count} arguments"))
                .help("arguments stand between brackets, with `;` between them")
        }
        Undefined::Filter(_) => error(text, name, format!("Camel's jq has no function `{name}`"))
            .help(format!("for a field, write `.{name}`"))
            .suggest(name, camels_functions().map(|(name, _)| name)),
        _ => error(text, name, format!("the {} `{name}` is not defined", kind.as_str())),
    }
}

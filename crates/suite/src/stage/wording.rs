//! What a check expected and what it found, in words.

use serde_json::{Value as Json, json};

use super::play::Mismatch;
use crate::suite::{Check, Pattern, Subject};
use crate::{Language, translated};

/// Of a value that takes more bytes than this, only the first difference is shown.
const LONG: usize = 240;

/// Words one check in one language.
#[derive(Clone, Copy)]
pub(super) struct Wording<'a> {
    pub check: &'a Check,
    pub language: Language,
}

impl Wording<'_> {
    /// Such as `2 calls; call 2 with {gap: at least 3}`.
    pub(super) fn expected(self) -> String {
        let Wording { check, language } = self;
        let Some((singular, plural)) = self.noun() else {
            return check.expected.as_ref().map(|it| it.text(language)).unwrap_or_default();
        };
        let number = match (&check.count, &check.expected) {
            (Some(Pattern::Scalar(count)), _) if let Some(count) = count.as_u64() => {
                self.counted(count as usize)
            }
            (None, Some(Pattern::List(items))) => self.counted(items.len()),
            (Some(Pattern::Min(1.0)), _) | (None, Some(Pattern::Map(_))) => {
                translated!(language, "1 or more {plural}", "1 o más {plural}")
            }
            (Some(Pattern::All(bounds)), _)
                if matches!(bounds[..], [Pattern::Min(1.0) | Pattern::Max(1.0)]) =>
            {
                format!("{} {singular}", bounds[0].text(language))
            }
            (Some(count), _) => format!("{} {plural}", count.text(language)),
            (None, _) => plural,
        };
        match &check.expected {
            None => number,
            Some(Pattern::List(items)) => number + &self.items(items),
            Some(each @ Pattern::Map(_)) => number + &self.each(each),
            Some(other) => format!("{number}: {}", other.text(language)),
        }
    }

    /// A reply that is an exception about which the check did not ask.
    pub(super) fn failed_reply(self, found: Json) -> Mismatch {
        let actual = Pattern::of(&json!({"error": found["error"]})).text(self.language);
        Mismatch { found: Some(Box::new(found)), ..Mismatch::new(self.expected(), actual) }
    }

    /// What was found, beside what was expected.
    pub(super) fn mismatch(self, found: Json) -> Mismatch {
        let Wording { check, language } = self;
        let shown = self.shown(&found);
        let actual = match (&found, Pattern::of(&shown)) {
            (Json::Array(all), Pattern::List(items)) => {
                self.counted(all.len()) + &self.items(&items)
            }
            (Json::Array(all), _) => self.counted(all.len()),
            (_, reply) => reply.text(language),
        };
        let is_long = actual.len() > LONG;
        let mut mismatch = Mismatch::new(self.expected(), actual);
        let difference = check.expected.as_ref().and_then(|pattern| pattern.difference(&found));
        if let Some((path, wanted, value)) = difference {
            let (place, wanted) = (self.place(&path, &found), wanted.text(language));
            let value = Pattern::of(&value).text(language);
            if is_long {
                mismatch.expected = format!("{place}: {wanted}");
                mismatch.actual = format!("{place}: {value}");
            } else if scalars(&shown) > 1 {
                mismatch.difference = Some(translated!(
                    language,
                    "{place} is {value}, and should be {wanted}",
                    "{place} es {value}, y debe ser {wanted}"
                ));
            }
        }
        Mismatch { found: Some(Box::new(found)), ..mismatch }
    }

    /// The part of what was found that bears on the check. Rows are shown whole.
    fn shown(self, found: &Json) -> Json {
        match (&self.check.expected, &self.check.subject) {
            (Some(pattern), Subject::Rows(..)) => respelt(pattern, found.clone()),
            (None, Subject::Rows(..)) => found.clone(),
            (Some(Pattern::List(items)), _) if items.is_empty() => Json::Null,
            (Some(pattern), _) => respelt(pattern, pattern.relevant(found)),
            (None, _) => Json::Null,
        }
    }

    /// What the check finds, in the singular and the plural; `None` for the one reply.
    fn noun(self) -> Option<(String, String)> {
        let language = self.language;
        let singular = match self.check.subject {
            Subject::Reply => return None,
            Subject::Calls(_) => translated!(language, "call", "llamada"),
            Subject::Rows(..) => translated!(language, "row", "fila"),
            Subject::Files(_) | Subject::RemoteFiles(..) => {
                translated!(language, "file", "archivo")
            }
            Subject::Log(_) => translated!(language, "line", "línea"),
            Subject::Records(_) => translated!(language, "record", "registro"),
            Subject::Messages(..) => translated!(language, "message", "mensaje"),
            Subject::Offsets(_) => translated!(language, "offset", "offset"),
        };
        let plural = format!("{singular}s");
        Some((singular, plural))
    }

    fn counted(self, count: usize) -> String {
        let (singular, plural) = self.noun().unwrap_or_default();
        format!("{count} {}", if count == 1 { singular } else { plural })
    }

    /// What follows the number of some items, to describe those of which anything is said.
    fn items(self, items: &[Pattern]) -> String {
        let language = self.language;
        let texts: Vec<_> = items.iter().map(|item| item.text(language)).collect();
        if items.len() > 1 && texts.iter().all(|text| *text == texts[0]) {
            return self.each(&items[0]);
        }
        let (noun, _) = self.noun().unwrap_or_default();
        let described = (1..).zip(texts).filter(|(_, text)| text != "{}");
        let clauses = described.map(|(number, text)| match items.len() {
            1 => translated!(language, " with {text}", " con {text}"),
            _ => translated!(
                language,
                "; {noun} {number} with {text}",
                "; {noun} {number} con {text}"
            ),
        });
        clauses.collect()
    }

    fn each(self, pattern: &Pattern) -> String {
        match &*pattern.text(self.language) {
            "{}" => String::new(),
            text => translated!(self.language, ", each with {text}", ", siempre con {text}"),
        }
    }

    /// A path such as `[1].body.total`, as `call 2: body.total`. One item alone needs no number.
    fn place(self, path: &str, found: &Json) -> String {
        let item = path.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let item = item.and_then(|(index, rest)| Some((index.parse::<usize>().ok()?, rest)));
        let (Some((index, field)), Some((noun, _))) = (item, self.noun()) else {
            return path.trim_start_matches('.').into();
        };
        match (field.trim_start_matches('.'), found.as_array().map(Vec::len)) {
            ("", _) => format!("{noun} {}", index + 1),
            (field, Some(1)) => field.into(),
            (field, _) => format!("{noun} {}: {field}", index + 1),
        }
    }
}

/// `value` with each scalar that matches spelt as the pattern spells it, so that `"422"` does not
/// look like the fault beside `422`.
fn respelt(pattern: &Pattern, mut value: Json) -> Json {
    let respell = |pattern: &Pattern, value: &mut Json| *value = respelt(pattern, value.take());
    match (pattern, &mut value) {
        (Pattern::Scalar(wanted), value) if pattern.matches(value) => return wanted.clone(),
        (Pattern::Map(fields), Json::Object(map)) => {
            for (key, field) in fields {
                map.get_mut(key).into_iter().for_each(|value| respell(field, value));
            }
        }
        (Pattern::Map(_), Json::Array(all)) => all.iter_mut().for_each(|it| respell(pattern, it)),
        (Pattern::List(items), Json::Array(all)) => {
            items.iter().zip(all).for_each(|(item, value)| respell(item, value));
        }
        _ => {}
    }
    value
}

fn scalars(value: &Json) -> usize {
    match value {
        Json::Array(items) => items.iter().map(scalars).sum(),
        Json::Object(map) => map.values().map(scalars).sum(),
        _ => 1,
    }
}

//! Finds the sorts that fail in Camel, whose library cannot compare an `Integer` with a `Double`.

use arriero_core::value::Value;

/// The words in the brackets of each sort of a mapping that has no function of its own.
#[derive(Debug)]
pub(super) struct SortKeys(Vec<String>);

impl SortKeys {
    pub(super) fn find(source: &str) -> SortKeys {
        let sorts = ["^(", "$sort("].into_iter().flat_map(|start| source.split(start).skip(1));
        let terms =
            sorts.filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("function"));
        let words =
            terms.flat_map(|term| term.split(|it: char| !it.is_alphanumeric() && it != '_'));
        SortKeys(words.filter(|word| !word.is_empty()).map(String::from).collect())
    }

    /// Whether the input has both whole and decimal numbers under one of these keys.
    pub(super) fn mix_numbers(&self, input: &Value) -> bool {
        self.0.iter().any(|key| {
            let (mut has_whole, mut has_decimal) = (false, false);
            let mut pending = vec![(input, false)];
            while let Some((value, is_key)) = pending.pop() {
                match value {
                    Value::List(items) => pending.extend(items.iter().map(|item| (item, is_key))),
                    Value::Map(map) => {
                        pending.extend(map.iter().map(|(name, it)| (it, name == key.as_str())))
                    }
                    Value::Int(_) | Value::Long(_) => has_whole |= is_key,
                    Value::Double(_) => has_decimal |= is_key,
                    _ => {}
                }
            }
            has_whole && has_decimal
        })
    }
}

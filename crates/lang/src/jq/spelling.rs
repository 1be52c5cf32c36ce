//! What the text of a filter shows of how Camel will run it.

/// The filter with each of its strings left out.
fn without_strings(filter: &str) -> String {
    let unescaped = filter.replace(r"\\", "").replace(r#"\""#, "");
    Vec::from_iter(unescaped.split('"').step_by(2)).join(" ")
}

/// Whether a filter has the word `if` more often than `else`.
pub(super) fn lacks_else(filter: &str) -> bool {
    let code = without_strings(filter);
    let words = code.split(|it: char| !it.is_alphanumeric() && !"_.$:".contains(it));
    let count = |keyword| words.clone().filter(|word| *word == keyword).count();
    count("if") > count("else")
}

/// Whether a filter ends in `length`, or in a `select` by a field. Neither gives `true`.
pub(super) fn gives_no_boolean(filter: &str) -> bool {
    let code = without_strings(filter);
    // The last stage of the pipe, and the same without what its brackets hold.
    let (mut start, mut outline, mut depth) = (0, String::new(), 0);
    for (at, letter) in code.char_indices() {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '|' if depth == 0 => (start, outline) = (at + 1, String::new()),
            _ if depth == 0 => outline.push(letter),
            _ => {}
        }
    }
    let test = code[start..].trim_start().strip_prefix("select(.");
    match outline.trim() {
        "length" => true,
        "select" => test.is_some_and(|test| test.starts_with(char::is_alphabetic)),
        _ => false,
    }
}

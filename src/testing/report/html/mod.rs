//! Reports as web pages. Each stands alone: it has no script, and loads nothing.

mod class;
mod routes;
mod student;
mod timeline;

use super::escape;

const STYLE: &str = include_str!("style.css");

/// A whole page. `style` is more CSS, and `body` is HTML.
fn page(title: &str, style: &str, body: &str) -> String {
    let title = escape(title);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}{style}</style>
</head>
<body>
{body}</body>
</html>
"#
    )
}

/// The top of a page, with a score out of `most`.
fn header(title: &str, subtitle: &str, score: &str, most: f64, caption: &str) -> String {
    let (title, subtitle) = (escape(title), escape(subtitle));
    format!(
        "<header><div><h1>{title}</h1><p>{subtitle}</p></div>\n\
         <p class=score><b>{score}</b> / {most}<small>{caption}</small></p></header>\n"
    )
}

/// A hint, with what it has between backticks as code.
fn prose(text: &str) -> String {
    let text = escape(text);
    let pieces = text.split('`').zip([false, true].into_iter().cycle());
    pieces
        .map(|(it, is_code)| if is_code { format!("<code>{it}</code>") } else { it.into() })
        .collect()
}

/// The class and the sign of a mark.
fn verdict(passed: bool) -> (&'static str, char) {
    if passed { ("passed", '✓') } else { ("failed", '✗') }
}

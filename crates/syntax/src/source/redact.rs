//! Keeps passwords out of logs and error excerpts.

const SECRET_WORDS: [&str; 16] = [
    "password",
    "passphrase",
    "passwd",
    "pasword",
    "pwd",
    "contrasena",
    "contraseña",
    "secret",
    "token",
    "apikey",
    "api_key",
    "api-key",
    "accesskey",
    "clave",
    "jaasconfig",
    "jaas-config",
];

/// Masks the secrets in a URI, or in lines of YAML or properties. Every byte keeps its offset.
pub fn redact(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    let options = SECRET_WORDS.iter().flat_map(|&word| {
        // A word inside a value that is masked already needs no second look.
        let mut covered = 0;
        lower.match_indices(word).filter_map(move |(at, _)| {
            if at < covered {
                return None;
            }
            let value = option_value(text, at + word.len())?;
            if word == "token" && is_separator(value) {
                return None;
            }
            covered = at + value.len();
            Some(value)
        })
    });
    let logins = text.split("://").skip(1).filter_map(login_password);
    let bearers = text.split("Bearer ").skip(1).filter_map(|rest| {
        rest.split(|letter: char| letter.is_whitespace() || "\"'`,${".contains(letter)).next()
    });
    let mut masked = text.to_owned();
    for secret in options.chain(logins).chain(bearers).filter(|secret| !is_placeholder(secret)) {
        masked.replace_range(super::range_in(text, secret), &"x".repeat(secret.len()));
    }
    masked
}

/// Masks the secrets in each URI that a message quotes between backticks.
pub(super) fn redact_quoted(message: String) -> String {
    let mask = |(at, piece): (usize, &str)| {
        if at % 2 == 1 && piece.contains(['=', '@']) { redact(piece) } else { piece.into() }
    };
    message.split('`').enumerate().map(mask).collect::<Vec<_>>().join("`")
}

/// Whether a header or a parameter is named like a secret, as `X-Api-Key` is.
pub fn names_secret(name: &str) -> bool {
    let mut letters = ecow::EcoBytes::new();
    letters.extend(name.bytes().filter(u8::is_ascii_alphabetic).map(|byte| byte | 0x20));
    // Every header is asked, and setting up a search for each word would cost more than this.
    let starts_with_word =
        |rest: &[u8]| SECRET_WORDS.iter().any(|word| rest.starts_with(word.as_bytes()));
    (0..letters.len()).any(|at| starts_with_word(&letters[at..]))
}

/// The value after a secret word that ends at `at`: `password=…`, `password: …`, `password.prod=…`.
fn option_value(text: &str, at: usize) -> Option<&str> {
    let mut rest = &text[at..];
    if rest.starts_with(['.', '_']) {
        rest = rest
            .trim_start_matches(|letter: char| letter.is_alphanumeric() || "._-".contains(letter));
    }
    let line = rest.trim_start_matches(['"', '\'', ' ']);
    let value = line.strip_prefix(['=', ':'])?;
    let in_uri = line.starts_with('=') && !value.starts_with(' ');
    let is_raw = value.trim_start_matches(' ').starts_with("RAW");
    let ends_value = |&(at, mark): &(usize, &str)| match mark {
        "&" if is_raw => value[..at].ends_with([')', '}']),
        "&" => in_uri,
        _ => true,
    };
    let end = value.match_indices(['&', '\n']).find(ends_value).map_or(value.len(), |(at, _)| at);
    Some(value[..end].trim().trim_matches(['"', '\'']))
}

/// The password of `user:password@host`, which `text` starts with.
fn login_password(text: &str) -> Option<&str> {
    let address = text.split(['?', ' ', '\n']).next()?;
    let authority = address.split('/').next()?;
    if let Some((login, _)) = authority.rsplit_once('@') {
        return Some(login.split_once(':')?.1);
    }
    // What cannot be a port is a password with a `/` in it.
    let (user, port) = authority.rsplit_once(':')?;
    let is_port =
        port.contains(['{', '}', ']']) || port.chars().all(|letter| !letter.is_alphabetic());
    if is_port {
        return None;
    }
    Some(address[user.len() + 1..].rsplit_once('@')?.0)
}

/// Whether a `token` is what `tokenize` cuts at, such as `,` or `\r?\n`: no three letters or digits in a row.
fn is_separator(value: &str) -> bool {
    let value = value.split(['"', '\'']).next().unwrap_or_default();
    !value.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_alphanumeric))
}

/// A bare placeholder names a secret without holding it.
fn is_placeholder(value: &str) -> bool {
    let name = value.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
    name.is_some_and(|name| !name.trim_start_matches("env:").contains(':'))
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn masks_secrets_and_nothing_else() {
        for (text, masked) in [
            (
                "sftp://ana:añil@host/in?password=abc&delay=5",
                "sftp://ana:xxxxx@host/in?password=xxx&delay=5",
            ),
            ("x:y?authPassword=RAW(a&b)&c=d", "x:y?authPassword=xxxxxxxx&c=d"),
            ("  password: \"a b\"\n  user: ana", "  password: \"xxx\"\n  user: ana"),
            ("password: \"{{env:CLAVE}}\"", "password: \"{{env:CLAVE}}\""),
            (r#"{ token: "\r?\n", group: 2 }"#, r#"{ token: "\r?\n", group: 2 }"#),
            (
                "http://ana:a/b@host/c http://host:80/a@b",
                "http://ana:xxx@host/c http://host:80/a@b",
            ),
            ("contraseña.prod=abc", "contraseña.prod=xxx"),
            (
                "constant: \"Bearer abc\", simple: Bearer ${body}",
                "constant: \"Bearer xxx\", simple: Bearer ${body}",
            ),
            ("token: k7Qz", "token: xxxx"),
            ("tokenize: \",\"", "tokenize: \",\""),
        ] {
            assert_eq!(redact(text), masked);
        }
    }
}

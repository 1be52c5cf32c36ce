//! Keeps passwords out of logs and error excerpts.

const SECRET_WORDS: [&str; 12] = [
    "password",
    "passphrase",
    "passwd",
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
    let options =
        SECRET_WORDS.iter().flat_map(|word| lower.match_indices(word)).filter_map(|(at, word)| {
            option_value(text, at + word.len())
                .filter(|value| word != "token" || !is_separator(value))
        });
    let logins = text.match_indices("://").filter_map(|(at, _)| login_password(text, at + 3));
    let mut masked = text.to_owned();
    for secret in options.chain(logins).filter(|secret| !is_placeholder(secret)) {
        let start = secret.as_ptr().addr() - text.as_ptr().addr();
        masked.replace_range(start..start + secret.len(), &"x".repeat(secret.len()));
    }
    masked
}

/// Whether a header or a parameter is named like a secret, as `X-Api-Key` is.
pub fn names_secret(name: &str) -> bool {
    let mut letters = ecow::EcoBytes::new();
    letters.extend(name.bytes().filter(u8::is_ascii_alphabetic).map(|byte| byte | 0x20));
    let letters = str::from_utf8(&letters).unwrap_or_default();
    SECRET_WORDS.iter().any(|word| letters.contains(word))
}

/// The value after a key that ends at `at`: `password=…` or `password: …`.
fn option_value(text: &str, at: usize) -> Option<&str> {
    let line = text[at..].lines().next()?.trim_start_matches(['"', '\'', ' ']);
    let value = line.strip_prefix(['=', ':'])?;
    let in_uri = line.starts_with('=') && !value.starts_with(' ');
    let value = value.trim();
    let end = match value.strip_prefix("RAW") {
        Some(_) => value.find(")&").or(value.find("}&")).map(|end| end + 1),
        None if in_uri => value.find('&'),
        None => None,
    };
    Some(value[..end.unwrap_or(value.len())].trim_matches(['"', '\'']))
}

/// The password of `user:password@host`, which starts at `at`.
fn login_password(text: &str, at: usize) -> Option<&str> {
    let authority = text[at..].split(['/', '?', ' ', '\n']).next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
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
            ("token: k7Qz", "token: xxxx"),
            ("tokenize: \",\"", "tokenize: \",\""),
        ] {
            assert_eq!(redact(text), masked);
        }
    }
}

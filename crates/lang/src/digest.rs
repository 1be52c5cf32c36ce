//! Message digests, by Java's names for them.

use std::borrow::Cow;

use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use sha2::Digest;

type Pieces<'a, 'b> = &'a mut dyn Iterator<Item = Cow<'b, [u8]>>;

/// One kind of digest.
#[derive(Clone, Debug)]
pub struct Algorithm {
    /// As it was written.
    pub name: Text,
    run: fn(Pieces) -> String,
}

impl Algorithm {
    /// The algorithm with this name. It is an error if only Java has it, and `None` if neither has.
    pub fn named(name: &Text) -> Result<Option<Algorithm>, Diagnostic> {
        let run = match &*name.to_ascii_uppercase() {
            "MD5" => hex::<md5::Md5>,
            "SHA-1" | "SHA1" | "SHA" => hex::<sha1::Sha1>,
            "SHA-224" | "SHA224" => hex::<sha2::Sha224>,
            "SHA-256" | "SHA256" => hex::<sha2::Sha256>,
            "SHA-384" | "SHA384" => hex::<sha2::Sha384>,
            "SHA-512" | "SHA512" => hex::<sha2::Sha512>,
            "SHA-512/224" | "SHA512/224" => hex::<sha2::Sha512_224>,
            "SHA-512/256" | "SHA512/256" => hex::<sha2::Sha512_256>,
            "SHA3-224" => hex::<sha3::Sha3_224>,
            "SHA3-256" => hex::<sha3::Sha3_256>,
            "SHA3-384" => hex::<sha3::Sha3_384>,
            "SHA3-512" => hex::<sha3::Sha3_512>,
            "MD2" => return Err(Diagnostic::unsupported(name.span(), "the digest `MD2`")),
            _ => return Ok(None),
        };
        Ok(Some(Algorithm { name: name.clone(), run }))
    }

    /// The digest of some bytes, in hexadecimal.
    pub fn of<'a>(&self, pieces: impl IntoIterator<Item = Cow<'a, [u8]>>) -> String {
        (self.run)(&mut pieces.into_iter())
    }
}

fn hex<D: Digest>(pieces: Pieces) -> String {
    let digest = pieces.fold(D::new(), Digest::chain_update).finalize();
    let digits = digest.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

impl OptionValue for Algorithm {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        Algorithm::named(text)?.ok_or_else(|| {
            Diagnostic::error(Problem::InvalidValue, text.span(), format!("`{text}` is no digest"))
                .help("write one such as `MD5` or `SHA-256`")
        })
    }
}

//! The digest by which both services name a content.

use ::md5::{Digest, Md5};
use ecow::{EcoString, eco_format};

pub(crate) fn hex_md5(bytes: &[u8]) -> EcoString {
    eco_format!("{:032x}", u128::from_be_bytes(Md5::digest(bytes).into()))
}

//! `$distinct` and `$keys` in linear time. The evaluator's own compare each item with all those
//! before it, and do not look at the clock meanwhile.

use std::collections::HashMap;
use std::hash::BuildHasher;

use arriero_lang::budget;
use foldhash::fast::RandomState;
use jsonata_core::functions::array::values_equal;
use jsonata_core::value::JValue;

/// How many levels of a value go into its hash.
const HASHED_DEPTH: usize = 16;

pub(super) fn distinct(value: &JValue) -> JValue {
    let items = match value {
        JValue::Array(items) if items.len() > 1 => items,
        other => return other.clone(),
    };
    let hasher = RandomState::default();
    let mut seen = HashMap::<u64, Vec<&JValue>, RandomState>::default();
    let mut kept = Vec::new();
    for item in items.iter() {
        let alike = seen.entry(hash(item, &hasher, HASHED_DEPTH)).or_default();
        if !alike.iter().inspect(|_| budget::step()).any(|other| values_equal(item, other)) {
            alike.push(item);
            kept.push(item.clone());
        }
    }
    let mut kept = JValue::array(kept);
    if items.sequence {
        kept.mark_sequence();
    }
    kept
}

/// Equal values have equal hashes, whatever the order of their keys.
fn hash(value: &JValue, hasher: &RandomState, depth: usize) -> u64 {
    budget::step();
    let inner = |value| hash(value, hasher, depth - 1);
    match value {
        JValue::Bool(truth) => hasher.hash_one(truth),
        // Adding zero turns -0 into 0.
        JValue::Number(number) => hasher.hash_one((number + 0.0).to_bits()),
        JValue::String(text) => hasher.hash_one(text),
        JValue::Array(items) if depth > 0 => {
            items.iter().fold(1, |before, item| hasher.hash_one((before, inner(item))))
        }
        JValue::Object(fields) if depth > 0 => {
            let hashes = fields.iter().map(|(key, value)| hasher.hash_one((key, inner(value))));
            hashes.fold(2, u64::wrapping_add)
        }
        _ => 0,
    }
}

/// One object with the keys of all the objects in an array. Anything else stays as it is.
pub(super) fn merged(value: &JValue) -> JValue {
    let JValue::Array(items) = value else { return value.clone() };
    let keys = items.iter().filter_map(JValue::as_object).flat_map(|fields| fields.keys());
    let keys = keys.inspect(|_| budget::step());
    JValue::object(keys.map(|key| (key.clone(), JValue::Null)).collect())
}

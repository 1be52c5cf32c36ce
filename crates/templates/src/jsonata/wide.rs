//! Whole numbers that a double cannot hold, such as long ids. The evaluator has only doubles, so
//! each goes in as a stand-in and gets its digits back when it comes out.

use std::borrow::Cow;
use std::collections::HashMap;

use arriero_core::value::Value;
use foldhash::fast::RandomState;

/// From here on, a double cannot hold every whole number.
const WIDE: f64 = (1_u64 << 53) as f64;

#[derive(Default)]
pub(super) struct WideNumbers {
    /// Each number, by the bits of its stand-in.
    exact: HashMap<u64, Value, RandomState>,
    /// Numbers that round to the same double as an earlier one, and so have no stand-in yet.
    crowded: Vec<(f64, Value)>,
    /// Once there were such numbers: each stand-in, by the digits of its number.
    spread: HashMap<String, f64, RandomState>,
}

impl WideNumbers {
    /// The double that stands for a number.
    pub(super) fn stand_in(&mut self, rounded: f64, exact: &Value) -> f64 {
        if rounded.abs() < WIDE {
            return rounded;
        }
        if !self.spread.is_empty() {
            return self.spread.get(&exact.to_string()).copied().unwrap_or(rounded);
        }
        if self.exact.entry(rounded.to_bits()).or_insert_with(|| exact.clone()) != exact {
            self.crowded.push((rounded, exact.clone()));
        }
        rounded
    }

    /// If two numbers share a double, gives each its own, in their order. The input must then be
    /// converted again.
    pub(super) fn spread_out(&mut self) -> bool {
        if self.crowded.is_empty() {
            return false;
        }
        let mut all = std::mem::take(&mut self.crowded);
        all.extend(self.exact.drain().map(|(bits, exact)| (f64::from_bits(bits), exact)));
        all.sort_by(|(_, one), (_, other)| one.order(other).unwrap_or(std::cmp::Ordering::Equal));
        let mut last = f64::NEG_INFINITY;
        for (rounded, exact) in all {
            self.spread.entry(exact.to_string()).or_insert_with(|| {
                last = rounded.max(last.next_up());
                self.exact.insert(last.to_bits(), exact);
                last
            });
        }
        true
    }

    /// The number that a double stands for.
    pub(super) fn exact(&self, stand_in: f64) -> Option<&Value> {
        self.exact.get(&stand_in.to_bits())
    }

    /// The text, with the exact digits in the place of those of each stand-in.
    pub(super) fn restore<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.exact.is_empty() {
            return text.into();
        }
        let exact_digits = |digits: &str| {
            let stand_in = digits.parse().ok()?;
            let exact = self.exact(stand_in).or_else(|| self.exact(-stand_in))?.to_string();
            let spellings = [stand_in.to_string(), format!("{stand_in:.0}")];
            spellings.iter().any(|it| it == digits).then(|| exact.replace('-', ""))
        };
        let mut restored = String::with_capacity(text.len());
        for piece in text.split_inclusive(|next: char| !next.is_ascii_digit()) {
            let digits = piece.trim_end_matches(|last: char| !last.is_ascii_digit());
            restored.extend([
                exact_digits(digits).as_deref().unwrap_or(digits),
                &piece[digits.len()..],
            ]);
        }
        restored.into()
    }
}

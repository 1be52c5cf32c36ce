//! What a search has tried, which a case that passes reports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Candidates;
use crate::suite::FaultKind;
use crate::{Language, translated};

/// The extent of the searches of one case.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Tried {
    /// Those of the run with no fault.
    pub points: usize,
    /// How many runs had one fault, by its kind.
    pub kinds: BTreeMap<String, usize>,
    pub pairs: usize,
    /// How many pairs there are to pick from.
    pub possible_pairs: usize,
    pub seed: u64,
    /// Those with any fault.
    pub runs: usize,
}

impl Tried {
    /// That of a search with these two rounds.
    pub(super) fn of(singles: &Candidates, pairs: &Candidates) -> Tried {
        let mut kinds = BTreeMap::new();
        for fault in singles.schedules().iter().flat_map(|schedule| &schedule.0) {
            *kinds.entry(fault.kind.to_string()).or_default() += 1;
        }
        let played = pairs.schedules().len();
        Tried {
            points: singles.points,
            kinds,
            pairs: played,
            possible_pairs: pairs.possible,
            seed: singles.seed,
            runs: singles.possible + played,
        }
    }

    /// Both together.
    pub(crate) fn plus(mut self, other: Tried) -> Tried {
        for (kind, runs) in other.kinds {
            *self.kinds.entry(kind).or_default() += runs;
        }
        self.points += other.points;
        self.pairs += other.pairs;
        self.possible_pairs += other.possible_pairs;
        self.runs += other.runs;
        self
    }

    /// Such as `Runs with faults: 6. Points: 4. Kinds: crash ×4, refused ×2.`
    pub(crate) fn sentence(&self, language: Language) -> String {
        let Tried { points, pairs, possible_pairs, seed, runs, .. } = self;
        let kinds = FaultKind::ALL
            .iter()
            .filter_map(|kind| Some(format!("{kind} ×{}", self.kinds.get(&kind.to_string())?)));
        let kinds = kinds.collect::<Vec<_>>().join(", ");
        if *runs == 0 {
            return translated!(
                language,
                "No fault was tried: the case has no point for these kinds.",
                "No se probó ninguna falla: el caso no tiene dónde ocurran."
            );
        }
        if kinds.is_empty() {
            return translated!(language, "Held in the replay.", "Se cumplió en la repetición.");
        }
        let singles = translated!(
            language,
            "Runs with faults: {runs}. Points: {points}. Kinds: {kinds}.",
            "Corridas con fallas: {runs}. Momentos: {points}. Tipos: {kinds}."
        );
        match pairs {
            0 => singles,
            _ => translated!(
                language,
                "{singles} Pairs: {pairs} of {possible_pairs}, with seed {seed}.",
                "{singles} Pares: {pairs} de {possible_pairs}, con la semilla {seed}."
            ),
        }
    }
}

//! What students might hand in for `routes/`: its two editable files, changed. The benchmarks use
//! it too.

use std::fs;
use std::path::Path;

use crate::process::repository;

/// Each pair is text in one of the files, and what replaces it.
pub type Edits = &'static [(&'static str, &'static str)];

const LIST: &str = "simple: \"${variable.codigo} in '408,425,429'\"";
const REFUSALS: &str = "simple: \"${variable.codigo} range '400..499'\"";

pub const RANGE_BEFORE_IN: Edits = &[(
    "# These three mean",
    "- simple: \"${variable.codigo} range '400..499'\"
                steps: [{setVariable: {name: desenlace, constant: rechazada}}]
              # These three mean",
)];
pub const REFUSALS_UNKNOWN: Edits = &[("constant: rechazada", "constant: no_se_sabe")];
pub const OTHERWISE_REFUSED: Edits =
    &[("\n                    constant: no_se_sabe", "\n                    constant: rechazada")];
pub const NO_UPDATE: Edits =
    &[("UPDATE operacion SET estado = 'conciliacion_pendiente'", "SELECT 1 FROM operacion")];
pub const NO_DELAY_HEADER: Edits = &[("name: CamelRedeliveryDelay", "name: Espera")];
pub const ANOTHER_WAY: Edits = &[
    (REFUSALS, "simple: \"${variable.codigo} >= 400 && ${variable.codigo} < 500\""),
    (
        LIST,
        "expression: {simple: {expression: \"${variable.codigo} == 408 || ${variable.codigo} == 425 || ${variable.codigo} == 429\"}}",
    ),
    (
        "${variable.codigo} range '200..299'",
        "${variable.codigo} >= 200 && ${variable.codigo} < 300",
    ),
];
pub const MISSPELT: Edits = &[("- choice:", "- choise:")];
pub const ENDLESS_RETRIES: Edits =
    &[("maximumRedeliveries: 5", "maximumRedeliveries: -1"), ("\"{{reintentos.espera}}\"", "0")];

/// Writes the two files into `folder`, with these edits, and with `step` before each call.
pub fn write(folder: &Path, edits: Edits, step: Option<&str>) {
    let names = ["reparto.camel.yaml", "reintentos.camel.yaml"];
    let mut texts = names.map(|name| fs::read_to_string(repository("routes").join(name)).unwrap());
    let call = "- to: direct:llamar";
    let with_step = step.map(|step| format!("- {step}\n        {call}"));
    for (old, new) in edits.iter().copied().chain(with_step.as_deref().map(|new| (call, new))) {
        let text = texts.iter_mut().find(|text| text.contains(old)).expect(old);
        *text = text.replacen(old, new, 1);
    }
    fs::create_dir_all(folder).unwrap();
    names.iter().zip(texts).for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
}

/// Fills `folder` with submissions that all differ. Of each 50, 7 are broken or hostile.
pub fn write_class(folder: &Path, size: usize) {
    const HONEST: [Edits; 7] = [
        &[],
        ANOTHER_WAY,
        RANGE_BEFORE_IN,
        REFUSALS_UNKNOWN,
        OTHERWISE_REFUSED,
        NO_UPDATE,
        NO_DELAY_HEADER,
    ];
    const ENDLESS_QUERY: &str = "to: \"sql:WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) \
        SELECT count(*) FROM r?dataSource=#estado\"";
    const MEMORY_BOMB: &str =
        "pipeline: {steps: [{setBody: {simple: \"${body}${body}\"}}, {to: \"direct:intentar\"}]}";
    for number in 0..size {
        let signature = format!("log: \"student {number}\"");
        let (edits, step): (Edits, &str) = match number % 50 {
            7 => (MISSPELT, &signature),
            8 => (&[], "log: \"unclosed"),
            9 => (ENDLESS_RETRIES, &signature),
            10 => (&[], ENDLESS_QUERY),
            11 => (&[], MEMORY_BOMB),
            12 => (&[], "to: \"sql:ATTACH 'other.db' AS other?dataSource=#estado\""),
            13 => (&[], "to: \"language:constant:resource:file:leccion-20.test.yaml\""),
            _ => (HONEST[number % HONEST.len()], &signature),
        };
        write(
            &folder.join(format!("student-{number:03}")),
            edits,
            Some(&format!("{step} # {number}")),
        );
    }
}

//! The results, as rows of a Markdown table.

/// What a row measures.
#[derive(Clone, Copy)]
pub enum Unit {
    /// More is better.
    Rate(&'static str),
    /// Less is better.
    Cost(&'static str),
}

pub fn print_heading() {
    println!("| Measure | arriero | Camel | Ratio |\n|---|--:|--:|--:|");
}

/// Prints the median and the range of each side's samples, and how many times better arriero is.
pub fn print_row(measure: &str, unit: Unit, [ours, camel]: [Vec<f64>; 2]) {
    let (name, ratio) = match unit {
        Unit::Rate(name) => (name, median(&ours) / median(&camel)),
        Unit::Cost(name) => (name, median(&camel) / median(&ours)),
    };
    println!("| {measure}, {name} | {} | {} | {ratio:.1}x |", summary(&ours), summary(&camel));
}

/// Prints a row for something that Camel does not do.
pub fn print_ours(measure: &str, unit: &str, samples: &[f64]) {
    println!("| {measure}, {unit} | {} | | |", summary(samples));
}

fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn summary(samples: &[f64]) -> String {
    let bound = |pick: fn(f64, f64) -> f64| short(samples.iter().copied().reduce(pick).unwrap());
    match samples.len() {
        1 => short(samples[0]),
        _ => format!("{} ({} to {})", short(median(samples)), bound(f64::min), bound(f64::max)),
    }
}

fn short(number: f64) -> String {
    match number {
        1e6.. => format!("{:.2}M", number / 1e6),
        1e4.. => format!("{:.0}k", number / 1e3),
        100.0.. => format!("{number:.0}"),
        _ => format!("{number:.1}"),
    }
}

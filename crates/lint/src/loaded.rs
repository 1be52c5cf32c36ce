//! Lint for a program that is loaded already, as under `run --dev` and `test`.

use std::collections::BTreeSet;

use arriero_model::check::Program;
use arriero_syntax::source::{Diagnostic, Report};

use super::analysis::App;
use super::rules::UNUSED_ALLOW;
use super::{Options, Rule, allow};

/// What the rules add to the diagnostics of `loading`, in the order of their places.
pub fn check_loaded(
    program: &Program,
    loading: &[Diagnostic],
    options: &Options,
) -> Vec<Diagnostic> {
    let has_code = program.config.tolerance.has_code;
    let (app, report) = (App::new(program, loading, has_code), Report::default());
    Rule::all().filter(|rule| options.is_on(rule)).for_each(|rule| (rule.check)(&app, &report));
    let mut findings = report.finish();
    findings.retain(|it| {
        !loading.iter().any(|told| told.span == it.span && told.message == it.message)
    });
    let files = findings.iter().map(|finding| finding.span.file);
    let files: BTreeSet<_> = files.filter(|&file| program.sources.get(file).is_some()).collect();
    let findings = allow::apply(findings, &Vec::from_iter(files), &program.sources, options);
    // A comment may allow one of the diagnostics of loading, which are not among these.
    let findings = findings.into_iter().filter(|finding| finding.rule() != UNUSED_ALLOW.name);
    findings
        .filter_map(|finding| options.with_configured_level(finding, &program.sources))
        .collect()
}

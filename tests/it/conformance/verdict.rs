//! Holds arriero's outcome against Camel's result, and says where they part.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::case::Case;
use super::driver::CaseResult;

/// Why `ours` will not do, if so. For a deliberate difference, `reviewed` is what arriero was recorded to do.
pub fn judge(
    case: &Case,
    camel: &Json,
    reviewed: Option<&Json>,
    ours: &CaseResult,
) -> Result<(), String> {
    let is_unexamined = camel.get("refused").is_some()
        && ours.refusal.as_ref().is_some_and(|refusal| refusal.unsupported);
    let mut lines = if case.unsupported {
        match &ours.refusal {
            _ if camel.get("refused").is_some() => {
                vec!["marked `unsupported`, but Camel refuses it too".into()]
            }
            Some(refusal) if refusal.unsupported => Vec::new(),
            _ => {
                vec![format!("marked `unsupported`, but arriero does not say so: {}", ours.result)]
            }
        }
    } else if is_unexamined && !case.unexamined {
        vec![
            "Camel refuses it, and arriero calls it valid: fix that, or mark it `unexamined`"
                .into(),
        ]
    } else if case.unexamined && !is_unexamined {
        vec!["marked `unexamined`, but Camel accepts it or arriero examines it".into()]
    } else if case.differs.is_some() && *camel == ours.result {
        vec!["marked `differs`, but the engines agree".into()]
    } else {
        let (source, expected) =
            reviewed.map_or(("Camel   ", camel), |reviewed| ("recorded", reviewed));
        let describe = |(path, expected, actual)| {
            format!("{path}\n  {source} {expected}\n  arriero  {actual}")
        };
        differences("result", Some(expected), Some(&ours.result))
            .into_iter()
            .map(describe)
            .collect()
    };
    if lines.is_empty() {
        return Ok(());
    }
    lines.extend(ours.announced.iter().map(|name| format!("arriero announces: {name}")));
    lines.extend(
        ours.notes
            .iter()
            .collect::<BTreeSet<_>>()
            .iter()
            .take(5)
            .map(|note| format!("arriero says: {note:.600}")),
    );
    Err(lines.join("\n"))
}

/// The path and both sides of each smallest part that differs.
fn differences(
    path: &str,
    expected: Option<&Json>,
    actual: Option<&Json>,
) -> Vec<(String, String, String)> {
    match (expected, actual) {
        _ if expected == actual => Vec::new(),
        (Some(Json::Object(left)), Some(Json::Object(right)))
            if left.keys().any(|key| right.contains_key(key)) =>
        {
            let keys: BTreeSet<_> = left.keys().chain(right.keys()).collect();
            keys.into_iter()
                .flat_map(|key| {
                    differences(&format!("{path}.{key}"), left.get(key), right.get(key))
                })
                .collect()
        }
        (Some(Json::Array(left)), Some(Json::Array(right))) if left.len() == right.len() => (0
            ..left.len())
            .flat_map(|index| {
                differences(&format!("{path}[{index}]"), left.get(index), right.get(index))
            })
            .collect(),
        _ => {
            let show = |side: Option<&Json>| side.map_or("(nothing)".into(), Json::to_string);
            vec![(path.into(), show(expected), show(actual))]
        }
    }
}

#[test]
fn only_the_parts_that_differ_are_shown() {
    use serde_json::json;
    let camel =
        json!({"replies": [{"body": "a", "headers": {"m": 1, "n": 5}}], "logs": ["INFO a"]});
    let result = json!({"replies": [{"body": "a", "headers": {"m": 1, "n": "5"}}]});
    let ours = CaseResult { result, refusal: None, notes: Vec::new(), announced: BTreeSet::new() };
    let report = judge(&Case::new(json!({})), &camel, None, &ours).unwrap_err();
    let expected = r#"result.logs
  Camel    ["INFO a"]
  arriero  (nothing)
result.replies[0].headers.n
  Camel    5
  arriero  "5""#;
    assert_eq!(report, expected);
}

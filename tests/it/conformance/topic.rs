//! A topic: one file of cases, and the recording beside it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::case::{Case, plain};
use super::yaml;

const FOLDER: &str = "tests/conformance";

pub struct Topic {
    pub name: String,
    pub cases: Vec<Case>,
    pub recordings: Vec<Recording>,
}

/// One line of a recording.
#[derive(Deserialize, Serialize)]
pub struct Recording {
    pub case: String,
    /// The case's fingerprint when it was recorded.
    pub input: String,
    pub camel: Json,
    /// Only for a deliberate difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arriero: Option<Json>,
}

/// The cases that `ARRIERO_CASES` selects: `start of a topic's name[:part of a case's name]`.
#[derive(Default)]
pub struct Selection {
    topic: String,
    case: String,
}

impl Selection {
    pub fn from_env() -> Self {
        let wanted = env::var("ARRIERO_CASES").unwrap_or_default();
        let (topic, case) = wanted.split_once(':').unwrap_or((&wanted, ""));
        Self { topic: topic.into(), case: case.into() }
    }

    pub fn includes(&self, case: &Case) -> bool {
        case.name.contains(&self.case)
    }

    pub fn topics(&self) -> Vec<Topic> {
        let files = fs::read_dir(FOLDER)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> =
            files.filter_map(|file| Some(file.strip_suffix(".yaml")?.into())).collect();
        names.retain(|name| name.starts_with(&self.topic));
        names.sort();
        let topics: Vec<_> = names.into_iter().map(Topic::read).collect();
        assert!(
            topics.iter().flat_map(|topic| &topic.cases).any(|case| self.includes(case)),
            "ARRIERO_CASES selects no case"
        );
        topics
    }
}

impl Topic {
    fn read(name: String) -> Self {
        let mut cases = Vec::new();
        let groups = yaml::read(&format!("{FOLDER}/{name}.yaml"));
        expand(&Map::new(), "cases", groups, &mut cases);
        let mut seen = HashSet::new();
        for case in &cases {
            assert!(
                !case.name.is_empty() && seen.insert(&case.name),
                "{name}: a case needs a name of its own, not {:?}",
                case.name
            );
        }
        let lines = fs::read_to_string(recording_path(&name)).unwrap_or_default();
        let recordings =
            lines.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
        Self { name, cases, recordings }
    }

    pub fn recording(&self, case: &Case) -> Option<&Recording> {
        self.recordings.iter().find(|recording| recording.case == case.name)
    }

    /// Writes the recordings in the order of the cases, with the fresh ones in place of the old.
    pub fn save(&self, fresh: &[Recording]) {
        let latest = |case: &Case| {
            fresh
                .iter()
                .find(|recording| recording.case == case.name)
                .or_else(|| self.recording(case))
        };
        let lines = self
            .cases
            .iter()
            .filter_map(latest)
            .map(|recording| serde_json::to_string(recording).unwrap() + "\n");
        fs::write(recording_path(&self.name), lines.collect::<String>()).unwrap();
    }
}

fn recording_path(topic: &str) -> PathBuf {
    format!("{FOLDER}/{topic}.recorded.jsonl").into()
}

/// Adds the cases of one list. Each takes the keys of its group that it does not set itself.
fn expand(group: &Map<String, Json>, list: &str, rows: Json, cases: &mut Vec<Case>) {
    let Json::Array(rows) = rows else { panic!("`{list}` should be a list, not {rows}") };
    for row in rows {
        let mut own = match row {
            Json::Object(own) => own,
            text => Map::from_iter([("expression".into(), plain(&text).into())]),
        };
        let name =
            own.remove("name").as_ref().map(plain).unwrap_or_else(|| name_of_row(list, &own));
        let mut keys = group.clone();
        keys.extend(own);
        keys.insert(
            "name".into(),
            group
                .get("name")
                .map_or(name.clone(), |group| format!("{}: {name}", plain(group)))
                .into(),
        );
        if list == "predicates" {
            keys.insert("predicate".into(), json!(true));
        }
        let lists: Vec<_> = ["expressions", "predicates", "cases"]
            .into_iter()
            .filter_map(|list| Some((list, keys.remove(list)?)))
            .collect();
        if lists.is_empty() {
            cases.push(Case::new(keys.into()));
            continue;
        }
        for (list, rows) in lists {
            expand(&keys, list, rows, cases);
        }
    }
}

/// A row with no name goes by what it says.
fn name_of_row(list: &str, row: &Map<String, Json>) -> String {
    let word = |(key, value): (&String, &Json)| match key.as_str() {
        "differs" | "announces" | "unannounced" | "unrecorded" | "unsupported" | "unexamined" => {
            None
        }
        "expression" => Some(plain(value)),
        _ => Some(value.to_string().replace('"', "")),
    };
    let prefix = (list == "predicates").then(|| "if".into());
    prefix.into_iter().chain(row.iter().filter_map(word)).collect::<Vec<_>>().join(" ")
}

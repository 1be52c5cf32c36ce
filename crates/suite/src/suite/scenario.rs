//! The scenarios of a case: its own steps and those under `also`, each played for each input.

use arriero_core::options::{Config, Loader};
use arriero_syntax::source::{Files, Report, Text};
use arriero_syntax::yaml::{Kind, Node};
use serde::{Deserialize, Serialize};

use super::data::{entries, fill, first_key, invalid, map, table_rows};
use super::inputs::{Boundaries, Input, MAX_INPUTS};
use super::{Case, Suite};

/// The keys that belong to a whole case, and so to none of the scenarios under its `also`.
const CASE_KEYS: [&str; 3] = ["name", "points", "visibility"];

/// Stubs and steps that are played on freshly started services.
#[derive(Debug)]
pub struct Scenario {
    pub inputs: Vec<Input>,
    /// Whether some check has `sameAsAnswer`.
    pub is_judged: bool,
    /// Whether it has `faults`.
    pub is_searched: bool,
    /// Its YAML, with `<name>` wherever the value of an input goes.
    template: Node,
}

/// One scenario with a value for each of its inputs: what a worker plays.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub(crate) struct Trial {
    pub case: usize,
    pub scenario: usize,
    pub values: Vec<String>,
}

impl Trial {
    /// Whether its failure leaves no need to play `other`: a case reports its first scenario to fail.
    pub(crate) fn settles(&self, other: &Trial) -> bool {
        self.case == other.case && self.scenario < other.scenario
    }
}

impl Scenario {
    /// Every combination of the inputs' values, up to one past [`MAX_INPUTS`].
    fn combinations(&self, boundaries: &Boundaries) -> Vec<Vec<String>> {
        let mut combinations = vec![vec![]];
        for input in &self.inputs {
            let values = input.values(boundaries);
            let longer = combinations.iter().flat_map(|start: &Vec<String>| {
                values.iter().map(move |value| start.iter().chain([value]).cloned().collect())
            });
            combinations = longer.take(MAX_INPUTS + 1).collect();
        }
        combinations
    }

    fn filled(&self, values: &[String]) -> Node {
        let row = self.inputs.iter().zip(values).map(|(input, value)| {
            let span = input.name.span();
            let kind = Kind::Scalar { text: Text::new(value.as_str(), span), plain: true };
            (input.name.clone(), Node { span, kind })
        });
        let row: Vec<_> = row.collect();
        let mut node = self.template.clone();
        if let Kind::Map(entries) = &mut node.kind {
            let own = entries.iter_mut().filter(|(key, _)| !CASE_KEYS.contains(&&**key));
            own.for_each(|(_, value)| fill(value, &row));
        }
        node
    }

    /// The values of one trial, as a report names them: `408`, or `status 408, wait 3`.
    pub(crate) fn describe(&self, values: &[String]) -> String {
        let mut shown: Vec<_> = self.inputs.iter().zip(values).collect();
        if shown.iter().any(|(input, _)| !input.is_ids()) {
            shown.retain(|(input, _)| !input.is_ids());
        }
        if let [(_, value)] = shown[..] {
            return value.clone();
        }
        let pairs = shown.iter().map(|(input, value)| format!("{} {value}", input.name));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

impl Suite {
    /// Loads a case with all its scenarios. Its own `stubs` and `steps` are those of the first.
    pub(super) fn read_with_scenarios(&mut self, mut item: Node, loader: Loader) -> Option<Case> {
        let also = take(&mut item, "also").map(|(_, node)| loader.list("also", node));
        let name = item.entries().iter().find(|(key, _)| key == "name").cloned();
        let (mut case, first) = self.read_scenario(item, loader)?;
        case.scenarios.push(first);
        for item in also.unwrap_or_default() {
            if let Some((key, _)) = item.entries().iter().find(|it| CASE_KEYS.contains(&&*it.0)) {
                let message = format!("`{key}` belongs to the case, and not under its `also`");
                return loader.report.refuse(invalid(key.span(), message));
            }
            for mut row in table_rows(item, loader)? {
                if let Kind::Map(entries) = &mut row.kind {
                    entries.extend(name.clone());
                }
                case.scenarios.push(self.read_scenario(row, loader)?.1);
            }
        }
        Some(case)
    }

    /// Loads a scenario once for each of its inputs, so that any error in it is found now.
    fn read_scenario(&mut self, mut item: Node, loader: Loader) -> Option<(Case, Scenario)> {
        let owner = Text::new("case", first_key(&item));
        let ranges = Node::map(item.span, take(&mut item, "for").into_iter().collect());
        let ranges = map(loader, &owner, ranges, |settings| Some(entries(settings, "for")))?;
        let inputs = ranges.into_iter().map(|(name, node)| Input::read(name, node, loader));
        let inputs = inputs.collect::<Option<_>>()?;
        let mut scenario =
            Scenario { inputs, is_judged: false, is_searched: false, template: item };

        let combinations = scenario.combinations(&Boundaries::new());
        for input in &scenario.inputs {
            let (name, mark) = (&input.name, format!("<{}>", input.name));
            let message = if combinations.is_empty() {
                "this `for` has no values".to_owned()
            } else if combinations.len() > MAX_INPUTS {
                format!("this `for` has over {MAX_INPUTS} values; ask for its `boundaries`")
            } else if !mentions(&scenario.template, &mark) {
                format!("nothing uses `{name}`; write `{mark}` where its value goes")
            } else {
                continue;
            };
            return loader.report.refuse(invalid(name.span(), message));
        }
        let mut first = None;
        for values in &combinations {
            let case = map(loader, &owner, scenario.filled(values), |it| self.read_case(it))?;
            first.get_or_insert(case);
        }
        let case = first?;
        scenario.is_judged = case.steps.iter().any(|step| step.compared.is_some());
        scenario.is_searched = case.faults.is_some();
        Some((case, scenario))
    }

    pub(crate) fn scenario(&self, trial: &Trial) -> &Scenario {
        &self.cases[trial.case].scenarios[trial.scenario]
    }

    /// What is played for these cases, on routes with these `boundaries`.
    pub(crate) fn trials(&self, cases: &[usize], boundaries: &Boundaries) -> Vec<Trial> {
        let mut trials = Vec::new();
        for &case in cases {
            for (scenario, it) in self.cases[case].scenarios.iter().enumerate() {
                let combinations = it.combinations(boundaries).into_iter().take(MAX_INPUTS);
                trials.extend(combinations.map(|values| Trial { case, scenario, values }));
            }
        }
        trials
    }

    /// The stubs and steps of one trial. It reads the files that they name with `$file`.
    pub(crate) fn instantiate(&mut self, trial: &Trial) -> Result<Case, String> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let files =
            Files { working_dir: folder.unwrap_or(".".as_ref()).into(), ..Files::default() };
        let (report, config) = (Report::default(), Config { files, ..Config::default() });
        let loader = Loader { config: &config, report: &report };
        let node = self.scenario(trial).filled(&trial.values);
        let case = map(loader, &Text::unplaced("case"), node, |it| self.read_case(it));
        case.filter(|_| report.finish().is_empty()).ok_or_else(|| {
            let input = self.scenario(trial).describe(&trial.values);
            format!("The suite does not load with the input {input}")
        })
    }
}

/// Removes a key from a map.
fn take(node: &mut Node, name: &str) -> Option<(Text, Node)> {
    let Kind::Map(entries) = &mut node.kind else { return None };
    let index = entries.iter().position(|(key, _)| key == name)?;
    Some(entries.remove(index))
}

/// Whether some key or value holds this text.
fn mentions(node: &Node, mark: &str) -> bool {
    node.as_text().is_some_and(|text| text.contains(mark))
        || node.items().iter().any(|item| mentions(item, mark))
        || node.entries().iter().any(|(key, value)| key.contains(mark) || mentions(value, mark))
}

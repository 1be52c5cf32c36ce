//! Runs one case on one engine.

use std::collections::{BTreeMap, BTreeSet};
use std::thread::sleep;
use std::time::Duration;

use arriero_core::difference::{Difference, LABEL};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::case::{Action, Case, Condition, Routes, Scenario, plain};
use super::fixture::Fixture;
use super::normalise::Normaliser;
use super::runtime::{LogLine, Refusal, Runtime};
use super::wire;
use crate::kafka::Topic;

/// Where a case's `steps` listen.
pub const ENTRY_URI: &str = "direct:in";
/// How long anything that a case waits for may take. Only a failing case uses it up, so it is
/// long enough for a machine that is very busy.
pub const TIMEOUT: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(10);

/// What an engine did with a case.
pub struct CaseResult {
    /// All that is compared and recorded.
    pub result: Json,
    /// Why it would not load the case, if so.
    pub refusal: Option<Refusal>,
    /// The exceptions' messages and the engine's warnings that the result leaves out, for whoever reads a disagreement.
    pub notes: Vec<String>,
    /// The names of the differences that it announced.
    pub announced: BTreeSet<&'static str>,
}

/// Runs a case in surroundings of its own.
pub fn run(case: &Case, runtime: &mut impl Runtime) -> CaseResult {
    let mut input = case.input.clone();
    let mut normaliser = Normaliser::new(&mut input);
    let text = Json::from(input).to_string();
    let result = if case.input.contains_key("expression") {
        runtime.evaluate(&parse(&text)).map(|reply| normaliser.evaluation(reply))
    } else {
        let fixture = Fixture::new(&parse(&text));
        let scenario = parse(&fixture.fill(&text));
        let result =
            CaseRun { runtime, fixture: &fixture, normaliser: &mut normaliser, logs: Vec::new() }
                .play(scenario, &text);
        result.map(|result| parse(&fixture.unfill(&result.to_string())))
    };
    let mut announced = runtime.announced();
    if let Err(refusal) = &result {
        let is_named = |name: &&str| refusal.reason.contains(&format!("({LABEL} {name})"));
        announced.extend(Difference::all().map(|row| row.name).filter(is_named));
    }
    match result {
        Ok(result) => CaseResult {
            result: normaliser.finish(result),
            refusal: None,
            notes: normaliser.notes,
            announced,
        },
        Err(refusal) => CaseResult {
            result: json!({"refused": true}),
            notes: vec![refusal.reason.clone()],
            refusal: Some(refusal),
            announced,
        },
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("the case is malformed: {error}"))
}

struct CaseRun<'a, R> {
    runtime: &'a mut R,
    fixture: &'a Fixture,
    normaliser: &'a mut Normaliser,
    logs: Vec<String>,
}

impl<R: Runtime> CaseRun<'_, R> {
    fn play(mut self, scenario: Scenario, as_written: &str) -> Result<Json, Refusal> {
        let beans = self
            .fixture
            .database
            .as_ref()
            .filter(|_| !as_written.contains("<db.url>"))
            .map(|database| database.beans());
        let files = self.fixture.set(&scenario, beans, &route_file(&scenario));
        let mut properties = BTreeMap::new();
        if scenario.script.iter().flatten().any(|action| matches!(action, Action::Request(_)))
            || as_written.contains("<server>")
        {
            properties.insert("camel.server.enabled".into(), "true".into());
            properties.insert("camel.server.host".into(), self.fixture.server.ip().to_string());
            properties.insert("camel.server.port".into(), self.fixture.server.port().to_string());
        }
        properties
            .extend(scenario.properties.iter().map(|(key, value)| (key.clone(), plain(value))));
        if let Some(pattern) = &scenario.stub {
            self.runtime.stub(pattern)?;
        }
        self.runtime.start(&files, &properties)?;

        let sends_by_default = scenario.steps.is_some() || scenario.message.is_some();
        let default_script = || {
            Vec::from_iter(
                sends_by_default
                    .then(|| Action::Send(scenario.message.clone().unwrap_or_default().into())),
            )
        };
        let script = scenario.script.unwrap_or_else(default_script);
        let replies: Vec<_> = script.iter().filter_map(|action| self.perform(action)).collect();
        let last_lines = self.runtime.stop();
        self.note(last_lines);

        let queries = scenario.database.iter().flat_map(|database| &database.queries);
        Ok(json!({
            "replies": replies,
            "logs": self.logs,
            "calls": self.fixture.peer.calls().into_iter().map(|call| self.normaliser.http(call)).collect::<Json>(),
            "files": self.fixture.changes(&scenario.files),
            "mails": self.fixture.mails(),
            "keys": self.fixture.keys(),
            "queued": self.fixture.queued(),
            "rows": queries.map(|query| json!(self.fixture.rows(query))).collect::<Json>(),
        }))
    }

    fn perform(&mut self, action: &Action) -> Option<Json> {
        match action {
            Action::Send(message) => {
                let exchange =
                    self.runtime.send(message.to.as_deref().unwrap_or(ENTRY_URI), message);
                Some(self.normaliser.exchange(exchange))
            }
            Action::Request(request) => {
                Some(self.normaliser.http(wire::call(self.fixture.server, request)))
            }
            Action::Write(files) => {
                files.iter().for_each(|(name, content)| self.fixture.write(name, content));
                None
            }
            Action::Truncate(offset) => {
                let [name, brokers] = ["<topic>", "<kafka>"].map(|it| self.fixture.fill(it));
                Topic { name, brokers }.truncate(*offset);
                None
            }
            Action::Wait(condition) => {
                for _ in 0..TIMEOUT.as_millis() / POLL.as_millis() {
                    if self.holds(condition) {
                        return None;
                    }
                    sleep(POLL);
                }
                self.runtime.stop();
                panic!(
                    "waited in vain for {condition:?}, after {:?} and {:.300?}",
                    self.logs,
                    self.normaliser.notes.first()
                );
            }
        }
    }

    fn note(&mut self, lines: Vec<LogLine>) {
        self.logs.extend(lines.into_iter().filter_map(|line| self.normaliser.log(line)));
    }

    fn holds(&mut self, condition: &Condition) -> bool {
        let lines = self.runtime.logs();
        self.note(lines);
        match condition {
            Condition::Log(text) => self.logs.iter().any(|line| line.contains(text)),
            Condition::Logs(count) => self.logs.len() >= *count,
            Condition::Calls(count) => self.fixture.peer.calls().len() >= *count,
            Condition::File(name) => self.fixture.path(name).exists(),
            Condition::Gone(name) => !self.fixture.path(name).exists(),
            Condition::Rows(query) => !self.fixture.rows(query).is_empty(),
            Condition::Millis(millis) => {
                sleep(Duration::from_millis(*millis));
                true
            }
        }
    }
}

/// The case's `routes`, then a route for its `steps`. JSON is YAML.
fn route_file(scenario: &Scenario) -> String {
    if scenario.as_xml {
        let items = scenario.routes.as_ref().map(|routes| json!(routes));
        let xml = super::as_xml::route_file(items.as_ref(), scenario.steps.as_ref());
        return xml.expect("XML can express this case");
    }
    let mut text = match &scenario.routes {
        Some(Routes::Text(text)) => text.clone(),
        Some(Routes::Items(items)) => items.iter().map(|item| format!("- {item}\n")).collect(),
        None => String::new(),
    };
    if let Some(Json::String(steps)) = &scenario.steps
        && steps.starts_with('<')
    {
        let route = format!(r#"<route id="in"><from uri="{ENTRY_URI}"/>{steps}</route>"#);
        return format!("<camel>{text}{route}</camel>");
    }
    if let Some(steps) = &scenario.steps {
        let steps = steps
            .as_str()
            .map_or_else(|| steps.to_string(), |text| text.replace('\n', "\n        "));
        text += &format!(
            "\n- route:\n    id: in\n    from:\n      uri: {ENTRY_URI}\n      steps:\n        {steps}\n"
        );
    }
    text
}

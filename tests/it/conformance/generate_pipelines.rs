//! Each source of a value, through conversions, languages and formats, into each sink, on both
//! engines. `pipelines.yaml` has the parts. A difference passes only if arriero announces one.

use std::collections::BTreeMap;
use std::env;

use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Case, driver, in_utc, run_here, yaml};
use crate::judge::Judge;

/// How many pipelines share one application, since Camel is slow to start.
const BATCH: usize = 250;

#[derive(Deserialize)]
struct Parts {
    requests: BTreeMap<String, Json>,
    files: Json,
    peer: Json,
    sources: BTreeMap<String, Vec<Json>>,
    changes: BTreeMap<String, Vec<Json>>,
    sinks: BTreeMap<String, Vec<Json>>,
}

struct Pipeline {
    seed: u64,
    name: String,
    request: Json,
    steps: Vec<Json>,
}

impl Parts {
    fn pipeline(&self, seed: u64) -> Pipeline {
        let mut random = Rng::with_seed(seed);
        let changes = vec![&self.changes; random.choice([0, 1, 1, 1, 2]).unwrap()];
        let tables = [vec![&self.sources], changes, vec![&self.sinks]].concat();
        let (names, parts): (Vec<_>, Vec<_>) = tables
            .into_iter()
            .map(|table| random.choice(table).unwrap())
            .map(|(name, part)| (&**name, part.clone()))
            .unzip();
        let mut steps = parts.concat();
        let request =
            std::mem::replace(&mut steps[0], json!({"removeHeaders": {"pattern": "CamelHttp*"}}));
        Pipeline {
            seed,
            name: names.join(" > "),
            request: self.requests[request.as_str().unwrap()].clone(),
            steps,
        }
    }

    /// One application, with a route and a request for each pipeline.
    fn case(&self, pipelines: &[Pipeline]) -> Case {
        let name_failure = json!({"onException": {
            "exception": ["java.lang.Exception"],
            "handled": {"constant": "true"},
            "steps": [
                {"removeHeaders": {"pattern": "*"}},
                {"setBody": {"simple": "${exception.class.name} ${exception?.cause?.class?.name}"}},
            ],
        }});
        let route = |it: &Pipeline| {
            let route = json!({"from": {"uri": "platform-http:/<n>", "steps": it.steps}});
            route.to_string().replace("<n>", &it.seed.to_string()).parse().unwrap()
        };
        let request = |Pipeline { seed, request, .. }: &Pipeline| {
            let headers = json!({"Content-Type": request["type"]});
            json!({"request": {"method": "POST", "path": format!("/{seed}"), "headers": headers, "body": request["body"]}})
        };
        Case::new(json!({
            "routes": Json::from_iter([name_failure].into_iter().chain(pipelines.iter().map(route))),
            "script": Json::from_iter(pipelines.iter().map(request)),
            "files": self.files,
            "peer": self.peer,
            "database": {"setup": "create table kept(n, v)", "queries": ["select n, quote(v) from kept"]},
        }))
    }
}

impl Pipeline {
    /// What it did, out of the result of an application in which it has the place `at`.
    fn outcome(&self, at: usize, result: &Json) -> Json {
        let seed = self.seed.to_string();
        let find = |list: &Json, is_own: &dyn Fn(&Json) -> bool| {
            list.as_array()?.iter().find(|it| is_own(it)).cloned()
        };
        json!({
            "reply": result["replies"][at],
            "call": find(&result["calls"], &|call| call["path"] == format!("/{seed}")),
            "file": result["files"][format!("out/{seed}")],
            "row": find(&result["rows"][0], &|row| row[0] == seed),
        })
    }
}

#[test]
#[ignore = "needs a JVM and Camel's jars; ARRIERO_SEED and ARRIERO_COUNT choose the pipelines"]
fn generated_pipelines_agree_on_camel() {
    in_utc("generate_pipelines::generated_pipelines_agree_on_camel", || {
        let number =
            |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
        let (seed, count): (u64, u64) = (number("ARRIERO_SEED", 1), number("ARRIERO_COUNT", 500));
        let parts: Parts =
            serde_json::from_value(yaml::read("tests/it/conformance/pipelines.yaml")).unwrap();
        // Each pipeline has a seed of its own, so that it can be run alone.
        let pipelines = Vec::from_iter((seed..seed + count).map(|seed| parts.pipeline(seed)));
        let mut camel = Judge::start();
        let (mut announced, mut silent) = (0, 0);
        for batch in pipelines.chunks(BATCH) {
            let case = parts.case(batch);
            let [theirs, ours] =
                [driver::run(&case, &mut camel), run_here(&case).unwrap()].map(|run| {
                    assert!(run.refusal.is_none(), "{:?}", run.notes);
                    run.result
                });
            for (at, pipeline) in batch.iter().enumerate() {
                let [theirs, ours] = [&theirs, &ours].map(|result| pipeline.outcome(at, result));
                if theirs == ours {
                    continue;
                }
                if run_here(&parts.case(&batch[at..=at])).unwrap().announced.is_empty() {
                    silent += 1;
                    let Pipeline { seed, name, .. } = pipeline;
                    println!("ARRIERO_SEED={seed} {name}\n  Camel    {theirs}\n  arriero  {ours}");
                } else {
                    announced += 1;
                }
            }
        }
        println!("Of {count} pipelines from seed {seed}, {announced} differ as announced");
        assert_eq!(silent, 0, "these differ in silence");
    });
}

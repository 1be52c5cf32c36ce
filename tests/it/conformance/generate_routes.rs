//! Small random applications, run on both engines.
//! They may differ only if arriero announces a difference.

use std::env;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::{Case, differs_as_announced};
use crate::judge::Judge;

const THROWN: [&str; 4] = [
    "java.io.IOException",
    "java.net.ConnectException",
    "java.lang.IllegalStateException",
    "java.lang.IllegalArgumentException",
];
const CAUGHT: [&str; 6] = [
    "java.lang.Exception",
    "java.lang.RuntimeException",
    "java.io.IOException",
    "java.net.SocketException",
    "java.lang.IllegalStateException",
    "org.apache.camel.CamelExchangeException",
];
const CONDITIONS: [&str; 5] = [
    "${header.n} == 1",
    "${header.n} > 0",
    "${body} contains 'a'",
    "${header.h} != null",
    "${exchangeProperty.CamelSplitIndex} == 1",
];
/// What a log line shows of the exchange.
const STATE: &str = "${body} h=${header.h} v=${variable.v} p=${exchangeProperty.p} \
    retry=${header.CamelRedeliveryCounter}/${header.CamelRedeliveryMaxCounter} \
    e=${exception.message} from=${exchangeProperty.CamelFailureRouteId}";
/// Shown by only some applications, since reading these changes how calls are lowered.
const ENDPOINTS: &str =
    " ${exchangeProperty.CamelToEndpoint} ${exchangeProperty.CamelFailureEndpoint}";

struct Generator {
    random: Rng,
    routes: Vec<Json>,
    serial: u32,
    shows_endpoints: bool,
}

impl Generator {
    fn application(&mut self) -> Json {
        let mut file = Vec::new();
        if self.one_in(2) {
            file.push(json!({"errorHandler": self.handler()}));
        }
        for _ in 0..self.random.u8(0..4) {
            file.push(json!({"onException": self.clause()}));
        }
        let mut steps = self.steps(3);
        steps.push(if self.one_in(3) { self.last_try() } else { self.log() });
        file.append(&mut self.routes);
        let send = |n: u8, pattern| json!({"send": {"body": "a,b", "headers": {"n": n}, "pattern": pattern}});
        json!({
            "routes": file,
            "steps": steps,
            "script": [send(0, "InOut"), send(1, "InOnly")],
        })
    }

    fn handler(&mut self) -> Json {
        if self.random.bool() {
            return json!({"defaultErrorHandler": {"redeliveryPolicy": self.policy()}});
        }
        let mut channel = json!({
            "deadLetterUri": self.route(0),
            "useOriginalBody": self.one_in(4),
            "redeliveryPolicy": self.policy(),
        });
        if !self.one_in(3) {
            channel["deadLetterHandleNewException"] = self.random.bool().into();
        }
        json!({"deadLetterChannel": channel})
    }

    fn policy(&mut self) -> Json {
        json!({"maximumRedeliveries": self.random.u8(0..3), "redeliveryDelay": 0})
    }

    fn clause(&mut self) -> Json {
        let mut clause = json!({"exception": self.classes()});
        match self.random.u8(0..6) {
            0 | 1 => clause["handled"] = json!({"constant": "true"}),
            2 => clause["handled"] = self.condition(),
            3 => clause["continued"] = json!({"constant": "true"}),
            4 => clause["continued"] = self.condition(),
            _ => {}
        }
        if self.random.bool() {
            clause["redeliveryPolicy"] = self.policy();
            if self.one_in(4) {
                clause["retryWhile"] = json!({"simple": "${header.CamelRedeliveryCounter} < 3"});
            }
        }
        if self.one_in(4) {
            clause["onWhen"] = self.condition();
        }
        if !self.one_in(4) || clause.as_object().unwrap().len() <= 2 {
            let mut steps = vec![self.log()];
            if self.random.bool() {
                steps.push(self.step(1));
            }
            clause["useOriginalMessage"] = json!(self.one_in(4));
            clause["steps"] = steps.into();
        }
        clause
    }

    fn steps(&mut self, depth: u8) -> Vec<Json> {
        (0..self.random.u8(1..4)).map(|_| self.step(depth)).collect()
    }

    fn step(&mut self, depth: u8) -> Json {
        let Some(depth) = depth.checked_sub(1) else { return self.plain_step() };
        match self.random.u8(0..12) {
            0 => json!({"filter": {"expression": self.condition(), "steps": self.steps(depth)}}),
            1 => json!({"choice": {
                "when": [{"expression": self.condition(), "steps": self.steps(depth)}],
                "otherwise": {"steps": self.steps(depth)},
            }}),
            2 | 3 => json!({"split": {
                "simple": "${body}",
                "stopOnException": self.one_in(3),
                "steps": self.steps(depth),
            }}),
            4 | 5 => self.attempt(depth),
            6 => json!({"to": self.route(depth)}),
            7 => json!({"to": {"uri": self.route(depth), "variableReceive": "v"}}),
            8 | 9 => self.flaky(),
            _ => self.plain_step(),
        }
    }

    fn plain_step(&mut self) -> Json {
        let n = self.next();
        match self.random.u8(0..20) {
            0..=4 => self.throw(),
            5 => json!({"stop": {}}),
            6..=8 => json!({"setBody": {"simple": format!("${{body}}{n}")}}),
            9 | 10 => json!({"setHeader": {"name": "h", "constant": format!("h{n}")}}),
            11 => json!({"setVariable": {"name": "v", "constant": format!("v{n}")}}),
            12 => json!({"setProperty": {"name": "p", "constant": format!("p{n}")}}),
            13 => json!({"removeHeaders": {"pattern": "Camel*"}}),
            _ => self.log(),
        }
    }

    fn attempt(&mut self, depth: u8) -> Json {
        let mut attempt = json!({"steps": self.steps(depth)});
        let catches: Vec<_> = (0..self.random.u8(0..3)).map(|_| self.catch(depth)).collect();
        if catches.is_empty() || self.one_in(3) {
            attempt["doFinally"] = json!({"steps": [self.log(), self.plain_step()]});
        }
        if !catches.is_empty() {
            attempt["doCatch"] = catches.into();
        }
        json!({"doTry": attempt})
    }

    /// A `doTry` around a call, which ends the exchange.
    fn last_try(&mut self) -> Json {
        json!({"doTry": {
            "steps": [{"to": self.route(2)}, self.log()],
            "doCatch": [self.catch(0)],
            "doFinally": {"steps": [self.log()]},
        }})
    }

    fn catch(&mut self, depth: u8) -> Json {
        let mut catch =
            json!({"exception": self.classes(), "steps": [self.log(), self.step(depth)]});
        if self.one_in(4) {
            catch["onWhen"] = self.condition();
        }
        catch
    }

    /// A step that fails the first one to three times that an exchange tries it.
    fn flaky(&mut self) -> Json {
        let (name, enough) = (format!("tries{}", self.next()), "x".repeat(self.random.usize(2..5)));
        let tries = format!("${{variable.{name}}}");
        let steps = vec![
            json!({"setVariable": {"name": name, "simple": format!("{tries}x")}}),
            json!({"setBody": {"simple": "${body}+"}}),
            json!({"filter": {"simple": format!("{tries} !contains '{enough}'"), "steps": [self.throw()]}}),
        ];
        json!({"to": self.add_route(steps, Some(json!({"noErrorHandler": {}})))})
    }

    /// Makes a route, and returns its address.
    fn route(&mut self, depth: u8) -> String {
        let handler = match self.random.u8(0..4) {
            0 => Some(json!({"noErrorHandler": {}})),
            1 => Some(json!({"defaultErrorHandler": {"redeliveryPolicy": self.policy()}})),
            _ => None,
        };
        let steps = self.steps(depth);
        self.add_route(steps, handler)
    }

    fn add_route(&mut self, steps: Vec<Json>, handler: Option<Json>) -> String {
        let id = format!("r{}", self.next());
        let uri = format!("direct:{id}");
        let mut route = json!({"id": id, "from": {"uri": uri, "steps": steps}});
        if let Some(handler) = handler {
            route["errorHandler"] = handler;
        }
        self.routes.push(json!({"route": route}));
        uri
    }

    fn throw(&mut self) -> Json {
        let (class, n) = (self.random.choice(THROWN), self.next());
        json!({"throwException": {"exceptionType": class, "message": format!("e{n}")}})
    }

    fn log(&mut self) -> Json {
        let endpoints = if self.shows_endpoints { ENDPOINTS } else { "" };
        json!({"log": format!("{} {STATE}{endpoints}", self.next())})
    }

    fn condition(&mut self) -> Json {
        json!({"simple": self.random.choice(CONDITIONS)})
    }

    fn classes(&mut self) -> Json {
        let count = self.random.usize(1..3);
        json!(self.random.choose_multiple(CAUGHT, count))
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.random.u8(..chances) == 0
    }

    fn next(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }
}

#[test]
#[ignore = "needs a JVM and Camel's jars; ARRIERO_SEED and ARRIERO_COUNT choose the routes"]
fn generated_routes_agree_on_camel() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
    let (seed, count): (u64, u64) = (number("ARRIERO_SEED", 1), number("ARRIERO_COUNT", 100));
    let mut camel = Judge::start();
    let (mut announced, mut silent) = (0, 0);
    // Each application has a seed of its own, so that it can be run alone.
    for seed in seed..seed + count {
        let (random, shows_endpoints) = (Rng::with_seed(seed), seed % 3 == 0);
        let mut generator = Generator { random, routes: vec![], serial: 0, shows_endpoints };
        let case = Case::new(generator.application());
        match differs_as_announced(&case, &mut camel) {
            Ok(differs) => announced += u32::from(differs),
            Err(why) => {
                silent += 1;
                println!("ARRIERO_SEED={seed}\n{}\n{why}\n", case.text());
            }
        }
    }
    println!("Of {count} applications from seed {seed}, {announced} differ as announced");
    assert_eq!(silent, 0, "these differ in silence");
}

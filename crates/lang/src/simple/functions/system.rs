//! Functions that read the application's settings and surroundings.

use std::sync::atomic::{AtomicU64, Ordering};

use arriero_core::exchange::constants;
use arriero_core::value::Value;
use arriero_core::{difference, fault};
use arriero_syntax::source::{Diagnostic, Text};
use ecow::eco_format;

use super::signature::{Body, Style, literal, text_of};
use super::{Arguments, Function, Run, call, prefix, word};
use crate::simple::parse::{Parsed, Parser, error};
use crate::simple::{EvalResult, Kind, Node, execution_failure, illegal, runtime_failure};

pub(super) static FUNCTIONS: &[Function] = &[
    prefix("properties:", "key:default", "A property of the application.", |parser, rest| {
        let (key, default) =
            rest.split_once(':').map_or((&**rest, None), |(key, default)| (key, Some(default)));
        let default = Node::new(rest, Kind::Literal(default.into()));
        Ok(Kind::call(
            "properties",
            property,
            vec![parser.text_or_template(&rest.part(key))?, default],
        ))
    }),
    prefix(
        "propertiesExist:",
        "key",
        "Whether a property is set; `!key` asks the opposite.",
        |parser, rest| {
            let key = rest.split(':').next().unwrap_or_default();
            let is_set =
                parser.config.properties.get(key.strip_prefix('!').unwrap_or(key)).is_some();
            Ok(Kind::Literal((is_set != key.starts_with('!')).into()))
        },
    ),
    prefix("env.", "name", "An environment variable.", environment),
    prefix("env:", "name", "An environment variable.", environment),
    prefix("sysenv.", "name", "An environment variable.", environment),
    prefix("sysenv:", "name", "An environment variable.", environment),
    prefix(
        "sys.",
        "name",
        "A system property that tells of the machine, such as `user.home` or `line.separator`.",
        system_property,
    ),
    prefix(
        "type:",
        "class.NAME",
        "A constant of `org.apache.camel.Exchange`, or a common one of Java's, as text.",
        constant,
    ),
    prefix(
        "messageHistory",
        "",
        "A table of the route that the exchange entered by and the one that it is in.",
        message_history,
    ),
    prefix(
        "uuid",
        "",
        "A new id; `${uuid(random)}` is a random UUID. Also `short`, `simple` and `classic`.",
        uuid,
    ),
    word("camelId", "The name of the application.", |it| {
        Ok(it.exchange.context.name.clone().into())
    }),
    prefix("hostname", "", "The name of this machine.", |parser, rest| {
        let name = parser.config.files.resolve("/etc/hostname").and_then(std::fs::read_to_string);
        if rest.is_empty() {
            Ok(Kind::Literal(name.ok().as_deref().map(str::trim).into()))
        } else {
            Err(error(rest, "nothing may follow `hostname`"))
        }
    }),
    word("threadName", "The name of the thread that runs the step.", |_| {
        Ok(std::thread::current().name().into())
    }),
    word("threadId", "The number of the thread that runs the step.", |_| {
        // Rust gives the number only as part of this text.
        let id = format!("{:?}", std::thread::current().id());
        Ok(id.trim_matches(|it: char| !it.is_ascii_digit()).parse::<i64>().ok().into())
    }),
    call(
        "load",
        "The text of a resource file, read at load; `?optional=true` allows none.",
        Style::Whole,
        &["file"],
        &[literal("file", "")],
        Body::Build(load),
    ),
];

fn property(it: &mut Arguments) -> EvalResult {
    let key = it.value(0)?;
    let placeholder = Text::unplaced(eco_format!("{{{{{key}}}}}"));
    match (it.exchange.context.config.properties.resolve(&placeholder), it.value(1)?) {
        (Ok(text), _) => Ok(text.map(|text| text.value().clone()).into()),
        (Err(_), Value::Null) => {
            Err(runtime_failure(illegal("The property of `${properties:…}` is not set")))
        }
        (Err(_), default) => Ok(default),
    }
}

fn environment(parser: Parser, name: &Text) -> Parsed<Kind> {
    let run = |it: &mut Arguments| {
        let name = it.required(0)?;
        Ok(it.exchange.context.config.properties.variable(&name).into())
    };
    Ok(Kind::call("env", run, vec![parser.text_or_template(name)?]))
}

fn system_property(parser: Parser, name: &Text) -> Parsed<Kind> {
    let value = parser.config.properties.system(name);
    let is_of_jvm = ["java.", "jdk.", "os.", "sun.", "user."].iter().any(|it| name.starts_with(it));
    if value.is_none() && (is_of_jvm || name.contains("${")) {
        let what = format!("the system property `{name}`");
        return Err(Diagnostic::needs_jvm(name.span(), what, "use a property, or `${env.NAME}`"));
    }
    Ok(Kind::Literal(value.into()))
}

fn constant(_: Parser, name: &Text) -> Parsed<Kind> {
    if let Some(field) = name.strip_prefix("org.apache.camel.Exchange.") {
        return Ok(match constants::all().find(|(known, _)| *known == field) {
            Some((_, value)) => Kind::Literal(value.into()),
            None => Kind::Fail(execution_failure(fault!(
                "java.lang.ClassNotFoundException",
                "Cannot find type: {name}"
            ))),
        });
    }
    let value = match &**name {
        "java.lang.Boolean.TRUE" => "true",
        "java.lang.Boolean.FALSE" => "false",
        "java.lang.Integer.MAX_VALUE" => "2147483647",
        "java.lang.Integer.MIN_VALUE" => "-2147483648",
        "java.lang.Long.MAX_VALUE" => "9223372036854775807",
        "java.lang.Long.MIN_VALUE" => "-9223372036854775808",
        "java.lang.Math.E" => "2.718281828459045",
        "java.lang.Math.PI" => "3.141592653589793",
        "java.nio.charset.StandardCharsets.ISO_8859_1" => "ISO-8859-1",
        "java.nio.charset.StandardCharsets.US_ASCII" => "US-ASCII",
        "java.nio.charset.StandardCharsets.UTF_8" => "UTF-8",
        _ => {
            let what = format!("the constant `{name}`");
            return Err(Diagnostic::needs_jvm(name.span(), what, "write its value"));
        }
    };
    Ok(Kind::Literal(value.into()))
}

fn message_history(_: Parser, rest: &Text) -> Parsed<Kind> {
    if !matches!(&**rest, "" | "(true)" | "(false)") {
        return Err(error(rest, "only `(true)` or `(false)` may follow `messageHistory`"));
    }
    let run = |it: &mut Arguments| {
        difference::EXCEPTION_TEXT.announce();
        let exchange = &*it.exchange;
        let first = exchange.context.routes.get(exchange.progress.first_route as usize);
        let mut routes =
            Vec::from_iter([first, exchange.route_id()].into_iter().flatten().cloned());
        routes.dedup();
        Ok(eco_format!("\nMessage History\n{:-<135}\nID\n{}\n", "", routes.join("\n")).into())
    };
    Ok(Kind::call("messageHistory", run, Vec::new()))
}

fn uuid(_: Parser, rest: &Text) -> Parsed<Kind> {
    let kind = rest
        .split_once('(')
        .and_then(|(_, after)| after.split_once(')'))
        .map_or("default", |it| it.0);
    let run: Run = match kind {
        "random" => |it| {
            let bytes = it.exchange.context.random(|random| random.u128(..)).to_be_bytes();
            let id = uuid::Builder::from_random_bytes(bytes).into_uuid();
            Ok(Value::from(&*id.hyphenated().encode_lower(&mut uuid::Uuid::encode_buffer())))
        },
        "default" => |it| Ok(it.exchange.context.new_id().into()),
        "short" => |it| {
            let id = it.exchange.context.new_id();
            Ok(eco_format!("{}-{}", &id[..5], &id[id.len() - 10..]).into())
        },
        "classic" => |it| Ok(eco_format!("ID-{}", it.exchange.context.new_id()).into()),
        "simple" => {
            let run = |it: &mut Arguments| {
                let counter = it.nodes[0].as_prepared::<AtomicU64>().expect("prepared at load");
                Ok((counter.fetch_add(1, Ordering::Relaxed) + 1).to_string().into())
            };
            return Ok(Kind::call("uuid", run, vec![Node::prepared(rest, AtomicU64::new(0))]));
        }
        _ => {
            return Err(error(rest, format!("there is no id generator `{kind}`"))
                .help("write `${uuid}` or `${uuid(random)}`"));
        }
    };
    Ok(Kind::call("uuid", run, Vec::new()))
}

fn load(parser: Parser, arguments: Vec<Node>) -> Parsed<Kind> {
    let written = text_of(&arguments[0]);
    if written.contains("${") {
        return Err(Diagnostic::unsupported(
            written.span(),
            "`load` of a file whose name is computed",
        ));
    }
    // Camel drops the scheme, and looks on the class path.
    let name = written.split_once(':').map_or(&*written, |(_, name)| name).trim();
    let (name, option) = name.split_once("?optional=").unwrap_or((name, "false"));
    Ok(match parser.config.files.read(name) {
        Ok(content) => {
            // Camel reads it by lines, and loses the empty ones at the start and the last line break.
            let lines = Vec::from_iter(content.lines().skip_while(|line| line.is_empty()));
            Kind::Literal(lines.join("\n").into())
        }
        Err(_) if option == "true" => Kind::Literal(Value::Null),
        Err(_) => Kind::Fail(runtime_failure(fault!(
            "java.io.FileNotFoundException",
            "Cannot find resource: {name}"
        ))),
    })
}

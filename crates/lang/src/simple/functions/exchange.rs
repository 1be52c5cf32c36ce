//! Functions that read and set the parts of the exchange.

use arriero_core::exchange::{ExchangeView, MessageView, names, sorted_text};
use arriero_core::value::{JavaType, Value, strings};
use arriero_core::{difference, fault};
use arriero_syntax::source::{Diagnostic, Text};

use super::logic::converted;
use super::signature::{Body, Style, each, literal, template, text_of};
use super::{Arguments, Function, call, checked, prefix, word};
use crate::simple::methods::{Application, JavaClass, count};
use crate::simple::parse::{Parsed, Parser, Quotes, error, without_quotes};
use crate::simple::{EvalResult, Kind, Node, Place, Store, execution_failure};

pub(super) static FUNCTIONS: &[Function] = &[
    prefix("body", "", "The body. A path may follow, as in `${body[id]}`.", body),
    prefix("in.body", "", "The body.", body),
    prefix("bodyAs(", "type)", "The body converted to a type, or null.", |parser, rest| {
        body_as(parser, rest, false)
    }),
    prefix(
        "mandatoryBodyAs(",
        "type)",
        "The body converted to a type; it fails if there is none.",
        |parser, rest| body_as(parser, rest, true),
    ),
    word("bodyOneLine", "The body without its line breaks.", |it| {
        let body = it.body()?;
        Ok(it.exchange.text(&body)?.map(|text| text.replace("\n", "")).into())
    }),
    word("bodyType", "The Java class of the body.", |it| Ok(JavaClass::of(&it.body()?))),
    word("originalBody", "The body as it arrived, if an error handler keeps it.", |it| {
        let body = it.exchange.work.original.as_ref().map(|message| message.body());
        Ok(body.map(Value::loaded).transpose()?.into())
    }),
    prefix(
        "header",
        ".name",
        "A header, or else the property of that name. A path may follow.",
        header,
    ),
    prefix("in.header", ".name", "A header.", header),
    prefix("headers", "", "All the headers as a map; `${headers.name}` is one of them.", headers),
    prefix("in.headers", "", "All the headers.", headers),
    prefix("headerAs(", "name,type)", "A header converted to a type.", |parser, rest| {
        named_as(parser, Store::HeaderOrProperty, rest)
    }),
    prefix("variable", ".name", "A variable. A path may follow.", |parser, rest| {
        parser.keyed(Store::Variable, rest)
    }),
    prefix("variables", "", "All the variables as a map.", |parser, rest| {
        all(parser, Store::Variable, rest, "variables", |it| {
            checked(it.exchange.variables.to_map())
        })
    }),
    prefix("variableAs(", "name,type)", "A variable converted to a type.", |parser, rest| {
        named_as(parser, Store::Variable, rest)
    }),
    prefix(
        "exchangeProperty",
        ".name",
        "An exchange property. A path may follow.",
        |parser, rest| parser.keyed(Store::Property, rest),
    ),
    prefix(
        "exception",
        "",
        "The exception being handled. A path may follow, as in `${exception.message}`.",
        |parser, rest| parser.path(Node::new(rest, Kind::Exception), rest),
    ),
    word("exception.stacktrace", "The exception and its causes, a line each.", |it| {
        difference::EXCEPTION_TEXT.announce_if(|| it.exchange.exception().is_some());
        Ok(it.exchange.exception().map(|fault| format!("{fault:#}\n")).into())
    }),
    call(
        "setHeader",
        "Sets a header, and gives null.",
        Style::Split(Quotes::Drop),
        SET_FORMS,
        SET,
        Body::Build(|_, arguments| assign(Store::Header, arguments)),
    ),
    call(
        "setVariable",
        "Sets a variable, and gives null.",
        Style::Split(Quotes::Drop),
        SET_FORMS,
        SET,
        Body::Build(|_, arguments| assign(Store::Variable, arguments)),
    ),
    prefix(
        "exchange",
        "",
        "The exchange, to read from. A path may follow, as in `${exchange.pattern}`.",
        |parser, rest| {
            object(parser, "exchange", |it| it.body().map(|_| ExchangeView::of(it.exchange)), rest)
        },
    ),
    prefix(
        "messageAs(",
        "type)",
        "The message, as an `org.apache.camel.Message`. A path may follow.",
        |parser, rest| match rest.strip_prefix("org.apache.camel.Message)") {
            Some(path) => object(
                parser,
                "message",
                |it| it.body().map(|_| MessageView::of(it.exchange)),
                &rest.part(path),
            ),
            None => Err(Diagnostic::unsupported(
                rest.span(),
                "`messageAs` with a component's own class",
            )),
        },
    ),
    prefix(
        "camelContext",
        "",
        "The application. A path may follow, as in `${camelContext.name}`.",
        |parser, rest| object(parser, "camelContext", |it| Ok(Application::of(it.exchange)), rest),
    ),
    word("exchangeId", "The id of the exchange.", |it| Ok(it.exchange.id().into())),
    word("id", "The id of the message.", |it| Ok(it.exchange.id().into())),
    word("messageTimestamp", "When the message was made at its source, or 0.", |it| {
        Ok(it
            .exchange
            .message
            .headers
            .get(&names::MESSAGE_TIMESTAMP)
            .map_or(Ok(None), Value::to_long)?
            .unwrap_or(0)
            .into())
    }),
    word("routeId", "The id of the route that the exchange is in.", |it| {
        Ok(it.exchange.route_id().cloned().into())
    }),
    word("fromRouteId", "The id of the route that the exchange entered by.", |it| {
        Ok(it
            .exchange
            .context
            .routes
            .get(it.exchange.progress.first_route as usize)
            .cloned()
            .into())
    }),
    word("routeGroup", "The `group` of the route that the exchange is in.", |it| {
        let group = it.exchange.context.groups.get(it.exchange.progress.route as usize);
        Ok(group.cloned().flatten().into())
    }),
    word("logExchange", "The id, the headers and the body, a line each.", describe),
    word("stepId", "The id of the enclosing `step`.", |it| {
        Ok(it.exchange.properties.get(&names::STEP_ID).cloned().into())
    }),
];

const SET_FORMS: &[&str] = &["name,value", "name,type,value"];
const SET: &[super::Parameter] =
    &[literal("name", ""), literal("type", "java.lang.Object"), template("value")];

fn body(parser: Parser, rest: &Text) -> Parsed<Kind> {
    if !rest.is_empty() && !rest.starts_with(['.', '?', '[']) {
        return Err(error(rest, format!("`{rest}` cannot follow `body`"))
            .help("write `${body}` or `${body[key]}`; operators go outside the braces"));
    }
    parser.path(Node::new(rest, Kind::Read(Place::Body)), rest)
}

/// One of Camel's own objects, and the path that follows it.
fn object(parser: Parser, name: &'static str, run: super::Run, path: &Text) -> Parsed<Kind> {
    if !path.is_empty() && !path.starts_with(['.', '?']) {
        return Err(super::unknown(&Text::new(format!("{name}{path}"), path.span())));
    }
    parser.path(Node::new(path, Kind::call(name, run, Vec::new())), path)
}

fn body_as(parser: Parser, rest: &Text, is_mandatory: bool) -> Parsed<Kind> {
    let (name, path) =
        rest.split_once(')').ok_or_else(|| error(rest, "the type needs a `)` after it"))?;
    let mut node =
        converted(Node::new(rest, Kind::Read(Place::Body)), &without_quotes(&rest.part(name)))?;
    if is_mandatory {
        node = Node::new(rest, Kind::call("mandatoryBodyAs", mandatory, vec![node]));
    }
    parser.path(node, &rest.part(path))
}

fn mandatory(it: &mut Arguments) -> EvalResult {
    let invalid =
        || fault!("org.apache.camel.InvalidPayloadException", "No body available of that type");
    let target = match it.nodes[0].kind {
        Kind::Convert(_, target) => target,
        Kind::Fail(ref fault) => return Err(fault.clone()),
        _ => JavaType::Object,
    };
    Err(execution_failure(match it.value(0) {
        _ if it.exchange.body().is_null() => invalid(),
        Ok(Value::Null) => invalid().caused_by(it.exchange.body().no_converter(target)),
        Ok(value) => return Ok(value),
        Err(cause) => invalid().caused_by(cause),
    }))
}

fn describe(it: &mut Arguments) -> EvalResult {
    const MAX_LINE: usize = 10_000;
    let exchange = &*it.exchange;
    let body = it.exchange.body();
    let lines = [
        ("Id", exchange.id()),
        ("Headers", sorted_text(exchange.message.headers.iter()).into()),
        ("BodyType", body.class_name().trim_start_matches("java.lang.").into()),
        (
            "Body",
            exchange.display(body).map_or("[Body is null]".into(), |text| text.replace("\n", "")),
        ),
    ];
    let lines = lines.map(|(label, text)| strings::clip(&format!("\t{label:20}{text}"), MAX_LINE));
    Ok(format!("Exchange[\n{}\n]", lines.join("\n")).into())
}

fn header(parser: Parser, rest: &Text) -> Parsed<Kind> {
    parser.keyed(Store::Header, rest)
}

fn headers(parser: Parser, rest: &Text) -> Parsed<Kind> {
    all(parser, Store::Header, rest, "headers", |it| checked(it.exchange.message.headers.to_map()))
}

/// `headers`, `headers.size` or `headers.name`, and the same for variables.
fn all(
    parser: Parser,
    store: Store,
    rest: &Text,
    name: &'static str,
    run: super::Run,
) -> Parsed<Kind> {
    let size: super::Run = match store {
        Store::Variable => |it| Ok(count(it.exchange.variables.iter().len())),
        _ => |it| Ok(count(it.exchange.message.headers.iter().len())),
    };
    Ok(match rest.strip_suffix("()").unwrap_or(rest) {
        "" => Kind::call(name, run, Vec::new()),
        ".size" | ".length" => Kind::call(name, size, Vec::new()),
        _ => parser.keyed(store, rest)?,
    })
}

fn named_as(parser: Parser, store: Store, rest: &Text) -> Parsed<Kind> {
    let inside = rest.split_once(')').filter(|(_, after)| after.trim().is_empty());
    let parts = inside.and_then(|(inside, _)| inside.split_once(','));
    let (name, target) =
        parts.filter(|(name, target)| !name.is_empty() && !target.is_empty()).ok_or_else(|| {
            error(rest, "a name and a type must follow, and nothing after them")
                .help("write `(name,Integer)`")
        })?;
    let [name, target] = [name, target].map(|part| without_quotes(&rest.part(part)));
    Ok(converted(parser.read(store, &name)?, &target)?.kind)
}

fn assign(store: Store, arguments: Vec<Node>) -> Parsed<Kind> {
    let [name, target, value] = each(arguments);
    Ok(Kind::Assign(
        store.fixed_place(&text_of(&name)),
        Box::new(converted(value, &text_of(&target))?),
    ))
}

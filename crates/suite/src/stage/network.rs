//! All that the routes can call: each other, the stubs, and nothing else.

use std::sync::{Arc, Weak};
use std::time::Duration;

use arriero_core::endpoint::{BoxFuture, Delivery, Link, Producer, Reach, Traits};
use arriero_core::exchange::{Clock, Exchange, Name, Variable};
use arriero_core::options::Uri;
use arriero_core::value::{Fault, Value};
use arriero_core::{fault, value};
use arriero_engine::Interceptor;
use arriero_http::{Connecting, NetworkFailure, Reply, Server, Transport, reply_body};
use arriero_syntax::source::names_secret;
use bytes::Bytes;
use ecow::EcoString;
use http::{Request, Response, StatusCode};
use parking_lot::Mutex;
use serde_json::{Value as Json, json};

use super::fields::{http_fields, message_fields, table_fields};
use super::journal::{Call, Journal};
use super::process::Process;
use super::stand_in::missing_stub;
use crate::search::Operation;
use crate::stub_names::address;
use crate::suite::{Case, FaultKind, Glob, Message, Stub, StubError, StubReply, Suite};
use crate::verdict::Kind;
use crate::{Language, translated};

/// How long a call that is made to time out hears nothing, if its client would wait for longer.
const LONGEST_SILENCE: Duration = Duration::from_mins(3);

/// Who makes a request.
#[derive(Clone, Copy)]
pub(super) enum Caller {
    Suite,
    Service(usize),
}

/// Where the requests for one service go.
#[derive(Clone, Default)]
struct Listener {
    /// Weak, since a server holds its routes and they hold the network.
    server: Weak<Server>,
    process: Option<Arc<Process>>,
}

/// The hosts and stubs of one case.
pub(super) struct Network {
    pub journal: Arc<Journal>,
    pub language: Language,
    clock: Clock,
    hosts: Vec<(EcoString, Mutex<Listener>)>,
    /// Each with the number of calls that it has had.
    stubs: Mutex<Vec<(Stub, usize)>>,
    /// The patterns of the stubs that come or go during the case.
    changing_stubs: Vec<Glob>,
    /// The endpoints whose servers are in memory.
    served: Vec<Glob>,
}

impl Network {
    /// A network where the first stub that matches takes a call.
    pub(super) fn new(journal: Arc<Journal>, clock: Clock, suite: &Suite, case: &Case) -> Network {
        let hosts = suite.services.iter().map(|(host, _)| (host.clone(), Mutex::default()));
        let stubs = case.stubs.iter().chain(&suite.stubs).map(|stub| (stub.clone(), 0));
        Network {
            journal,
            language: suite.language,
            clock,
            hosts: hosts.collect(),
            stubs: Mutex::new(stubs.collect()),
            changing_stubs: case.changing_stubs().into_iter().cloned().collect(),
            served: suite.servers.iter().flat_map(|server| server.endpoints.clone()).collect(),
        }
    }

    /// Has the requests for a service go to this server from now on.
    pub(super) fn attach(
        &self,
        service: usize,
        server: &Arc<Server>,
        process: Option<Arc<Process>>,
    ) {
        *self.hosts[service].1.lock() = Listener { server: Arc::downgrade(server), process };
    }

    /// Puts stubs before all the others.
    pub(super) fn add_stubs(&self, stubs: &[Stub]) {
        self.stubs.lock().splice(..0, stubs.iter().map(|stub| (stub.clone(), 0)));
    }

    /// Removes the stubs that were written with this pattern.
    pub(super) fn remove_stubs(&self, pattern: &Glob) {
        let pattern = pattern.to_string();
        self.stubs.lock().retain(|(stub, _)| stub.endpoint.to_string() != pattern);
    }

    /// Hands a request to the service that it names. For a service, `localhost` is itself.
    pub(super) async fn serve(
        &self,
        caller: Caller,
        request: Request<Bytes>,
    ) -> Result<Response<Bytes>, NetworkFailure> {
        let (own, reply) = match caller {
            Caller::Suite => (0, Operation::ReplyToSuite),
            Caller::Service(index) => (index, Operation::ReplyToService),
        };
        let host = match request.uri().host().unwrap_or_default() {
            "localhost" | "127.0.0.1" | "0.0.0.0" | "[::1]" => self.hosts.get(own),
            name => self.hosts.iter().find(|(host, _)| host.eq_ignore_ascii_case(name)),
        };
        let Listener { server, process } =
            host.ok_or(NetworkFailure::UnknownHost)?.1.lock().clone();
        let may_reply =
            move |status: StatusCode| process.is_none_or(|it| it.may_reply(reply, status.as_str()));
        server.upgrade().ok_or(NetworkFailure::Refused)?.call_with(request, may_reply).await
    }

    /// Whether a stub takes what has these names at some time in the case.
    pub(super) fn may_stub(&self, scheme: Option<&str>, names: &[String]) -> bool {
        let stubs = self.stubs.lock();
        let mut patterns = stubs.iter().map(|(stub, _)| &stub.endpoint).chain(&self.changing_stubs);
        patterns.any(|pattern| takes(pattern, scheme, None, names))
    }

    /// Records a call, and returns the next reply of its stub, if it has one.
    fn take(
        &self,
        scheme: Option<&str>,
        method: Option<&str>,
        names: &[String],
        mut fields: Json,
    ) -> Option<StubReply> {
        (fields["to"], fields["method"]) = (names[0].as_str().into(), method.into());
        let call = Call {
            at: self.clock.elapsed(),
            method: method.map(Into::into),
            names: names.into(),
            fields,
        };
        self.journal.record.lock().calls.push(call);
        let mut stubs = self.stubs.lock();
        let (stub, calls) =
            stubs.iter_mut().find(|(it, _)| takes(&it.endpoint, scheme, method, names))?;
        let reply = stub.replies.get(*calls).or(stub.replies.last());
        *calls += 1;
        reply.cloned()
    }

    fn note(&self, place: &str, what: &str) {
        self.journal.note(self.clock.elapsed(), place, Kind::Call, what);
    }
}

/// Whether a stub with this pattern takes a call. With a `scheme`, it must be written with that one.
fn takes(pattern: &Glob, scheme: Option<&str>, method: Option<&str>, names: &[String]) -> bool {
    (scheme.is_none() || pattern.scheme() == scheme) && pattern.matches_any(method, names)
}

/// The network as one service sees it.
#[derive(Clone)]
pub(super) struct Client {
    pub network: Arc<Network>,
    pub service: usize,
    /// Only in a case with `faults`.
    pub process: Option<Arc<Process>>,
}

impl Client {
    /// What stands in for an endpoint. HTTP is left to its component, and stubbed beneath it.
    pub(super) fn stub_for(&self, uri: &Uri, reach: Reach) -> Option<Delivery> {
        let endpoint = Endpoint::new(self.clone(), uri, reach);
        (endpoint.treatment() == Treatment::Replaced).then(|| Delivery::Awaited(Arc::new(endpoint)))
    }

    /// What stands before a real endpoint, to record its calls and give some of them to a stub.
    pub(super) fn interceptor_for(
        &self,
        uri: &Uri,
        traits: &Traits,
    ) -> Option<Arc<dyn Interceptor>> {
        let endpoint = Endpoint::new(self.clone(), uri, traits.reach);
        match endpoint.treatment() {
            Treatment::Intercepted => Some(Arc::new(endpoint)),
            Treatment::Untouched if traits.link == Some(Link::Queue) => {
                Some(Arc::new(HandOff { process: self.process.clone()?, to: address(uri) }))
            }
            Treatment::Untouched | Treatment::Replaced => None,
        }
    }

    /// Records a request, and gives it to its stub or its service.
    async fn deliver(&self, request: Request<Bytes>) -> Result<Response<Bytes>, NetworkFailure> {
        let Client { network, service, process } = self;
        let (method, uri) = (request.method().to_string(), request.uri().to_string());
        let (to, query) = uri.split_once('?').unwrap_or((&uri, ""));
        let query: Json = form_urlencoded::parse(query.as_bytes()).collect();
        let body = String::from_utf8_lossy(request.body());
        let fields =
            json!({"query": query, "headers": http_fields(request.headers()), "body": body});
        let own_place = process.as_ref().map(|process| process.place());
        let (place, is_shown) =
            own_place.as_deref().map_or_else(|| network.journal.current(), |it| (it, true));
        let stub = network.take(None, Some(&method), &[to.into()], fields);
        let reply = match &stub {
            Some(stub) => http_reply(stub).await,
            None => network.serve(Caller::Service(*service), request).await,
        };
        if let (Ok(reply), true) = (&reply, is_shown || stub.is_some()) {
            network.note(place, &format!("{method} {to} → {}", reply.status().as_u16()));
        }
        reply
    }

    /// The same, unless a fault comes between. A request that does not arrive is not recorded.
    async fn call(&self, request: Request<Bytes>) -> Result<Response<Bytes>, NetworkFailure> {
        let Some(process) = &self.process else { return self.deliver(request).await };
        let to = format!("{} {}", request.method(), request.uri());
        let to = to.split('?').next().unwrap_or_default();
        let fault = process.before_call(Operation::HttpCall, to).await;
        match fault {
            Some(FaultKind::Refused) => Err(NetworkFailure::Refused),
            Some(FaultKind::Unavailable) => {
                let mut reply = Response::default();
                *reply.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
                Ok(reply)
            }
            Some(FaultKind::LostReply) => {
                self.deliver(request).await.and(Err(NetworkFailure::NoResponse))
            }
            Some(FaultKind::Timeout | FaultKind::LateReply) => {
                if fault == Some(FaultKind::LateReply) {
                    self.deliver(request).await?;
                }
                tokio::time::sleep(LONGEST_SILENCE).await;
                Err(NetworkFailure::ReadTimeout)
            }
            _ => self.deliver(request).await,
        }
    }
}

impl Transport for Client {
    fn send(
        &self,
        request: Request<Bytes>,
        connecting: Connecting,
    ) -> BoxFuture<'_, Result<Reply, NetworkFailure>> {
        drop(connecting);
        Box::pin(async move { Ok(self.call(request).await?.map(reply_body)) })
    }
}

/// Makes a point of each message that goes into a queue.
struct HandOff {
    process: Arc<Process>,
    to: String,
}

impl Interceptor for HandOff {
    fn intercept<'a>(&'a self, _: &'a mut Exchange) -> BoxFuture<'a, Result<bool, Fault>> {
        Box::pin(async move {
            self.process.before_call(Operation::HandOff, &self.to).await;
            Ok(false)
        })
    }
}

fn stub_fault(error: &StubError) -> Fault {
    match error {
        StubError::Refused => fault!("java.net.ConnectException", "Connection refused"),
        StubError::Cut => fault!("java.net.SocketException", "Connection reset"),
        StubError::Throws(class, why) => Fault::new(*class, Some(why.clone())),
    }
}

async fn http_reply(stub: &StubReply) -> Result<Response<Bytes>, NetworkFailure> {
    tokio::time::sleep(stub.delay).await;
    let mut reply = match &stub.error {
        None => Response::new(Bytes::from(stub.message.text.clone())),
        Some(StubError::Refused) => return Err(NetworkFailure::Refused),
        Some(StubError::Cut) => return Err(NetworkFailure::NoResponse),
        Some(StubError::Throws(class, why)) => {
            return Err(NetworkFailure::Thrown(*class, why.clone()));
        }
    };
    (*reply.status_mut(), *reply.headers_mut()) = (stub.status, stub.message.http_headers());
    Ok(reply)
}

/// An endpoint, as its stubs and the checks see it.
pub(super) struct Endpoint {
    pub client: Client,
    /// Reports show the first.
    pub names: Vec<String>,
    /// The scheme that its stubs must be written with, if a wider pattern is not to take it.
    pub scheme: Option<&'static str>,
    pub options: Json,
    pub reach: Reach,
    /// Whether checks see the exchange's properties, as code does.
    pub shows_properties: bool,
}

/// What the stage does with the calls to an endpoint.
#[derive(PartialEq)]
enum Treatment {
    /// They go to its component, unseen.
    Untouched,
    /// They go to a stub while there is one, and otherwise to its component.
    Intercepted,
    /// They never reach its component.
    Replaced,
}

impl Endpoint {
    fn new(client: Client, uri: &Uri, reach: Reach) -> Endpoint {
        let (names, options) = (vec![address(uri)], Endpoint::options_of(uri));
        Endpoint { client, names, scheme: None, options, reach, shows_properties: false }
    }

    /// The options of a URI, as checks see them.
    pub(super) fn options_of(uri: &Uri) -> Json {
        let options = uri.options.iter().map(|(name, value)| {
            (name.to_string(), if names_secret(name) { "xxxxxx" } else { &**value })
        });
        options.collect()
    }

    pub(super) fn has_stub(&self) -> bool {
        let stubs = self.client.network.stubs.lock();
        stubs.iter().any(|(stub, _)| takes(&stub.endpoint, self.scheme, None, &self.names))
    }

    /// Records a call, and returns the next reply of its stub, if it has one.
    pub(super) fn record(&self, exchange: &Exchange) -> Option<StubReply> {
        let mut fields = message_fields(exchange);
        fields["variables"] = table_fields(&exchange.variables, str::to_owned);
        if self.shows_properties {
            fields["properties"] = table_fields(&exchange.properties, str::to_owned);
        }
        fields["options"] = self.options.clone();
        self.client.network.take(self.scheme, None, &self.names, fields)
    }

    fn treatment(&self) -> Treatment {
        let Network { stubs, changing_stubs, served, .. } = &*self.client.network;
        let is_it = |pattern: &Glob| pattern.matches_any(None, &self.names);
        match self.reach {
            Reach::Http => Treatment::Untouched,
            Reach::Remote if served.iter().any(is_it) => Treatment::Intercepted,
            Reach::Nothing | Reach::Remote => Treatment::Replaced,
            Reach::Local if changing_stubs.iter().any(is_it) => Treatment::Intercepted,
            Reach::Local if stubs.lock().iter().any(|(stub, _)| is_it(&stub.endpoint)) => {
                Treatment::Replaced
            }
            Reach::Local => Treatment::Untouched,
        }
    }
}

impl Interceptor for Endpoint {
    fn intercept<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<bool, Fault>> {
        Box::pin(async move {
            exchange.load_body()?;
            let Client { network, process, .. } = &self.client;
            // Otherwise its component runs, and has points of its own.
            let is_answered_here = self.reach == Reach::Nothing || self.has_stub();
            let injected = match process.as_ref().filter(|_| is_answered_here) {
                Some(process) => process.before_call(Operation::StubCall, &self.names[0]).await,
                None => None,
            };
            if injected == Some(FaultKind::Refused) {
                return Err(stub_fault(&StubError::Refused));
            }
            let stub = self.record(exchange);
            if injected == Some(FaultKind::LostReply) {
                return Err(stub_fault(&StubError::Cut));
            }
            let Some(stub) = stub else { return Ok(false) };
            if process.is_none() {
                network.note(network.journal.current().0, &self.names[0]);
            }
            tokio::time::sleep(stub.delay).await;
            if let Some(body) = apply_reply(&stub, exchange)? {
                exchange.message.set_body(body);
            }
            Ok(true)
        })
    }
}

impl Producer for Endpoint {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            if self.intercept(exchange).await? || self.reach == Reach::Nothing {
                return Ok(());
            }
            let network = &self.client.network;
            // A case that takes a stub away means the server to be down.
            if network.may_stub(None, &self.names) {
                return Err(fault!(
                    "java.net.ConnectException",
                    "There is no network under test, and no stub for this"
                ));
            }
            let language = network.language;
            let reason = translated!(
                language,
                "there is no network under test",
                "no hay red en las pruebas"
            );
            Err(network.journal.spoil(missing_stub(&self.names[0], &reason, "{}", language)))
        })
    }
}

/// Throws a stub's error, or else sets all that it sets but the body, which it returns.
pub(super) fn apply_reply(
    stub: &StubReply,
    exchange: &mut Exchange,
) -> Result<Option<Value>, Fault> {
    if let Some(error) = &stub.error {
        return Err(stub_fault(error));
    }
    let value_of = |json: &Json| value::json::parse(json.to_string().as_bytes());
    set_headers(&stub.message, exchange);
    for (name, json) in &stub.variables {
        Variable::named(name).set(exchange, value_of(json)?)?;
    }
    for (name, json) in &stub.properties {
        exchange.properties.set(&Name::new(name.value().clone()), value_of(json)?);
    }
    stub.message.body.as_ref().map(value_of).transpose()
}

/// Puts a suite's headers on an exchange.
pub(super) fn set_headers(message: &Message, exchange: &mut Exchange) {
    for (name, value) in &message.headers {
        exchange.message.headers.set(&Name::new(name.value().clone()), value.value().clone());
    }
}

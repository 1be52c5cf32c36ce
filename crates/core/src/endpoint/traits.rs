//! What a component declares about itself. Loading, lint, the graph and the grader ask these
//! traits, and never look at a scheme.

use super::{DataPolicy, Feature};
use crate::options::{Millis, Uri};

/// The facts about a component that hold whether or not its endpoint loads.
///
/// Start from [`Traits::REMOTE`] or [`Traits::LOCAL`], which claim nothing, and set what holds.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// What its endpoints reach, which decides what `arriero test` puts in their place.
    pub reach: Reach,
    /// The feature with the client that all of its endpoints need, if there is one.
    pub feature: Option<&'static Feature>,
    /// How it leads to another route of the application, if it does.
    pub link: Option<Link>,
    /// Whether it runs code or routes of the user's, which may do anything to a message.
    pub runs_code: bool,
    /// Whether `run --stub` leaves it as it is, as Camel's launcher does.
    pub is_never_stubbed: bool,
    /// What message data may choose in a dynamic address. By default, what follows a written prefix.
    pub data_policy: DataPolicy,
    /// If it cannot stand in a dynamic address at all, what to write instead.
    pub instead_of_dynamic: Option<&'static str>,

    /// Whether its consumer fetches its own input, rather than being handed it. Only such a
    /// consumer can be stopped and started again, or can take what another is still working on.
    pub fetches_input: bool,
    /// Whether two routes cannot read from the same path, unless they set `multipleConsumers`.
    pub has_one_consumer: bool,
    /// Whether its consumer takes a failed file again on every poll.
    pub rereads_failed_files: bool,
    /// Whether its consumer sends the last body back as it is, with no binding to JSON.
    pub replies_with_raw_body: bool,
    /// Whether it is a bean, which Camel polls in a `from` though its catalog lists no consumer.
    pub is_polled_bean: bool,
    /// What is known of a message as its consumer makes it.
    pub arrival: fn(&Uri) -> Arrival,
    /// The time between two messages of its consumer, if it makes them by the clock without end.
    pub period: fn(&Uri) -> Option<Millis>,

    /// What its producer needs the body to be.
    pub input: fn(&Uri) -> Input,
    /// What its producer leaves in the message.
    pub reply: fn(&Uri) -> Reply,
    /// What can make its producer fail.
    pub fails: Fails,
    /// Whether `${…}` in its path is evaluated, or else refused, even in a plain `to`.
    pub reads_simple_in_path: bool,
    /// Whether its producer makes an HTTP call to a URL that its URI does not spell.
    pub calls_api: bool,
    /// Whether its path is the name of a bean.
    pub names_a_bean: bool,
    /// Whether its producer starts and stops routes, by the options `routeId` and `action`.
    pub controls_routes: bool,
    /// Where its producer finds an SQL statement, if it runs one.
    pub sql: Option<SqlSource>,
}

impl Traits {
    /// A component that needs a server, and of which nothing more is known.
    pub const REMOTE: Traits = Traits {
        reach: Reach::Remote,
        feature: None,
        link: None,
        runs_code: false,
        is_never_stubbed: false,
        data_policy: DataPolicy::AFTER_PREFIX,
        instead_of_dynamic: None,
        fetches_input: false,
        has_one_consumer: false,
        rereads_failed_files: false,
        replies_with_raw_body: false,
        is_polled_bean: false,
        arrival: |_| Arrival::UNKNOWN,
        period: |_| None,
        input: |_| Input::Anything,
        reply: |_| Reply::Unknown,
        fails: Fails::Rarely,
        reads_simple_in_path: false,
        calls_api: false,
        names_a_bean: false,
        controls_routes: false,
        sql: None,
    };

    /// A component that needs no server, and of which nothing more is known.
    pub const LOCAL: Traits = Traits { reach: Reach::Local, ..Traits::REMOTE };

    /// A component that runs the user's own code, such as one that Java code declares.
    pub const USER_CODE: Traits = Traits { runs_code: true, ..Traits::REMOTE };

    /// Whether its producer runs the route that reads from the same path, on the same task.
    pub fn is_call(&self) -> bool {
        self.link == Some(Link::Call)
    }

    /// Whether its producer puts the message in a queue of this process.
    pub fn is_queue(&self) -> bool {
        self.link == Some(Link::Queue)
    }

    /// Whether its producer leads to the routes that read from the same scheme and path.
    pub fn links_by_name(&self) -> bool {
        self.is_call() || self.is_queue()
    }

    /// Whether its URI is the URL of an HTTP call.
    pub fn calls_http(&self) -> bool {
        self.reach == Reach::Http
    }
}

/// What an endpoint reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// This process, its files, or a database or port that a suite supplies. It runs under test.
    Local,
    /// The URL in its URI. It runs under test, and a stub answers in place of the network.
    Http,
    /// Nothing: it stands where a real endpoint will be. A suite can check its calls with no stub.
    Nothing,
    /// Some other server. Under test its producer needs a stub, and its consumer does not start.
    Remote,
}

/// How an endpoint leads to another route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    /// It runs the route that reads from the same path, as `direct` does.
    Call,
    /// It queues the message for the routes that read from the same path, as `seda` does.
    Queue,
    /// It runs a route that is made for it from a template, as `kamelet` does.
    Template,
}

/// What is known of a new message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival {
    pub body: ArrivingBody,
    /// Whether every header is one of Camel's own, and none comes from the sender.
    pub has_only_camel_headers: bool,
    /// Whether a client waits for the reply.
    pub is_awaited: bool,
    /// Whether it has `CamelHttp*` headers that would send a later HTTP call elsewhere.
    pub redirects_http_calls: bool,
}

impl Arrival {
    /// A message of which nothing is known.
    pub const UNKNOWN: Arrival = Arrival {
        body: ArrivingBody::Unknown,
        has_only_camel_headers: false,
        is_awaited: false,
        redirects_http_calls: false,
    };

    /// A message with no body.
    pub const EMPTY: Arrival = Arrival { body: ArrivingBody::Null, ..Arrival::UNKNOWN };

    /// The tick of a timer: no body, and no header but Camel's.
    pub const TICK: Arrival = Arrival { has_only_camel_headers: true, ..Arrival::EMPTY };

    /// The content of a file or a stream, with no header but Camel's.
    pub const CONTENT: Arrival = Arrival { body: ArrivingBody::Text, ..Arrival::TICK };

    /// A file, with no header but Camel's.
    pub const FILE: Arrival = Arrival { body: ArrivingBody::File, ..Arrival::TICK };
}

/// The body of a new message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArrivingBody {
    Unknown,
    Null,
    /// Text or bytes.
    Text,
    /// A file, which is not text until a step converts it.
    File,
    /// A stream.
    Stream,
    /// A stream, or a map if a form was posted.
    StreamOrForm,
}

/// What a producer needs the body to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Anything,
    /// Text or bytes, and not a map or a list.
    Bytes,
    /// Text that it parses, so there must be some.
    Document,
}

/// What a producer leaves in the message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    /// The body stays as it was, and any new header is Camel's own.
    Unchanged,
    /// The body becomes text.
    Text,
    /// The body becomes a value of any kind.
    Value,
    /// The body and the headers become those of an HTTP response.
    HttpResponse,
    /// The body becomes a list of rows, if the statement gives rows.
    Rows,
    /// The body becomes rows that can be read only once, if the statement gives rows.
    RowStream,
    /// The body becomes one row or one value, if the statement gives rows.
    OneRow,
    /// The body and the headers may become anything.
    Unknown,
}

/// What can make a producer fail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fails {
    /// Nothing: it only logs.
    Never,
    /// Trouble with a disk or a server, but not the message itself.
    Rarely,
    /// A message with bad data, however often it is tried.
    OnBadData,
}

/// Where a producer finds its SQL statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SqlSource {
    /// In its path or its option `query`, with parameters such as `:#name`.
    Uri,
    /// In the body of the message.
    Body,
}

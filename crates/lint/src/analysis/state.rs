//! What is known of a message at one point of a route, whichever way it came.

use arriero_syntax::source::Span;

use super::body::Body;
use super::names::{Key, KeySet};

/// Something that holds on every path, with the place that made it so.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Fact<T = ()> {
    /// As it was when the route was called. Only the summary of a route holds this.
    #[default]
    Inherited,
    Known(T, Span),
    /// As it was on some paths, and this on the others. Only a summary holds this either.
    InheritedOr(T, Span),
    Unknown,
}

/// What a [`Fact`] can say.
pub(crate) trait Join: Copy + PartialEq {
    /// What holds where a path with this meets one with `other`.
    fn join(self, other: Self) -> Self;
}

impl Join for () {
    fn join(self, (): ()) {}
}

impl<T: Join> Fact<T> {
    pub(crate) fn known(self) -> Option<(T, Span)> {
        match self {
            Fact::Known(value, span) => Some((value, span)),
            _ => None,
        }
    }

    fn join(&mut self, other: Fact<T>) {
        use Fact::*;
        *self = match (*self, other) {
            (Unknown, _) | (_, Unknown) => Unknown,
            (Inherited, Inherited) => Inherited,
            (Known(own, span), Known(other, _)) => Known(own.join(other), span),
            (Inherited, Known(it, span) | InheritedOr(it, span))
            | (Known(it, span) | InheritedOr(it, span), Inherited) => InheritedOr(it, span),
            (Known(own, span) | InheritedOr(own, span), Known(it, _) | InheritedOr(it, _)) => {
                InheritedOr(own.join(it), span)
            }
        }
    }

    fn then(&mut self, later: Fact<T>) {
        match later {
            Fact::Inherited => {}
            Fact::InheritedOr(value, span) => self.join(Fact::Known(value, span)),
            _ => *self = later,
        }
    }
}

/// The default is the state of a summary before its first step: nothing has changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub body: Fact<Body>,
    /// The `CamelHttp*` headers of an incoming request are still there.
    pub request: Fact,
    /// A client is waiting for the reply.
    pub awaited: Fact,
    /// Every header was set by a step, or by Camel under a name of its own.
    pub own_headers: Fact,
    /// The names that are set on some path.
    pub set: KeySet,
    /// The names in `set` that were set since the innermost `split` began.
    pub set_in_part: KeySet,
    /// The names whose last value stayed behind in the parts of a `split`.
    pub lost: KeySet,
    /// Something has run that may have set any name.
    pub may_have_any_name: bool,
    /// No message gets here.
    pub is_unreachable: bool,
}

impl State {
    /// A message of which nothing is known.
    pub(crate) fn unknown() -> State {
        State { may_have_any_name: true, ..State::fresh() }
    }

    /// A new exchange, with no variables or properties.
    pub(crate) fn fresh() -> State {
        let request = Fact::Unknown;
        let awaited = Fact::Unknown;
        let own_headers = Fact::Unknown;
        State { body: Fact::Unknown, request, awaited, own_headers, ..State::default() }
    }

    /// What the body is and what made it so, if some message gets here.
    pub(crate) fn known_body(&self) -> Option<(Body, Span)> {
        self.body.known().filter(|_| !self.is_unreachable)
    }

    pub(crate) fn write(&mut self, key: Key) {
        self.set.set(key, true);
        self.set_in_part.set(key, true);
        self.lost.set(key, false);
    }

    /// Takes in another path to the same point.
    pub(crate) fn join(&mut self, other: &State) {
        if self.is_unreachable && !other.is_unreachable {
            let unreachable = std::mem::replace(self, other.clone());
            self.join(&unreachable);
            return;
        }
        self.join_names(other);
        if !other.is_unreachable {
            self.lost.add_all(&other.lost);
            self.body.join(other.body);
            self.request.join(other.request);
            self.awaited.join(other.awaited);
            self.own_headers.join(other.own_headers);
        }
    }

    /// Takes in only what may have been set on another path.
    pub(crate) fn join_names(&mut self, other: &State) {
        self.set.add_all(&other.set);
        self.set_in_part.add_all(&other.set_in_part);
        self.may_have_any_name |= other.may_have_any_name;
    }

    /// Goes on through a route, given its summary.
    pub(crate) fn then(&mut self, summary: &State) {
        self.join_names(summary);
        self.lost.remove_all(&summary.set);
        self.lost.add_all(&summary.lost);
        self.body.then(summary.body);
        self.request.then(summary.request);
        self.awaited.then(summary.awaited);
        self.own_headers.then(summary.own_headers);
        self.is_unreachable |= summary.is_unreachable;
    }
}

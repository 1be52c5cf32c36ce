//! Who set a header.

/// Who set a header. It decides where a credential may go, and whether the header may steer a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A step or a component. Setting a header again, even to the same value, makes it the route's.
    #[default]
    Route,
    /// A step set it, and it has since been sent as a secret in an HTTP call.
    SentInCall,
    /// The caller, in the request that started the exchange.
    Request,
    /// The caller, as a parameter of the query or a field of a form.
    Parameter,
    /// Whoever wrote the record that started the exchange.
    Record,
    /// A server that the route called.
    Reply,
    /// A server that the route passed its own caller's request on to.
    BridgedReply,
}

impl Origin {
    /// Whether it arrived as a header of an HTTP request or reply.
    pub fn is_http_header(self) -> bool {
        matches!(self, Origin::Request | Origin::Reply | Origin::BridgedReply)
    }

    /// Whether the routes chose the value.
    pub fn is_route(self) -> bool {
        matches!(self, Origin::Route | Origin::SentInCall)
    }
}

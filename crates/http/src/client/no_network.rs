//! What stands in for the network in a build without the HTTP client.

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Context;
use arriero_core::value::Fault;
use bytes::Bytes;
use http::Request;

use super::transport::{Connecting, NetworkFailure, Reply, Transport};
use super::{Connection, FEATURE};

/// Fails every call. `arriero test` puts its own [`Transport`] in this one's place.
pub(super) struct Network;

impl Network {
    pub(super) fn new(_: &Context) -> Network {
        Network
    }

    pub(super) fn by(_: &Connection, _: &Context) -> Result<Network, Fault> {
        Ok(Network)
    }
}

impl Transport for Network {
    fn send(
        &self,
        _: Request<Bytes>,
        _: Connecting,
    ) -> BoxFuture<'_, Result<Reply, NetworkFailure>> {
        let class = FEATURE.fault().class();
        Box::pin(async move { Err(NetworkFailure::Thrown(class, FEATURE.absence().into())) })
    }
}

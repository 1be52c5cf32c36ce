//! Reads topics as members of a group. An offset is committed only after its exchange, and every
//! copy that it handed to a queue, has ended.

mod endpoint;
#[cfg(feature = "client")]
mod group;
#[cfg(feature = "client")]
mod group_calls;
mod group_client;
mod manual_commit;
mod member;
mod offsets;
mod partitions;
#[cfg(feature = "client")]
mod probe;
mod progress;
mod record;

use std::sync::Arc;

use arriero_core::difference::{self, Difference};
use arriero_core::endpoint::{ConsumerConfig, Inlet, Wiring};
use arriero_core::value::Fault;
use arriero_runtime::driver::drive;
use arriero_runtime::operation_hook::OperationHook;
use ecow::EcoString;

pub(crate) use self::endpoint::{ConsumerEndpoint, load};
pub(crate) use self::group_client::{Commit, Committer, GroupClient, KnownOffsets, Rebalance};
use self::member::Member;
pub(crate) use self::partitions::TopicPartition;
pub(crate) use self::record::{RawRecord, Record};
use super::memory::{MemoryBroker, MemoryMember};

impl ConsumerConfig for ConsumerEndpoint {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let name = self.options.group.clone().unwrap_or_else(|| {
            let bytes = wiring.context.random(|random| random.u128(..)).to_be_bytes();
            uuid::Builder::from_random_bytes(bytes).into_uuid().to_string().into()
        });
        for _ in 0..self.options.members {
            match wiring.find::<MemoryBroker>() {
                Some(broker) => {
                    let hook = OperationHook::of(wiring);
                    let group = MemoryMember::new(broker, name.clone(), self.clone(), hook);
                    drive(Member::new(self.clone(), group, wiring), inlet.clone(), wiring);
                }
                None => drive_on_network(&self, &name, &inlet, wiring)?,
            }
        }
        Ok(())
    }

    fn difference_on_failure(&self) -> Option<&'static Difference> {
        self.options.breaks_on_error.is_none().then_some(&difference::KAFKA_FAILED_RECORD)
    }
}

#[cfg(feature = "client")]
fn drive_on_network(
    endpoint: &Arc<ConsumerEndpoint>,
    name: &EcoString,
    inlet: &Inlet,
    wiring: &Wiring,
) -> Result<(), Fault> {
    let group = group::Group::connect(&endpoint.properties, name, &wiring.context)?;
    let health = inlet.health_check(wiring);
    if let Some(topic) = endpoint.topics.first().filter(|_| health.is_on()) {
        wiring.lifecycle.spawn(probe::watch(Arc::downgrade(group.client()), topic.clone(), health));
    }
    drive(Member::new(endpoint.clone(), group, wiring), inlet.clone(), wiring);
    Ok(())
}

#[cfg(not(feature = "client"))]
fn drive_on_network(
    _: &Arc<ConsumerEndpoint>,
    _: &EcoString,
    _: &Inlet,
    _: &Wiring,
) -> Result<(), Fault> {
    Err(crate::FEATURE.fault())
}

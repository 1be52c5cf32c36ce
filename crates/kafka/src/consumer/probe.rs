//! Finds out whether a broker still answers. The client reconnects by itself, so no read fails.

use std::sync::Weak;
use std::time::Duration;

use arriero_core::endpoint::HealthCheck;
use ecow::EcoString;
use rdkafka::consumer::Consumer;
use rdkafka::types::RDKafkaErrorCode;

use super::group::Client;
use crate::{client, faults};

const INTERVAL: Duration = Duration::from_secs(5);

/// Asks about `topic` now and then, for as long as the member has its client.
pub(super) async fn watch(member: Weak<Client>, topic: EcoString, health: HealthCheck) {
    while let Some(member) = member.upgrade() {
        let topic = topic.clone();
        let ask = move || {
            let once = || client::topic_error(member.client(), &topic);
            // One slow answer is no outage.
            once().or_else(|_| once()).or_else(|_| once())
        };
        match tokio::task::spawn_blocking(ask).await {
            Ok(Ok(_)) => health.succeed(),
            Ok(Err(error)) => {
                let code = error.rdkafka_error_code().unwrap_or(RDKafkaErrorCode::AllBrokersDown);
                health.fail(&faults::of_code(code, "No broker answers"));
            }
            Err(_) => return,
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

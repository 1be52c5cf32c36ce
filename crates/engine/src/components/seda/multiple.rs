//! `multipleConsumers`: each route that reads a queue gets a copy of every message.

use std::collections::HashMap;
use std::sync::Arc;

use arriero_core::endpoint::{Inlet, Wiring};
use futures_util::future::join_all;
use parking_lot::Mutex;

use super::Queue;
use crate::BeforeBackgroundWork;

type Readers = Arc<Mutex<Vec<Inlet>>>;

/// The routes that read each queue, by its number.
#[derive(Default)]
struct Subscriptions(Mutex<HashMap<u32, Readers>>);

/// Adds a route to those that read `queue`. The first one starts the tasks that serve them all.
pub(super) fn subscribe(queue: &Arc<Queue>, inlet: Inlet, tasks: u16, wiring: &Wiring) {
    let subscriptions = wiring.shared::<Subscriptions>();
    let mut by_queue = subscriptions.0.lock();
    let readers = by_queue.entry(queue.number).or_insert_with(|| {
        let readers = Readers::default();
        for _ in 0..tasks {
            wiring.lifecycle.spawn(broadcast(queue.clone(), readers.clone(), wiring.find()));
        }
        readers
    });
    readers.lock().push(inlet);
}

async fn broadcast(queue: Arc<Queue>, readers: Readers, hook: Option<Arc<BeforeBackgroundWork>>) {
    let mut inlets = Vec::new();
    while let Some(mut queued) = queue.receive().await {
        if let Some(hook) = &hook {
            hook.0().await;
        }
        if inlets.is_empty() {
            inlets.clone_from(&readers.lock());
        }
        let Some(mut exchange) = queued.take_wanted() else { continue };
        let hooks = exchange.work.hooks.take();
        let runs = inlets.iter().map(|inlet| {
            let mut copy = exchange.correlated_fork();
            async move {
                inlet.process_bridged(&mut copy).await;
                copy.fault
            }
        });
        let fault = join_all(runs).await.into_iter().flatten().next();
        if let Some(hooks) = hooks {
            exchange.fault = fault;
            hooks.run(&mut exchange).await;
        }
        if let Some(reply) = queued.reply.take() {
            reply.send(exchange).ok();
        }
    }
}

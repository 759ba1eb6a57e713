//! The faults. Each begins at its own point in the load, so all fall under load on any machine, and they overlap.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{LocalBoxFuture, join_all, select_all};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::load::Load;
use super::node::Node;
use super::outside::Outside;
use crate::cluster::failing::refuse_writes;
use crate::cluster::server::Server;
use crate::harness::Folder;

/// Every other kind of fault comes once for this many kills.
const KILLS_PER_ROUND: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Kill,
    Freeze,
    DatabaseCrash,
    DatabaseRestart,
    RefusedWrites,
    DeadReceiver,
    /// One node gets a new file, and the others keep theirs.
    Reload,
    /// Each node in turn is stopped in order, and started with a new file.
    RollingRestart,
}

/// Holds the first config.
struct Variants(String);

impl Variants {
    /// It has other timers, and a vendor that the first lacks, which some put first for notices.
    fn config_like(&self, random: &mut fastrand::Rng) -> String {
        let minutes = random.u8(20..40);
        let sms = self.0.lines().find(|line| line.starts_with("vendors.sms ")).unwrap();
        let config = self.0.replace("safe_to_repeat", &format!("deadline = '{minutes}m', safe_to_repeat"));
        let config = config.replace("every = '1s'", &format!("every = '{}ms'", random.u16(500..1500)));
        let vendors = if random.bool() { "['new-sms', 'sms'," } else { "['sms'," };
        config.replace("['sms',", vendors) + &sms.replace("vendors.sms", "vendors.new-sms")
    }
}

/// Each part suffers one fault at a time.
pub struct Stage {
    nodes: Vec<Mutex<Node>>,
    folder: Arc<Folder>,
    server: Mutex<Option<Server>>,
    outside: Mutex<Arc<Outside>>,
    variants: Variants,
}

impl Stage {
    pub async fn start(folders: Vec<Folder>, server: Option<Server>, outside: Arc<Outside>) -> Self {
        let folders: Vec<Arc<Folder>> = folders.into_iter().map(Arc::new).collect();
        let nodes = join_all(folders.iter().map(|folder| Node::start(folder.clone()).map(Mutex::new))).await;
        Self {
            nodes,
            folder: folders[0].clone(),
            server: Mutex::new(server),
            variants: Variants(outside.config()),
            outside: Mutex::new(outside),
        }
    }

    /// Returns when all is mended again, with how many of each there were.
    pub async fn play(&self, seed: u64, kills: usize, load: &Load) -> BTreeMap<Fault, usize> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut round = vec![Fault::Freeze, Fault::RefusedWrites, Fault::DeadReceiver, Fault::RollingRestart];
        if self.server.lock().await.is_some() {
            round.extend([Fault::DatabaseCrash, Fault::DatabaseRestart]);
        }
        let mut faults = [
            vec![Fault::Kill; kills],
            vec![Fault::Reload; kills.div_ceil(2)],
            round.repeat(kills.div_ceil(KILLS_PER_ROUND)),
        ]
        .concat();
        random.shuffle(&mut faults);

        let mark = |index: usize| load.total * (index + 1) / (faults.len() + 1);
        let (mut under_way, mut counts) = (FuturesUnordered::new(), BTreeMap::new());
        for (index, &fault) in faults.iter().enumerate() {
            load.allow(mark(index + 1));
            let mut next = Box::pin(load.reached(mark(index)).then(|()| self.prepare(fault, &mut random)));
            let fault_itself = loop {
                tokio::select! {
                    prepared = &mut next => break prepared,
                    Some(()) = under_way.next() => {}
                }
            };
            under_way.push(fault_itself);
            *counts.entry(fault).or_default() += 1;
        }
        under_way.count().await;
        counts
    }

    /// Waits until the fault's victim is free, and gives the fault.
    async fn prepare(&self, fault: Fault, random: &mut fastrand::Rng) -> LocalBoxFuture<'_, ()> {
        let lasting = Duration::from_millis(random.u64(500..2000));
        match fault {
            Fault::RollingRestart => {
                let config = self.variants.config_like(random);
                async move {
                    for node in &self.nodes {
                        node.lock().await.restart_with(&config).await;
                    }
                }
                .boxed_local()
            }
            Fault::Kill | Fault::Freeze | Fault::Reload => {
                let mut nodes: Vec<_> = self.nodes.iter().map(|node| Box::pin(node.lock())).collect();
                random.shuffle(&mut nodes);
                let (mut node, ..) = select_all(nodes).await;
                let config = self.variants.config_like(random);
                async move {
                    match fault {
                        Fault::Kill => node.kill_and_restart().await,
                        Fault::Reload => node.reload_with(&config),
                        _ => node.freeze_and_thaw().await,
                    }
                }
                .boxed_local()
            }
            Fault::DatabaseCrash | Fault::DatabaseRestart => {
                let server = self.server.lock().await;
                async move {
                    let server = server.as_ref().unwrap();
                    server.stop(if fault == Fault::DatabaseCrash { "immediate" } else { "fast" }).await;
                    server.start().await;
                }
                .boxed_local()
            }
            Fault::RefusedWrites => {
                let server = self.server.lock().await;
                async move {
                    refuse_writes(&self.folder, true).await;
                    sleep(lasting).await;
                    refuse_writes(&self.folder, false).await;
                    drop(server);
                }
                .boxed_local()
            }
            Fault::DeadReceiver => {
                let outside = self.outside.lock().await;
                async move {
                    outside.receiver.stop().await;
                    sleep(lasting * 2).await;
                    outside.receiver.start();
                }
                .boxed_local()
            }
        }
    }
}

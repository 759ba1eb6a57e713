//! What the outbox cannot say: that the database fails, and that this node is alive. With no database the nodes cannot
//! agree on who speaks, so each speaks for itself.

use std::sync::Arc;
use std::time::Duration;

use axum::http::Request;
use seawall_api::Time;
use seawall_api::reports::{Alert, AlertKind};
use seawall_policy::Ms;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

use super::deliver::GIVE_UP_AFTER;
use super::message::page;
use super::{Courier, LOOK_EVERY};
use crate::config::alerts::Channel;
use crate::engine::Engine;
use crate::node::Node;
use crate::store::Db;
use crate::store::reports::alerts;
use crate::view;

/// A restart of the database, or a switch to its standby, wakes nobody.
const FAILING_FOR: Duration = Duration::from_secs(5);
const WORKING_FOR: Duration = Duration::from_secs(5);

pub async fn watch_self(db: &Db, node: Arc<Node>, engine: Engine) -> anyhow::Result<impl Future<Output = ()> + use<>> {
    let (db, courier) = (db.clone(), Courier::new(db).await?);
    Ok(async move {
        tokio::join!(watch_database(&db, &node, &engine, &courier), beat(&node, &engine, &courier));
    })
}

async fn watch_database(db: &Db, node: &Node, engine: &Engine, courier: &Courier) {
    loop {
        let began_at = lasts(FAILING_FOR, || !engine.is_committing()).await;
        let (config, kind) = (node.config(), AlertKind::DatabaseDown);
        let alert = Alert {
            id: format!("{}-{}", node.name, began_at.0),
            kind,
            subject: "Seawall".to_owned(),
            text: view::alerts::database_down(&node.name),
            path: page(kind, ""),
            began_at,
            ended_at: None,
            ending: None,
        };
        let news = watch::Sender::new(alert.clone());
        for channel in &config.alerts {
            tokio::spawn(tell(courier.clone(), channel.clone(), config.public_url.clone(), news.subscribe()));
        }
        let ended_at = lasts(WORKING_FOR, || engine.is_committing()).await;
        let ending = view::alerts::database_back(&node.name);
        news.send_replace(Alert { ended_at: Some(ended_at), ending: Some(ending.clone()), ..alert.clone() });
        if let Err(error) = record(db, &alert, ended_at, &ending).await {
            tracing::warn!(%error, "the list of past alerts lacks this failure of the database");
        }
    }
}

/// Returns when it became so, once it has been so for that long.
async fn lasts(length: Duration, is_so: impl Fn() -> bool) -> Time {
    let mut since = None;
    loop {
        sleep(LOOK_EVERY).await;
        since = is_so().then(|| since.unwrap_or_else(Instant::now));
        if let Some(lasted) = since.map(|since| since.elapsed()).filter(|lasted| *lasted >= length) {
            return Time(jiff::Timestamp::now().as_millisecond() - lasted.as_millis() as Ms);
        }
    }
}

/// The beginning, and then the end.
async fn tell(courier: Courier, channel: Channel, public_url: String, mut news: watch::Receiver<Alert>) {
    let send = async |alert: Alert| {
        let (body, mut failures) = (courier.body(&channel, &alert, &public_url), 0);
        while let Err(refused) = courier.post(&channel, body.clone()).await {
            failures += 1;
            sleep(Duration::from_millis(refused.delay(failures) as u64)).await;
        }
    };
    let (patience, beginning) = (Duration::from_millis(GIVE_UP_AFTER as u64), news.borrow().clone());
    if timeout(patience, send(beginning)).await.is_ok() && news.changed().await.is_ok() {
        let end = news.borrow().clone();
        _ = timeout(patience, send(end)).await;
    }
}

async fn record(db: &Db, alert: &Alert, ended_at: Time, ending: &str) -> sqlx::Result<()> {
    let (watched, mut tx) = ((alert.kind, alert.subject.clone()), db.write().await?);
    alerts::begin(&mut tx, &watched, &alert.text, &alert.path, &[], alert.began_at.0).await?;
    alerts::end(&mut tx, &watched, ended_at.0, ending).await?;
    tx.commit().await
}

async fn beat(node: &Node, engine: &Engine, courier: &Courier) {
    let (mut called_at, mut was_failing) = (None::<Instant>, false);
    loop {
        sleep(LOOK_EVERY / 5).await;
        let config = node.config();
        let is_up = engine.is_committing() && config.lacks.is_empty() && !engine.draining().is_cancelled();
        let Some(heartbeat) = config.heartbeat.as_ref().filter(|_| is_up) else { continue };
        let is_due = called_at.is_none_or(|at| at.elapsed() >= Duration::from_millis(heartbeat.every as u64));
        let Some(request) =
            heartbeat.url.as_ref().filter(|_| is_due).and_then(|url| Request::get(url.as_str()).body(Vec::new()).ok())
        else {
            continue;
        };
        called_at = Some(Instant::now());
        let failure = match courier.client.fetch(request).await {
            Ok(reply) => (!reply.status().is_success()).then(|| format!("HTTP {}", reply.status().as_u16())),
            Err(why) => Some(why),
        };
        if let Some(error) = failure.as_ref().filter(|_| !was_failing) {
            tracing::warn!(error, "the heartbeat's monitor did not take a call");
        }
        was_failing = failure.is_some();
    }
}

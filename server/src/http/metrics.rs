//! Prometheus metrics. They come from the database, so every node reports the same figures for the whole installation.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::{Metric, Registry};
use seawall_api::{Attention, Breaker, Flow, FlowHealth, Outcome, Vendor, VendorHealth};
use seawall_policy::tally::{Tallies, Tally};
use serde::Serialize;
use strum::IntoEnumIterator;

use super::{AppState, Result, Viewer, snapshots};
use crate::store::rollups::{self, LIFETIME, Of};
use crate::store::{self, Tx};

/// Flows' and vendors' names hold nothing that a label would have to escape.
type Labels = Vec<(&'static str, String)>;

pub async fn get(state: AppState, _: Viewer) -> Result<impl IntoResponse> {
    let snapshot = snapshots::current(&state).await?;
    let mut metrics = Metrics { registry: Registry::with_prefix("seawall"), ..Metrics::default() };
    let is_writable = state.engine.is_committing();
    metrics.flag("database_writable", "Whether this node committed its latest batch", &[], is_writable);

    let tx = &mut state.db.read().await?;
    let (damaged, _) = store::damage::register::open(tx, 1).await?;
    metrics.gauge("damaged_rows", "Stored rows that cannot be read, and are not dismissed", &[], damaged as f64);
    snapshot.overview.attention.iter().for_each(|item| metrics.condition(item));
    let pending = store::shared::global(tx).await?.tallies;
    for flow in &snapshot.overview.flows {
        metrics.flow(flow, &lifetime_total(tx, &pending, Of::Flow(&flow.name)).await?);
    }
    for vendor in &snapshot.overview.vendors {
        metrics.vendor(vendor, &lifetime_total(tx, &pending, Of::Vendor(&vendor.name)).await?);
    }
    let mut text = String::new();
    encode(&mut text, &metrics.registry).expect("writing to a string cannot fail");
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}

async fn lifetime_total(tx: &mut Tx, pending: &Tallies, of: Of<'_>) -> sqlx::Result<Tally> {
    Ok(Tally::sum(rollups::read(tx, pending, of, LIFETIME, 0..1).await?.values()))
}

#[derive(Default)]
struct Metrics {
    registry: Registry,
    gauges: BTreeMap<&'static str, Family<Labels, Gauge<f64, AtomicU64>>>,
    counters: BTreeMap<&'static str, Family<Labels, Counter>>,
}

impl Metrics {
    fn condition(&mut self, item: &Attention) {
        let (kind, level) = (word(item.kind), word(item.level));
        let [flow, vendor] = [&item.flow, &item.vendor].map(|name| name.as_deref().unwrap_or_default());
        let labels = [("kind", kind.as_str()), ("level", &level), ("flow", flow), ("vendor", vendor)];
        self.gauge("condition", "1 for each thing that is wrong now", &labels, 1.0);
    }

    fn flow(&mut self, flow: &Flow, total: &Tally) {
        let of = ("flow", flow.name.as_str());
        for health in FlowHealth::iter() {
            let labels = [of, ("health", &word(health))];
            self.flag("flow_health", "1 for the flow's present health", &labels, flow.health == health);
        }
        for (state, count) in &flow.counts {
            self.gauge("processes", "Stored processes", &[of, ("state", state.as_str())], *count as f64);
        }
        self.gauge(
            "scheduled_processes",
            "Queued processes whose time has not come",
            &[of],
            flow.backlog.scheduled as f64,
        );
        self.gauge("stuck_processes", "Processes marked as stuck", &[of], flow.stuck as f64);
        let oldest = flow.backlog.oldest_wait_ms.unwrap_or(0) as f64 / 1000.0;
        self.gauge("oldest_queued_seconds", "Age of the oldest queued process", &[of], oldest);
        let undelivered = flow.receiver.as_ref().map_or(0, |receiver| receiver.undelivered);
        self.gauge("undelivered_processes", "Processes whose publication is not delivered", &[of], undelivered as f64);
        self.counter("accepted", "Processes accepted, each scheduled one at its time", &[of], total.arrived);
        self.counter("finished", "Processes that reached a final state", &[of], total.finished);
        self.counter("sla_met", "Processes that met the SLA", &[of], total.met);
        self.counter("sla_missed", "Processes that missed the SLA", &[of], total.all_missed());
    }

    fn vendor(&mut self, vendor: &Vendor, total: &Tally) {
        let of = ("vendor", vendor.name.as_str());
        for health in VendorHealth::iter() {
            let labels = [of, ("health", &word(health))];
            self.flag("vendor_health", "1 for the vendor's present health", &labels, vendor.health == health);
        }
        for (state, name) in [(Breaker::Closed, "closed"), (Breaker::Open, "open"), (Breaker::HalfOpen, "half_open")] {
            self.flag("breaker", "1 for the breaker's present state", &[of, ("state", name)], vendor.breaker == state);
        }
        self.flag("paused", "1 while the vendor is paused", &[of], vendor.paused);
        self.gauge("calls_in_flight", "Attempts in flight", &[of], vendor.in_flight.into());
        self.gauge("pool_size", "Attempts that may be in flight now", &[of], vendor.pool.size.into());
        self.gauge("pool_max", "The most that the pool may grow to", &[of], vendor.pool.max.into());
        for (name, latency) in [("latency_p50_seconds", vendor.p50_ms), ("latency_p95_seconds", vendor.p95_ms)] {
            let seconds = latency.map_or(f64::NAN, |ms| ms as f64 / 1000.0);
            self.gauge(name, "Of attempts in the last minute", &[of], seconds);
        }
        for outcome in Outcome::iter() {
            let count = total.attempts_that(|ended| ended == outcome);
            self.counter("attempts", "Attempts by how they ended", &[of, ("outcome", outcome.as_str())], count);
        }
        self.counter("retries", "Attempts that were not their call's first", &[of], total.retries);
        for (source, count) in [("callback", total.by_callback), ("poll", total.by_poll)] {
            self.counter("answers", "Answers that came after the reply", &[of, ("source", source)], count);
        }
        self.counter("silences", "Calls left unanswered", &[of], total.silent);
        let refused = total.refused_callbacks;
        self.counter("refused_callbacks", "Callbacks that were unverified or unreadable", &[of], refused);
    }

    fn flag(&mut self, name: &'static str, help: &str, labels: &[(&'static str, &str)], is_so: bool) {
        self.gauge(name, help, labels, is_so.into());
    }

    fn gauge(&mut self, name: &'static str, help: &str, labels: &[(&'static str, &str)], value: f64) {
        let family = self.gauges.entry(name).or_insert_with(|| register(&mut self.registry, name, help));
        family.get_or_create(&owned(labels)).set(value);
    }

    fn counter(&mut self, name: &'static str, help: &str, labels: &[(&'static str, &str)], value: u64) {
        let family = self.counters.entry(name).or_insert_with(|| register(&mut self.registry, name, help));
        family.get_or_create(&owned(labels)).inc_by(value);
    }
}

fn register<F: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> F {
    let family = F::default();
    registry.register(name, help, family.clone());
    family
}

/// A variant's name as the API spells it.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

fn owned(labels: &[(&'static str, &str)]) -> Labels {
    labels.iter().map(|(name, value)| (*name, (*value).to_owned())).collect()
}

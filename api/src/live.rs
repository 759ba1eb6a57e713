//! What a live stream sends after its first event: only what has changed.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::reports::Alert;
use crate::{
    Attention, CHART_RANGE_MS, CHART_STEP_MS, Flow, FlowPoint, Level, Overview, StuckCount, Time, Vendor, VendorPoint,
};

/// The data of an event named `change`. Each field replaces the overview's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OverviewChange {
    pub at: Time,
    pub revision: i64,
    pub level: Level,
    pub sentence: String,
    pub stuck: Vec<StuckCount>,
    /// Null if it is as it was.
    pub attention: Option<Vec<Attention>>,
    /// Null if they are as they were.
    pub alerts: Option<Vec<Alert>>,
    /// Only those that have changed, and of each `chart` only the points that have. A step with no point is empty.
    pub flows: Vec<Flow>,
    /// The same.
    pub vendors: Vec<Vendor>,
}

impl Overview {
    /// None if only the whole would do.
    pub fn change_since(&self, earlier: &Self) -> Option<OverviewChange> {
        (self.public_url == earlier.public_url && self.at >= earlier.at).then_some(())?;
        Some(OverviewChange {
            at: self.at,
            revision: self.revision,
            level: self.level,
            sentence: self.sentence.clone(),
            stuck: self.stuck.clone(),
            attention: (self.attention != earlier.attention).then(|| self.attention.clone()),
            alerts: (self.alerts != earlier.alerts).then(|| self.alerts.clone()),
            flows: changed(&earlier.flows, &self.flows, self.at)?,
            vendors: changed(&earlier.vendors, &self.vendors, self.at)?,
        })
    }

    pub fn apply(&mut self, change: OverviewChange) {
        let OverviewChange { at, revision, level, sentence, stuck, attention, alerts, flows, vendors } = change;
        (self.at, self.revision, self.level, self.sentence, self.stuck) = (at, revision, level, sentence, stuck);
        attention.into_iter().for_each(|attention| self.attention = attention);
        alerts.into_iter().for_each(|alerts| self.alerts = alerts);
        merge(&mut self.flows, flows, at);
        merge(&mut self.vendors, vendors, at);
    }
}

/// A flow or a vendor.
trait Charted: Clone + PartialEq {
    type Point: PartialEq;

    fn name(&self) -> &str;
    fn chart(&mut self) -> &mut Vec<Self::Point>;
    fn start_of(point: &Self::Point) -> Time;
    fn empty_point(at: Time) -> Self::Point;

    /// Lets the time pass, with nothing happening.
    fn age(&mut self, now: Time) {
        age_chart(self, now);
    }
}

fn age_chart<T: Charted>(item: &mut T, now: Time) {
    let chart = item.chart();
    while let Some(last) = chart.last().map(T::start_of).filter(|last| last.0 + CHART_STEP_MS <= now.0) {
        chart.remove(0);
        chart.push(T::empty_point(Time((last.0 + CHART_STEP_MS).max(now.0 - now.0 % CHART_STEP_MS - CHART_RANGE_MS))));
    }
}

fn changed<T: Charted>(earlier: &[T], later: &[T], now: Time) -> Option<Vec<T>> {
    earlier.iter().map(T::name).eq(later.iter().map(T::name)).then_some(())?;
    let change = |(was, is): (&T, &T)| {
        let mut was = was.clone();
        was.age(now);
        let mut change = (was != *is).then(|| is.clone())?;
        let mut known = was.chart().iter();
        change.chart().retain(|point| known.next() != Some(point));
        Some(change)
    };
    Some(earlier.iter().zip(later).filter_map(change).collect())
}

/// `changed` are in the order of `all`.
fn merge<T: Charted>(all: &mut [T], changed: Vec<T>, now: Time) {
    let mut changed = changed.into_iter().peekable();
    for item in all {
        item.age(now);
        let Some(mut new) = changed.next_if(|new| new.name() == item.name()) else { continue };
        for point in std::mem::replace(new.chart(), std::mem::take(item.chart())) {
            if let Some(old) = new.chart().iter_mut().find(|old| T::start_of(old) == T::start_of(&point)) {
                *old = point;
            }
        }
        *item = new;
    }
}

impl Charted for Flow {
    type Point = FlowPoint;

    fn name(&self) -> &str {
        &self.name
    }

    fn chart(&mut self) -> &mut Vec<FlowPoint> {
        &mut self.chart
    }

    fn start_of(point: &FlowPoint) -> Time {
        point.at
    }

    fn empty_point(at: Time) -> FlowPoint {
        FlowPoint { at, arrived: 0, finished: 0, succeeded: 0, failed: 0 }
    }
}

impl Charted for Vendor {
    type Point = VendorPoint;

    fn name(&self) -> &str {
        &self.name
    }

    fn chart(&mut self) -> &mut Vec<VendorPoint> {
        &mut self.chart
    }

    fn start_of(point: &VendorPoint) -> Time {
        point.at
    }

    fn empty_point(at: Time) -> VendorPoint {
        VendorPoint { at, good: 0, rejected: 0, errors: 0, retries: 0, p50_ms: None, p95_ms: None }
    }

    fn age(&mut self, now: Time) {
        age_chart(self, now);
        self.breaker_history.iter_mut().for_each(|span| span.from = span.from.max(Time(now.0 - CHART_RANGE_MS)));
    }
}

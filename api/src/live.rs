//! What a live stream sends after its first event: only what has changed.

use crate::{CHART_RANGE_MS, CHART_STEP_MS, Flow, FlowPoint, Overview, Time, Vendor, VendorPoint};

impl Overview {
    /// The data of an event named `change`. It has only the flows and vendors that have changed, and of each `chart`
    /// only the points that have. None if only the whole would do.
    pub fn change_since(&self, earlier: &Self) -> Option<Self> {
        (self.at >= earlier.at).then_some(())?;
        Some(Self {
            sentence: self.sentence.clone(),
            attention: self.attention.clone(),
            stuck: self.stuck.clone(),
            alerts: self.alerts.clone(),
            flows: changed(&earlier.flows, &self.flows, self.at)?,
            vendors: changed(&earlier.vendors, &self.vendors, self.at)?,
            public_url: self.public_url.clone(),
            ..*self
        })
    }

    /// Makes a change whole, with what it leaves out.
    pub fn fill_in(&mut self, mut earlier: Self) {
        merge(&mut earlier.flows, &mut self.flows, self.at);
        merge(&mut earlier.vendors, &mut self.vendors, self.at);
        std::mem::swap(&mut self.flows, &mut earlier.flows);
        std::mem::swap(&mut self.vendors, &mut earlier.vendors);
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
    let (chart, last) = (item.chart(), now.0 - now.0 % CHART_STEP_MS);
    let steps = chart.last().map_or(0, |point| (last - T::start_of(point).0) / CHART_STEP_MS) as usize;
    for place in 0..chart.len() {
        match place + steps < chart.len() {
            true => chart.swap(place, place + steps),
            false => chart[place] = T::empty_point(Time(last - (chart.len() - 1 - place) as i64 * CHART_STEP_MS)),
        }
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

/// `changed` are in the order of `all`, and are left with what they have replaced.
fn merge<T: Charted>(all: &mut [T], changed: &mut [T], now: Time) {
    let mut changed = changed.iter_mut().peekable();
    for item in all {
        item.age(now);
        let Some(new) = changed.next_if(|new| new.name() == item.name()) else { continue };
        for point in new.chart() {
            if let Some(old) = item.chart().iter_mut().find(|old| T::start_of(old) == T::start_of(point)) {
                std::mem::swap(old, point);
            }
        }
        std::mem::swap(item.chart(), new.chart());
        std::mem::swap(item, new);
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

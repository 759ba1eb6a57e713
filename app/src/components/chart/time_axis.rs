//! What stands along a chart's time axis: labels, marks and outages.

use std::fmt::Write;

use seawall_api::Time;
use seawall_api::reports::Spell;

use super::plot::{DAY_MS, MINUTE_MS, Plot, PlotMark};
use crate::components::status::Tone;
use crate::format;

/// Spacings of the time axis, of which the first that gives at most [`MAX_TICKS`] is used.
const TICK_MINUTES: [i64; 10] = [1, 2, 5, 15, 30, 60, 180, 360, 720, 1440];
/// More labels than this collide at phone width.
const MAX_TICKS: i64 = 5;
/// In thousandths of the axis. A label that is any further along runs into the panel's edge.
const LAST_TICK: i64 = 980;
/// In thousandths of the axis. Marks that are any closer cover each other.
const MARK_WIDTH: i64 = 12;
/// In thousandths of the axis, so that an outage of a minute shows in a day.
const MIN_OUTAGE_WIDTH: i64 = 5;

impl Plot {
    /// Whether its labels are times that need a date. Finer steps are those of the last few minutes.
    pub fn is_dated(&self) -> bool {
        (MINUTE_MS..DAY_MS).contains(&self.step_ms)
    }

    /// The position and label of each round local time on the axis. The first of each day has its date below it.
    pub fn ticks(&self) -> Vec<(String, String)> {
        if self.step_ms >= DAY_MS {
            // Names of months are long, so they get one label fewer.
            let named = self.times.iter().enumerate().step_by(self.times.len().div_ceil(MAX_TICKS as usize - 1).max(1));
            return named.map(|(step, start)| (self.middle_of(step), self.name_of(*start))).collect();
        }
        let mut spacings = TICK_MINUTES.iter().map(|minutes| minutes * MINUTE_MS);
        let spacing = spacings.find(|spacing| self.range_ms() / spacing <= MAX_TICKS).unwrap_or(self.range_ms());
        let zone_ms = js_sys::Date::new(&(self.start() as f64).into()).get_timezone_offset() as i64 * MINUTE_MS;
        let first = self.start() + (zone_ms - self.start()).rem_euclid(spacing);
        let label = |at: Time| {
            let begins_day = at.0 == first || format::iso_day(at) != format::iso_day(Time(at.0 - spacing));
            let day = if self.is_dated() && begins_day { format!("\n{}", format::day(at)) } else { String::new() };
            format::hour_minute(at) + &day
        };
        let times = (0..=MAX_TICKS).map(|tick| Time(first + tick * spacing));
        times.filter(|at| self.along(*at) <= LAST_TICK).map(|at| (self.position(at), label(at))).collect()
    }

    /// The position and class of each mark. A test or a recovery that would cover a stop is left to the read-out.
    pub fn drawn_marks(&self) -> Vec<(String, String)> {
        let stops =
            Vec::from_iter(self.marks.iter().filter(|mark| mark.tone == Tone::Bad).map(|stop| self.along(stop.at)));
        let covers_stop = |mark: &PlotMark| {
            let along = self.along(mark.at);
            matches!(mark.tone, Tone::Good | Tone::Warn) && stops.iter().any(|stop| (stop - along).abs() < MARK_WIDTH)
        };
        let drawn = self.marks.iter().filter(|mark| !covers_stop(mark));
        drawn.map(|mark| (self.position(mark.at), mark.tone.class("mark"))).collect()
    }

    /// The SVG path of a band for each outage.
    pub fn bands(&self, downtime: &[Spell]) -> String {
        let mut path = String::new();
        for Spell { from, to } in downtime {
            let left = self.along(*from).min(1000 - MIN_OUTAGE_WIDTH);
            let right = self.along(*to).max(left + MIN_OUTAGE_WIDTH);
            let _ = write!(path, "M{} 0V10000H{}V0z", left * 10, right * 10);
        }
        path
    }
}

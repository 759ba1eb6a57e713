//! What a time chart shows, and its geometry. Shapes are drawn in a square of [`SIDE`] units and stretched to fit.

use std::fmt::Write;

use seawall_api::Time;

use crate::components::status::Tone;
use crate::format;

const SIDE: f64 = 10_000.0;

/// The part of a step left empty at each side of its bar.
const BAR_GAP: f64 = 0.12;

pub(super) const MINUTE_MS: i64 = 60_000;
pub(super) const DAY_MS: i64 = 1440 * MINUTE_MS;

/// Tops of an axis of long durations.
const ROUND_MINUTES: [i64; 12] = [1, 2, 4, 10, 20, 30, 60, 120, 240, 480, 720, 1440];

#[derive(Clone, PartialEq)]
pub struct Plot {
    /// What the vertical axis measures, with its unit.
    pub measure: &'static str,
    pub unit: Unit,
    /// The start of each step, oldest first, with no gaps.
    pub times: Vec<Time>,
    /// A step's usual length. Months differ, and the first step may be part of one; all are drawn equally wide.
    pub step_ms: i64,
    pub series: Vec<Series>,
    pub marks: Vec<PlotMark>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Number,
    Milliseconds,
    Percent,
}

impl Unit {
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Number => format::decimal(value),
            Self::Milliseconds => format::latency(Some(value as i64)),
            Self::Percent => format::percent(Some(value)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Stacked on the bars before it.
    Bars,
    Line,
    Dashes,
}

#[derive(Clone, PartialEq)]
pub struct Series {
    pub label: &'static str,
    pub tone: Tone,
    pub shape: Shape,
    /// One for each step.
    pub values: Vec<Option<f64>>,
}

impl Series {
    pub fn value(&self, step: usize) -> Option<f64> {
        self.values.get(step).copied().flatten()
    }

    pub fn class(&self) -> String {
        self.tone.class(match self.shape {
            Shape::Bars => "bars",
            Shape::Line => "line",
            Shape::Dashes => "line dashes",
        })
    }
}

#[derive(Clone, PartialEq)]
pub struct PlotMark {
    pub at: Time,
    pub tone: Tone,
    pub text: String,
}

impl Plot {
    /// The same without the steps before `start`.
    pub fn since(mut self, start: Time) -> Self {
        let earlier = self.times.iter().take_while(|at| **at < start).count();
        self.times.drain(..earlier);
        for series in &mut self.series {
            series.values.drain(..earlier.min(series.values.len()));
        }
        self
    }

    pub(super) fn start(&self) -> i64 {
        self.times.first().map_or(0, |at| at.0)
    }

    pub(super) fn range_ms(&self) -> i64 {
        (self.times.len() as i64 * self.step_ms).max(1)
    }

    fn step_at(&self, at: Time) -> usize {
        self.times.iter().take_while(|start| **start <= at).count().saturating_sub(1)
    }

    /// How far along the time axis `at` lies, in thousandths.
    pub(super) fn along(&self, at: Time) -> i64 {
        let step = self.step_at(at);
        let start = self.times.get(step).map_or(0, |start| start.0);
        let length = self.times.get(step + 1).map_or(self.step_ms, |next| next.0 - start);
        self.along_step(step, (at.0 - start) * 1000 / length)
    }

    fn along_step(&self, step: usize, thousandths_of_step: i64) -> i64 {
        ((step as i64 * 1000 + thousandths_of_step) / self.times.len().max(1) as i64).clamp(0, 1000)
    }

    /// The same, as a CSS percentage.
    pub fn position(&self, at: Time) -> String {
        percentage(self.along(at))
    }

    pub fn middle_of(&self, step: usize) -> String {
        percentage(self.along_step(step, 500))
    }

    pub(super) fn name_of(&self, start: Time) -> String {
        match self.step_ms / DAY_MS {
            0 => format::moment(start),
            1..28 => format::day(start),
            _ => format::month(start),
        }
    }

    /// The sum of the bars before series number `series`.
    fn stacked_below(&self, series: usize, step: usize) -> f64 {
        self.series
            .iter()
            .take(series)
            .filter(|below| below.shape == Shape::Bars)
            .filter_map(|bar| bar.value(step))
            .sum()
    }

    /// The top of the vertical axis: a round number whose half is round too.
    pub fn top(&self) -> f64 {
        let steps = || 0..self.times.len();
        let stacks = steps().map(|step| self.stacked_below(self.series.len(), step));
        let values = self.series.iter().flat_map(|series| steps().filter_map(|step| series.value(step)));
        let highest = stacks.chain(values).fold(0.0, f64::max);
        if self.unit == Unit::Milliseconds && highest > 40_000.0 {
            let mut round = ROUND_MINUTES.iter().map(|minutes| (minutes * MINUTE_MS) as f64);
            let days = || (highest / (2 * DAY_MS) as f64).ceil() * (2 * DAY_MS) as f64;
            return round.find(|top| *top >= highest).unwrap_or_else(days);
        }
        let mut round = (0..15).flat_map(|power| [2, 4, 6, 10].map(|digit: i64| (digit * 10_i64.pow(power)) as f64));
        round.find(|top| *top >= highest).unwrap_or(highest)
    }

    /// Each series' class and SVG path.
    pub fn paths(&self) -> Vec<(String, String)> {
        let (top, width) = (self.top(), SIDE / self.times.len().max(1) as f64);
        let x = |step: usize, part: f64| ((step as f64 + part) * width) as i64;
        let y = |value: f64| (SIDE - value / top * SIDE) as i64;
        let path = |number: usize, series: &Series| {
            let mut path = String::new();
            for step in 0..self.times.len() {
                let Some(value) = series.value(step) else { continue };
                let _ = if series.shape == Shape::Bars {
                    let base = self.stacked_below(number, step);
                    let (left, right) = (x(step, BAR_GAP), x(step, 1.0 - BAR_GAP));
                    write!(path, "M{left} {}V{}H{right}V{0}z", y(base), y(base + value))
                } else if step > 0 && series.value(step - 1).is_some() {
                    write!(path, "L{} {}", x(step, 0.5), y(value))
                } else if series.value(step + 1).is_some() {
                    write!(path, "M{} {}", x(step, 0.5), y(value))
                } else {
                    // A point with no neighbours is as wide as a bar, or it could not be seen.
                    write!(path, "M{} {}H{}", x(step, BAR_GAP), y(value), x(step, 1.0 - BAR_GAP))
                };
            }
            path
        };
        self.series.iter().enumerate().map(|(number, series)| (series.class(), path(number, series))).collect()
    }

    /// The class and text of each line of the read-out for one step.
    pub fn readings(&self, step: usize) -> Vec<(String, String)> {
        let Some(start) = self.times.get(step) else { return Vec::new() };
        let name = self.name_of(*start);
        let when = if self.step_ms == 7 * DAY_MS { format!("Week from {name}") } else { name };
        let mut lines = vec![("when".to_owned(), when)];
        for series in &self.series {
            let value = series.value(step).map_or(format::NONE.into(), |value| self.unit.format(value));
            lines.push((format!("key {}", series.class()), format!("{}: {value}", series.label)));
        }
        for mark in self.marks.iter().filter(|mark| mark.at >= *start && self.step_at(mark.at) == step) {
            lines.push((mark.tone.class("key event"), mark.text.clone()));
        }
        lines
    }
}

fn percentage(thousandths: i64) -> String {
    format!("{}.{}%", thousandths / 10, thousandths % 10)
}

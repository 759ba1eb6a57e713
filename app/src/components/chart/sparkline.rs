//! Drawings small enough for a table's row. They have no axes; the full chart is a click away.

use std::fmt::Write;

use leptos::prelude::*;
use seawall_api::{Breaker, BreakerSpan, Time};

use crate::format;
use crate::reactive::{Live, memo};

/// Paths are drawn in a square of this side, and stretched to fit.
const SIDE: i64 = 1_000;
/// The least that a bar or a span takes up, so that one failure among thousands can be seen.
const LEAST_BAR: i64 = 80;
const LEAST_SPAN: i64 = 15;

/// Three paths, for what is calm, worrying and bad, and the same in words.
#[derive(Clone, Default, PartialEq)]
pub struct Sparkline {
    paths: [String; 3],
    label: String,
}

impl Sparkline {
    /// Stacked bars, from three counts for each step.
    pub fn bars(steps: &[[u64; 3]], label: String) -> Self {
        let top = steps.iter().map(|counts| counts.iter().sum::<u64>()).max().unwrap_or(0).max(1);
        let (mut paths, width) = (<[String; 3]>::default(), SIDE / steps.len().max(1) as i64);
        for (step, counts) in steps.iter().enumerate() {
            let (left, mut base) = (step as i64 * SIDE / steps.len() as i64, SIDE);
            for (path, count) in paths.iter_mut().zip(counts).filter(|(_, count)| **count > 0) {
                let height = ((count * SIDE as u64 / top) as i64).max(LEAST_BAR);
                let _ = write!(path, "M{left} {base}v-{height}h{}v{height}z", width * 4 / 5);
                base -= height;
            }
        }
        Self { paths, label }
    }

    /// A breaker's states, from the start of its history until `now`.
    pub fn strip(history: &[BreakerSpan], now: Time) -> Self {
        let start = history.first().map_or(now, |first| first.from).0;
        let x = |at: Time| (at.0 - start) * SIDE / (now.0 - start).max(1);
        let ends = history.iter().skip(1).map(|next| next.from).chain([now]);
        let (mut paths, mut stops) = (<[String; 3]>::default(), 0);
        for (span, end) in history.iter().zip(ends) {
            let width = (x(end) - x(span.from)).max(LEAST_SPAN);
            let path = match span.breaker {
                Breaker::Closed => &mut paths[0],
                Breaker::HalfOpen => &mut paths[1],
                Breaker::Open => &mut paths[2],
            };
            let _ = write!(path, "M{} 0h{width}V{SIDE}h-{width}z", x(span.from).min(SIDE - width));
            stops += u64::from(span.breaker == Breaker::Open);
        }
        let label = match stops {
            0 => "The breaker has not opened in the last 15 minutes".to_owned(),
            1 => "The breaker was open 1 time in the last 15 minutes".to_owned(),
            _ => format!("The breaker was open {} times in the last 15 minutes", format::count(stops)),
        };
        Self { paths, label }
    }
}

pub fn sparkline(class: &'static str, drawing: Live<Sparkline>) -> AnyView {
    let path = move |place: usize, class: &'static str| {
        view! { <path class=class d=memo(move || drawing.read().paths[place].clone()) /> }.into_any()
    };
    let label = drawing.pick(|drawing| drawing.label.clone());
    view! {
        <span class=class role="img" aria-label=label title=label>
            <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true">
                {path(0, "bars calm")}{path(1, "bars warn")}{path(2, "bars bad")}
            </svg>
        </span>
    }
    .into_any()
}

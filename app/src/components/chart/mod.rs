//! The one time chart: axes, a legend, marks, and values under the pointer or the arrow keys.

mod plot;
mod recent;
mod sparkline;
mod time_axis;

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
pub use plot::{Plot, PlotMark, Series, Shape, Unit};
pub use recent::{RecentChart, recent_start};
use seawall_api::reports::Spell;
pub use sparkline::{Sparkline, sparkline};

use super::text::Text;
use crate::reactive::{Live, by_position, each, memo};

type Pair = (String, String);

#[component]
pub fn Chart(
    plot: Live<Plot>,
    #[prop(default = "chart")] class: &'static str,
    /// Outages, which are shaded.
    #[prop(optional)]
    downtime: Live<Vec<Spell>>,
) -> AnyView {
    let area = NodeRef::<Div>::new();
    let chosen = RwSignal::new(None::<usize>);
    let last = move || plot.read().times.len().saturating_sub(1);
    let step = move || chosen.get().unwrap_or(usize::MAX).min(last());

    let point = move |event: PointerEvent| {
        let Some(bounds) = area.get_untracked().map(|area| area.get_bounding_client_rect()) else { return };
        let along = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        chosen.set(Some((along * (last() + 1) as f64) as usize));
    };
    let press = move |event: KeyboardEvent| {
        chosen.set(Some(match event.key().as_str() {
            "ArrowLeft" => step().saturating_sub(1),
            "ArrowRight" => step() + 1,
            "Home" => 0,
            "End" => last(),
            _ => return,
        }));
        event.prevent_default();
    };

    let readings = memo(move || plot.read().readings(step()));
    let spoken = readings.pick(|lines| lines.iter().map(|line| line.1.as_str()).collect::<Vec<_>>().join(", "));
    let cursor_at = memo(move || plot.read().middle_of(step()));
    let cursor_class = memo(move || match chosen.get() {
        None => "cursor off".to_owned(),
        Some(_) if step() > last() / 2 => "cursor leftward".to_owned(),
        Some(_) => "cursor".to_owned(),
    });
    let measure = plot.pick(|plot| plot.measure.to_owned());
    let keys = memo(move || legend(&plot.read(), !downtime.read().is_empty()));
    let axis_class = plot.pick(|plot| if plot.is_dated() { "x-axis dated" } else { "x-axis" }.to_owned());

    view! {
        <figure class=class>
            <figcaption><Text class="measure" text=measure /> {labels(keys)}</figcaption>
            <div class="y-axis" aria-hidden="true">{labels(plot.pick(y_axis))}</div>
            <div
                class="plot"
                node_ref=area
                tabindex="0"
                role="slider"
                aria-label=measure
                aria-valuemin="0"
                aria-valuemax=memo(move || last().to_string())
                aria-valuenow=memo(move || step().to_string())
                aria-valuetext=spoken
                on:pointermove=point
                on:pointerleave=move |_| chosen.set(None)
                on:blur=move |_| chosen.set(None)
                on:keydown=press
            >
                {drawing(plot, downtime)}
                <div class=cursor_class style:left=cursor_at><div class="readout">{labels(readings)}</div></div>
            </div>
            <div class=axis_class aria-hidden="true">{placed(plot.pick(Plot::ticks), false)}</div>
        </figure>
    }
    .into_any()
}

fn drawing(plot: Live<Plot>, downtime: Live<Vec<Spell>>) -> AnyView {
    let path = |path: Live<Pair>| view! { <path class=path.pick(first) d=path.pick(second) /> }.into_any();
    view! {
        <svg viewBox="0 0 10000 10000" preserveAspectRatio="none" aria-hidden="true">
            <path class="grid" d="M0 0H10000M0 5000H10000M0 10000H10000" />
            {each(plot.pick(Plot::paths), by_position, path)}
            // Last, or a busy hour's bar would cover it.
            <path class="outage" d=memo(move || plot.read().bands(&downtime.read())) />
        </svg>
        {placed(plot.pick(Plot::drawn_marks), true)}
    }
    .into_any()
}

fn legend(plot: &Plot, has_outage: bool) -> Vec<Pair> {
    let series = plot.series.iter().map(|series| (format!("key {}", series.class()), series.label.to_owned()));
    series.chain(has_outage.then(|| ("key outage".to_owned(), "Outage".to_owned()))).collect()
}

fn y_axis(plot: &Plot) -> Vec<Pair> {
    let top = plot.top();
    [plot.unit.format(top), plot.unit.format(top / 2.0), "0".into()].map(|label| (String::new(), label)).into()
}

/// A span for each class and text.
fn labels(pairs: Live<Vec<Pair>>) -> AnyView {
    each(pairs, by_position, |pair| view! { <span class=pair.pick(first)>{pair.pick(second)}</span> }.into_any())
}

/// A span at each position along the time axis, with either a class or a text.
fn placed(pairs: Live<Vec<Pair>>, classed: bool) -> AnyView {
    each(pairs, by_position, move |pair| {
        let (given, blank) = (pair.pick(second), Live::<String>::default());
        let (class, text) = if classed { (given, blank) } else { (blank, given) };
        view! { <span class=class style:left=pair.pick(first)>{text}</span> }.into_any()
    })
}

fn first(pair: &Pair) -> String {
    pair.0.clone()
}

fn second(pair: &Pair) -> String {
    pair.1.clone()
}

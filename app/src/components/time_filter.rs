//! One end of a range of time: a day, and optionally a time in it. A day alone is the whole day.
//!
//! A browser reports a half-typed date as empty, and loses the caret when its value is set. So what is half typed
//! leaves the filter as it is, and the fields are written only when the address says something else than they do.

use leptos::html::Input;
use leptos::prelude::*;
use seawall_api::Time;
use web_sys::HtmlInputElement;

use super::text::Text;
use crate::data::clock;
use crate::data::query::Query;
use crate::format;

/// The API's name for the end of a range, which is not itself in the range.
const END: &str = "to";

#[component]
pub fn TimeFilter(query: Query, name: &'static str, label: &'static str) -> AnyView {
    let (date_field, time_field) = (NodeRef::<Input>::new(), NodeRef::<Input>::new());
    let (applied, is_end) = (query.value(name).pick(|text| text.parse::<Time>().ok()), name == END);
    let mistake = RwSignal::new(String::new());
    // A field that is removed loses the focus after its signals are gone.
    let fields = move || date_field.try_get().flatten().zip(time_field.try_get().flatten());

    Effect::new(move || {
        let (applied, Some((date, time))) = (applied.get(), fields()) else { return };
        if read(&date, &time, is_end) != Ok(applied) {
            let (day, time_of_day) = applied.map(|at| written(at, is_end)).unwrap_or_default();
            date.set_value(&day);
            time.set_value(&time_of_day);
            mistake.set(String::new());
        }
    });
    // A mistake is named once the person has left the field, and not while they type.
    let apply = move |has_left: bool| {
        let Some((date, time)) = untrack(fields) else { return };
        match read(&date, &time, is_end) {
            Ok(at) => {
                mistake.set(String::new());
                // An address may give seconds, which the fields do not show.
                let shown = |at: Option<Time>| at.map(|at| written(at, is_end));
                if shown(at) != shown(applied.get_untracked()) {
                    if at.is_none() {
                        time.set_value("");
                    }
                    query.set(name, &at.map(|at| at.to_string()).unwrap_or_default());
                }
            }
            Err(why) if has_left => mistake.set(why.into()),
            Err(_) => {}
        }
    };
    let apply_time = move |_| {
        let Some((date, time)) = untrack(fields) else { return };
        // A time with no date is today's.
        if date.value().is_empty() && !is_half_typed(&date) && !time.value().is_empty() {
            date.set_value(&format::iso_day(clock::now_untracked()));
        }
        apply(true);
    };
    view! {
        <div class="field moment">
            <span>{label}</span>
            // Emptying the last part of a date changes no value, so only the key tells of it.
            <input
                type="date"
                min="1970-01-01"
                max="9998-12-31"
                aria-label=label
                node_ref=date_field
                on:change=move |_| apply(false)
                on:keyup=move |_| apply(false)
                on:blur=move |_| apply(true)
            />
            <input
                type="text"
                placeholder="hh:mm"
                title="Optional. Without a time, the whole day counts."
                aria-label=format!("{label}, time of day")
                node_ref=time_field
                on:change=apply_time
            />
            <Text class="mistake" text=mistake />
        </div>
    }
    .into_any()
}

/// A year passes through 0002 and 0020 on its way to 2026, which `min` makes invalid too.
fn is_half_typed(date: &HtmlInputElement) -> bool {
    date.matches(":invalid") == Ok(true)
}

fn read(date: &HtmlInputElement, time: &HtmlInputElement, is_end: bool) -> Result<Option<Time>, &'static str> {
    if is_half_typed(date) {
        return Err("Not applied: finish the date.");
    } else if date.value().is_empty() {
        return Ok(None);
    }
    let (hour, minute) = match time.value().trim() {
        "" => (if is_end { 24 } else { 0 }, 0),
        text => hour_and_minute(text).ok_or("Not applied: write a time like 17:30.")?,
    };
    // A browser reads a time with no zone as a local one, and 24:00 as the end of the day.
    format!("{}T{hour:02}:{minute:02}", date.value()).parse().map(Some).or(Err("Not applied: no such time."))
}

/// Reads "9", "09:30", "9.30" and "0930".
fn hour_and_minute(text: &str) -> Option<(u32, u32)> {
    let (hour, minute) = match text.split_once([':', '.']) {
        Some(parts) => parts,
        None if text.len() > 2 => text.split_at_checked(text.len() - 2)?,
        None => (text, "00"),
    };
    let time = (hour.parse().ok()?, minute.parse().ok()?);
    (minute.len() == 2 && time.1 < 60 && time <= (24, 0)).then_some(time)
}

/// The two fields' text. Midnight is the start of its day, or the end of the day before.
fn written(at: Time, is_end: bool) -> (String, String) {
    match format::is_midnight(at) {
        true => (format::iso_day(Time(at.0 - if is_end { 60_000 } else { 0 })), String::new()),
        false => (format::iso_day(at), format::hour_minute(at)),
    }
}

//! Controls that each keep one parameter of the page's address.

use leptos::prelude::*;

use super::fields::{Options, Select, named_options};
use super::icon::{Glyph, Icon};
use super::text::Link;
pub use super::time_filter::TimeFilter;
use crate::data::base;
use crate::data::query::Query;
use crate::data::snapshot;
use crate::reactive::{Live, memo};

#[component]
pub fn ChoiceFilter(
    query: Query,
    name: &'static str,
    label: &'static str,
    #[prop(into)] options: Live<Options>,
    /// Another control shows the parameter's present value.
    #[prop(optional)]
    yields: Live<bool>,
) -> AnyView {
    let given = query.value(name);
    let value = memo(move || if yields.get() { String::new() } else { given.get() });
    // An address may name what is no longer offered, such as a removed flow. The control must not then say "Any".
    let options = memo(move || {
        let mut options = options.get();
        if options.iter().all(|option| option.0 != *value.read()) {
            options.push((value.get(), value.get()));
        }
        options
    });
    view! { <Select label=label options=options value=value change=move |value: String| query.set(name, &value) /> }
        .into_any()
}

#[component]
pub fn FlowFilter(query: Query, #[prop(default = "Any")] any: &'static str) -> AnyView {
    let overview = snapshot::overview();
    let flows = memo(move || named_options(any, overview.read().flows.iter().map(|flow| flow.name.clone()).collect()));
    view! { <ChoiceFilter query=query name="flow" label="Flow" options=flows /> }.into_any()
}

#[component]
pub fn TextFilter(query: Query, name: &'static str, label: &'static str) -> AnyView {
    let change = move |event| query.set(name, event_target_value(&event).trim());
    let value = query.value(name);
    view! { <label class="field"><span>{label}</span><input type="text" prop:value=value on:change=change /></label> }
        .into_any()
}

/// Shows a parameter that has no control of its own, and removes it when pressed.
#[component]
pub fn FilterChip(query: Query, name: &'static str, describe: fn(&str) -> String) -> AnyView {
    let value = query.value(name);
    view! {
        <Show when=move || !value.read().is_empty()>
            <a class="chip" href=memo(move || base::href(&query.with(name, ""))) title="Remove this filter">
                {memo(move || describe(&value.read()))}
                <Glyph icon=Icon::CLOSE />
            </a>
        </Show>
    }
    .into_any()
}

#[component]
pub fn ClearFilters(query: Query) -> AnyView {
    let label = memo(move || if query.is_filtered() { "Clear filters" } else { "" }.to_owned());
    view! { <Link class="button" to=query.path() text=label /> }.into_any()
}

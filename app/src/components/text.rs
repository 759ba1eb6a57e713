//! Small pieces of live text.

use leptos::prelude::*;
use seawall_api::Time;

use crate::data::{base, links};
use crate::format;
use crate::reactive::{Live, memo};

/// Text that takes no room while it is empty.
#[component]
pub fn Text(#[prop(into)] text: Live<String>, #[prop(optional)] class: &'static str) -> AnyView {
    view! { <span class=class hidden=text.pick(String::is_empty)>{text}</span> }.into_any()
}

#[component]
pub fn Link(
    #[prop(into)] to: Live<String>,
    #[prop(into)] text: Live<String>,
    #[prop(optional)] class: &'static str,
) -> AnyView {
    view! { <a class=class href=to.pick(|to| base::href(to)) hidden=text.pick(String::is_empty)>{text}</a> }.into_any()
}

#[component]
pub fn VendorLink(name: Live<String>) -> AnyView {
    view! { <Link to=name.pick(|name| links::vendor(name)) text=name /> }.into_any()
}

/// A time as `show` words it, with the full date and the zone on hover.
#[component]
pub fn Moment(at: Live<Time>, #[prop(default = format::moment)] show: fn(Time) -> String) -> AnyView {
    view! {
        <time datetime=at.pick(Time::to_string) title=at.pick(|at| format::full_time(*at))>
            {memo(move || show(at.get()))}
        </time>
    }
    .into_any()
}

//! The frames of a page: its heading, its panels, and labelled figures.

use leptos::prelude::*;

use super::status::Tone;
use super::text::{Link, Text};
use crate::format;
use crate::reactive::{Live, memo};

pub fn set_title(title: Live<String>) {
    Effect::new(move || document().set_title(&format!("{} · Seawall", title.read())));
}

/// A page's heading, which is also the tab's title. Children stand at its right.
#[component]
pub fn PageHead(
    #[prop(into)] title: Live<String>,
    #[prop(into, optional)] about: Live<String>,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    set_title(title);
    view! {
        <div class="page-head">
            <div><h1>{title}</h1><Text class="about" text=about /></div>
            <div class="actions">{children.map(|children| children())}</div>
        </div>
    }
    .into_any()
}

#[component]
pub fn Panel(
    #[prop(into)] title: Live<String>,
    #[prop(into, optional)] about: Live<String>,
    /// Stands at the right of the title.
    #[prop(optional)]
    aside: Option<AnyView>,
    #[prop(default = "panel")] class: &'static str,
    children: Children,
) -> AnyView {
    view! {
        <section class=class aria-label=title>
            <div class="panel-head">
                <div><h2>{title}</h2><Text class="about" text=about /></div>
                <div class="actions">{aside}</div>
            </div>
            {children()}
        </section>
    }
    .into_any()
}

#[derive(Clone, PartialEq)]
pub enum StatValue {
    /// A count of zero is dimmed.
    Count(u64),
    Text(String),
}

/// A labelled figure inside a `<dl class="stats">`. With `to`, it links to the processes that it counts.
#[component]
pub fn Stat(
    label: &'static str,
    value: Live<StatValue>,
    #[prop(into, optional)] tone: Live<Tone>,
    #[prop(into, optional)] to: Option<Live<String>>,
) -> AnyView {
    let text = value.pick(|value| match value {
        StatValue::Count(count) => format::count(*count),
        StatValue::Text(text) => text.clone(),
    });
    let figure = match to {
        Some(to) => view! { <Link to=to text=text /> }.into_any(),
        None => view! { <Text text=text /> }.into_any(),
    };
    let class = memo(move || tone.get().class(if value.get() == StatValue::Count(0) { "stat zero" } else { "stat" }));
    view! { <div class=class><dt>{label}</dt><dd>{figure}</dd></div> }.into_any()
}

/// A labelled value inside a `<dl class="facts">`.
#[component]
pub fn Fact(#[prop(into)] label: Live<String>, children: Children) -> AnyView {
    view! { <div><dt>{label}</dt><dd>{children()}</dd></div> }.into_any()
}

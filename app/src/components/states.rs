//! What stands in for content that is empty, loading or failed.

use leptos::prelude::*;
use seawall_api::Problem;

use super::icon::{Glyph, Icon};
use super::status::{Notice, Status, Tone};
use super::text::Text;
use crate::reactive::Live;

#[component]
pub fn Empty(
    icon: Icon,
    #[prop(into)] title: Live<String>,
    #[prop(into)] text: Live<String>,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    view! {
        <div class="empty">
            <Glyph icon=icon />
            <Text class="empty-title" text=title />
            <Text text=text />
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}

/// Stands in for a resource until it is read, and above it when reading fails.
pub fn loading_or_failure(word: &'static str, is_read: Live<bool>, problem: Live<Option<Problem>>) -> AnyView {
    view! {
        <Failure word=word detail=problem.pick(detail) />
        <Show when=move || !is_read.get() && problem.read().is_none()>
            <div class="loading" role="status"><span class="unseen">"Loading"</span><i /><i /><i /></div>
        </Show>
    }
    .into_any()
}

pub fn detail(problem: &Option<Problem>) -> String {
    problem.as_ref().map(|problem| problem.detail.clone()).unwrap_or_default()
}

/// Shows `detail` under `word`, unless it is empty.
#[component]
pub fn Failure(word: &'static str, detail: Live<String>, #[prop(default = Tone::Bad)] tone: Tone) -> AnyView {
    view! {
        <Show when=move || !detail.read().is_empty()>
            <div role="alert">
                <Notice status=Status::new(tone, Icon::WARNING, word)><Text text=detail /></Notice>
            </div>
        </Show>
    }
    .into_any()
}

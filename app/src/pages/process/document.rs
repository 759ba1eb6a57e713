//! What a person judges: the process's files, or its input where it has none, and what the vendor read from them.

use leptos::prelude::*;
use seawall_api::desk::Case;
use seawall_api::{File, Process};

use super::look::Look;
use crate::components::button::Button;
use crate::components::icon::{Glyph, Icon};
use crate::components::states::{Empty, Failure};
use crate::components::text::Text;
use crate::components::{readable, viewer};
use crate::data::session;
use crate::reactive::{Live, by_position, each, memo};

pub fn panel(process: Live<Process>, look: Look) -> AnyView {
    let has_files = !process.read_untracked().files.is_empty();
    let content = move || {
        let process = process.read_untracked();
        if has_files { viewer::view(&process.id, &process.files) } else { input(look) }
    };
    view! {
        <section class="panel flush document" aria-label=if has_files { "Files" } else { "Input" }>
            <Show when=move || look.is_open.get()>{untrack(content)}</Show>
            <Show when=move || !look.is_open.get()>{covered(process, look, has_files)}</Show>
        </section>
    }
    .into_any()
}

fn covered(process: Live<Process>, look: Look, has_files: bool) -> AnyView {
    let file = |file: Live<File>| {
        let name = file.pick(|file| file.name.clone());
        view! { <li><Glyph icon=Icon::FILE /><Text class="strong" text=name /><Text text=file.pick(viewer::facts) /></li> }
            .into_any()
    };
    let (title, label) = match has_files {
        true => ("The files are hidden", "Show the files"),
        false => ("The input is hidden", "Show the input"),
    };
    let text = match untrack(session::may_act) {
        true => "This may be personal data, so the audit log records who looks.",
        false => "Only an operator can look at personal data.",
    };
    view! {
        <Empty icon=Icon::LOCK title=title text=text>
            <ul class="file-list">{each(process.pick(|process| process.files.clone()), by_position, file)}</ul>
            <Show when=session::may_act><Button label=label key="S" press=move || look.open(None) /></Show>
        </Empty>
    }
    .into_any()
}

fn input(look: Look) -> AnyView {
    let input = look.revealed.pick(|process| Some(readable::fields(process.as_ref()?.input.as_ref()?.as_str())));
    view! {
        <div class="input-sheet" tabindex="0" role="group" aria-label="What was sent">
            <h2>"What was sent"</h2>
            <dl class="facts">{readable::rows(input.pick(|fields| fields.clone().unwrap_or_default()))}</dl>
        </div>
    }
    .into_any()
}

/// Less what the flow's `show` fields have said already.
pub fn result(process: Live<Process>, case: Live<Case>, look: Look) -> AnyView {
    // A retry can bring another result, and nobody must judge that by the old one.
    let version = process.pick(|process| process.version);
    Effect::new(move |last: Option<u32>| {
        if last.is_some() && look.is_open.get_untracked() {
            look.open(None);
        }
        version.get()
    });
    let all = look.revealed.pick(|process| Some(readable::fields(process.as_ref()?.result.as_ref()?.as_str())));
    let fields = memo(move || {
        let mut fields = all.get().unwrap_or_default();
        fields.retain(|field| !case.read().shown.contains(field));
        fields
    });
    view! {
        <Failure word="The result could not be read" detail=look.failure.into() />
        <section class="panel result" aria-label="The result" hidden=fields.pick(Vec::is_empty)>
            <h2>"The result"</h2>
            <dl class="facts">{readable::rows(fields)}</dl>
        </section>
    }
    .into_any()
}

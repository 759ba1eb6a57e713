//! Erasing a process's personal data, and what its page says afterwards.

use leptos::prelude::*;
use seawall_api::Process;
use seawall_api::desk::Case;

use crate::components::button::Button;
use crate::components::icon::Icon;
use crate::components::process_columns::name;
use crate::components::status::{Notice, Status, Tone};
use crate::components::text::Text;
use crate::reactive::{Live, when_some};
use crate::{dialogs, format};

pub fn button(process: Live<Process>, case: Live<Case>) -> AnyView {
    when_some(case.pick(|case| case.erase.clone()), move |offer| {
        let press = move || {
            let process = process.read_untracked();
            dialogs::erase::open(process.id.clone(), name(&process), offer.get_untracked());
        };
        view! { <Button label="Erase" press=press acts=true /> }.into_any()
    })
}

pub fn notice(process: Live<Process>) -> AnyView {
    when_some(process.pick(|process| process.erased.clone()), |erased| {
        let text = erased.pick(|erased| {
            let (by, at) = (&erased.by, format::full_time(erased.at));
            format!("By {by} on {at}. Its input, result, files and notes are gone for good.")
        });
        view! { <Notice status=Status::new(Tone::Calm, Icon::BARRED, "Erased")><Text text=text /></Notice> }.into_any()
    })
}

//! Marking a vendor's result as wrong, on the process's page.

use leptos::prelude::*;
use seawall_api::reports::ResultCheck;
use seawall_api::{Process, State};

use crate::components::button::Button;
use crate::components::layout::Panel;
use crate::data::links;
use crate::data::polled::polled_every;
use crate::reactive::{Live, when_some};
use crate::{dialogs, format};

/// A mark changes no process, so no new revision announces it.
const REFRESH_MS: i64 = 1000;

/// Shows nothing unless a vendor's answer finished the process.
#[component]
pub fn WrongResult(process: Live<Process>) -> AnyView {
    let path = process.pick(|process| links::process(&process.id) + "/wrong");
    let check = move || {
        let check = polled_every::<ResultCheck>(path, REFRESH_MS).data;
        when_some(check.pick(|check| check.clone().filter(|check| check.vendor.is_some())), move |check| {
            panel(path, check)
        })
    };
    view! { <Show when=move || matches!(process.read().state, State::Succeeded | State::Failed)>{check()}</Show> }
        .into_any()
}

fn panel(path: Live<String>, check: Live<ResultCheck>) -> AnyView {
    let text = check.pick(|check| match (&check.wrong, check.vendor.as_deref().unwrap_or_default()) {
        (Some(mark), _) => format!("Marked wrong by {} at {}: {}", mark.by, format::moment(mark.at), mark.reason),
        (None, vendor) => format!("If {vendor} got this wrong, mark it. It then counts when vendors are compared."),
    });
    let label =
        check.pick(|check| if check.wrong.is_some() { "Take the mark back" } else { "Mark as wrong" }.to_owned());
    let press = move || {
        let (path, ResultCheck { vendor, wrong }) = (path.get_untracked(), check.get_untracked());
        let open = if wrong.is_none() { dialogs::wrong::mark } else { dialogs::wrong::unmark };
        open(path, vendor.as_deref().unwrap_or_default());
    };
    view! {
        <Panel title="Was the result right?">
            <span class=check.pick(|check| if check.wrong.is_some() { "wrong" } else { "muted" }.to_owned())>{text}</span>
            <div class="actions"><Button label=label press=press acts=true /></div>
        </Panel>
    }
    .into_any()
}

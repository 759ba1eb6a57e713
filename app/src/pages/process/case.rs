//! Whose process this is, what else they have, and how it was or can be sent again.

use leptos::prelude::*;
use seawall_api::desk::{Case, SentAgain};
use seawall_api::{Action, Process};

use crate::components::button::Button;
use crate::components::icon::Icon;
use crate::components::layout::{Fact, Panel};
use crate::components::process_columns::{ACCEPTED, FLOW, REFERENCE, STATE, by_id, name};
use crate::components::readable;
use crate::components::status::{Notice, Status, Tone};
use crate::components::table::{Column, table};
use crate::components::text::{Link, Text};
use crate::data::links;
use crate::reactive::{Live, when_some};
use crate::{dialogs, format};

const RELATED: &[Column<Process>] = &[
    Column { width: "lead rest", ..REFERENCE },
    Column { width: "w-xl", ..STATE },
    Column { width: "w-xl", ..FLOW },
    Column { width: "w-l", ..ACCEPTED },
];

pub fn shown(case: Live<Case>) -> AnyView {
    let link = when_some(case.pick(|case| case.link.clone()), |link| {
        let (url, label) = (link.pick(|link| link.value.clone()), link.pick(|link| link.label.clone()));
        view! { <a class="button outside" href=url target="_blank" rel="noreferrer">{label}</a> }.into_any()
    });
    view! {
        <div class="panel shown" hidden=case.pick(|case| case.shown.is_empty() && case.link.is_none())>
            <dl>{readable::rows(case.pick(|case| case.shown.clone()))}</dl>
            {link}
        </div>
    }
    .into_any()
}

pub fn related(case: Live<Case>) -> AnyView {
    let about = "They share its reference, its order key or a search value. The closest come first.";
    view! {
        <Show when=move || !case.read().related.is_empty()>
            <Panel class="panel flush" title="Related" about=about>
                {table(case.pick(|case| case.related.clone()), by_id, RELATED)}
            </Panel>
        </Show>
    }
    .into_any()
}

pub fn send_again_button(process: Live<Process>, case: Live<Case>) -> AnyView {
    when_some(case.pick(|case| case.send_again.clone()), move |offer| {
        let press = move || {
            let process = process.read_untracked();
            dialogs::send_again::open(process.id.clone(), name(&process), offer.get_untracked());
        };
        view! { <Button label="Send again" press=press acts=true /> }.into_any()
    })
}

/// The two are easily confused, and one of them reaches the customer.
pub fn send_again_or_republish(process: Live<Process>, case: Live<Case>) -> AnyView {
    let publishes = process.pick(|process| process.actions.iter().any(|allowed| allowed.action == Action::Republish));
    let fact =
        |label: &'static str, text: &'static str| view! { <Fact label=label><Text text=text /></Fact> }.into_any();
    view! {
        <Show when=move || case.read().send_again.is_some()>
            <Panel title="If something never arrived">
                <dl class="facts">
                    {fact("Send again", "The customer got nothing. A vendor does the work again, as a new process.")}
                    <Show when=move || publishes.get()>
                        {fact("Republish", "Your own system missed the outcome. It is told again, and the customer gets nothing.")}
                    </Show>
                </dl>
            </Panel>
        </Show>
    }
    .into_any()
}

pub fn sent_again(case: Live<Case>) -> AnyView {
    let notice = |other: Live<Option<SentAgain>>, word: &'static str, open: &'static str| {
        when_some(other, move |other| {
            let text = other.pick(|sent| format!("By {} at {}: “{}”", sent.by, format::moment(sent.at), sent.reason));
            view! {
                <Notice status=Status::new(Tone::Progress, Icon::RETRY, word)>
                    <Text text=text />
                    <Link class="button" to=other.pick(|other| links::process(&other.id)) text=open />
                </Notice>
            }
            .into_any()
        })
    };
    let from = notice(
        case.pick(|case| case.sent_again_from.clone()),
        "This repeats an earlier process",
        "Open the earlier one",
    );
    vec![from, notice(case.pick(|case| case.sent_again_as.clone()), "It was sent again", "Open the new one")].into_any()
}

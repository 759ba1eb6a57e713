//! Deciding a process in review, or a spot check: who has it, the flow's verdicts, and the way to the next item.

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::desk::{Case, TakeClaim, Verdict};
use seawall_api::{Action, Process, State};

use super::ahead::Moment;
use super::claim::renew_while_in_use;
use super::decide::Decider;
use super::look::Look;
use crate::components::button::Button;
use crate::components::filters::FilterChip;
use crate::components::layout::Panel;
use crate::components::shortcuts;
use crate::components::text::Text;
use crate::components::toast::toast;
use crate::data::client::{ApiCall, Method};
use crate::data::{links, snapshot};
use crate::format;
use crate::pages::desk::queue::{self, Holder, Leaving};
use crate::reactive::{Live, memo, memo_with_last};

const DIGITS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

fn awaits_person(process: &Process) -> bool {
    process.state == State::Review || process.awaits_spot_check()
}

/// Whether a person is asked to judge a document or a result. Other reviews ask what a vendor did.
fn has_evidence(process: &Process) -> bool {
    awaits_person(process) && (!process.files.is_empty() || process.flag.is_some() || process.awaits_spot_check())
}

/// Whether the page is laid out for judging. Somebody who looks up a finished process wants its story instead.
pub fn needs_bench(process: &Process, case: &Case) -> bool {
    let is_document_in_review = process.state == State::Review && !process.files.is_empty();
    is_document_in_review || (has_evidence(process) && Holder::of(&case.claim) == Holder::You)
}

pub fn panel(process: Live<Process>, case: Live<Case>, decider: Decider, look: Look) -> AnyView {
    let in_review = process.pick(awaits_person);
    let was_in_review = memo_with_last(move |was: Option<&bool>| in_review.get() || was == Some(&true));
    // A colleague or a vendor can settle it first, and the way on must not vanish with it.
    let moved_on = move || {
        let press = move || decider.take_next.run(Leaving::Item(process.read_untracked().id.clone()));
        let next = view! { {chosen_flow(decider)} <Button label="Take next" key="N" press=press acts=true /> };
        view! { <Panel class="panel review" title="This review is over" aside=next.into_any()><Text class="about" text="It no longer waits for a person." /></Panel> }.into_any()
    };
    view! {
        <Show when=move || in_review.get()>{open(process, case, decider, look)}</Show>
        <Show when=move || was_in_review.get() && !in_review.get()>{moved_on()}</Show>
    }
    .into_any()
}

fn chosen_flow(decider: Decider) -> AnyView {
    view! { <FilterChip query=decider.query name="flow" describe=|flow| format!("Next from {flow} only") /> }.into_any()
}

fn open(process: Live<Process>, case: Live<Case>, decider: Decider, look: Look) -> AnyView {
    let id = process.read_untracked().id.clone();
    // Keys that arrive now were meant for the item before this one.
    if queue::follows_decision(&id) {
        shortcuts::suspend();
    }
    let path: Live<String> = (links::process(&id) + "/claim").into();
    let claim = move |force| send(ApiCall::json(Method::PUT, path.get_untracked(), &TakeClaim { force, renew: false }));
    renew_while_in_use(case, path);

    let holder = case.pick(|case| Holder::of(&case.claim));
    // To take a review is to look at it.
    Effect::new(move || {
        if holder.get() == Holder::You {
            if has_evidence(&process.read_untracked()) {
                look.open(None);
            }
            decider.load_ahead(Moment::Taken);
        }
    });
    let is_spot_check = process.pick(Process::awaits_spot_check);
    let title = memo(move || match (holder.get(), is_spot_check.get()) {
        (Holder::Nobody, false) => "Nobody has taken this review".to_owned(),
        (Holder::Nobody, true) => "Nobody has taken this check".into(),
        (Holder::You, false) => "You have this review".into(),
        (Holder::You, true) => "You have this check".into(),
        (Holder::Colleague(claim), false) => format!("{} has this review", claim.by),
        (Holder::Colleague(claim), true) => format!("{} has this check", claim.by),
    });
    let about = holder.pick(|holder| match holder {
        Holder::Nobody => "Take it, so that colleagues leave it to you.".to_owned(),
        Holder::You => "It stays yours while you work here. Deciding opens the next one.".into(),
        Holder::Colleague(claim) => {
            format!("Until {}, or longer if they keep working on it.", format::moment(claim.until))
        }
    });
    let claim_label = holder.pick(|holder| match holder {
        Holder::Nobody => "Take it".to_owned(),
        Holder::You => "Put back".into(),
        Holder::Colleague(_) => "Take over".into(),
    });
    let toggle = move || match holder.get_untracked() {
        Holder::Nobody => claim(false),
        Holder::You => send(ApiCall::new(Method::DELETE, path.get_untracked())),
        Holder::Colleague(_) => claim(true),
    };
    let next_label = holder.pick(|holder| if *holder == Holder::You { "Skip" } else { "Take next" }.to_owned());
    let next = move || {
        let leaving = if holder.get_untracked() == Holder::You { Leaving::Skipped } else { Leaving::Item };
        decider.take_next.run(leaving(id.clone()));
    };
    let aside = view! {
        {chosen_flow(decider)}
        <Button label=claim_label press=toggle acts=true />
        <Button label=next_label key="N" press=next acts=true />
    };
    view! {
        <Panel class="panel review" title=title about=about aside=aside.into_any()>
            <Show when=move || is_spot_check.get()>{answers(decider)}</Show>
            <Show when=move || !is_spot_check.get()>{verdicts(process, case, decider)}</Show>
        </Panel>
    }
    .into_any()
}

fn answers(decider: Decider) -> AnyView {
    let button = move |label: &'static str, key: &'static str, agrees: bool| {
        let press = move || decider.answer_spot_check(agrees);
        view! { <Button class="button verdict" label=label key=key press=press acts=true /> }.into_any()
    };
    view! { <div class="actions">{vec![button("Agree", "A", true), button("Disagree", "D", false)]}</div> }.into_any()
}

fn verdicts(process: Live<Process>, case: Live<Case>, decider: Decider) -> AnyView {
    let button = move |(verdict, key): (Verdict, &'static str)| {
        let label = verdict.label.clone();
        let press = move || decider.open(Action::Resolve, Some(verdict.clone()));
        view! { <Button class="button verdict" label=label key=key press=press acts=true /> }.into_any()
    };
    let buttons: Vec<_> = case.read_untracked().verdicts.iter().cloned().zip(DIGITS).map(button).collect();
    let is_flagged = process.pick(|process| process.flag.is_some());
    let confirm = move || decider.open(Action::Confirm, None);
    view! {
        <div class="actions" hidden=memo(move || case.read().verdicts.is_empty() && !is_flagged.get())>
            {buttons}
            <Show when=move || is_flagged.get()>
                <Button class="button verdict" label="Confirm result" key="A" press=confirm acts=true />
            </Show>
        </div>
    }
    .into_any()
}

fn send(request: ApiCall) {
    spawn_local(async move {
        match request.send().await {
            Ok(_) => snapshot::refresh(),
            Err(problem) => toast(problem.detail),
        }
    });
}

//! One process: what happened, what happens next and when; then its timeline; the payload last.

mod ahead;
mod case;
mod claim;
mod decide;
mod document;
mod draft;
mod erasure;
mod facts;
mod grounds;
mod look;
mod notes;
mod payload;
mod review;
mod steps;
mod story;
mod timeline;

use leptos::prelude::*;
use seawall_api::desk::Case;
use seawall_api::{Action, Process, State};

use self::decide::Decider;
use self::look::Look;
use super::reports::wrong::WrongResult;
use super::{named, not_found};
use crate::components::button::{Button, ViewOnlyHint};
use crate::components::hold::{HoldStill, hold};
use crate::components::icon::Icon;
use crate::components::layout::PageHead;
use crate::components::process_columns::name;
use crate::components::states::loading_or_failure;
use crate::components::status::{Notice, Status, Tone};
use crate::components::text::Text;
use crate::data::links;
use crate::data::polled::{Polled, polled};
use crate::reactive::{Live, each, each_held, memo, memo_with_last, when_some};

pub fn page() -> AnyView {
    // Keyed by the id, so that nothing revealed or unfolded for one process carries over to the next.
    each(named().pick(|id| vec![id.clone()]), |_, id| id.clone(), one)
}

fn one(id: Live<String>) -> AnyView {
    let Polled { data, problem } = polled::<Process>(id.pick(|id| links::process(id)));
    let case = polled::<Case>(id.pick(|id| links::process(id) + "/case"));
    // The page waits for both, so that it does not jump as the second arrives.
    let data = memo(move || data.get().filter(|_| case.data.read().is_some() || case.problem.read().is_some()));
    let problem = memo(move || problem.get().or(case.problem.get()));
    let case = case.data.pick(|case| case.clone().unwrap_or_default());
    let is_missing = problem.pick(|problem| problem.as_ref().is_some_and(|problem| problem.status == 404));
    view! {
        <Show when=move || is_missing.get()>
            {not_found::missing("No process has this id", "Finished processes are deleted after a while.".into())}
        </Show>
        <Show when=move || !is_missing.get()>
            {loading_or_failure("This process could not be read", data.pick(Option::is_some), problem)}
            {when_some(data, move |process| found(process, case))}
        </Show>
    }
    .into_any()
}

fn found(process: Live<Process>, case: Live<Case>) -> AnyView {
    let (decider, look) = (Decider::new(process, case), Look::new(process));
    let is_erased = process.pick(|process| process.erased.is_some());
    // It stays once the review is decided, so that nothing moves under the reader.
    let is_bench = memo_with_last(move |was: Option<&bool>| {
        !is_erased.get() && (was == Some(&true) || review::needs_bench(&process.read(), &case.read()))
    });
    let about = process.pick(|process| match process.previous {
        Some(_) => format!("Process in {}, a later step of its case", process.flow),
        None => format!("Process in {}", process.flow),
    });
    view! {
        <div class=is_bench.pick(|is| if *is { "top bench" } else { "top" }.to_owned())>
            <PageHead title=process.pick(name) about=about>
                <HoldStill>{buttons(process, case, decider)}</HoldStill>
            </PageHead>
            <ViewOnlyHint />
            <Show when=move || is_bench.get()>{document::panel(process, look)}</Show>
            <div class="evidence" tabindex=is_bench.pick(|is| is.then_some("0"))>
                {when_some(process.pick(|process| process.story.clone()), move |told| story::view(process, told))}
                {grounds::flag(process)}
                {grounds::spot_check(process)}
                {case::shown(case)}
                <Show when=move || is_bench.get()>{document::result(process, case, look)}</Show>
            </div>
            {review::panel(process, case, decider, look)}
        </div>
        {erasure::notice(process)}
        {steps::panel(process.read_untracked().id.clone(), case)}
        {case::sent_again(case)}
        {warnings(process)}
        <div class="main-and-side">
            <div class="stack">
                <Show when=move || !is_bench.get() && !process.read().files.is_empty()>{document::panel(process, look)}</Show>
                {timeline::panel(process)}
                {case::related(case)}
            </div>
            <div class="stack">
                {notes::panel(decider.draft, case.pick(|case| case.notes.clone()), is_erased)}
                {case::send_again_or_republish(process, case)}
                {facts::panel(process)}
                <WrongResult process=process />
            </div>
        </div>
        <Show when=move || !is_erased.get()>{payload::panel(process, look)}</Show>
    }
    .into_any()
}

/// With their labels and keys. Confirming a result stands with the verdicts.
const ACTIONS: [(Action, &str, &str); 4] = [
    (Action::Retry, "Retry", "T"),
    (Action::Resolve, "Resolve", "R"),
    (Action::Republish, "Republish", "P"),
    (Action::Cancel, "Cancel", "C"),
];

fn buttons(process: Live<Process>, case: Live<Case>, decider: Decider) -> AnyView {
    let actions = process.pick(|process| {
        let is_allowed = |action: Action| process.actions.iter().any(|allowed| allowed.action == action);
        Vec::from_iter(ACTIONS.into_iter().filter(|(action, ..)| is_allowed(*action)))
    });
    let button = move |action: Live<(Action, &'static str, &'static str)>| {
        let (action, label, key) = action.get_untracked();
        view! { <Button label=label key=key press=move || decider.open(action, None) acts=true /> }.into_any()
    };
    let buttons = each_held(actions, |_, (action, ..)| action.as_str().into(), hold(), Box::new(button));
    let buttons = vec![buttons, case::send_again_button(process, case), erasure::button(process, case)];
    view! { <div class="actions">{buttons}</div> }.into_any()
}

fn warnings(process: Live<Process>) -> AnyView {
    // In review, the story has already said why and what to do.
    let cause = process.pick(|process| process.stuck.clone().filter(|_| process.state != State::Review));
    let stuck = when_some(cause, |stuck| {
        view! {
            <Notice status=Status::new(Tone::Warn, Icon::WARNING, "Stuck")>
                <Text text=stuck.pick(|stuck| stuck.explanation.clone()) />
                <Text text=stuck.pick(|stuck| format!("What to do: {}", stuck.next_step)) />
            </Notice>
        }
        .into_any()
    });
    view! {
        {stuck}
        <Show when=move || process.read().late_answer>
            <Notice status=Status::new(Tone::Warn, Icon::IN, "Late answer")>
                <Text text="A vendor answered after this process had ended, which changed nothing here." />
                <Text text="The work may have been done all the same: see the timeline." />
            </Notice>
        </Show>
    }
    .into_any()
}

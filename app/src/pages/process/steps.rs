//! A case of several steps as one story: where it is now, its steps in order, and the total time.

use leptos::prelude::*;
use seawall_api::desk::{Case, Step, Steps};

use crate::components::icon::Glyph;
use crate::components::layout::Panel;
use crate::components::status::Status;
use crate::components::text::{Link, Text};
use crate::components::verdict;
use crate::data::{clock, links};
use crate::format;
use crate::reactive::{Live, each, when_some};

pub fn panel(id: String, case: Live<Case>) -> AnyView {
    when_some(case.pick(|case| case.steps.clone()), move |steps| {
        let (id, items) = (id.clone(), steps.pick(|steps| steps.items.clone()));
        view! {
            <Panel
                class="panel case"
                title="The whole case"
                about=steps.pick(|steps| steps.sentence.clone())
                aside=view! { <Text class="strong" text=steps.pick(total) /> }.into_any()
            >
                <ol class="steps">{each(items, |_, step| step.id.clone(), move |item| step(item, &id))}</ol>
            </Panel>
        }
        .into_any()
    })
}

fn total(steps: &Steps) -> String {
    match steps.finished_at {
        Some(_) => format!("{} in all", format::duration(steps.total_ms)),
        None => format!("{} so far", format::age(steps.began_at)),
    }
}

fn step(step: Live<Step>, on_show: &str) -> AnyView {
    let current = if step.read_untracked().id == on_show { "step" } else { "false" };
    let status = step.pick(|step| verdict::status_of(step.state, step.label.is_some()));
    let word = step.pick(|step| step.label.clone().unwrap_or_else(|| Status::of_state(step.state).word.to_owned()));
    view! {
        <li aria-current=current>
            <Link to=step.pick(|step| links::process(&step.id)) text=step.pick(|step| step.flow.clone()) />
            <span class=status.pick(|status| status.tone.class("badge standing"))>
                <Glyph icon=status.pick(|status| status.icon) />
                <Text text=word />
            </span>
            <Text class="small" text=step.pick(who_and_how_long) />
        </li>
    }
    .into_any()
}

fn who_and_how_long(step: &Step) -> String {
    let took = format::duration(step.finished_at.unwrap_or_else(clock::now).0 - step.created_at.0);
    match (&step.decided_by, &step.vendor) {
        (Some(person), _) => format!("Decided by {person} · {took}"),
        (None, Some(vendor)) => format!("{vendor} · {took}"),
        (None, None) => took,
    }
}

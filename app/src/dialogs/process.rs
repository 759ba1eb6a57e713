//! The actions on one process. The server words each consequence, since it depends on the process.

use std::sync::Arc;

use leptos::prelude::*;
use seawall_api::desk::{GiveVerdict, Verdict};
use seawall_api::{Action, Intervene, Process, RawJson, Resolve, Retry, State};
use strum::IntoEnumIterator;

use crate::components::dialog::{self, Confirmed, Prepared, ReasonDialog};
use crate::components::fields::{Check, Input, Options, Select, named_options};
use crate::components::process_columns::name;
use crate::components::status::Status;
use crate::components::text::Text;
use crate::data::client::{ApiCall, Method};
use crate::data::{links, snapshot};
use crate::reactive::{Live, memo, memo_with_last};

pub(super) const UNFORCED: &str = "Tick the box to accept the risk, or go back.";

/// What goes with a decision on a review. Each text is empty where there is none.
#[derive(Clone, Default)]
pub struct ReviewContext {
    /// Who else has claimed it.
    pub colleague: Option<String>,
    /// Typed on the page, and not yet added.
    pub note: String,
    pub note_mistake: String,
    pub then: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl ReviewContext {
    pub(super) fn check_note(&self) -> Result<(), String> {
        match self.note_mistake.as_str() {
            "" => Ok(()),
            mistake => Err(format!("{mistake} Go back and change it first.")),
        }
    }

    /// What the dialog says of the colleague and the note.
    pub(super) fn remarks(&self) -> AnyView {
        let Self { colleague, note, .. } = self;
        let taken = colleague.as_ref().map(|name| format!("{name} has taken this review, and may be working on it."));
        let note = (!note.is_empty()).then(|| format!("The note that you typed is added too: “{note}”"));
        view! {
            <Text class="strong" text=taken.unwrap_or_default() />
            <Text class="typed-note" text=note.unwrap_or_default() />
        }
        .into_any()
    }
}

/// A `verdict` fills in a resolve.
pub fn open(process: Live<Process>, action: Action, verdict: Option<Verdict>, review: ReviewContext) {
    dialog::open(move || view(process, action, verdict.clone(), review.clone()));
}

#[derive(Clone, Copy, Default)]
struct Fields {
    forced: RwSignal<bool>,
    /// Where a retry goes. Empty leaves it to the flow's priority.
    vendor: RwSignal<String>,
    /// What a process is resolved as. Empty until the person chooses: a verdict has no default.
    verdict: RwSignal<String>,
    result: RwSignal<String>,
    /// The flow's verdict that was pressed, if any.
    label: RwSignal<String>,
}

fn view(process: Live<Process>, action: Action, verdict: Option<Verdict>, review: ReviewContext) -> AnyView {
    let (form, name) = (Fields::default(), name(&process.read()));
    let (title, confirm) = match (action, &verdict) {
        (_, Some(Verdict { label, .. })) => (format!("Mark {name} as “{label}”?"), "Give this verdict"),
        (Action::Cancel, None) => (format!("Cancel {name}?"), "Cancel process"),
        (Action::Confirm, None) => (format!("Confirm the result of {name}?"), "Confirm this result"),
        (Action::Republish, None) => (format!("Republish {name}?"), "Republish outcome"),
        (Action::Retry, None) => (format!("Retry {name}?"), "Retry now"),
        (Action::Resolve, None) => (format!("Resolve {name}?"), "Resolve process"),
    };
    let suggested_reason = match (action, &verdict) {
        (_, Some(Verdict { label, .. })) => format!("Judged {label}"),
        (Action::Confirm, None) => "Checked the result".to_owned(),
        (_, None) => String::new(),
    };
    let outcome = verdict.as_ref().map(|Verdict { label, state }| match state {
        State::Failed => {
            format!("This records that the work could not be done, with the verdict “{label}”. That is final.")
        }
        _ => format!("This records that the work is done, with the verdict “{label}”. That is final."),
    });
    if let Some(Verdict { label, state }) = verdict {
        form.verdict.set(state.as_str().to_owned());
        form.label.set(label);
    }
    let then = review.then.clone().map(|then| Callback::new(move |_| then()));
    let remarks = review.remarks();
    let allowed = memo(move || process.read().actions.iter().find(|allowed| allowed.action == action).cloned());
    let needs_force = memo(move || {
        allowed.get().is_some_and(|allowed| match action {
            Action::Resolve => allowed.forced_outcomes.iter().any(|outcome| *form.verdict.read() == outcome.as_str()),
            Action::Cancel | Action::Confirm | Action::Republish | Action::Retry => allowed.needs_force,
        })
    });
    let prepare = move |confirmed| {
        review.check_note()?;
        if needs_force.get() && !form.forced.get() {
            return Err(UNFORCED.to_owned());
        }
        form.prepare(&process.read(), action, confirmed, needs_force.get())
    };
    // The text stays once the action is no longer allowed, so that the form does not jump while the person types.
    let consequence = memo_with_last(move |last: Option<&String>| {
        allowed
            .get()
            .map(|allowed| outcome.clone().unwrap_or(allowed.consequence))
            .or(last.cloned())
            .unwrap_or_default()
    });
    let caution = caution(process, action);
    view! {
        <ReasonDialog
            title=title
            suggested_reason=suggested_reason
            then=then
            confirm=confirm
            version=process.pick(|process| process.version)
            now=process.pick(now)
            possible=allowed.pick(Option::is_some)
            danger=action == Action::Cancel
            prepare=prepare
        >
            <Text class="consequence" text=consequence />
            {caution.map(|text| view! { <Text class="strong" text=text /> })}
            {remarks}
            {form.view(process, action)}
            <Show when=move || needs_force.get()>
                <Check label="Force it, although the vendor may have done this work." checked=form.forced />
            </Show>
        </ReasonDialog>
    }
    .into_any()
}

fn now(process: &Process) -> String {
    match process.verdict() {
        Some(verdict) => format!("Its verdict now: {verdict}."),
        None => format!("Its state now: {}.", Status::of_state(process.state).word),
    }
}

fn caution(process: Live<Process>, action: Action) -> Option<String> {
    let flow = snapshot::flow(process.pick(|process| process.flow.clone())).get_untracked();
    (action == Action::Retry && flow.is_some_and(|flow| flow.serving.is_none()))
        .then(|| "No vendor can take work right now, so it will wait until one can.".to_owned())
}

impl Fields {
    fn view(self, process: Live<Process>, action: Action) -> Option<AnyView> {
        match action {
            Action::Cancel | Action::Republish => None,
            Action::Confirm => process.read_untracked().label.as_ref().map(|label| {
                view! { <Text class="strong" text=format!("The vendor's verdict, “{label}”, becomes final.") /> }
                    .into_any()
            }),
            Action::Resolve if !self.label.read().is_empty() => None,
            Action::Retry => {
                let flow = snapshot::flow(process.pick(|process| process.flow.clone()));
                let vendors = flow.get_untracked().map(|flow| flow.vendors).unwrap_or_default();
                let options = named_options("Whichever vendor Seawall chooses", vendors);
                let change = move |vendor: String| self.vendor.set(vendor);
                Some(view! { <Select label="Send to" options=options value=self.vendor change=change /> }.into_any())
            }
            Action::Resolve => {
                let verdicts =
                    [("", "Choose…"), ("succeeded", "Succeeded: it was done"), ("failed", "Failed: it was not done")];
                let options: Options = verdicts.map(|(state, label)| (state.to_owned(), label.to_owned())).into();
                let change = move |verdict: String| self.verdict.set(verdict);
                let fields = view! {
                    <Select label="Outcome" options=options value=self.verdict change=change />
                    <Input label="Result for your application (JSON, optional)" value=self.result />
                };
                Some(fields.into_any())
            }
        }
    }

    fn prepare(self, process: &Process, action: Action, confirmed: Confirmed, force: bool) -> Prepared {
        let Confirmed { reason, version } = confirmed;
        // Digits pick verdicts, so these were most likely meant to pick another.
        if (action == Action::Confirm || !self.label.read().is_empty())
            && reason.bytes().all(|byte| byte.is_ascii_digit())
        {
            return Err(format!("“{reason}” is not a reason. Give one in words, or go back for another verdict."));
        }
        let name = name(process);
        let path = format!("{}/{}", links::process(&process.id), action.as_str());
        let request = match action {
            Action::Cancel | Action::Confirm | Action::Republish => {
                ApiCall::json(Method::POST, path, &Intervene { reason, version, force })
            }
            Action::Retry => {
                let vendor = Some(self.vendor.get()).filter(|vendor| !vendor.is_empty());
                ApiCall::json(Method::POST, path, &Retry { reason, version, force, vendor })
            }
            Action::Resolve if !self.label.read().is_empty() => {
                let body = GiveVerdict { reason, version, force, verdict: self.label.get() };
                let done = format!("{name} is marked as “{}”.", body.verdict);
                return Ok((ApiCall::json(Method::POST, links::process(&process.id) + "/verdict", &body), done));
            }
            Action::Resolve => {
                let state = State::iter().find(|state| *self.verdict.read() == state.as_str());
                let state = state.ok_or("Choose an outcome.")?;
                let result = Some(self.result.read().trim().to_owned()).filter(|result| !result.is_empty());
                let result = result.map(RawJson::parse).transpose().map_err(|error| {
                    format!(r#"The result is not JSON ({error}). Write it like {{"paid": true}}, or leave it empty."#)
                })?;
                ApiCall::json(Method::POST, path, &Resolve { reason, version, force, state, result })
            }
        };
        let done = match action {
            Action::Cancel => format!("{name} is cancelled."),
            Action::Confirm => format!("The result of {name} is confirmed."),
            Action::Republish => format!("{name} is being published again."),
            Action::Retry => format!("{name} is being sent again."),
            Action::Resolve if *self.verdict.read() == State::Failed.as_str() => {
                format!("{name} is resolved as failed.")
            }
            Action::Resolve => format!("{name} is resolved as succeeded."),
        };
        Ok((request, done))
    }
}

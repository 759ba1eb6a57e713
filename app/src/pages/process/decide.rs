//! Opening a process's dialogs, and what follows a decision on a review: the typed note is added, and the next opens.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::desk::{Case, Verdict};
use seawall_api::{Action, Process, State};

use super::draft::Draft;
use crate::components::toast::add_to_toast;
use crate::data::links;
use crate::data::query::Query;
use crate::dialogs::process::{self as dialog, ReviewContext};
use crate::pages::desk::queue::{self, Holder, Leaving};
use crate::reactive::Live;

/// It belongs to the page, which outlasts both the dialog and the review's panel.
#[derive(Clone, Copy)]
pub struct Decider {
    process: Live<Process>,
    case: Live<Case>,
    pub draft: Draft,
    /// Its `flow` narrows what is taken next.
    pub query: Query,
    pub take_next: Callback<Leaving>,
}

impl Decider {
    pub fn new(process: Live<Process>, case: Live<Case>) -> Self {
        let id = process.read_untracked().id.clone();
        let query = Query::of_detail(links::process(&id).into());
        Self { process, case, draft: Draft::of(&id), query, take_next: queue::take_next(query.value("flow")) }
    }

    pub fn open(self, action: Action, verdict: Option<Verdict>) {
        let review = untrack(|| {
            let process = self.process.read();
            if process.state != State::Review || action == Action::Republish {
                return ReviewContext::default();
            }
            let holder = Holder::of(&self.case.read().claim);
            let to_leave = (holder == Holder::You).then(|| process.id.clone());
            ReviewContext {
                colleague: if let Holder::Colleague(claim) = holder { Some(claim.by) } else { None },
                note: self.draft.note(),
                note_mistake: self.draft.mistake(),
                then: Some(Arc::new(move || self.carry_on(to_leave.clone()))),
            }
        });
        dialog::open(self.process, action, verdict, review);
    }

    fn carry_on(self, to_leave: Option<String>) {
        let note = untrack(|| (!self.draft.note().is_empty()).then(|| self.draft.request()));
        spawn_local(async move {
            if let Some(note) = note {
                if let Err(problem) = note.send().await {
                    return add_to_toast(format!("Your note is still in its box. {}", problem.detail));
                }
                self.draft.clear();
                add_to_toast("Your note is added.".into());
            }
            to_leave.and_then(|id| self.take_next.try_run(Leaving::Decided(id)));
        });
    }
}

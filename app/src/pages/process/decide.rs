//! Opening a process's dialogs, and what follows a decision on a review: the typed note is added, and the next opens.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::desk::{Case, Verdict};
use seawall_api::{Action, Process, State};

use super::ahead::{self, Moment};
use super::draft::Draft;
use crate::components::toast::add_to_toast;
use crate::data::links;
use crate::data::query::Query;
use crate::dialogs::process::{self as dialog, ReviewContext};
use crate::dialogs::spot_check;
use crate::pages::desk::queue::{self, Holder, Leaving};
use crate::reactive::Live;

/// It belongs to the page, which outlasts both the dialog and the review's panel.
#[derive(Clone, Copy)]
pub struct Decider {
    process: Live<Process>,
    case: Live<Case>,
    flow: Live<String>,
    pub draft: Draft,
    /// Its `flow` narrows what is taken next.
    pub query: Query,
    pub take_next: Callback<Leaving>,
}

impl Decider {
    pub fn new(process: Live<Process>, case: Live<Case>) -> Self {
        let id = process.read_untracked().id.clone();
        let query = Query::of_detail(links::process(&id).into());
        let flow = query.value("flow");
        Self { process, case, flow, draft: Draft::of(&id), query, take_next: queue::take_next(flow) }
    }

    pub fn open(self, action: Action, verdict: Option<Verdict>) {
        let decides = self.process.read_untracked().state == State::Review && action != Action::Republish;
        let review = if decides { untrack(|| self.begin()) } else { ReviewContext::default() };
        dialog::open(self.process, action, verdict, review);
    }

    pub fn answer_spot_check(self, agrees: bool) {
        spot_check::open(&self.process.read_untracked(), agrees, untrack(|| self.begin()));
    }

    pub fn load_ahead(self, moment: Moment) {
        ahead::load(self.process.read_untracked().id.clone(), self.flow.get_untracked(), moment);
    }

    fn begin(self) -> ReviewContext {
        let holder = Holder::of(&self.case.read().claim);
        let to_leave = (holder == Holder::You).then(|| self.process.read().id.clone());
        if to_leave.is_some() {
            self.load_ahead(Moment::Deciding);
        }
        ReviewContext {
            colleague: if let Holder::Colleague(claim) = holder { Some(claim.by) } else { None },
            note: self.draft.note(),
            note_mistake: self.draft.mistake(),
            then: Some(Arc::new(move || self.carry_on(to_leave.clone()))),
        }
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

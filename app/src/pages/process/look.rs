//! A person's look at a process's files, input and result. These may be personal, so they stay on the server until an
//! operator asks or takes the review. The server audits it, once for them all.

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::Process;

use crate::data::client::{ApiCall, Method};
use crate::data::links;
use crate::reactive::{Live, memo};

#[derive(Clone, Copy)]
pub struct Look {
    process: Live<Process>,
    asked: RwSignal<bool>,
    pub is_open: Live<bool>,
    answer: RwSignal<Option<Process>>,
    /// With its personal data, as it was at the latest look.
    pub revealed: Live<Option<Process>>,
    pub failure: RwSignal<String>,
}

impl Look {
    pub fn new(process: Live<Process>) -> Self {
        let (asked, answer) = (RwSignal::new(false), RwSignal::new(None));
        // An erasure takes it off the screen too.
        let is_open = memo(move || asked.get() && process.read().erased.is_none());
        let revealed = memo(move || answer.get().filter(|_| is_open.get()));
        Self { process, asked, is_open, answer, revealed, failure: RwSignal::default() }
    }

    /// `then` runs once the server has answered, either way.
    pub fn open(self, then: Option<Callback<()>>) {
        self.asked.set(true);
        let request = ApiCall::new(Method::POST, links::process(&self.process.read_untracked().id) + "/reveal");
        spawn_local(async move {
            let answer = request.read::<Process>().await;
            self.failure.try_set(answer.as_ref().err().map(|problem| problem.detail.clone()).unwrap_or_default());
            self.answer.try_set(answer.ok());
            then.and_then(|then| then.try_run(()));
        });
    }
}

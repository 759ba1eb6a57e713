//! Sending a change and learning what became of it. A request whose answer is lost is sent again under the same
//! idempotency key, so Seawall does it once and says so. Only a refusal is ever reported as "not done".

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::Problem;

use super::states::Failure;
use super::status::Tone;
use super::toast::toast;
use crate::data::client::{self, ApiCall};
use crate::data::{clock, snapshot};
use crate::reactive::memo;

const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// Enough for a restart or a dropped connection. After that the person decides when to ask again.
const KEEP_ASKING_MS: i64 = 4000;

/// Takes the answer or the refusal. It is not called while the outcome is unknown.
pub type Settled = Box<dyn FnOnce(Result<String, Problem>)>;

#[derive(Clone, Copy, Default)]
pub struct Sending(RwSignal<Progress>);

#[derive(Default)]
struct Progress {
    is_busy: bool,
    /// The request that may or may not have been done.
    unsettled: Option<ApiCall>,
    /// Seawall has answered a repeat of it, with a refusal that the first may have caused.
    refusal: Option<String>,
}

impl Sending {
    pub fn is_busy(self) -> bool {
        self.0.read().is_busy
    }

    pub fn is_in_doubt(self) -> bool {
        self.0.read().unsettled.is_some()
    }

    /// The request to which no answer has come.
    pub fn unanswered(self) -> Option<ApiCall> {
        let progress = self.0.read();
        progress.unsettled.clone().filter(|_| progress.refusal.is_none())
    }

    pub fn send(self, request: ApiCall, settled: Settled) {
        let earlier = self.0.read_untracked().unsettled.clone().filter(|earlier| earlier.is_same_call(&request));
        self.0.set(Progress { is_busy: true, unsettled: earlier.clone(), refusal: None });
        let is_repeat = earlier.is_some();
        self.ask(
            earlier.unwrap_or_else(|| request.with_idempotency_key(client::new_idempotency_key())),
            is_repeat,
            None,
            settled,
        );
    }

    fn ask(self, request: ApiCall, is_repeat: bool, give_up_at_ms: Option<i64>, settled: Settled) {
        spawn_local(async move {
            let answer = request.clone().send().await;
            snapshot::refresh();
            let problem = match answer {
                Err(problem) if client::outcome_is_unknown(&problem) || (is_repeat && !refuses_both(&problem)) => {
                    problem
                }
                answer => {
                    self.0.try_set(Progress::default());
                    return settled(answer);
                }
            };
            let refusal = (!client::outcome_is_unknown(&problem)).then_some(problem.detail);
            let give_up_at_ms = give_up_at_ms.unwrap_or(clock::browser_ms() + KEEP_ASKING_MS);
            let is_busy = refusal.is_none() && clock::browser_ms() < give_up_at_ms;
            let is_gone = self.0.try_set(Progress { is_busy, unsettled: Some(request.clone()), refusal }).is_some();
            if is_gone || problem.status == 401 {
                toast_unknown_outcome();
            } else if is_busy {
                // Somebody who has gone back may no longer want it done.
                let again = move || match self.0.is_disposed() {
                    true => toast_unknown_outcome(),
                    false => self.ask(request, true, Some(give_up_at_ms), settled),
                };
                set_timeout(again, ASK_AGAIN_AFTER);
            }
        });
    }

    /// Says so while the outcome is unknown. `advice` tells how to ask again.
    pub fn doubt(self, advice: &'static str) -> AnyView {
        let text = memo(move || match &*self.0.read() {
            Progress { unsettled: None, .. } => String::new(),
            Progress { refusal: Some(refusal), .. } => {
                format!("The first answer was lost, so it may have been. Asked again, Seawall says: {refusal}")
            }
            Progress { is_busy: true, .. } => "No answer came. Asking Seawall again…".to_owned(),
            Progress { .. } => format!("Seawall did not answer. {advice} A repeat does no harm."),
        });
        view! { <Failure word="Not known whether it was done" tone=Tone::Warn detail=text /> }.into_any()
    }
}

/// Whether the refusal of a repeat shows that the first request was not done either. Others may be its very effect,
/// as when the user that it added exists, or the password that it changed has ended the session.
fn refuses_both(problem: &Problem) -> bool {
    problem.status == 422 || problem.code == "stale_version"
}

fn toast_unknown_outcome() {
    toast("The answer to your last change was lost, so it may have been done. Check before you repeat it.".into());
}

//! Keeping the reader's claim on a review. Only a person at work keeps one: a tab left open over lunch does not.

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::desk::{Case, TakeClaim};

use crate::data::client::{ApiCall, Method};
use crate::data::{clock, session, snapshot};
use crate::reactive::Live;

const SIGNS_OF_LIFE: [&str; 6] = ["keydown", "input", "pointermove", "pointerdown", "wheel", "focus"];
/// A claim with less than this left is renewed at the next sign of life, so about once a minute.
const RENEW_WITHIN_MS: i64 = 4 * 60_000;
/// Between tries, where a renewal got no answer.
const RETRY_AFTER_MS: i64 = 10_000;

/// It also gets back a claim that ran out during a long look at another window, unless somebody has taken it since.
pub fn renew_while_in_use(case: Live<Case>, path: Live<String>) {
    let renew_at = StoredValue::new(None::<i64>);
    let until = case.pick(|case| case.claim.as_ref().filter(|claim| session::is_named(&claim.by)).map(|own| own.until));
    Effect::new(move || {
        if let Some(until) = until.get() {
            renew_at.set_value(Some(until.0 - RENEW_WITHIN_MS));
        }
    });
    let renew_if_due = move |_| {
        let now = clock::now_untracked().0;
        if renew_at.get_value().is_none_or(|at| now < at) {
            return;
        }
        let retry_at = now + RETRY_AFTER_MS;
        renew_at.set_value(Some(retry_at));
        let request = ApiCall::json(Method::PUT, path.get_untracked(), &TakeClaim { force: false, renew: true });
        // A refusal needs no message: the panel shows who has the review now.
        spawn_local(async move {
            if request.send().await.is_err_and(|problem| problem.status == 409) {
                // The reader may have taken it afresh meanwhile.
                renew_at.try_update_value(|at| at.take_if(|at| *at == retry_at));
            }
            snapshot::refresh();
        });
    };
    for sign in SIGNS_OF_LIFE {
        let listener = window_event_listener_untyped(sign, renew_if_due);
        on_cleanup(|| listener.remove());
    }
}

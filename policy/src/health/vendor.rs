//! How one vendor stands.

use seawall_api::{State, VendorHealth};

use super::condition::{Share, Trouble};
use crate::Ms;
use crate::breaker::Phase;
use crate::evidence::{Response, Sample, VENDOR_MEMORY, VendorEvidence};
use crate::settings::{Settings, VendorSettings};
use crate::shared::outage::patience;
use crate::shared::{Shared, VendorState};

/// No call is called hanging before this, however quick the vendor usually is.
const HANGING_AFTER: Ms = 5_000;
/// With no work waiting behind them, fewer than this are just slow calls.
const HANGING_CALLS: usize = 3;
const NO_ANSWERS_AFTER: Ms = 30_000;
/// A few phones are always switched off.
const NO_ANSWERS_CALLS: usize = 5;
/// "Most" needs this many to go by, and "all" half as many.
const MOST_OF: u64 = 10;
/// Below this share and this count, errors are the ordinary noise of a network.
const NOTABLE_PERCENT: u64 = 10;
const NOTABLE_ERRORS: u64 = 3;
/// So many good ones in a row end a trouble, where there is too little traffic for it to age out.
pub(super) const GOOD_RUN: u64 = 10;
/// A lost callback now and then is what polling is for.
const LOST_CALLBACKS_PERCENT: u64 = 20;
const LOST_CALLBACKS: u64 = 5;
/// Spot checks are few, and nobody makes them at the weekend.
const FINDINGS_LAST: Ms = 3 * 86_400_000;

pub(super) const ERRORS: [Response; 3] = [Response::Error, Response::Throttled, Response::Unanswered];

/// The worst thing that is wrong with the vendor's own work.
pub(super) fn trouble(settings: &Settings, shared: &Shared, name: &str, now: Ms) -> Option<Trouble> {
    let state = shared.vendor(name);
    let by_silence = state.gate.breaker.by_silence;
    match state.gate.breaker.phase {
        Phase::Open { .. } => Some(Trouble::Stopped { by_silence, is_testing: false }),
        Phase::HalfOpen { .. } => {
            // Rejections neither pass its test nor fail it, so it would go on taking work and turning it down.
            let since = state.gate.breaker.since.map_or(0, |since| now - since + 1);
            let rejecting =
                mostly_bad(&state.evidence.replies.sample(now, since.min(VENDOR_MEMORY)), &[Response::Rejected]);
            rejecting
                .filter(|trouble| matches!(trouble, Trouble::Rejecting(_)))
                .or(state.is_in_outage().then_some(Trouble::Stopped { by_silence, is_testing: true }))
        }
        // A pause stops the evidence from being renewed, and is the cure for what it showed.
        Phase::Closed if state.pause.is_some() => None,
        Phase::Closed => failing(settings, shared, name, now).or_else(|| erring(state, now)),
    }
}

fn failing(settings: &Settings, shared: &Shared, name: &str, now: Ms) -> Option<Trouble> {
    let VendorState { gate, evidence, pings, .. } = shared.vendor(name);
    if let Some(failure) = pings.failure.as_ref().filter(|_| pings.are_failing()) {
        return Some(Trouble::PingsFailing { reason: failure.reason.clone() });
    }
    let calls = if gate.waiting_since.is_some() { 1 } else { HANGING_CALLS };
    let has_just_timed_out = (evidence.replies.last())
        .is_some_and(|(last, at)| last == Response::Unanswered && now - at < patience(settings.vendor(name)));
    if let Some(silent_for) = evidence.reply_wait.overdue(calls, HANGING_AFTER, now)
        && (gate.in_flight > 0 || has_just_timed_out)
    {
        return Some(Trouble::Hanging { silent_for });
    }
    if let Some(silent_for) = evidence.answer_wait.overdue(NO_ANSWERS_CALLS, NO_ANSWERS_AFTER, now)
        && let Some(usual) = evidence.answer_wait.usual
        && let waiting = shared.count_at(State::Waiting, name)
        && waiting >= NO_ANSWERS_CALLS as u64
    {
        return Some(Trouble::NoAnswers { silent_for, usual, waiting });
    }
    // A failure that is reported after acceptance never opens the breaker, so here it counts as a rejection.
    let refused_later = [Response::Rejected, Response::Error, Response::Throttled];
    mostly_bad(&evidence.replies.sample(now, VENDOR_MEMORY), &[Response::Rejected])
        .or_else(|| mostly_bad(&evidence.answers.sample(now, VENDOR_MEMORY), &refused_later))
}

fn mostly_bad(sample: &Sample<Response>, refusals: &[Response]) -> Option<Trouble> {
    let (refused, unanswered, of) = (sample.count(refusals), sample.count(&[Response::Unanswered]), sample.total());
    let bad = refused + unanswered;
    let is_most = (of >= MOST_OF && bad * 2 > of) || (of >= MOST_OF / 2 && bad == of);
    is_most.then_some(match refused >= unanswered {
        true => Trouble::Rejecting(Share { count: refused, of }),
        false => Trouble::Unanswering(Share { count: unanswered, of }),
    })
}

fn erring(VendorState { evidence, .. }: &VendorState, now: Ms) -> Option<Trouble> {
    let notable = |sample: Sample<Response>, errors: &[Response]| {
        let (count, of) = (sample.count(errors), sample.total());
        let is_notable = count * 2 > of || (count >= NOTABLE_ERRORS && count * 100 >= of * NOTABLE_PERCENT);
        (is_notable && !sample.ends_with(Response::Good, GOOD_RUN)).then_some(Trouble::Erring(Share { count, of }))
    };
    notable(evidence.replies.sample(now, VENDOR_MEMORY), &ERRORS)
        .or_else(|| notable(evidence.answers.sample(now, VENDOR_MEMORY), &[Response::Unanswered]))
}

/// Like other troubles, it gives way to a pause.
pub(super) fn wrong_results(VendorState { findings, pause, .. }: &VendorState, now: Ms) -> Option<Trouble> {
    let is_current = pause.is_none() && findings.answered_at.is_some_and(|at| now - at < FINDINGS_LAST);
    is_current.then(|| findings.worsening())?.map(Trouble::WrongResults)
}

pub(super) fn callback_troubles(VendorState { evidence, .. }: &VendorState, now: Ms) -> impl Iterator<Item = Trouble> {
    let sample = evidence.lost_callbacks.sample(now, VENDOR_MEMORY);
    let (count, of) = (sample.count(&[true]), sample.total());
    let are_many = count >= LOST_CALLBACKS && count * 100 >= of * LOST_CALLBACKS_PERCENT;
    let are_lost = (are_many || sample.ends_with(true, NOTABLE_ERRORS)) && !sample.ends_with(false, GOOD_RUN);
    let refused = Some(evidence.refused_callbacks(now)).filter(|count| *count > 0);
    let lost = are_lost.then_some(Trouble::CallbacksLost(Share { count, of }));
    lost.into_iter().chain(refused.map(|count| Trouble::CallbacksRefused { count }))
}

/// The health of a vendor that a flow lists, before any work that waits for it is counted.
pub(super) fn health(
    settings: &Settings,
    state: &VendorState,
    name: &str,
    trouble: Option<&Trouble>,
    now: Ms,
) -> VendorHealth {
    let vendor = settings.vendor(name);
    match (trouble, state.gate.breaker.phase) {
        _ if state.pause.is_some() => VendorHealth::Paused,
        (_, Phase::Open { .. }) => VendorHealth::Stopped,
        (Some(Trouble::Rejecting(_)), Phase::HalfOpen { .. }) => VendorHealth::Failing,
        (Some(_), Phase::HalfOpen { .. }) => VendorHealth::Testing,
        (None, Phase::HalfOpen { out, .. }) if out > 0 || now - state.gate.last_sent_at < patience(vendor) => {
            VendorHealth::Testing
        }
        // Its outage lapsed during a pause, and the next ping is about to go.
        (None, Phase::HalfOpen { .. }) if state.pings.are_failing() => VendorHealth::Testing,
        (None, Phase::HalfOpen { .. }) => VendorHealth::Untested,
        (Some(Trouble::Erring(_)), Phase::Closed) => VendorHealth::Degraded,
        (Some(_), Phase::Closed) => VendorHealth::Failing,
        (None, Phase::Closed) if has_good_news(vendor, state, now) => VendorHealth::Healthy,
        (None, Phase::Closed) => VendorHealth::Untested,
    }
}

fn has_good_news(vendor: &VendorSettings, state: &VendorState, now: Ms) -> bool {
    let VendorEvidence { replies, answers, answer_wait, .. } = &state.evidence;
    // Taking work shows little, while none of it has ever been answered.
    if answer_wait.usual.is_none() && answer_wait.overdue(NO_ANSWERS_CALLS, NO_ANSWERS_AFTER, now).is_some() {
        return false;
    }
    let calls = [replies, answers].map(|latest| latest.sample(now, VENDOR_MEMORY));
    if calls.iter().any(|sample| sample.total() > 0) {
        return calls.iter().any(|sample| sample.count(&[Response::Good]) > 0);
    }
    state.pings.passed_at().is_some_and(|at| now - at < VENDOR_MEMORY.max(2 * vendor.ping_every.unwrap_or(0)))
}

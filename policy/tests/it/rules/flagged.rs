use seawall_api::{Breaker, Cause, FlowHealth, Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::entry::{Entry, Happened};
use seawall_policy::flag::{Finding, Flag};
use seawall_policy::lifecycle::{ActionRequest, Refusal};
use seawall_policy::settings::{Fallback, OrderUntil};

use super::bench::*;
use crate::support::node::{Event, Target};

const RETRY: ActionRequest = ActionRequest::Retry { vendor: None };

fn flagged(finding: Finding) -> Answer {
    let flag = Some(Box::new(Flag { rule: "label == 'suspect'".into(), finding }));
    Answer { result: Some("1".into()), label: Some("suspect".into()), flag, ..Answer::new(Outcome::Succeeded) }
}

#[test]
fn many_flagged_results_are_no_trouble_unless_the_rule_cannot_be_judged() {
    for (finding, health) in [(Finding::Matched, FlowHealth::Ok), (Finding::Failed, FlowHealth::Failing)] {
        let mut bench = Bench::new(SAFE, |_, _| ());
        for _ in 0..30 {
            let id = bench.submit();
            bench.reply_with(id, flagged(finding.clone()));
            assert_eq!((bench.process(id).ended_by, &*bench.route(id)), (Some(Cause::Flagged), "a"));
        }
        assert_eq!(bench.gate().breaker.status(), Breaker::Closed);
        assert_eq!(bench.store.health(&bench.settings, bench.now).flow("f"), health);
    }
}

#[test]
fn no_other_call_settles_it_or_is_polled_for_it() {
    let mut bench = Bench::new(SAFE, |flow, a| (flow.retry.attempts, a.callback, a.poll) = (Some(1), CALLBACK, POLL));
    let id = bench.submit();
    bench.reply(id, Outcome::Unknown);
    bench.reply_with(id, flagged(Finding::Matched));
    bench.pass(86_400_000);
    let provisional = Answer { settles_after: Some(1_000), ..Answer::new(Outcome::Succeeded) };
    for answer in [provisional, Answer::new(Outcome::Rejected), Answer::new(Outcome::Succeeded)] {
        bench.batch(&[Event::Callback(Target::Call(id, 0), answer)]);
        assert_eq!((bench.process(id).ended_by, bench.process(id).vendor()), (Some(Cause::Flagged), Some("b")));
    }
    assert!(bench.polls().is_empty());
}

#[test]
fn a_flagged_result_makes_an_earlier_look_at_the_review_stale_and_is_published() {
    let mut bench = Bench::new(UNSAFE, |flow, a| (flow.receiver, a.callback) = (Some(Default::default()), CALLBACK));
    let id = bench.submit();
    bench.reply(id, Outcome::Pending);
    bench.wait_for(id, State::Review);
    let seen = bench.process(id).version;
    bench.call_back_with(id, flagged(Finding::Matched));
    let process = bench.process(id);
    assert_eq!((process.ended_by, process.version, process.published), (Some(Cause::Flagged), seen + 1, 2));
}

#[test]
fn after_a_retry_a_repeat_of_the_flagged_answer_counts_for_nothing() {
    let mut bench = Bench::new(SAFE, |_, a| a.callback = CALLBACK);
    let id = bench.submit();
    bench.reply_with(id, flagged(Finding::Matched));
    bench.intervene(id, RETRY, false).unwrap();
    bench.batch(&[Event::Callback(Target::Call(id, 0), Answer { flag: None, ..flagged(Finding::Matched) })]);
    assert_eq!(bench.state(id), State::Calling);
    bench.reply_with(id, Answer { result: Some("2".into()), ..Answer::new(Outcome::Succeeded) });
    assert_eq!((&*bench.store.results[&id], &bench.process(id).label), ("2", &None));
    let shows_first = |entry: &Entry| matches!(&entry.1, Happened::Heard(heard) if heard.body.as_deref() == Some("1"));
    assert_eq!(bench.store.timelines[&id].iter().filter(|entry| shows_first(entry)).count(), 1);
}

#[test]
fn unsafe_work_that_was_done_is_not_reported_as_failed_when_its_retry_fails() {
    for outcome in [Outcome::Rejected, Outcome::Failover] {
        let mut bench =
            Bench::new(UNSAFE, |flow, _| (flow.vendors, flow.on_exhausted) = (vec!["a".into()], Fallback::Fail));
        let id = bench.submit();
        bench.reply_with(id, flagged(Finding::Matched));
        assert!(matches!(bench.intervene(id, RETRY, false), Err(Refusal::NeedsForce { .. })));
        bench.intervene(id, RETRY, true).unwrap();
        bench.reply(id, outcome);
        assert_eq!((bench.state(id), bench.process(id).ended_by), (State::Review, Some(Cause::Exhausted)));
    }
}

#[test]
fn it_holds_its_order_key_unless_the_flow_lets_go_at_acceptance() {
    for (order_until, next) in [(OrderUntil::Final, State::Queued), (OrderUntil::Accepted, State::Calling)] {
        let mut bench = Bench::new(SAFE, |flow, _| flow.order_until = order_until);
        let ids = bench.submit_many(2, Some("k"));
        bench.reply_with(ids[0], flagged(Finding::Matched));
        assert_eq!(bench.state(ids[1]), next);
    }
}

#[test]
fn a_provisional_success_that_the_rule_has_not_seen_waits_for_a_person() {
    let (old, new) = (Some("old"), Some("new"));
    for (then, now, is_flagged) in [(None, new, true), (old, new, true), (new, new, false), (old, None, false)] {
        let mut bench = Bench::new(SAFE, |flow, a| (flow.review_when, a.callback) = (then.map(Into::into), CALLBACK));
        let id = bench.submit();
        bench.reply(id, Outcome::Pending);
        bench.call_back_with(id, Answer { settles_after: Some(1_000), ..success("1") });
        bench.settings.flows.get_mut("f").unwrap().review_when = now.map(Into::into);
        bench.pass(1_000);
        let flagged = bench.process(id).flagged().map(|flagged| (&*flagged.flag.rule, flagged.predates_rule));
        assert_eq!(flagged, is_flagged.then_some(("new", true)), "from {then:?} to {now:?}");
        assert_eq!(bench.store.results.contains_key(&id), !is_flagged);
        assert_eq!(bench.intervene(id, ActionRequest::Confirm, false).is_ok(), is_flagged);
        assert_eq!((bench.state(id), &*bench.store.results[&id]), (State::Succeeded, "1"));
    }
}

use seawall_api::{Outcome, State};
use seawall_policy::ProcessId;
use seawall_policy::answer::Answer;
use seawall_policy::erasure::Unfinished;
use seawall_policy::lifecycle::{ActionRequest, Refusal};
use seawall_policy::settings::FetchSettings;

use super::bench::*;
use crate::support::node::{Event, Target};

const NAME: &str = "Jo Doe";

fn quoting(outcome: Outcome) -> Answer {
    Answer { reason: Some(NAME.into()), body: Some(NAME.into()), vendor_ref: Some("1".into()), ..Answer::new(outcome) }
}

fn holds(bench: &Bench, id: ProcessId, text: &str) -> bool {
    let store = &bench.store;
    let (process, timeline) = (bench.process(id), &store.timelines[&id]);
    let kept = Vec::from_iter(store.indexes.early.iter().map(|early| &early.notice));
    format!("{process:?} {timeline:?} {:?} {:?} {kept:?}", store.results, store.bodies).contains(text)
}

#[test]
fn a_case_is_erased_whole_once_all_its_steps_have_finished() {
    let mut bench = Bench::new(SAFE, |_, _| ()).with_step(|_| ());
    let id = bench.submit();
    assert_eq!(bench.erase(id), Err(Unfinished::Itself));
    let done = bench.batch(&[Event::Reply(bench.latest_attempt(id), success(NAME), 1), Event::Erase(id)]);
    assert_eq!(done.erasures, [(id, Err(Unfinished::Relative))]);
    let step = bench.process(id).next.unwrap();
    bench.reply_with(step, quoting(Outcome::Rejected));
    assert!(holds(&bench, id, NAME) && holds(&bench, step, NAME));
    bench.erase(step).unwrap();
    assert!(!holds(&bench, id, NAME) && !holds(&bench, step, NAME));
    assert_eq!([id, step].map(|id| bench.state(id)), [State::Succeeded, State::Failed]);
}

#[test]
fn later_news_leaves_no_words_and_brings_no_request_and_a_persons_reason_stays() {
    let mut bench = Bench::new(SAFE, |_, a| {
        (a.callback, a.poll, a.resend_within) = (CALLBACK, POLL, Some(3_600_000));
        a.fetch = Some(FetchSettings { needs_ref: false });
    });
    let id = bench.submit();
    bench.reply_with(id, quoting(Outcome::Pending));
    bench.intervene(id, ActionRequest::Cancel, false).unwrap();
    bench.erase(id).unwrap();
    let thin = Answer { asks_for_poll: true, ..quoting(Outcome::Pending) };
    let ready = Answer { to_fetch: Some(NAME.into()), ..quoting(Outcome::Pending) };
    for answer in [thin, ready, success(NAME), quoting(Outcome::Rejected)] {
        bench.batch(&[Event::Callback(Target::Ref { vendor: "a".into(), vendor_ref: "1".into() }, answer)]);
        assert!(!holds(&bench, id, NAME) && bench.process(id).is_settled());
    }
    assert_eq!((bench.sent.len(), bench.process(id).late_answer), (1, true));
    assert!(holds(&bench, id, r#"Given("asked")"#));
}

#[test]
fn a_poll_that_is_out_does_not_go_on_to_the_next_part() {
    let mut bench = Bench::new(SAFE, |_, a| (a.poll, a.has_parts) = (POLL, true));
    let id = bench.submit();
    bench.reply_with(id, Answer { parts: vec!["1".into(), "2".into()], ..quoting(Outcome::Pending) });
    bench.pass(600_000);
    bench.intervene(id, ActionRequest::Cancel, false).unwrap();
    bench.erase(id).unwrap();
    bench.answer_polls(&quoting(Outcome::Succeeded));
    assert_eq!((bench.polls().len(), bench.store.shared().vendor("a").polls_out), (1, 0));
}

#[test]
fn a_publication_that_is_out_gives_up_its_place_and_is_not_sent_again() {
    let mut bench = Bench::new(SAFE, |flow, _| (flow.receiver, flow.spot_check) = (Some(Default::default()), 100.0));
    let id = bench.submit();
    bench.reply_with(id, success(NAME));
    let counts = |bench: &Bench| {
        let flow = bench.store.shared().flow("f");
        (flow.receiver.in_flight, flow.counts.undelivered, flow.counts.spot_checks)
    };
    assert_eq!(counts(&bench), (1, 1, 1));
    bench.erase(id).unwrap();
    assert_eq!((counts(&bench), bench.process(id).unpublished), ((0, 0, 0), true));
    assert_eq!(bench.intervene(id, ActionRequest::Republish, true), Err(Refusal::Erased));
    bench.pass(86_400_000);
    assert_eq!(bench.sent.len(), 2);
}

use seawall_api::desk::BulkAction;
use seawall_api::{Cause, Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::bulk::{Candidate, Job, Skip};
use seawall_policy::lifecycle::{ActionRequest, Refusal, Submission};
use seawall_policy::{ProcessId, send_again};

use super::bench::*;
use crate::support::next::{DOES_NOT_FIT, NO_INPUT, NO_STEP, UNJUDGED};
use crate::support::node::Event;

const RETRY: ActionRequest = ActionRequest::Retry { vendor: None };

fn bench() -> Bench {
    Bench::new(SAFE, |_, a| (a.callback, a.poll) = (CALLBACK, POLL)).with_step(|_| ())
}

fn provisional() -> Answer {
    Answer { settles_after: Some(1_000), ..success("1") }
}

fn steps(bench: &Bench) -> Vec<ProcessId> {
    bench.store.processes.values().filter(|process| process.flow == "g").map(|process| process.id).collect()
}

#[test]
fn whatever_brings_the_success_starts_one_step_in_its_batch() {
    let causes: [fn(&mut Bench, ProcessId); 6] = [
        |bench, id| bench.reply_with(id, success("1")),
        |bench, id| bench.call_back_with(id, success("1")),
        |bench, id| {
            bench.reply(id, Outcome::Pending);
            bench.pass(600_000);
            bench.answer_polls(&success("1"));
        },
        |bench, id| {
            bench.settings.vendors.get_mut("a").unwrap().poll = None;
            bench.reply(id, Outcome::Pending);
            bench.call_back_with(id, provisional());
            bench.wait_for(id, State::Succeeded);
        },
        |bench, id| {
            bench.reply_with(id, suspect("1"));
            assert!(steps(bench).is_empty());
            bench.intervene(id, ActionRequest::Confirm, false).unwrap();
        },
        |bench, id| {
            bench.reply_with(id, suspect(NO_STEP));
            bench.intervene(id, ActionRequest::Resolve { succeeded: true, result: None, label: None }, false).unwrap();
        },
    ];
    for cause in causes {
        let mut bench = bench();
        let id = bench.submit();
        cause(&mut bench, id);
        let step = bench.process(id).next.unwrap();
        assert_eq!((bench.process(step).case(), &*bench.route(step)), (id, "b"));
        bench.call_back_with(id, success("2"));
        assert_eq!(steps(&bench), [step]);
    }
}

#[test]
fn a_success_that_a_late_timer_brings_as_work_starts_has_its_step_too() {
    let mut bench = Bench::new(SAFE, |flow, a| (flow.receiver, a.callback) = (Some(Default::default()), CALLBACK))
        .with_step(|_| ());
    let ids = bench.submit_many(3, None);
    // The middle one is left with a publication to send, and with a timer that the batch has no room for.
    bench.connections = 0;
    bench.reply_with(ids[1], suspect("1"));
    bench.connections = u32::MAX;
    let receiver = bench.settings.flows.get_mut("f").unwrap().receiver.as_mut().unwrap();
    receiver.timeout = 1;
    bench.intervene(ids[1], RETRY, false).unwrap();
    bench.connections = 0;
    ids.iter().for_each(|id| bench.reply(*id, Outcome::Pending));
    bench.pass(LEASE);
    ids.iter().for_each(|id| bench.call_back_with(*id, provisional()));
    (bench.now, bench.connections, bench.max_timers) = (bench.now + 1_000, u32::MAX, 1);

    let done = bench.batch(&[]);
    let late = bench.process(ids[1]).next.unwrap();
    assert_eq!((bench.state(late), done.wake_at), (State::Queued, Some(bench.now)));
    bench.pass(0);
    assert_eq!(bench.route(late), "b");
}

#[test]
fn nothing_follows_a_failure_or_a_result_that_calls_for_no_step() {
    for answer in [Answer::new(Outcome::Rejected), success(NO_STEP)] {
        let mut bench = bench();
        let id = bench.submit();
        bench.reply_with(id, answer);
        assert!(bench.state(id).is_final() && steps(&bench).is_empty());
    }
}

#[test]
fn a_full_queue_refuses_a_submission_and_no_step() {
    let mut bench = Bench::new(SAFE, |_, _| ()).with_step(|step| step.queue = 1);
    bench.submit_many(3, None).into_iter().for_each(|id| bench.reply_with(id, success("1")));
    assert!(
        bench.batch(&[Event::Submit(Submission { flow: "g".into(), ..Submission::default() })]).accepted.is_empty()
    );
    assert_eq!(steps(&bench).len(), 3);
}

#[test]
fn a_step_does_not_wait_for_the_order_key_of_its_case() {
    let mut bench = bench();
    let ids = bench.submit_many(2, Some("k"));
    bench.reply_with(ids[0], success("1"));
    assert_eq!([ids[1], steps(&bench)[0]].map(|id| bench.state(id)), [State::Calling; 2]);
}

#[test]
fn a_hindered_step_waits_for_a_person_and_one_with_no_input_is_never_sent() {
    let no_input = Skip::Refused(Refusal::NoInput);
    for (word, in_bulk) in [(UNJUDGED, Some(Skip::Unjudged)), (DOES_NOT_FIT, None), (NO_INPUT, Some(no_input))] {
        let mut bench = bench();
        let id = bench.submit();
        bench.reply_with(id, success(word));
        let step = steps(&bench)[0];
        bench.pass(86_400_000);
        assert_eq!((bench.process(step).ended_by, &*bench.route(step)), (Some(Cause::NotStarted), ""));

        let mut job = Job::preview(BulkAction::Retry, None, "kim".into(), bench.now);
        job.add(
            step,
            Some(Candidate { has_copy: false, now: 0, process: bench.process(step), claim: None, relatives: &[] }),
            &bench.settings,
        );
        assert_eq!(job.would_skip_reasons, Vec::from_iter(in_bulk.map(|skip| (skip, 1))));
        assert_eq!(bench.intervene(step, RETRY, true).is_ok(), word != NO_INPUT);
        assert_eq!(bench.route(step), if word == NO_INPUT { "" } else { "b" });
    }
}

#[test]
fn sending_a_safe_step_again_takes_force_if_an_unsafe_one_can_follow() {
    for is_safe in [SAFE, UNSAFE] {
        let mut bench = Bench::new(SAFE, |_, _| ()).with_step(|step| step.safe_to_repeat = is_safe);
        let id = bench.submit();
        assert_eq!(send_again::needs_force(bench.process(id), &bench.settings), !is_safe);
    }
}

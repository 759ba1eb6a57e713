use seawall_api::State;
use seawall_policy::effects::Send;
use seawall_policy::lifecycle::Submission;
use seawall_policy::settings::GateSettings;

use super::bench::*;
use crate::support::node::Event;

const MIB: usize = 1 << 20;

fn with_input(input_bytes: usize) -> Event {
    Event::Submit(Submission { flow: "f".into(), input_bytes, ..Submission::default() })
}

#[test]
fn a_batch_starts_only_a_few_large_inputs_and_the_next_comes_at_once() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let done = bench.batch(&vec![with_input(MIB); 5]);
    assert_eq!((done.sends.len(), done.wake_at), (2, Some(bench.now)));
    assert!(!bench.store.shared().vendor("a").is_full_of_files);
    bench.pass(1);
    assert_eq!(bench.attempts().len(), 5);
    assert_eq!(bench.batch(&vec![with_input(10_000); 20]).sends.len(), 20);
}

#[test]
fn work_waits_while_the_node_is_full_of_its_vendors_inputs_or_replies() {
    for by_replies in [false, true] {
        let mut bench = Bench::new(SAFE, |_, _| ());
        bench.has_replies_waiting = by_replies;
        bench.payloads_in_flight.add(if by_replies { "b" } else { "a" }, 200 * MIB as u64);
        let id = bench.submit();
        bench.pass(60_000);
        assert_eq!((bench.state(id), bench.store.shared().vendor("a").is_full_of_files), (State::Queued, true));
        (bench.has_replies_waiting, bench.payloads_in_flight) = Default::default();
        bench.batch(&[]);
        assert_eq!(bench.route(id), "a");
    }
}

#[test]
fn a_batch_publishes_only_a_few_large_results() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.receiver = Some(GateSettings::default()));
    let (ids, result) = (bench.submit_many(3, None), success(&"1".repeat(3 * MIB)));
    let replies = Vec::from_iter(ids.iter().map(|id| Event::Reply(bench.latest_attempt(*id), result.clone(), 1)));
    assert_eq!(bench.batch(&replies).sends.len(), 1);
    bench.pass(1);
    assert_eq!(bench.sent.iter().filter(|(_, send)| matches!(send, Send::Publication { .. })).count(), 3);
}

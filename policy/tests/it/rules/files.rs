use seawall_api::{Outcome, State};
use seawall_policy::ProcessId;
use seawall_policy::lifecycle::{ActionRequest, Submission};
use seawall_policy::upload::Upload;

use super::bench::*;
use crate::support::node::Event;

const MIB: u64 = 1 << 20;

fn upload(bench: &mut Bench, count: usize, bytes: u64) -> Vec<ProcessId> {
    let submission = Submission { flow: "f".into(), upload: Some(Upload { id: 1, bytes }), ..Submission::default() };
    bench.batch(&vec![Event::Submit(submission); count]).accepted.into_iter().map(|(id, _)| id).collect()
}

#[test]
fn a_vendor_gets_half_of_the_memory_that_the_others_leave_and_always_one_upload() {
    for (takes_files, elsewhere, started) in [(true, 0, 3), (true, 20, 2), (true, 100, 1), (false, 100, 6)] {
        let mut bench = Bench::new(SAFE, |_, a| a.takes_files = takes_files);
        bench.files_in_flight.add("b", elsewhere * MIB);
        upload(&mut bench, 6, 10 * MIB);
        assert_eq!((bench.attempts().len(), bench.store.shared().vendor("a").is_full_of_files), (started, takes_files));
    }
}

#[test]
fn work_waits_in_its_place_until_there_is_room_for_its_files() {
    let mut bench = Bench::new(SAFE, |_, a| a.takes_files = true);
    bench.files_in_flight.add("a", 40 * MIB);
    let id = upload(&mut bench, 1, MIB)[0];
    bench.pass(60_000);
    assert_eq!(bench.state(id), State::Queued);
    bench.files_in_flight.remove("a", 40 * MIB);
    bench.batch(&[]);
    assert_eq!((&*bench.route(id), bench.store.shared().vendor("a").is_full_of_files), ("a", false));
}

#[test]
fn a_lease_allows_for_reading_the_files() {
    let mut bench = Bench::new(UNSAFE, |_, a| a.takes_files = true);
    let id = upload(&mut bench, 1, 20 * MIB)[0];
    assert_eq!(bench.wait_for(id, State::Review), LEASE + 10_000);
}

#[test]
fn a_vendor_may_fetch_the_files_only_while_its_call_is_open() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let id = upload(&mut bench, 1, MIB)[0];
    let lends = |bench: &Bench, now| [0, 1].map(|call| bench.process(id).lends_files_to(call, now));
    assert_eq!(lends(&bench, bench.now), [true, false]);
    bench.reply(id, Outcome::Failover);
    assert_eq!(lends(&bench, bench.now), [false, true]);
    assert_eq!(lends(&bench, bench.process(id).deadline_at), [false, false]);
    bench.intervene(id, ActionRequest::Cancel, false).unwrap();
    assert_eq!(lends(&bench, bench.now), [false, false]);
}

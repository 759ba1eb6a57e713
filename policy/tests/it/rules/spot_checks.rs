use seawall_api::{Outcome, VendorHealth};
use seawall_policy::ProcessId;
use seawall_policy::lifecycle::ActionRequest;
use seawall_policy::process::Process;
use seawall_policy::tally::Tally;

use super::bench::*;
use crate::support::node::Event;

fn checked(bench: &mut Bench, agrees: bool) -> ProcessId {
    let process = bench.submit();
    bench.reply(process, Outcome::Succeeded);
    bench.batch(&[Event::SpotCheck { process, agrees }]);
    process
}

#[test]
fn about_the_stated_share_of_results_is_drawn() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.spot_check = 10.0);
    bench.submit_many(1_000, None);
    while bench.store.shared().flow("f").counts.running() > 0 {
        let open = bench.attempts().into_iter().filter(|ticket| bench.process(ticket.process).is_open());
        bench.batch(&Vec::from_iter(open.map(|ticket| Event::Reply(ticket, success("1"), 1))));
    }
    assert!((70..=130).contains(&bench.store.shared().flow("f").counts.spot_checks));
}

#[test]
fn a_rejection_is_drawn_and_what_a_person_has_seen_is_not() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.spot_check = 100.0);
    let ids = bench.submit_many(3, None);
    bench.reply(ids[0], Outcome::Rejected);
    bench.reply_with(ids[1], suspect("1"));
    bench.intervene(ids[1], ActionRequest::Confirm, false).unwrap();
    bench.intervene(ids[2], ActionRequest::Cancel, false).unwrap();
    assert_eq!(Vec::from_iter(ids.iter().map(|id| bench.process(*id).awaits_spot_check())), [true, false, false]);
}

#[test]
fn an_answer_changes_nothing_else_and_counts_once_however_often_it_is_corrected() {
    let mut bench = Bench::new(SAFE, |flow, _| (flow.spot_check, flow.receiver) = (100.0, Some(Default::default())));
    let process = bench.submit();
    bench.reply(process, Outcome::Succeeded);
    let before = Process { spot_check: None, ..bench.process(process).clone() };
    for agrees in [false, false, true, true, false] {
        bench.batch(&[Event::SpotCheck { process, agrees }]);
        let tally = Tally::sum(bench.store.rollups.vendors["a"].values());
        assert_eq!((tally.checked, tally.checked_wrong), (1, i64::from(!agrees)));
        assert_eq!(Process { spot_check: None, ..bench.process(process).clone() }, before);
    }
}

#[test]
fn a_vendor_that_turns_bad_is_degraded_until_the_answers_are_taken_back() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.spot_check = 100.0);
    let health = |bench: &Bench| bench.store.health(&bench.settings, bench.now).vendors["a"];
    (0..20).for_each(|_| _ = checked(&mut bench, true));
    assert_eq!(health(&bench), VendorHealth::Healthy);
    let wrong = [(); 5].map(|()| checked(&mut bench, false));
    assert_eq!(health(&bench), VendorHealth::Degraded);
    bench.batch(&wrong.map(|process| Event::SpotCheck { process, agrees: true }));
    assert_eq!(health(&bench), VendorHealth::Healthy);
}

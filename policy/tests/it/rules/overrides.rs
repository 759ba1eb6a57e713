use seawall_api::{Outcome, State};
use seawall_policy::overrides::{Change, Changed, Conflict, Revision, Setting};

use super::bench::*;

#[test]
fn a_conflict_says_who_acted_first() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let (pause, resume) = (Change::Pause { vendor: "a".into() }, Change::Resume { vendor: "a".into() });
    assert_eq!(bench.command(pause.clone(), Some(0), None), Some(Conflict::UntilHasPassed));
    assert_eq!(bench.command(pause.clone(), None, Some(0)), None);
    let paused = Changed {
        actor: "kim".into(),
        target: "a".into(),
        before: Setting::Running,
        after: Setting::Paused { until: None },
    };
    let first = Box::new(Revision { version: 1, change: Some(paused), ..Revision::default() });
    assert_eq!(bench.command(resume, None, Some(0)), Some(Conflict::Stale(first.clone())));
    assert_eq!(bench.command(pause, None, None), Some(Conflict::AlreadySo(first)));
}

#[test]
fn a_vendor_that_the_config_gains_comes_after_a_persons_order() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    bench.command(
        Change::Priority { flow: "f".into(), vendors: Some(vec!["b".into(), "a".into()]), split: [].into() },
        None,
        None,
    );
    bench.settings.flows.get_mut("f").unwrap().vendors.insert(0, "c".into());
    assert_eq!(bench.store.shared().priority(&bench.settings, "f"), ["b", "a", "c"]);
}

#[test]
fn work_whose_last_vendor_leaves_the_flow_is_exhausted() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    bench.command(Change::Pause { vendor: "b".into() }, None, None);
    let id = bench.submit();
    bench.reply(id, Outcome::Failover);
    assert_eq!(bench.state(id), State::Queued);
    bench.settings.flows.get_mut("f").unwrap().vendors.truncate(1);
    bench.batch(&[]);
    assert_eq!(bench.state(id), State::Review);
}

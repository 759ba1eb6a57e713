use seawall_api::{Outcome, State};
use seawall_policy::Ms;
use seawall_policy::overrides::{Change, Changed, Command, Conflict, Revision, Setting};

use super::bench::*;
use crate::support::node::Event;

fn command(bench: &mut Bench, change: Change, until: Option<Ms>, version: Option<u32>) -> Option<Conflict> {
    let command = Command { change, actor: "kim".into(), reason: "asked".into(), until, version };
    bench.batch(&[Event::Command(command)]).commands.remove(0).1.err()
}

#[test]
fn a_conflict_says_who_acted_first() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let (pause, resume) = (Change::Pause { vendor: "a".into() }, Change::Resume { vendor: "a".into() });
    assert_eq!(command(&mut bench, pause.clone(), Some(0), None), Some(Conflict::UntilHasPassed));
    assert_eq!(command(&mut bench, pause.clone(), None, Some(0)), None);
    let paused = Changed {
        actor: "kim".into(),
        target: "a".into(),
        before: Setting::Running,
        after: Setting::Paused { until: None },
    };
    let first = Box::new(Revision { version: 1, change: Some(paused), ..Revision::default() });
    assert_eq!(command(&mut bench, resume, None, Some(0)), Some(Conflict::Stale(first.clone())));
    assert_eq!(command(&mut bench, pause, None, None), Some(Conflict::AlreadySo(first)));
}

#[test]
fn a_vendor_that_the_config_gains_comes_after_a_persons_order() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    command(
        &mut bench,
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
    command(&mut bench, Change::Pause { vendor: "b".into() }, None, None);
    let id = bench.submit();
    bench.reply(id, Outcome::Failover);
    assert_eq!(bench.state(id), State::Queued);
    bench.settings.flows.get_mut("f").unwrap().vendors.truncate(1);
    bench.batch(&[]);
    assert_eq!(bench.state(id), State::Review);
}

use seawall_api::Outcome;
use seawall_api::reports::AlertKind;
use seawall_policy::alert::{Transition, Watch, Watcher};
use seawall_policy::settings::Fallback;

use super::bench::{Bench, SAFE};

#[test]
fn the_misses_of_an_outage_are_no_news_when_first_seen_after_its_end() {
    let mut bench = Bench::new(SAFE, |flow, a| {
        (flow.vendors, flow.retry.attempts, flow.on_exhausted) = (vec!["a".into()], Some(1), Fallback::Fail);
        (a.gate.breaker.consecutive, a.gate.breaker.probes) = (3, 1);
    });
    for id in bench.submit_many(3, None) {
        bench.reply(id, Outcome::Retry);
    }
    bench.pass(16_000);
    let probe = bench.submit();
    bench.reply(probe, Outcome::Succeeded);

    let begun = |is_outage_told| {
        let (settings, shared, now) = (&bench.settings, bench.store.shared(), bench.now);
        let stored = [((AlertKind::BreakerOpen, "a".to_owned()), Watch::afresh(is_outage_told))].into();
        let health = bench.store.health(settings, now);
        let moved = Watcher { settings, shared, health: &health, stored: &stored, now }.look();
        Vec::from_iter(moved.iter().filter(|each| each.change == Some(Transition::Began)).map(|each| each.watched.0))
    };
    assert_eq!(begun(false), [AlertKind::SlaBurning]);
    assert_eq!(begun(true), []);
}

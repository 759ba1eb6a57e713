//! The flows `f`, `normal` and `low` share the vendor `a`, and `f` is the most urgent.

use seawall_api::{Outcome, State, Urgency};
use seawall_policy::answer::Answer;
use seawall_policy::lifecycle::Submission;
use seawall_policy::settings::{FlowSettings, PoolSettings, RateSettings};

use super::bench::*;
use crate::support::node::Event;

fn sharing(pool: u32) -> Bench {
    let mut bench = Bench::new(SAFE, |_, a| a.gate.pool = PoolSettings { core: pool, max: pool });
    for (name, urgency) in [("f", Urgency::High), ("normal", Urgency::Normal), ("low", Urgency::Low)] {
        bench.settings.flows.insert(name.into(), FlowSettings { urgency, ..FlowSettings::new(vec!["a".into()], SAFE) });
    }
    bench
}

fn work(flow: &str, count: usize) -> Vec<Event> {
    vec![Event::Submit(Submission { flow: flow.into(), ..Submission::default() }); count]
}

/// One batch with these events, and a success for everything in flight.
fn turn(bench: &mut Bench, mut events: Vec<Event>) {
    let in_flight = bench.attempts().into_iter().filter(|ticket| bench.state(ticket.process) == State::Calling);
    events.extend(in_flight.map(|ticket| Event::Reply(ticket, Answer::new(Outcome::Succeeded), 1)));
    bench.batch(&events);
}

/// The first letter of each attempt's flow.
fn sent(bench: &Bench) -> String {
    bench.attempts().iter().map(|ticket| &bench.process(ticket.process).flow[..1]).collect()
}

#[test]
fn each_lower_urgency_has_a_turn_after_nine_however_many_fit_in_a_batch() {
    let one_at_a_time = Some(RateSettings { calls: 1, per: 1_000 });
    for (pool, rate) in [(1, None), (4, None), (30, None), (30, one_at_a_time)] {
        let mut bench = sharing(pool);
        bench.settings.vendors.get_mut("a").unwrap().gate.rate = rate;
        bench.batch(&[work("low", 40), work("normal", 40), work("f", 60)].concat());
        while bench.attempts().len() < 44 {
            bench.now += 1_100;
            turn(&mut bench, Vec::new());
        }
        assert_eq!(sent(&bench)[..44], "fffffffffnl".repeat(4), "a pool of {pool} and {rate:?}");
    }
}

#[test]
fn urgent_work_that_comes_now_and_then_gets_the_very_next_place() {
    for every in [2, 3, 7, 10] {
        let mut bench = sharing(1);
        bench.batch(&[work("low", 20), work("normal", 100)].concat());
        for place in 1..100 {
            turn(&mut bench, work("f", usize::from(place % every == 0)));
            assert_eq!(sent(&bench).ends_with('f'), place % every == 0, "{}", sent(&bench));
        }
        assert!(sent(&bench).matches('l').count() >= 9, "{}", sent(&bench));
    }
}

#[test]
fn a_vendor_that_keeps_stopping_still_gives_low_work_its_turn() {
    let mut bench = sharing(1);
    bench.batch(&[work("low", 5), work("f", 20)].concat());
    for _ in 0..9 {
        bench.pause("a", 1_000);
        turn(&mut bench, Vec::new());
        bench.pass(1_000);
    }
    assert_eq!(sent(&bench), "fffffffffl");
}

#[test]
fn order_on_a_key_comes_before_urgency() {
    let mut bench = sharing(8);
    let keyed = |flow: &str| Submission { flow: flow.into(), order_key: Some("A".into()), ..Submission::default() };
    bench.batch(&["low", "f"].map(keyed).map(Event::Submit));
    assert_eq!(sent(&bench), "l");
    turn(&mut bench, Vec::new());
    assert_eq!(sent(&bench), "lf");
}

#[test]
fn probes_go_to_the_most_urgent_work() {
    let mut bench = sharing(8);
    let breaker = &mut bench.settings.vendors.get_mut("a").unwrap().gate.breaker;
    (breaker.consecutive, breaker.probes, breaker.open_for) = (1, 2, 5_000);
    let first = bench.batch(&work("low", 1)).accepted[0].0;
    bench.reply(first, Outcome::Retry);
    bench.batch(&[work("low", 5), work("normal", 5), work("f", 1)].concat());
    bench.pass(5_000);
    assert_eq!(sent(&bench), "lfn");
}

#[test]
fn a_mass_of_expired_work_neither_holds_up_live_work_nor_gives_its_place_away() {
    for not_before in [None, Some(30_000)] {
        let mut bench = sharing(1);
        bench.pause("a", 61_000);
        let expiry = bench.now + 60_000;
        for _ in 0..20 {
            bench.batch(&vec![bench.timed(None, not_before, Some(expiry - bench.now)); 5]);
            bench.pass(1_500);
        }
        bench.batch(&work("low", 5));
        bench.pass(expiry - 1 - bench.now);
        (bench.now, bench.max_timers) = (expiry + 1_000, 4);
        let live = bench.submit();
        assert_eq!((bench.state(live), sent(&bench).as_str()), (State::Calling, "f"));
        assert!(bench.store.shared().flow("f").counts.backlog() > 80);
    }
}

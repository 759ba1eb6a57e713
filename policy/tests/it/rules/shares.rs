//! A flow's split says where new work begins.

use seawall_api::{Outcome, Split};
use seawall_policy::health::Subject;
use seawall_policy::overrides::Change;
use seawall_policy::process::{Process, first_id_at};
use seawall_policy::{Ms, split};

use super::bench::*;

fn shares(shares: &[(&str, u32)]) -> Split {
    shares.iter().map(|(vendor, percent)| (vendor.to_string(), *percent)).collect()
}

fn keyed(id: i64, key: String) -> Process {
    Process { id, order_key: Some(key), ..Process::default() }
}

fn set(bench: &mut Bench, order: &[&str], split: &[(&str, u32)], lasts: Option<Ms>) {
    let vendors = Some(order.iter().map(|vendor| vendor.to_string()).collect());
    let change = Change::Priority { flow: "f".into(), vendors, split: shares(split) };
    assert_eq!(bench.command(change, lasts.map(|lasts| bench.now + lasts), None), None);
}

fn first_choice(bench: &mut Bench) -> String {
    let id = bench.submit();
    bench.reply(id, Outcome::Succeeded);
    bench.route(id)
}

#[test]
fn shares_come_out_near_their_percentage() {
    const NOW: Ms = 1_798_000_000_000;
    let kinds: [fn(i64) -> Process; 5] = [
        |n| Process { id: first_id_at(NOW) + n, ..Process::default() },
        |n| Process { id: first_id_at(NOW + n), ..Process::default() },
        |n| Process { id: first_id_at(NOW + n * 1_000), ..Process::default() },
        |n| keyed(1, format!("order-{n}")),
        |n| keyed(1, format!("0105550{n:04}")),
    ];
    let split = shares(&[("a", 1), ("b", 10), ("c", 0), ("d", 50)]);
    for (kind, process) in kinds.into_iter().enumerate() {
        let draws = Vec::from_iter((1..=10_000).map(|n| split::draw(&split, &process(n))));
        for (vendor, percent) in &split {
            let got = draws.iter().filter(|draw| **draw == Some(vendor.as_str())).count() as f64;
            let share = f64::from(*percent) / 100.0;
            let deviation = (10_000.0 * share * (1.0 - share)).sqrt();
            assert!((got - 10_000.0 * share).abs() <= 3.5 * deviation, "{vendor} got {got} of kind {kind}");
        }
    }
}

#[test]
fn an_order_key_keeps_its_share_also_when_that_grows() {
    let (small, large) = (shares(&[("b", 10)]), shares(&[("b", 40)]));
    for (id, key) in (0..200).map(|n| (n, format!("order-{n}"))) {
        let share = split::draw(&small, &keyed(id, key.clone()));
        assert_eq!(split::draw(&small, &keyed(id + 77_000, key.clone())), share);
        assert!(share.is_none() || split::draw(&large, &keyed(id, key)) == share);
    }
}

#[test]
fn a_share_fails_over_and_its_vendor_counts_as_used() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.split = shares(&[("b", 50)]));
    bench.settings.vendors.get_mut("b").unwrap().gate.breaker.consecutive = 1;
    let work = bench.submit_many(20, None);
    let id = work.into_iter().find(|id| bench.route(*id) == "b").unwrap();
    bench.reply(id, Outcome::Failover);
    assert_eq!(bench.route(id), "ba");
    assert!((0..20).all(|_| first_choice(&mut bench) == "a"));
    let health = bench.store.health(&bench.settings, bench.now);
    let stopped = health.conditions.iter().find(|condition| condition.subject == Subject::Vendor("b".into()));
    assert_eq!(stopped.unwrap().flows, ["f"]);
}

#[test]
fn each_priority_has_its_own_split_and_the_covered_one_returns() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.split = shares(&[("b", 100)]));
    set(&mut bench, &["b", "a"], &[("a", 100)], Some(3_000));
    set(&mut bench, &["a", "b"], &[("b", 100)], Some(2_000));
    set(&mut bench, &["a", "b"], &[], Some(1_000));
    for vendor in ["a", "b", "a", "b"] {
        assert_eq!(first_choice(&mut bench), vendor);
        bench.pass(1_000);
    }
}

#[test]
fn a_new_share_takes_no_backlog_and_one_that_is_taken_away_goes_with_the_rest() {
    for (then, now) in [(&[][..], &[("b", 100)][..]), (&[("b", 100)], &[("b", 0)])] {
        let mut bench = Bench::new(SAFE, |flow, _| flow.split = shares(then));
        ["a", "b"].into_iter().for_each(|vendor| bench.pause(vendor, 1_000));
        let id = bench.submit();
        set(&mut bench, &["a", "b"], now, None);
        bench.pass(1_000);
        assert_eq!(bench.route(id), "a");
    }
}

#[test]
fn the_share_of_a_vendor_that_the_config_has_lost_goes_with_the_rest() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    set(&mut bench, &["b", "c", "a"], &[("b", 0), ("c", 100)], None);
    assert_eq!(first_choice(&mut bench), "a");
}

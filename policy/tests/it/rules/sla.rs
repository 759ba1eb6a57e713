use seawall_api::{Cause, Outcome};
use seawall_policy::process::Sla;
use seawall_policy::settings::PoolSettings;

use super::bench::*;

#[test]
fn a_miss_is_charged_to_the_vendor_only_if_it_had_half_of_the_time() {
    for (queued_for, cause) in [(1_000, Cause::Calling), (3_000, Cause::Queued)] {
        let mut bench =
            Bench::new(SAFE, |flow, a| (flow.sla.within, a.gate.pool) = (4_000, PoolSettings { core: 1, max: 1 }));
        let (ahead, id) = (bench.submit(), bench.submit());
        bench.pass(queued_for);
        bench.reply(ahead, Outcome::Succeeded);
        bench.pass(4_000 - queued_for);
        assert_eq!(bench.process(id).sla, Sla::Missed(cause));
    }
}

/// One vendor with one slot, whose breaker opens at the first failure, and an SLA of 10 s.
fn after_an_outage_of(open_for: i64) -> Bench {
    let mut bench = Bench::new(SAFE, |flow, a| {
        (flow.vendors, flow.sla.within, flow.retry.attempts) = (vec!["a".into()], 10_000, Some(1));
        (a.gate.pool, a.gate.timeout) = (PoolSettings { core: 1, max: 1 }, 60_000);
        (a.gate.breaker.consecutive, a.gate.breaker.open_for, a.gate.breaker.probes) = (1, open_for, 1);
    });
    let first = bench.submit();
    bench.reply(first, Outcome::Retry);
    bench
}

#[test]
fn the_backlog_after_an_outage_is_put_down_to_whichever_took_longer() {
    for (outage, step, cause) in
        [(7_000, 0, Cause::NoVendor), (2_000, 0, Cause::Queued), (2_000, 3_600_000, Cause::Queued)]
    {
        let mut bench = after_an_outage_of(outage);
        let ids = bench.submit_many(3, None);
        bench.step_clock(step);
        bench.pass(outage);
        bench.reply(ids[0], Outcome::Succeeded);
        let newcomer = bench.submit();
        bench.pass(10_000);
        assert_eq!(bench.process(ids[2]).sla, Sla::Missed(cause), "{outage}");
        let sent_at_once = if cause == Cause::NoVendor { cause } else { Cause::Calling };
        assert_eq!(bench.process(ids[1]).sla, Sla::Missed(sent_at_once), "{outage}");
        assert_eq!(bench.process(newcomer).sla, Sla::Missed(Cause::Queued), "it came after the outage");
    }
}

#[test]
fn a_line_is_blamed_on_its_head_while_the_head_has_a_vendor() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.sla.within = 4_000);
    let ids = bench.submit_many(2, Some("key"));
    bench.pass(4_000);
    assert_eq!(bench.process(ids[1]).sla, Sla::Missed(Cause::Blocked));
}

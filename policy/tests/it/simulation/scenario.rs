//! A random config. Its limits are tiny, so that a few dozen processes reach all of them.

use seawall_api::{Split, Urgency};
use seawall_policy::settings::LEASE_MARGIN;
use seawall_policy::settings::*;

use super::dice::Dice;

/// Every storm ends well before it.
pub const LONG_DEADLINE: i64 = 900_000;

pub fn settings(dice: &mut Dice) -> Settings {
    let mut settings = Settings::default();
    for name in &["a", "b", "c"][..dice.pick(&[1, 2, 2, 3])] {
        settings.vendors.insert(name.to_string(), vendor(dice));
    }
    let names = &["x", "y", "z"][..dice.pick(&[1, 2, 2, 3, 3])];
    for (place, name) in names.iter().enumerate() {
        let mut vendors = dice.shuffled(settings.vendors.keys().cloned().collect());
        vendors.truncate(dice.pick(&[1, 2, 3, 3]));
        let later = names[place + 1..].iter().filter(|_| dice.chance(75));
        let next = later.map(|name| name.to_string()).collect();
        settings.flows.insert(name.to_string(), FlowSettings { next, ..flow(dice, vendors) });
    }
    settings
}

pub fn pool(dice: &mut Dice) -> PoolSettings {
    let core = dice.pick(&[1, 1, 2, 8]);
    PoolSettings { core, max: core + dice.pick(&[0, 1, 8]) }
}

/// Often none. Shares can be 0, and can leave no rest.
pub fn split(dice: &mut Dice, vendors: &[String]) -> Split {
    let shares = dice.pick(&[&[][..], &[], &[], &[30], &[100], &[50, 50], &[0, 40]]);
    dice.shuffled(vendors.to_vec()).into_iter().zip(shares.iter().copied()).collect()
}

fn gate(dice: &mut Dice) -> GateSettings {
    let breaker = BreakerSettings {
        window: dice.pick(&[2_000, 30_000]),
        min_calls: dice.pick(&[2, 5, 20]),
        failure_percent: dice.pick(&[30, 50, 100]),
        consecutive: dice.pick(&[1, 3, 10]),
        open_for: dice.pick(&[500, 3_000, 15_000]),
        probes: dice.pick(&[1, 2, 3]),
        slow: dice.maybe(20, &[400]),
    };
    GateSettings { timeout: dice.pick(&[500, 2_000, 5_000]), pool: pool(dice), breaker, rate: None }
}

fn vendor(dice: &mut Dice) -> VendorSettings {
    let rate = dice.maybe(40, &[1, 3, 40]).map(|calls| RateSettings { calls, per: 1_000 });
    let gate = GateSettings { rate, ..gate(dice) };
    // In a window of less than two leases, a slow resend can arrive too late. The docs name that limit.
    let lease = gate.timeout + LEASE_MARGIN;
    let poll = PollSettings { after: dice.up_to(2_000), every: dice.pick(&[1_000, 5_000]), needs_ref: dice.chance(60) };
    VendorSettings {
        takes_files: dice.chance(40),
        gate,
        resend_within: dice.maybe(40, &[2 * lease, 3 * lease, 3_600_000]),
        answer_within: dice.maybe(50, &[1_000, 5_000]),
        has_parts: false,
        has_token: dice.chance(25),
        prepares: dice.maybe(25, &[1, 2]).unwrap_or(0),
        fetch: dice.maybe(25, &[FetchSettings { needs_ref: false }]),
        callback: dice.maybe(60, &[false, true]).map(|needs_ref| CallbackSettings { needs_ref }),
        poll: dice.maybe(50, &[poll]),
        ping_every: dice.maybe(40, &[2_000, 10_000]),
    }
}

fn flow(dice: &mut Dice, vendors: Vec<String>) -> FlowSettings {
    let deadline = dice.pick(&[4_000, 15_000, 60_000, LONG_DEADLINE]);
    let fallbacks = [Fallback::Review, Fallback::Fail];
    FlowSettings {
        deadline,
        expires_after: dice.maybe(15, &[4_000, 10_000, 40_000]),
        urgency: dice.pick(&[Urgency::High, Urgency::Normal, Urgency::Low]),
        split: split(dice, &vendors),
        stuck_after: dice.pick(&[deadline / 6, deadline * 2]),
        on_deadline: dice.pick(&fallbacks),
        on_exhausted: dice.pick(&fallbacks),
        retry: RetrySettings { attempts: dice.maybe(50, &[1, 2, 4]), first: dice.pick(&[100, 1_000]), max: 4_000 },
        order_until: dice.pick(&[OrderUntil::Final, OrderUntil::Accepted]),
        queue: dice.pick(&[3, 10, 1_000, 1_000]),
        sla: SlaSettings { within: dice.pick(&[1_000, deadline, deadline * 2]), percent: 99.0 },
        spot_check: dice.pick(&[0.0, 50.0, 100.0]),
        receiver: dice.chance(70).then(|| gate(dice)),
        ..FlowSettings::new(vendors, dice.chance(40))
    }
}

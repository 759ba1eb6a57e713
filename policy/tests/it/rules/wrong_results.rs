//! The statistics of spot checks. `--nocapture` shows the figures.

use seawall_policy::ProcessId;
use seawall_policy::spot_check::{Findings, Sample, Worsening};

/// The vendors in each trial.
const VENDORS: u64 = 40;

struct Vendor {
    findings: Findings,
    random: fastrand::Rng,
    checks: ProcessId,
}

impl Vendor {
    fn new(seed: u64) -> Self {
        Self { findings: Findings::default(), random: fastrand::Rng::with_seed(seed), checks: 0 }
    }

    /// With 300 checks at 1% wrong behind it.
    fn established(seed: u64) -> Self {
        let mut vendor = Self::new(seed);
        (0..300).for_each(|_| _ = vendor.check(0.01));
        vendor
    }

    /// Returns whether it is flagged afterwards.
    fn check(&mut self, rate: f64) -> bool {
        self.checks += 1;
        self.findings.record(self.checks, self.random.f64() < rate, 0);
        self.findings.worsening().is_some()
    }

    /// It gives up at 1,000.
    fn checks_until(&mut self, is_flagged: bool, rate: f64) -> u32 {
        (1..1_000).find(|_| self.check(rate) == is_flagged).unwrap_or(1_000)
    }
}

/// The median, and what nine in ten stay within.
fn spread(mut counts: Vec<u32>) -> (u32, u32) {
    counts.sort_unstable();
    (counts[counts.len() / 2], counts[counts.len() * 9 / 10])
}

fn sample(wrong: u64, checked: u64) -> Sample {
    Sample { checked, wrong }
}

/// From Newcombe, "Two-sided confidence intervals for the single proportion" (1998), by the score method.
#[test]
fn the_margin_is_wilsons_interval() {
    let published =
        [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)];
    for (wrong, checked, low, high) in published {
        let margin = sample(wrong, checked).margin();
        assert!((margin.0 - low).abs() < 5e-5 && (margin.1 - high).abs() < 5e-5, "{wrong} of {checked}: {margin:?}");
    }
}

#[test]
fn the_chance_is_that_of_fishers_one_sided_test() {
    let tables = [
        // The lady tasting tea, with all cups right and with one pair mixed up.
        (sample(0, 4), sample(4, 4), 1.0 / 70.0),
        (sample(1, 4), sample(3, 4), 17.0 / 70.0),
        // The twins of Fisher's "The logic of inductive inference" (1935).
        (sample(2, 17), sample(10, 13), 0.000_465_2),
        // Samples whose numbers of splits fit no float.
        (sample(0, 2_000), sample(2_000, 2_000), 0.0),
        (sample(2_000, 2_000), sample(0, 2_000), 1.0),
    ];
    for (before, lately, chance) in tables {
        let found = Worsening { before, lately }.chance();
        assert!((found - chance).abs() < 1e-7, "{before:?}, then {lately:?}: {found}");
    }
}

#[test]
fn a_steady_vendor_raises_less_than_one_false_alarm_in_a_thousand_checks() {
    for rate in [0.005, 0.02, 0.05, 0.2] {
        let (mut alarms, mut flagged) = (0, 0);
        for mut vendor in (0..VENDORS).map(Vendor::new) {
            let states = Vec::from_iter((0..1_000).map(|_| vendor.check(rate)));
            alarms += states.windows(2).filter(|pair| pair == &[false, true]).count();
            flagged += states.iter().filter(|is_flagged| **is_flagged).count();
        }
        let [alarms, flagged] = [alarms, flagged].map(|count| count as f64 / VENDORS as f64);
        println!("steady at {rate}: {alarms} false alarms in 1,000 checks, and flagged for {flagged} of them");
        assert!(alarms < 1.0 && flagged < 100.0);
    }
}

#[test]
fn a_vendor_that_turns_bad_is_caught_and_stays_flagged_until_it_recovers() {
    for (rate, to_catch, share_flagged, to_clear) in [(0.1, 60, 0.9, 120), (0.3, 15, 0.99, 35), (1.0, 4, 1.0, 12)] {
        let (mut caught, mut flagged, mut cleared) = (Vec::new(), 0, Vec::new());
        for mut vendor in (0..VENDORS).map(Vendor::established) {
            caught.push(vendor.checks_until(true, rate));
            flagged += (0..300).filter(|_| vendor.check(rate)).count();
            cleared.push(vendor.checks_until(false, 0.01));
        }
        let (caught, flagged, cleared) = (spread(caught), flagged as f64 / (300 * VENDORS) as f64, spread(cleared));
        println!("from 0.01 to {rate}: caught after {caught:?}, flagged for {flagged:.3}, cleared after {cleared:?}");
        assert!(caught.0 <= to_catch && flagged >= share_flagged && cleared.0 <= to_clear && cleared.1 < 2 * to_clear);
    }
}

#[test]
fn a_long_bad_stretch_does_not_become_the_record() {
    let mut vendor = Vendor::established(0);
    vendor.checks_until(true, 1.0);
    assert!((0..5_000).all(|_| vendor.check(0.6)));
    assert!(vendor.checks_until(false, 0.0) < 20);
    assert!(vendor.checks_until(true, 1.0) <= 4);
    assert!(vendor.findings.worsening().unwrap().before.rate() < 0.03);
}

#[test]
fn five_wrong_after_twenty_right_are_caught_in_whatever_order_they_are_answered() {
    let judged = |is_wrong: fn(ProcessId) -> bool, seed| {
        let (mut findings, mut order) = (Findings::default(), Vec::from_iter(0..25));
        match seed {
            0 => {}
            1 => order.reverse(),
            _ => fastrand::Rng::with_seed(seed).shuffle(&mut order),
        }
        order.into_iter().for_each(|id| findings.record(id, is_wrong(id), 0));
        findings.worsening()
    };
    for seed in 0..100 {
        assert_eq!(judged(|id| id >= 20, seed), Some(Worsening { before: sample(0, 20), lately: sample(5, 5) }));
        assert_eq!(judged(|id| id < 5, seed), None, "a vendor that has got better");
    }
}

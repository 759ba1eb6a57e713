//! A seeded storm against the real decision code, with the promises checked after every batch.
//!
//! `SIM_SEED` names the first seed, and `SIM_RUNS` how many to run.

mod check;
mod dice;
mod files;
mod network;
mod people;
mod preparation;
mod reload;
mod scenario;
mod trace;
mod vendor;
mod world;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use world::World;

/// Under half a minute in a debug build.
const QUICK_RUNS: u64 = 90;

/// Kinds of trouble without which a pass would prove little.
const MUST_HAPPEN: [&str; 76] = [
    "crashes before commit",
    "crashes after commit",
    "commits that seemed to fail",
    "database outages",
    "replies after their lease",
    "attempts not sent",
    "deduplicated resends",
    "callbacks lost",
    "callbacks doubled",
    "interventions forced",
    "interventions refused",
    "probes",
    "probes released",
    "silences outweighed",
    "rates shared with polls",
    "outages across deadlines",
    "outages outlasted",
    "clock steps back",
    "clock steps forward",
    "shortages",
    "provisional successes",
    "pings",
    "preparations",
    "preparations failed",
    "preparations lapsed",
    "tokens refused",
    "callbacks before a submit",
    "fetches",
    "fetches failed",
    "results flagged",
    "results flagged in review",
    "flagged results confirmed",
    "flagged results sent again",
    "steps after a reply",
    "steps after a callback",
    "steps after a poll",
    "steps after a provisional success",
    "steps after a confirmation",
    "steps after a resolve",
    "steps into a full queue",
    "successes with no step",
    "hindered steps",
    "hindered steps sent on",
    "spot checks answered",
    "spot checks corrected",
    "erasures",
    "erasures of later steps",
    "erasures refused",
    "erasures with a publication out",
    "answers after an erasure",
    "attempts with files",
    "vendors full of files",
    "scheduled work begun",
    "scheduled work begun late",
    "scheduled work cancelled",
    "scheduled work overtaken on its key",
    "expired unsent",
    "expired in review",
    "retries refused as expired",
    "shares failed over",
    "less urgent work passed over",
    "turns of less urgent work",
    "new deadlines",
    "new polls",
    "new limits for answers",
    "vendors added",
    "flows seen failing",
    "flows seen held up",
    "receivers seen down",
    "vendors seen dead by ping",
    "outages ended untested",
    "flows seen ok again",
    "ended succeeded",
    "ended failed",
    "ended cancelled",
    "ended review",
];

fn number_from_env(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.trim().parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
fn the_promises_hold_through_random_trouble() {
    let seed = number_from_env("SIM_SEED");
    let runs = number_from_env("SIM_RUNS").unwrap_or(if seed.is_some() { 1 } else { QUICK_RUNS });
    let first = seed.unwrap_or(0);
    println!("{runs} runs from seed {first}");
    let mut totals: BTreeMap<String, u64> = BTreeMap::new();
    for seed in first..first + runs {
        let mut world = World::new(seed, false);
        if let Err(violation) = catch_unwind(AssertUnwindSafe(|| world.run())) {
            // Tracing is slow, so only a failing seed is traced, by running it again.
            let mut world = World::new(seed, true);
            let _ = catch_unwind(AssertUnwindSafe(|| world.run()));
            let violation = violation.downcast_ref::<String>().map_or("see the panic above", String::as_str);
            println!("{}", world.trace.about(violation));
            panic!("seed {seed}: {violation}\nrepeat it with SIM_SEED={seed} cargo test -p seawall-policy promises");
        }
        world.trace.counts.into_iter().for_each(|(what, count)| *totals.entry(what.into()).or_default() += count);
    }
    println!("{totals:#?}");
    let missing: Vec<_> = MUST_HAPPEN.iter().filter(|what| !totals.contains_key(**what)).collect();
    assert!(runs < QUICK_RUNS || missing.is_empty(), "the simulation never produced {missing:?}");
}

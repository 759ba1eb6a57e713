//! The limits that a vendor and a receiver have in common.

use std::time::Duration;

use seawall_policy::settings::{BreakerSettings, GateSettings, MAX_POOL_CALLS, PoolSettings, RateSettings};

use super::node::{Node, Table};
use super::source::Mistake;
use super::values::parse_duration;

/// Far more calls than any window or rate needs, and small enough to multiply by a duration.
const MAX_CALLS: u32 = 10_000_000;

pub fn read(table: &Table) -> Result<GateSettings, Mistake> {
    let default = GateSettings::default();
    Ok(GateSettings {
        timeout: table.read("timeout", Node::duration)?.unwrap_or(default.timeout),
        pool: table.read("pool", pool)?.unwrap_or(default.pool),
        breaker: table.read("breaker", breaker)?.unwrap_or(default.breaker),
        rate: table.read("rate", rate)?,
    })
}

pub fn timeout(gate: &GateSettings) -> Duration {
    Duration::from_millis(gate.timeout.unsigned_abs())
}

fn pool(node: &Node) -> Result<PoolSettings, Mistake> {
    let table = node.table(&["core", "max"])?;
    let default = PoolSettings::default();
    let (core, max) = table.bounds("core", |node| node.count(1..=MAX_POOL_CALLS), (default.core, default.max))?;
    Ok(PoolSettings { core, max })
}

fn breaker(node: &Node) -> Result<BreakerSettings, Mistake> {
    let table = node.table(&["window", "min_calls", "failure_percent", "consecutive", "open_for", "probes", "slow"])?;
    let count = |name, most| table.read(name, |node| node.count(1..=most));
    let default = BreakerSettings::default();
    Ok(BreakerSettings {
        window: table.read("window", Node::duration)?.unwrap_or(default.window),
        min_calls: count("min_calls", MAX_CALLS)?.unwrap_or(default.min_calls),
        failure_percent: count("failure_percent", 100)?.unwrap_or(default.failure_percent),
        consecutive: count("consecutive", MAX_CALLS)?.unwrap_or(default.consecutive),
        open_for: table.read("open_for", Node::duration)?.unwrap_or(default.open_for),
        probes: count("probes", MAX_POOL_CALLS)?.unwrap_or(default.probes),
        slow: table.read("slow", Node::duration)?,
    })
}

fn rate(node: &Node) -> Result<RateSettings, Mistake> {
    let parse = |text: &str| {
        let (calls, per) = text.split_once('/')?;
        let calls = calls.trim().parse().ok().filter(|calls| (1..=MAX_CALLS).contains(calls))?;
        let per = parse_duration(per).or_else(|_| parse_duration(&format!("1 {}", per.trim()))).ok()?;
        Some(RateSettings { calls, per })
    };
    node.resolved_or("1/s")?.value.as_str().and_then(parse).ok_or_else(|| {
        node.mistake(format_args!("write 1 to {MAX_CALLS} calls per time, such as \"100/s\", \"400/m\" or \"50/5s\""))
    })
}

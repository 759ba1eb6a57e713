//! The SLA report.

use std::cmp::Reverse;
use std::ops::Range;

use seawall_api::reports::{FlowSla, Misses, SlaFigures, SlaReport, Standing};
use seawall_api::{Time, spoken_duration};
use seawall_policy::Ms;
use seawall_policy::settings::SlaSettings;
use seawall_policy::sla::Budget;
use seawall_policy::tally::{Tally, span_start};

use super::{Calendar, standing};
use crate::store::reports::history;
use crate::view::counted;
use crate::view::vendor::percent;

/// What was read of one flow.
pub struct FlowHistory {
    /// One for each step of the calendar.
    pub steps: Vec<Tally>,
    pub last_hour: Tally,
    /// Over `at_risk_range`.
    pub at_risk: Tally,
}

/// The acceptance times of what has used over half of `within` and not all of it, in whole rollups.
/// The undecided processes of those rollups are the ones at risk, so no process is read to count them.
pub fn at_risk_range(sla: SlaSettings, now: Ms) -> Range<Ms> {
    let (from, half) = (history::covering(now - sla.within..now, now).start, now - sla.within / 2);
    from..span_start(half, history::resolution(half, now)).max(from)
}

pub fn flow(name: &str, sla: SlaSettings, calendar: &Calendar, history: &FlowHistory) -> FlowSla {
    let total = Tally::sum(&history.steps);
    let budget = Budget { met: total.met, missed: total.all_missed(), target_percent: sla.percent };
    let mut misses: Vec<Misses> =
        total.missed.iter().map(|(&cause, &count)| Misses { cause, text: cause.as_miss().to_owned(), count }).collect();
    misses.sort_by_key(|misses| Reverse(misses.count));
    let at_risk = at_risk_range(sla, calendar.now);
    FlowSla {
        name: name.to_owned(),
        within_ms: sla.within,
        target_percent: sla.percent,
        on_target: budget.is_kept(),
        standing: standing::judge(budget, &total, &history.steps),
        sentence: sentence(sla, budget) + &uncounted(&total),
        total: figures(calendar.range.start, &total),
        budget: budget.allowed(),
        budget_left_percent: budget.left_percent(),
        burn_rate: budget.burn_rate(),
        burn_rate_last_hour: Budget::of_span(&history.last_hour, sla.percent).burn_rate(),
        at_risk: history.at_risk.undecided(),
        at_risk_from: Time(at_risk.start),
        at_risk_to: Time(at_risk.end),
        misses,
        points: calendar.steps.iter().zip(&history.steps).map(|(step, tally)| figures(step.start, tally)).collect(),
    }
}

pub fn report(calendar: &Calendar, flows: Vec<FlowSla>) -> SlaReport {
    let sum = |count: fn(&SlaFigures) -> u64| flows.iter().map(|flow| count(&flow.total)).sum::<u64>();
    let (met, missed) = (sum(|total| total.met), sum(|total| total.missed));
    SlaReport {
        met,
        missed,
        percent: percent(met, met + missed),
        failed: sum(|total| total.failed),
        standing: flows.iter().map(|flow| flow.standing).max().unwrap_or(Standing::NothingToJudge),
        left_out: sum(|total| total.left_out),
        undecided: sum(|total| total.undecided),
        sentence: standing::sentence(&flows),
        range: calendar.covered(),
        flows,
    }
}

fn figures(at: Ms, tally: &Tally) -> SlaFigures {
    let (missed, (failed, ended)) = (tally.all_missed(), standing::failures(tally));
    SlaFigures {
        at: Time(at),
        accepted: tally.arrived,
        met: tally.met,
        missed,
        percent: percent(tally.met, tally.met + missed),
        failed,
        failed_percent: percent(failed, ended),
        failed_in_time: tally.failed_in_time,
        left_out: tally.left_out,
        undecided: tally.undecided(),
        finished: tally.time_to_finish.count(),
        p50_ms: tally.time_to_finish.percentile(50),
        p95_ms: tally.time_to_finish.percentile(95),
        p99_ms: tally.time_to_finish.percentile(99),
    }
}

fn sentence(sla: SlaSettings, budget: Budget) -> String {
    let target = format!("{}% within {}", sla.percent, spoken_duration(sla.within));
    let decided = counted(budget.met + budget.missed, "process", "processes");
    let allowed = counted(budget.allowed() as u64, "miss", "misses");
    match budget.met + budget.missed {
        0 => format!("The target is {target}. No process has met or missed it in this range."),
        _ => format!("A target of {target} allows {allowed} in {decided}."),
    }
}

/// Format 1 kept no count of failures, and they must not pass for none.
fn uncounted(total: &Tally) -> String {
    match total.time_to_finish.count().saturating_sub(standing::failures(total).1) {
        0 => String::new(),
        count => format!(" {} finished before Seawall counted failures.", counted(count, "process", "processes")),
    }
}

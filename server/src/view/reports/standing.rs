//! A range's result in a word and a sentence. A rejection that comes in time meets the SLA, so time alone would
//! praise a flow whose every process fails.

use seawall_api::State;
use seawall_api::reports::{FlowSla, Standing};
use seawall_policy::sla::Budget;
use seawall_policy::tally::Tally;

use crate::view::{counted, listed};

/// Below this share, failures are the ordinary run of wrong numbers and declined cards.
const NOTABLE_PERCENT: u64 = 10;
const FAILING_PERCENT: u64 = 50;
/// In fewer, that half of them failed can be chance.
const MIN_RESULTS: u64 = 10;

/// How many failed, and out of how many whose end was counted.
pub fn failures(tally: &Tally) -> (u64, u64) {
    (tally.ended.get(&State::Failed).copied().unwrap_or(0), tally.ended.values().sum())
}

pub fn judge(budget: Budget, total: &Tally, steps: &[Tally]) -> Standing {
    let is_failing = |tally: &Tally| {
        let (failed, ended) = failures(tally);
        ended >= MIN_RESULTS && failed * 100 >= ended * FAILING_PERCENT
    };
    let (failed, ended) = failures(total);
    if budget.met + budget.missed == 0 {
        Standing::NothingToJudge
    } else if is_failing(total) {
        Standing::Failing
    } else if !budget.is_kept() {
        Standing::BelowTarget
    } else if (failed > 0 && failed * 100 >= ended * NOTABLE_PERCENT) || steps.iter().any(is_failing) {
        Standing::WithFailures
    } else {
        Standing::OnTarget
    }
}

/// One sentence for each kind of trouble, the worst first.
pub fn sentence(flows: &[FlowSla]) -> String {
    let those = |is_among: fn(&FlowSla) -> bool| Vec::from_iter(flows.iter().filter(|flow| is_among(flow)));
    let names = |flows: &[&FlowSla]| listed(&Vec::from_iter(flows.iter().map(|flow| flow.name.as_str())));
    let failing = match &those(|flow| flow.standing == Standing::Failing)[..] {
        [] => None,
        [one] => Some(format!("In {}, {}.", one.name, failed_of_finished(one))),
        several => Some(format!("In {}, half or more of the processes failed.", names(several))),
    };
    let below = match &those(|flow| !flow.on_target)[..] {
        [] => None,
        [one] => Some(format!("{} is below its target.", one.name)),
        several => Some(format!("{} are below their targets.", names(several))),
    };
    let with_failures = match &those(|flow| flow.standing == Standing::WithFailures)[..] {
        [] => None,
        [one] => Some(format!("{} was on time, but {}.", one.name, failed_of_finished(one))),
        several => Some(format!("{} were on time, but had failures.", names(several))),
    };
    let troubles = Vec::from_iter([failing, below, with_failures].into_iter().flatten());
    match flows {
        _ if !troubles.is_empty() => troubles.join(" "),
        _ if flows.iter().all(|flow| flow.standing == Standing::NothingToJudge) => {
            "Nothing has met or missed an SLA in this range.".to_owned()
        }
        [only] => format!("{} is on target.", only.name),
        _ => "Every flow is on target.".to_owned(),
    }
}

fn failed_of_finished(FlowSla { total, .. }: &FlowSla) -> String {
    let finished = counted(total.finished, "that finished", "that finished");
    format!("{} failed, out of {finished}", counted(total.failed, "process", "processes"))
}

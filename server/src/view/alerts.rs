//! What an alert says. It holds names and counts, and never a process's data or a reason that somebody typed.

use seawall_api::reports::{Alert, AlertKind};
use seawall_api::{Breaker, FlowHealth, VendorHealth, spoken_duration};
use seawall_policy::evidence::{Response, VENDOR_MEMORY};
use seawall_policy::health::{Condition, Subject, Trouble};

use super::health::{Judged, stopped};
use super::listed;

pub fn beginning(judged: Judged, name: &str, condition: Option<&Condition>) -> String {
    let Some(condition) = condition else { return format!("{name} was stopped for a moment (breaker open).") };
    let (text, flows) = (judged.sentence(condition), &condition.flows);
    match (&condition.subject, &condition.trouble) {
        (_, Trouble::Stopped { by_silence, .. }) => stopped(name, *by_silence, false) + &judged.stand_ins(name, flows),
        (_, Trouble::BackedUp { oldest, .. }) => format!("{text} The oldest has waited {}.", spoken_duration(*oldest)),
        (Subject::Vendor(_), _) if !flows.is_empty() => format!("{text} This affects {}.", listed(flows)),
        (Subject::Flow(_), _) => {
            let is_alike = |other: &&Condition| other.kind() == condition.kind() && other.causes == condition.causes;
            let others = judged.health.conditions.iter().filter(is_alike).map(|other| other.subject.name());
            match &Vec::from_iter(others.filter(|other| *other != name))[..] {
                [] => text,
                others => format!("{text} The same goes for {}.", listed(others)),
            }
        }
        (Subject::Vendor(_) | Subject::Seawall, _) => text,
    }
}

/// It claims no more than the evidence shows. A condition can end because nothing has happened since.
/// It follows the label "Resolved", so it begins in lower case.
pub fn ending(judged: Judged, kind: AlertKind, name: &str, spells: u32) -> String {
    let (flow, is_flow) = (judged.shared.flow(name), judged.settings.flows.contains_key(name));
    let how = match kind {
        AlertKind::Shortage => "Seawall has not run short again.".to_owned(),
        AlertKind::Damaged => "every damaged row has been repaired or dismissed.".to_owned(),
        AlertKind::SecretMissing => "every node that is serving can read its secrets.".to_owned(),
        AlertKind::ConfigRefused => "no node that is serving has a refused file.".to_owned(),
        AlertKind::DatabaseDown => database_back(name),
        AlertKind::Test => "the test is over.".to_owned(),
        AlertKind::BreakerOpen
        | AlertKind::VendorFailing
        | AlertKind::VendorDegraded
        | AlertKind::WrongResults
        | AlertKind::CallbacksLost => vendor_ending(judged, kind, name),
        _ if !is_flow => format!("{name} is no longer in the config."),
        AlertKind::NoVendor => format!("{name} has a vendor again."),
        AlertKind::ReceiverDown if flow.evidence.delivered_at.is_some() && flow.evidence.failed_deliveries == 0 => {
            format!("your application is taking the results of {name} again.")
        }
        AlertKind::ReceiverDown => format!("no result of {name} is being turned away any more."),
        AlertKind::Failing => format!("most of the latest processes of {name} have succeeded."),
        AlertKind::Retrying => format!("{name} has had few retries lately."),
        AlertKind::Stuck => format!("nothing is stuck in {name} any more."),
        AlertKind::BacklogGrowing => format!("work is no longer held up in {name}."),
        AlertKind::SlaBurning => match flow.evidence.misses.last() {
            Some((false, _)) => format!("{name} has met its SLA since its last miss."),
            Some((true, _)) | None => format!("the misses of {name} have stopped, but nothing has met its SLA since."),
        },
    };
    if spells == 1 { how } else { format!("{how} The trouble was on and off, {spells} times.") }
}

fn vendor_ending(judged: Judged, kind: AlertKind, name: &str) -> String {
    let state = judged.shared.vendor(name);
    let is_closed = state.gate.breaker.status() == Breaker::Closed;
    let has_callbacks = state.evidence.lost_callbacks.sample(judged.now, VENDOR_MEMORY).count(&[false]) > 0;
    match (kind, judged.health.vendors.get(name)) {
        (_, None) => format!("{name} is no longer in the config."),
        (_, Some(VendorHealth::Retired)) => format!("no flow lists {name} any more."),
        (AlertKind::WrongResults, _) if state.findings.worsening().is_none() => {
            format!("spot checks no longer show {name} to be clearly worse than before.")
        }
        (AlertKind::WrongResults, Some(VendorHealth::Paused)) => {
            format!("{name} is paused, so its results are untested.")
        }
        (AlertKind::WrongResults, _) => {
            format!("the results of {name} are untested, since none has been checked for days.")
        }
        (AlertKind::CallbacksLost, _) if has_callbacks => format!("callbacks from {name} are arriving again."),
        (AlertKind::CallbacksLost, _) => format!("the callbacks of {name} are untested, since no answer has been due."),
        (AlertKind::BreakerOpen, _) if is_closed => format!("{name} passed its tests, and is no longer stopped."),
        (_, Some(VendorHealth::Paused)) => format!("{name} is paused, so it is untested."),
        (_, Some(VendorHealth::Healthy | VendorHealth::BackedUp)) => match state.evidence.replies.last() {
            Some((Response::Good, _)) | None => format!("{name} is working again."),
            Some(_) if state.pings.passed_at().is_some() => {
                format!("{name} passes its pings, but its last real call went badly.")
            }
            Some(_) => format!("most of the latest calls to {name} have gone well."),
        },
        (_, Some(_)) => {
            let flows = judged.settings.flows.iter().filter(|(_, flow)| flow.vendors.iter().any(|each| each == name));
            let down = flows.map(|(flow, _)| flow.as_str()).filter(|flow| judged.health.flow(flow) == FlowHealth::Down);
            let untested =
                format!("{name} is untested. Too little has been sent to it since to tell whether it is back.");
            match &Vec::from_iter(down)[..] {
                [] => untested,
                down => format!("{untested} Work in {} counts as down until a call or a ping passes.", listed(down)),
            }
        }
    }
}

/// The line that is sent when an alert begins or ends.
pub fn news(alert: &Alert) -> String {
    match (alert.ended_at.map(|end| end.0 - alert.began_at.0), alert.ending.as_deref().unwrap_or_default()) {
        (None, _) => format!("Alert: {}", alert.text),
        (Some(..1_000), ending) => format!("Resolved: {ending}"),
        (Some(length), ending) => format!("Resolved after {}: {ending}", spoken_duration(length)),
    }
}

pub fn test(sender: &str) -> String {
    format!("This is a test that {sender} sent. Alerts will arrive here.")
}

pub fn database_down(node: &str) -> String {
    format!("{node} cannot write to Seawall's database, so it accepts and sends nothing.")
}

pub fn database_back(node: &str) -> String {
    format!("{node} can write to the database again.")
}

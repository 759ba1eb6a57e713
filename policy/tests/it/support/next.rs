//! Stands for a flow's `next`. The last word of a result says which step follows it.

use seawall_policy::flag::Finding;
use seawall_policy::step::{Hindrance, InputFault};

pub const NO_STEP: &str = "stop";
pub const LAST_FLOW: &str = "other";
pub const UNJUDGED: &str = "unclear";
pub const DOES_NOT_FIT: &str = "unfit";
pub const NO_INPUT: &str = "unmade";
pub const WORDS: [&str; 5] = [NO_STEP, LAST_FLOW, UNJUDGED, DOES_NOT_FIT, NO_INPUT];

/// Any other result, or none, leads to the first of `flows`.
pub fn choose<'f>(flows: &'f [String], result: Option<&str>) -> Option<(&'f str, Option<Hindrance>)> {
    let faulty = |fault| Some(Hindrance { unjudged: None, fault: Some(fault) });
    let hindrance = match result.and_then(|result| result.rsplit(' ').next()) {
        Some(NO_STEP) => return None,
        Some(LAST_FLOW) => return Some((flows.last()?, None)),
        Some(UNJUDGED) => Some(Hindrance { unjudged: Some(("result.age < 18".into(), Finding::Failed)), fault: None }),
        Some(DOES_NOT_FIT) => faulty(InputFault::DoesNotFit("files.back is missing".into())),
        Some(NO_INPUT) => faulty(InputFault::NotMade("result.name is missing".into())),
        _ => None,
    };
    Some((flows.first()?, hindrance))
}

//! What happened in a run: counts always, and lines on request.

use std::collections::BTreeMap;

use seawall_policy::answer::Answer;
use seawall_policy::{Ms, ProcessId};

use super::world::START;
use crate::support::node::Event;

#[derive(Default)]
pub struct Trace {
    pub is_on: bool,
    pub counts: BTreeMap<std::borrow::Cow<'static, str>, u64>,
    lines: Vec<(Ms, Option<ProcessId>, String)>,
}

impl Trace {
    pub fn count(&mut self, what: impl Into<std::borrow::Cow<'static, str>>) {
        *self.counts.entry(what.into()).or_default() += 1;
    }

    pub fn note(&mut self, at: Ms, process: Option<ProcessId>, text: impl FnOnce() -> String) {
        if self.is_on {
            self.lines.push((at, process, text()));
        }
    }

    /// The story of the processes that `violation` names, or of all if it names none.
    pub fn about(&self, violation: &str) -> String {
        let is_named = |id: ProcessId| violation.contains(&id.to_string());
        let names_any = self.lines.iter().any(|(_, process, _)| process.is_some_and(is_named));
        let lines = self.lines.iter().filter(|(_, process, _)| !names_any || process.is_none_or(is_named));
        let line = |(at, process, text): &(Ms, Option<ProcessId>, String)| {
            let process = process.map(|id| id.to_string()).unwrap_or_default();
            format!("{:>9.3} s {process:>11} {text}\n", (at - START) as f64 / 1000.0)
        };
        lines.map(line).collect()
    }
}

pub fn brief(event: &Event) -> String {
    let said = |answer: &Answer| match answer {
        Answer { asks_for_poll: true, .. } => "news without a verdict".to_owned(),
        Answer { inconclusive: true, .. } | Answer { status: Some(_), .. } => "no usable answer".to_owned(),
        Answer { outcome, .. } => outcome.as_str().to_owned(),
    };
    match event {
        Event::Reply(ticket, answer, _) => format!("reply to attempt {}: {}", ticket.serial, said(answer)),
        Event::Polled(ticket, answer) => format!("poll of call {}: {}", ticket.call, said(answer)),
        Event::Callback(target, answer) => format!("callback to {target:?}: {}", said(answer)),
        Event::Delivered { number, answer, .. } => format!("publication {number}: {}", said(answer)),
        Event::Pinged(ticket, answer) => format!("ping of {}: {}", ticket.vendor, said(answer)),
        Event::Intervene(_, intervention) => format!("{:?}, force {}", intervention.request, intervention.force),
        Event::Command(command) => format!("{:?} until {:?}", command.change, command.until),
        Event::Submit(_) | Event::Erase(_) | Event::SpotCheck { .. } | Event::Prepared(..) | Event::NotSent(_) => {
            format!("{event:?}")
        }
    }
}

//! A process's history, oldest first. A long wait is one line, with the polls that found nothing folded into it.

use leptos::prelude::*;
use seawall_api::{EntryKind, Outcome, Process, Time, TimelineEntry};

use crate::components::button::Button;
use crate::components::icon::{Glyph, Icon};
use crate::components::layout::Panel;
use crate::components::status::Tone;
use crate::components::text::{Moment, Text};
use crate::format;
use crate::reactive::{Live, by_position, each, memo};

/// A shorter gap reads well enough from the times beside the entries.
const LONG_WAIT_MS: i64 = 30_000;

#[derive(Clone, PartialEq)]
struct Line {
    at: Time,
    class: String,
    icon: Icon,
    text: String,
    detail: String,
    late: bool,
}

pub fn panel(process: Live<Process>) -> AnyView {
    let entries = process.pick(|process| process.timeline.clone().unwrap_or_default());
    let verdict = process.pick(|process| process.verdict().cloned());
    let unfolded = RwSignal::new(false);
    let lines = memo(move || lines(&entries.read(), verdict.read().as_deref(), unfolded.get()));
    let can_fold = entries.pick(|entries| entries.windows(2).any(|pair| is_same_wait(&pair[0], &pair[1])));
    let label = memo(move || if unfolded.get() { "Fold polls" } else { "Show every poll" }.to_owned());
    let press = move || unfolded.update(|is| *is = !*is);
    let toggle = view! { <Show when=move || can_fold.get()><Button label=label press=press /></Show> };
    view! {
        <Panel title="Timeline" aside=toggle.into_any()>
            <ol class="timeline">{each(lines, by_position, row)}</ol>
        </Panel>
    }
    .into_any()
}

fn row(line: Live<Line>) -> AnyView {
    view! {
        <li class=line.pick(|line| line.class.clone())>
            <Moment at=line.pick(|line| line.at) />
            <Glyph icon=line.pick(|line| line.icon) />
            <div>
                <Text class="flag" text=line.pick(|line| if line.late { "Late" } else { "" }.to_owned()) />
                <Text text=line.pick(|line| line.text.clone()) />
                <Text class="small" text=line.pick(|line| line.detail.clone()) />
            </div>
        </li>
    }
    .into_any()
}

fn is_same_wait(one: &TimelineEntry, next: &TimelineEntry) -> bool {
    let found_nothing =
        |entry: &TimelineEntry| entry.kind == EntryKind::Poll && matches!(entry.outcome, None | Some(Outcome::Pending));
    found_nothing(one) && found_nothing(next) && one.vendor == next.vendor
}

fn lines(entries: &[TimelineEntry], verdict: Option<&str>, unfolded: bool) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut previous = None::<Time>;
    for run in entries.chunk_by(|one, next| !unfolded && is_same_wait(one, next)) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        if let Some(since) = previous.filter(|since| first.at.0 - since.0 >= LONG_WAIT_MS) {
            let text = format!("{} later", format::duration(first.at.0 - since.0));
            lines.push(Line {
                at: since,
                class: "gap".into(),
                icon: Icon::DOTS,
                text,
                detail: String::new(),
                late: false,
            });
        }
        let mut line = line(first, verdict);
        if run.len() > 1 {
            line.text = match &first.vendor {
                Some(vendor) => format!("Asked {vendor} {} times", run.len()),
                None => format!("Asked the vendor {} times", run.len()),
            };
            line.detail = format!("No result by {}", format::moment(last.at));
        }
        lines.push(line);
        previous = Some(last.at);
    }
    lines
}

fn line(entry: &TimelineEntry, verdict: Option<&str>) -> Line {
    let answer_tone = match entry.outcome {
        Some(Outcome::Rejected) => Tone::Bad,
        outcome => Tone::Warn.only_if(entry.late || outcome.is_some_and(Outcome::is_error)),
    };
    let (tone, icon) = match entry.kind {
        EntryKind::Accepted | EntryKind::Unblocked => (Tone::Calm, Icon::CHECK),
        EntryKind::Blocked | EntryKind::Backoff => (Tone::Calm, Icon::CLOCK),
        EntryKind::Prepare | EntryKind::Attempt | EntryKind::Published => (Tone::Calm, Icon::OUT),
        EntryKind::Reply | EntryKind::Callback => (answer_tone, Icon::IN),
        EntryKind::Poll => (answer_tone, Icon::SEARCH),
        EntryKind::Failover => (Tone::Warn, Icon::SWAP),
        EntryKind::Silence | EntryKind::Expired => (Tone::Warn, Icon::HOURGLASS),
        EntryKind::Stuck | EntryKind::PublicationFailed => (Tone::Warn, Icon::WARNING),
        EntryKind::Review | EntryKind::Intervention => (Tone::Person, Icon::PERSON),
        EntryKind::Succeeded if verdict.is_some() => (Tone::Calm, Icon::TAG),
        EntryKind::Succeeded => (Tone::Good, Icon::CHECK),
        EntryKind::Failed => (Tone::Bad, Icon::CROSS),
        EntryKind::Cancelled => (Tone::Calm, Icon::BARRED),
        EntryKind::NextStep => (Tone::Calm, Icon::FLOW),
        EntryKind::Omitted => (Tone::Calm, Icon::DOTS),
    };
    let channel = match entry.kind {
        EntryKind::Callback => Some("Callback".to_owned()),
        EntryKind::Poll if entry.request.is_none() => Some("Poll".to_owned()),
        _ => None,
    };
    let is_quote = entry.actor.is_some();
    let unsaid = |detail: &String| !entry.text.contains(detail.as_str());
    let is_not_in_reason = |status: &String| entry.reason.as_ref().is_none_or(|reason| !reason.contains(status));
    let details = [
        channel,
        entry.actor.clone().filter(unsaid).map(|actor| format!("By {actor}")),
        entry.reason.clone().filter(unsaid).map(|reason| if is_quote { format!("“{reason}”") } else { reason }),
        entry.status.map(|status| format!("HTTP {status}")).filter(unsaid).filter(is_not_in_reason),
        entry.latency_ms.map(|ms| format::latency(Some(ms))),
    ];
    let detail = details.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let text = match (entry.kind, verdict) {
        (EntryKind::Succeeded | EntryKind::Failed, Some(verdict)) => format!("Ended with the verdict “{verdict}”"),
        _ => entry.text.clone(),
    };
    Line { at: entry.at, class: tone.class("entry"), icon, text, detail, late: entry.late }
}

use seawall_api::{self as api, Cause, Outcome, PublicationState, Published, PublishedProcess, RawJson, State, Time};
use seawall_policy::ProcessId;
use seawall_policy::call::{CallName, Poll};
use seawall_policy::entry::{Entry, Happened, Reason};
use seawall_policy::flag::{Finding, Flag, Flagged};
use seawall_policy::process::Process;
use seawall_policy::publication::{Delivery, Publication};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use seawall_policy::spot_check::SpotCheck;
use strum::IntoEnumIterator;

use super::{actions, case, story, timeline};
use crate::ids::{Ids, process_id};
use crate::store::uploads::StoredFile;

const REJECTED_IT: &str = " rejected it";

/// A process without input, result or timeline. It tells nothing of a flagged result, so the application may see it.
pub fn summary(settings: &Settings, process: &Process, blocked_by: Option<ProcessId>) -> api::Process {
    api::Process {
        id: process_id(process.id),
        flow: process.flow.clone(),
        state: process.state,
        version: process.version,
        reference: process.reference.clone(),
        order_key: process.order_key.clone(),
        case: process_id(process.case()),
        previous: process.follows.as_ref().map(|follows| process_id(follows.previous)),
        next: process.next.map(process_id),
        blocked_by: blocked_by.map(process_id),
        vendor: process.vendor().map(str::to_owned),
        attempts: process.attempts(),
        stuck: process.stuck.map(|(cause, since)| api::Stuck {
            cause,
            since: Time(since),
            explanation: process.hindrance().map_or_else(|| cause.title().to_owned(), case::hindrance),
            next_step: process.hindrance().map_or(next_step(process, cause), case::remedy).to_owned(),
        }),
        actions: actions::allowed(settings, process),
        created_at: Time(process.created_at),
        not_before: process.not_before.map(Time),
        scheduled: process.is_scheduled,
        expires_at: process.expiry(settings.flow(&process.flow)).map(Time),
        expired: process.is_expired,
        finished_at: process.finished_at.map(Time),
        deadline_at: process.is_running().then_some(Time(process.deadline_at)),
        next_retry_at: process.retry_at.map(Time),
        waiting: waiting(process),
        cause: process.ended_by,
        reason: process.hindrance().map(case::hindrance).or_else(|| process.reason.as_ref().map(reason)),
        label: process.label.clone(),
        flag: None,
        spot_check: None,
        erased: process.erased.as_ref().map(|erased| api::Erased { by: erased.by.clone(), at: Time(erased.at) }),
        late_answer: process.late_answer,
        publication: publication(process),
        shown: Vec::new(),
        sent_again_from: None,
        matched: None,
        input: None,
        result: None,
        files: Vec::new(),
        story: None,
        calls: None,
        timeline: None,
    }
}

pub fn staff_summary(settings: &Settings, process: &Process, blocked_by: Option<ProcessId>) -> api::Process {
    let spot_check = process.spot_check.as_ref().map(|check| match check {
        SpotCheck::Open => api::desk::SpotCheck { agrees: None, by: None, at: None },
        SpotCheck::Answered { agrees, by, at } => {
            api::desk::SpotCheck { agrees: Some(*agrees), by: Some(by.clone()), at: Some(Time(*at)) }
        }
    });
    let summary = api::Process { spot_check, ..summary(settings, process, blocked_by) };
    match process.flagged() {
        Some(flagged) => api::Process { label: flagged.label.clone(), flag: Some(flag(flagged)), ..summary },
        None => summary,
    }
}

/// A file's own name may be a person's.
pub fn files(files: Vec<StoredFile>, with_filenames: bool) -> Vec<api::File> {
    let file = |StoredFile { name, filename, media_type, size, format, .. }| api::File {
        name,
        filename: with_filenames.then_some(filename),
        media_type,
        size,
        format,
    };
    files.into_iter().map(file).collect()
}

fn flag(Flagged { flag: Flag { rule, finding }, predates_rule, .. }: &Flagged) -> api::Flag {
    let explanation = match finding {
        _ if *predates_rule => {
            "The result came before the flow had this rule for review, so it was not judged.".to_owned()
        }
        Finding::Matched => "The result meets the flow's rule for review.".to_owned(),
        Finding::Lacks(name) => format!("The flow's rule for review cannot be judged, because {name} has no value."),
        Finding::Failed => "The flow's rule for review cannot be worked out for this result.".to_owned(),
    };
    api::Flag { rule: rule.clone(), matched: *finding == Finding::Matched, explanation }
}

pub(super) fn next_step(process: &Process, cause: Cause) -> &'static str {
    match cause {
        Cause::Deadline | Cause::Exhausted | Cause::UnknownOutcome if process.is_expired => {
            "It has expired, so it cannot be retried. Ask the vendor whether it was done, then resolve it."
        }
        _ => cause.next_step(),
    }
}

pub(super) fn reason(reason: &Reason) -> String {
    match reason {
        Reason::Given(words) => words.clone(),
        Reason::Cause { cause } => cause.title().to_owned(),
        Reason::Rejected { rejected_by } => format!("{rejected_by}{REJECTED_IT}"),
    }
}

/// The stored reasons that read as `words`. A cause also goes by its name.
pub fn reasons_worded(words: &str) -> Vec<Reason> {
    let causes = Cause::iter().filter(|cause| [cause.title(), cause.as_str()].contains(&words));
    let rejected = words.strip_suffix(REJECTED_IT).map(|vendor| Reason::Rejected { rejected_by: vendor.to_owned() });
    causes.map(|cause| Reason::Cause { cause }).chain(rejected).chain([Reason::Given(words.to_owned())]).collect()
}

pub(super) fn waiting(process: &Process) -> Option<api::Waiting> {
    let call = process.latest_call().filter(|_| process.state == State::Waiting)?;
    Some(api::Waiting {
        vendor: call.vendor.clone(),
        since: Time(call.accepted_at.unwrap_or(call.first_sent_at)),
        until: Time(call.answer_by.map_or(process.deadline_at, |at| at.min(process.deadline_at))),
        next_poll_at: match call.poll {
            Poll::At(at) => Some(Time(at)),
            Poll::None | Poll::Due(_) | Poll::Out { .. } => None,
        },
    })
}

pub(super) fn publication(process: &Process) -> Option<api::Publication> {
    if process.unpublished {
        return None;
    }
    let pending = process.publications.iter().find(|publication| publication.delivery != Delivery::GivenUp);
    let Some(owed) = pending.or(process.publications.first()) else {
        return (process.published > 0).then_some(api::Publication {
            state: PublicationState::Delivered,
            told: true,
            failures: 0,
            next_at: None,
        });
    };
    let (state, next_at) = match owed.delivery {
        Delivery::At(at) => (PublicationState::Pending, Some(Time(at))),
        Delivery::Due | Delivery::Out(_) => (PublicationState::Pending, None),
        Delivery::GivenUp => (PublicationState::GivenUp, None),
    };
    Some(api::Publication { state, told: process.untold().is_empty(), failures: owed.failures, next_at })
}

/// All that is read for one process's page.
pub struct Detail {
    pub process: Process,
    pub blocked_by: Option<ProcessId>,
    pub queue_wait: Option<story::QueueWait>,
    pub entries: Vec<Entry>,
    /// None for a reader who may not see personal data; then vendors' bodies are left out too.
    pub input: Option<String>,
    pub result: Option<String>,
    pub files: Vec<StoredFile>,
    pub is_for_staff: bool,
    /// The application must not act on what a vendor has found while a person may yet overrule it.
    pub withholds_verdict: bool,
}

pub fn detail(settings: &Settings, shared: &Shared, ids: &Ids, detail: Detail) -> api::Process {
    let Detail {
        mut process,
        blocked_by,
        queue_wait,
        mut entries,
        input,
        result,
        files: stored,
        is_for_staff,
        withholds_verdict,
    } = detail;
    process.follow_clock(shared.global.clock_steps);
    for Entry(_, happened) in entries.iter_mut().filter(|_| withholds_verdict) {
        if let Happened::Heard(heard) = happened
            && matches!(heard.outcome, Outcome::Succeeded | Outcome::Pending)
        {
            (heard.label, heard.reason, heard.body) = (None, None, None);
        }
    }
    let summarize = if is_for_staff { staff_summary } else { summary };
    let calls = process.calls.iter().enumerate().map(|(index, call)| api::Call {
        call_id: ids.call_id(CallName { process: process.id, call: index }),
        vendor: call.vendor.clone(),
        attempts: call.attempts,
        vendor_ref: call.refs.last().cloned(),
    });
    api::Process {
        story: Some(story::tell(settings, shared, &process, queue_wait)),
        calls: Some(calls.collect()),
        timeline: Some(timeline::read(&process, entries, input.is_some())),
        files: files(stored, input.is_some()),
        input: input.filter(|_| process.erased.is_none()).and_then(|json| RawJson::parse(json).ok()),
        result: result.and_then(|json| RawJson::parse(json).ok()),
        ..summarize(settings, &process, blocked_by)
    }
}

/// The Standard Webhooks payload. It tells of the process as it was when the publication was written.
pub fn publication_body(
    settings: &Settings,
    process: &Process,
    publication: &Publication,
    result: Option<String>,
) -> Vec<u8> {
    // A publication of a review can be delivered after the process has moved on.
    let now = Some(summary(settings, process, None)).filter(|now| now.state == publication.state);
    let (stuck, actions, finished_at, label, expired, cause) =
        now.map(|now| (now.stuck, now.actions, now.finished_at, now.label, now.expired, now.cause)).unwrap_or_default();
    let data = PublishedProcess {
        id: process_id(process.id),
        flow: process.flow.clone(),
        state: publication.state,
        version: publication.version,
        reference: process.reference.clone(),
        order_key: process.order_key.clone(),
        case: process_id(process.case()),
        previous: process.follows.as_ref().map(|follows| process_id(follows.previous)),
        next: process.next.filter(|_| publication.state.is_final()).map(process_id),
        vendor: publication.vendor.clone(),
        attempts: publication.attempts,
        stuck,
        actions,
        created_at: Time(process.created_at),
        not_before: process.not_before.map(Time),
        expires_at: process.expiry(settings.flow(&process.flow)).map(Time),
        expired,
        finished_at,
        cause: publication.reason.as_ref().and_then(Reason::cause).or(cause),
        reason: publication.reason.as_ref().map(reason),
        label,
        late_answer: process.late_answer,
        result: result.and_then(|json| RawJson::parse(json).ok()),
        never_set: Default::default(),
    };
    let payload =
        Published { kind: ["process.", publication.state.as_str()].concat(), timestamp: Time(publication.at), data };
    serde_json::to_vec(&payload).expect("the API's shapes are JSON")
}

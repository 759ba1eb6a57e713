//! Confirming a preview, and stopping a job.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;
use seawall_api::desk::{Bulk, BulkAction, ConfirmBulk, SkipCount};

use super::filter_words;
use super::simple::{self, Simple, reason_only};
use crate::components::fields::Check;
use crate::components::text::Text;
use crate::data::client::{ApiCall, Method};
use crate::data::links;
use crate::format::{count, plural};

/// The buttons must stay in sight. The job's page has every reason.
const REASONS_SHOWN: usize = 4;

pub fn title(job: &Bulk) -> String {
    match job.action {
        BulkAction::Cancel => plural(job.count, "Cancel {n} process", "Cancel {n} processes"),
        BulkAction::Republish => plural(job.count, "Republish {n} process", "Republish {n} processes"),
        BulkAction::Retry => plural(job.count, "Retry {n} process", "Retry {n} processes"),
        BulkAction::SendAgain => plural(job.count, "Send {n} process again", "Send {n} processes again"),
        BulkAction::Erase => plural(job.count, "Erase {n} process", "Erase {n} processes"),
    }
}

fn question(job: &Bulk) -> String {
    match job.action {
        BulkAction::Cancel => plural(job.count, "Cancel {n} process?", "Cancel {n} processes?"),
        BulkAction::Republish => plural(job.count, "Republish {n} process?", "Republish {n} processes?"),
        BulkAction::Retry => plural(job.count, "Retry {n} process?", "Retry {n} processes?"),
        BulkAction::SendAgain => plural(job.count, "Send {n} process again?", "Send {n} processes again?"),
        BulkAction::Erase => plural(job.count, "Erase {n} process for good?", "Erase {n} processes for good?"),
    }
}

/// Which processes, in words.
pub fn chosen(job: &Bulk) -> String {
    match job.query.as_deref().map(filter_words::describe).as_deref() {
        // An erasure keeps no search, since that may name the customer.
        None if job.action == BulkAction::Erase => "The rows that were selected, or that a search found".into(),
        None => "The rows that were selected".into(),
        Some("") => "Every process, with no filter".into(),
        Some(words) => format!("All that matched this filter:\n{words}"),
    }
}

fn consequence(job: &Bulk) -> String {
    let effect = match job.action {
        BulkAction::Cancel => "Seawall stops working on each for good. What a vendor has done already is not undone.",
        BulkAction::Republish => "Your application is told each outcome again. No vendor or customer is contacted.",
        BulkAction::Retry => "Each is sent to a vendor again, with a fresh deadline and attempts.",
        BulkAction::SendAgain => {
            "Each gets a new process with the same input, judged by today's rules. A vendor does the work again, so its \
             customer may be contacted or charged again."
        }
        BulkAction::Erase => {
            "The input, result, files and notes of each are deleted for good, with those of its other steps and copies. \
             An outcome that your application has not been told yet is never told."
        }
    };
    format!("{}\n\nThe set is frozen: nothing that matches later is touched. {effect}", chosen(job))
}

/// What would become of the set, with the commonest reasons for a skip.
fn forecast(job: &Bulk) -> AnyView {
    let line = |class, text: String| view! { <Text class=class text=text /> }.into_any();
    let [skipped, claimed, forced] = [job.would_skip, job.claimed, job.needs_force].map(count);
    let mut lines = vec![line("strong", format!("Ready: {}", count(job.count - job.would_skip - job.needs_force)))];
    let skips = match job.claimed {
        0 => format!("Would be skipped: {skipped}"),
        _ => format!("Would be skipped: {skipped}, with {claimed} that colleagues are reviewing"),
    };
    lines.extend((job.would_skip > 0).then(|| line("strong", skips)));
    let mut rest = job.would_skip;
    for SkipCount { reason, count: number } in job.would_skip_reasons.iter().take(REASONS_SHOWN) {
        lines.push(line("reason", format!("{} × {reason}", count(*number))));
        rest -= number;
    }
    lines.extend((rest > 0).then(|| line("reason", format!("{} for other reasons", count(rest)))));
    // Last, since the box that forces "those" comes next.
    lines.extend(
        (job.needs_force > 0).then(|| line("strong", format!("Need force, and are skipped without it: {forced}"))),
    );
    view! { <div class="fates">{lines}</div> }.into_any()
}

pub fn confirm(job: Bulk) {
    simple::open(Box::new(move || {
        let (forced, navigate) = (RwSignal::new(false), use_navigate());
        let (path, page) = (format!("/bulk/{}/confirm", job.id), links::bulk(&job.id));
        let (ready, needs_force) = (job.count - job.would_skip - job.needs_force, job.needs_force);
        let prepare = move |reason| {
            if ready == 0 && !(forced.get() && needs_force > 0) {
                return Err("Every one would be skipped, so there is nothing to start.".to_owned());
            }
            let body = ConfirmBulk { reason, force: forced.get() };
            Ok((ApiCall::json(Method::POST, path.clone(), &body), "The job has started.".to_owned()))
        };
        let label = match job.action {
            BulkAction::SendAgain => "Force those too, although this work is not safe to repeat.",
            _ => "Force those too, although a vendor may have done them.",
        };
        let force = (job.needs_force > 0).then(|| view! { <Check label=label checked=forced /> });
        let confirm = if job.action == BulkAction::Erase { "Erase for good" } else { "Start the job" };
        Simple {
            danger: matches!(job.action, BulkAction::Cancel | BulkAction::Erase),
            fields: Some(vec![forecast(&job), force.into_any()].into_any()),
            then: Some(Callback::new(move |_| navigate(&page, NavigateOptions::default()))),
            ..Simple::new(question(&job), &consequence(&job), confirm, Box::new(prepare))
        }
    }));
}

pub fn stop(id: String) {
    let consequence = "What it has done stands. The rest is left untouched, and the job cannot be resumed.";
    simple::open(Box::new(move || {
        let prepare = reason_only(format!("/bulk/{id}/stop"), "The job is stopped.".into());
        Simple { danger: true, ..Simple::new("Stop this job?".into(), consequence, "Stop the job", prepare) }
    }));
}

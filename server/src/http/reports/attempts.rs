//! The export of a vendor's attempts. It is evidence in a dispute, so whatever it lacks has a row that says so.
//! It holds no input, result or vendor's own words.

use std::sync::Arc;

use axum::extract::Path;
use axum::response::Response;
use seawall_api::Outcome;
use seawall_api::reports::RangeQuery;
use seawall_policy::Ms;
use seawall_policy::call::CallName;

use super::ReportReader;
use super::sheet::{self, Rows, cell, dated, header};
use crate::http::{AppState, Params, Result, Viewer};
use crate::ids::{Ids, process_id};
use crate::store::reports::attempts::{self, Page, ProcessHistory};
use crate::store::reports::history;
use crate::store::rollups::Of;
use crate::view::counted;
use crate::view::reports::attempts::{VendorAttempts, at_vendor};
use crate::view::reports::{Calendar, local_time};

const COLUMNS: &str = "sent_at,vendor,flow,process,reference,call_id,vendor_ref,attempt,outcome,http_status,\
    latency_ms,error,later_answer,later_answer_at,label,failed_over_to,process_state,marked_wrong";

/// The attempts sent to a vendor in a range as CSV, also those that later failed over, while their processes are kept
#[utoipa::path(get, path = "/vendors/{vendor}/attempts.csv", operation_id = "export_attempts", tag = "exports",
    params(("vendor" = String, Path), RangeQuery),
    responses((status = 200, content_type = "text/csv", body = String,
        description = "The file, by process, oldest first. A row with no `attempt` says what is missing")))]
pub async fn export(
    state: AppState,
    _: Viewer,
    Path(vendor): Path<String>,
    Params(query): Params<RangeQuery>,
) -> Result<Response> {
    let mut reader = ReportReader::begin(&state, &query).await?;
    reader.ensure_vendor(&state, &vendor)?;
    let kept_from = kept_from(&state, &mut reader, &vendor).await?;
    let ReportReader { tx, calendar, .. } = reader;
    drop(tx);
    let name = dated(&format!("attempts-{vendor}"), &calendar.range, &calendar.zone);
    let name = if kept_from.is_some() { name + "-incomplete" } else { name };
    let asked = Arc::new((vendor, calendar));
    sheet::respond(&name, header(COLUMNS), 0, move |after| {
        let (state, asked) = (state.clone(), asked.clone());
        async move {
            let (vendor, calendar) = &*asked;
            let Page { histories, damaged, next } =
                attempts::page(&mut state.db.read().await?, vendor, &calendar.range, after).await?;
            let deleted = kept_from.filter(|_| after == 0).map(|at| {
                let at = local_time(at, &calendar.zone);
                format!("attempts sent before {at} are missing where retention has deleted their processes")
            });
            let damaged = damaged.into_iter().map(process_id);
            let damaged = damaged.map(|id| format!("{id} is damaged, and any attempts of it are missing"));
            let mut all: Rows = deleted.into_iter().chain(damaged).map(gap).collect();
            all.extend(histories.into_iter().flat_map(|process| rows(process, vendor, calendar, state.engine.ids())));
            Ok((all, next))
        }
    })
    .await
}

/// From when on no process is deleted yet, if the vendor had attempts in the range before that.
pub(super) async fn kept_from(state: &AppState, reader: &mut ReportReader, vendor: &str) -> sqlx::Result<Option<Ms>> {
    let ReportReader { tx, shared, calendar: Calendar { now, range, .. }, .. } = reader;
    // `retention` may have been shorter once.
    let longest =
        shared.flows.keys().map(|flow| state.config.retention_of(flow)).max().unwrap_or(state.config.retention);
    let kept_from = (*now - longest).max(shared.global.deleted_until.map_or(0, |at| at + 1));
    let before = history::covering(range.start..kept_from.min(range.end), *now);
    let tally = history::sum(tx, &shared.global.tallies, Of::Vendor(vendor), before).await?;
    Ok((tally.attempts() > 0).then_some(kept_from))
}

/// In the first cell, where nobody who opens the file can miss it.
fn gap(what: String) -> Vec<String> {
    let mut row = vec![format!("INCOMPLETE: {what}.")];
    row.resize(COLUMNS.split(',').count(), String::new());
    row
}

fn rows(history: ProcessHistory, vendor: &str, calendar: &Calendar, ids: &Ids) -> Rows {
    let ProcessHistory { process, entries, is_marked_wrong } = history;
    let VendorAttempts { attempts, unlisted, unlisted_since } = at_vendor(vendor, &process, entries);
    let rows = attempts.into_iter().filter(|attempt| calendar.range.contains(&attempt.sent_at)).map(|attempt| {
        let call = process.calls.get(attempt.call);
        let gave_result =
            process.latest == Some(attempt.call) && call.is_some_and(|call| call.attempts == attempt.number);
        vec![
            local_time(attempt.sent_at, &calendar.zone),
            vendor.to_owned(),
            process.flow.clone(),
            process_id(process.id),
            cell(process.reference.as_ref()),
            ids.call_id(CallName { process: process.id, call: attempt.call }),
            attempt.refs.join(" "),
            attempt.number.to_string(),
            cell(attempt.outcome.map(Outcome::as_str)),
            cell(attempt.status),
            cell(attempt.latency),
            cell(attempt.error),
            cell(attempt.answer.map(|(outcome, _)| outcome.as_str())),
            cell(attempt.answer.map(|(_, at)| local_time(at, &calendar.zone))),
            cell(attempt.label),
            cell(attempt.moved_to),
            process.state.as_str().to_owned(),
            (is_marked_wrong && gave_result).to_string(),
        ]
    });
    let unlisted = (unlisted > 0 && unlisted_since < calendar.range.end).then(|| {
        let (id, more) = (process_id(process.id), counted(unlisted as u64, "more attempt", "more attempts"));
        let since = local_time(unlisted_since, &calendar.zone);
        gap(format!("{id} had {more} after {since}, which its timeline does not hold"))
    });
    rows.chain(unlisted).collect()
}

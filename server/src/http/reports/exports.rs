//! The exports of the SLA and the audit log. Neither holds an input, a result or a vendor's own words.

use axum::extract::RawQuery;
use axum::response::Response;
use jiff::tz::TimeZone;
use seawall_api::reports::{FlowSla, RangeQuery, SlaFigures, SlaQuery};
use seawall_api::{AuditEntry, AuditQuery, Cause, MAX_PAGE_ITEMS};
use seawall_policy::Ms;
use strum::IntoEnumIterator;

use super::sheet::{self, Rows, cell, dated, header};
use crate::http::{ApiError, AppState, Params, Result, Viewer};
use crate::store;
use crate::view::reports::{Calendar, local_time, zone};

const SLA_COLUMNS: &str = "row,flow,from,to,target_percent,within_ms,accepted,met,missed,left_out,undecided,percent,\
    finished,p50_ms,p95_ms,p99_ms,budget_used_percent";
/// After the misses by cause, so that a sheet that reads the others by position keeps working.
const FAILURE_COLUMNS: &str = "failed,failed_percent,standing";
const AUDIT_COLUMNS: &str = "at,actor,action,target_kind,target,reason,forced,before,after,reference";

/// Cut, not rounded, so that a miss never reads as 100.
fn percent_cell(percent: Option<f64>) -> String {
    cell(percent.map(|percent| (percent * 1e4 + 1e-6).floor() / 1e4))
}

/// The SLA report as CSV: for each flow, a row for the whole range and one for each step
#[utoipa::path(get, path = "/sla.csv", operation_id = "export_sla", tag = "exports", params(SlaQuery),
    responses((status = 200, description = "The file", content_type = "text/csv", body = String)))]
pub async fn sla(state: AppState, _: Viewer, Params(query): Params<SlaQuery>) -> Result<Response> {
    let (calendar, flows) = super::sla::read(&state, &query).await?;
    let causes = Cause::iter().map(|cause| format!("missed_{}", cause.as_str()));
    let header = [header(SLA_COLUMNS), causes.collect(), header(FAILURE_COLUMNS)].concat();
    let name = dated("sla", &calendar.range, &calendar.zone);
    sheet::respond(&name, header, 0, move |place| {
        let rows = flows.get(place as usize).map(|flow| sla_rows(flow, &calendar)).unwrap_or_default();
        std::future::ready(Ok((rows, Some(place + 1).filter(|next| *next < flows.len() as i64))))
    })
    .await
}

fn sla_rows(flow: &FlowSla, calendar: &Calendar) -> Rows {
    let row = |kind: &str, figures: &SlaFigures, to: Ms| {
        let mut row = vec![kind.to_owned(), flow.name.clone()];
        row.extend([figures.at.0, to].map(|at| local_time(at, &calendar.zone)));
        row.extend([flow.target_percent.to_string(), flow.within_ms.to_string()]);
        let counts = [figures.accepted, figures.met, figures.missed, figures.left_out, figures.undecided];
        row.extend(counts.map(|count| count.to_string()));
        row.extend([percent_cell(figures.percent), figures.finished.to_string()]);
        row.extend([figures.p50_ms, figures.p95_ms, figures.p99_ms].map(cell));
        row
    };
    let mut total = row("total", &flow.total, calendar.range.end);
    total.push(percent_cell(flow.burn_rate.map(|rate| rate * 100.0)));
    let missed_by =
        |cause: Cause| flow.misses.iter().find(|misses| misses.cause == cause).map_or(0, |misses| misses.count);
    total.extend(Cause::iter().map(|cause| missed_by(cause).to_string()));
    let width = total.len();
    total.extend(failure_cells(&flow.total));
    total.push(flow.standing.as_str().to_owned());
    let steps = flow.points.iter().zip(&calendar.steps).map(|(point, step)| {
        let mut row = row("step", point, step.end);
        row.resize(width, String::new());
        row.extend(failure_cells(point));
        row.push(String::new());
        row
    });
    std::iter::once(total).chain(steps).collect()
}

/// Empty where all finished before failures were counted, since 0 would say that none failed.
fn failure_cells(figures: &SlaFigures) -> [String; 2] {
    let is_counted = figures.failed_percent.is_some() || figures.finished == 0;
    [cell(is_counted.then_some(figures.failed)), percent_cell(figures.failed_percent)]
}

/// The audit log as CSV, with the list's filters
#[utoipa::path(get, path = "/audit.csv", operation_id = "export_audit", tag = "exports",
    params(AuditQuery, ("tz" = Option<String>, Query, description = "An IANA time zone for the times. UTC if absent")),
    responses((status = 200, description = "The file, newest first", content_type = "text/csv", body = String)))]
pub async fn audit(state: AppState, _: Viewer, RawQuery(query): RawQuery) -> Result<Response> {
    let query = query.unwrap_or_default();
    let (tz, filters): (Vec<&str>, Vec<&str>) = query.split('&').partition(|pair| pair.starts_with("tz="));
    let Params(RangeQuery { tz, .. }) = Params::parse(&tz.join("&"))?;
    let (zone, Params(filters)) =
        (zone(tz.as_deref()).map_err(ApiError::invalid)?, Params::<AuditQuery>::parse(&filters.join("&"))?);
    if filters.limit.is_some() || filters.cursor.is_some() {
        return Err(ApiError::invalid("An export holds every entry that matches, so it takes no `limit` or `cursor`."));
    }
    let now = state.db.read().await?.now().await?;
    let name = dated("audit", &(now..now), &zone);
    sheet::respond(&name, header(AUDIT_COLUMNS), i64::MAX, move |before| {
        let (state, filters, zone) = (state.clone(), filters.clone(), zone.clone());
        async move {
            let entries =
                store::audit::list(&mut state.db.read().await?, &filters, Some(before), MAX_PAGE_ITEMS).await?;
            let next = entries.get(MAX_PAGE_ITEMS as usize - 1).and_then(|(last, _)| last.id.parse().ok());
            Ok((entries.into_iter().map(|entry| audit_row(crate::view::audit_entry(entry), &zone)).collect(), next))
        }
    })
    .await
}

fn audit_row(entry: AuditEntry, zone: &TimeZone) -> Vec<String> {
    let AuditEntry { at, actor, action, target_kind, target, reason, forced, before, after, reference, .. } = entry;
    let mut row = vec![local_time(at.0, zone), actor, action, target_kind, target, reason, forced.to_string()];
    row.extend([before, after, reference].map(cell));
    row
}

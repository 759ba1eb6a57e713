//! A bulk job after its preview: confirming, following and stopping it.

use axum::Json;
use axum::extract::{Path, State};
use seawall_api::desk::{Because, Bulk, BulkState, ConfirmBulk, PageQuery, Skip, SkipQuery};
use seawall_api::{Page, spoken_duration};

use super::{conflict, reason};
use crate::engine::BulkChange;
use crate::http::{ApiError, AppState, Body, Keyed, Operator, Params, paging};
use crate::ids::{parse_process_id, process_id};
use crate::store::desk::bulk::{self, Confirmation, Job, JobId, KEEP_FINISHED, KEEP_PREVIEW};
use crate::store::{Tx, processes};
use crate::view::{self, parse_bulk_id};

pub(super) fn no_such_job() -> ApiError {
    ApiError::not_found(format!(
        "There is no such bulk job. A preview is kept for {}, and a finished job for {}.",
        spoken_duration(KEEP_PREVIEW),
        spoken_duration(KEEP_FINISHED)
    ))
}

fn id_in_path(text: &str) -> Result<JobId, ApiError> {
    parse_bulk_id(text).ok_or_else(no_such_job)
}

async fn existing(tx: &mut Tx, id: &str) -> Result<Job, ApiError> {
    let now = tx.now().await?;
    bulk::get(tx, id_in_path(id)?, now).await?.ok_or_else(no_such_job)
}

/// List confirmed bulk jobs
#[utoipa::path(get, path = "/bulk", operation_id = "list_bulk", tag = "bulk", params(PageQuery),
    responses((status = 200, description = "A page, newest first", body = Page<Bulk>)))]
pub async fn list(
    State(state): State<AppState>,
    _: Operator,
    Params(query): Params<PageQuery>,
) -> Result<Json<Page<Bulk>>, ApiError> {
    let (limit, before) = (paging::limit(query.limit)?, paging::cursor(query.cursor.as_deref(), parse_bulk_id)?);
    let tx = &mut state.db.read().await?;
    let now = tx.now().await?;
    let jobs = bulk::confirmed(tx, before, limit + 1, now).await?;
    Ok(Json(paging::page(jobs.into_iter().map(view::bulk).collect(), limit, |last| last.id.clone())))
}

/// Read a preview, or a job's progress
#[utoipa::path(get, path = "/bulk/{id}", operation_id = "get_bulk", tag = "bulk", params(("id" = String, Path)),
    responses((status = 200, description = "The job", body = Bulk)))]
pub async fn get(State(state): State<AppState>, _: Operator, Path(id): Path<String>) -> Result<Json<Bulk>, ApiError> {
    Ok(Json(view::bulk(existing(&mut state.db.read().await?, &id).await?)))
}

/// Start a previewed job
#[utoipa::path(post, path = "/bulk/{id}/confirm", operation_id = "confirm_bulk", tag = "bulk", params(("id" = String, Path)),
    request_body = ConfirmBulk, responses((status = 200, description = "The job. A repeated request starts nothing", body = Bulk)))]
pub async fn confirm(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Body(body): Body<ConfirmBulk>,
) -> Result<Json<Bulk>, ApiError> {
    let asked =
        Confirmation { actor: caller.name.to_string(), reason: reason(&state, &body.reason)?, force: body.force };
    match state.engine.confirm_bulk(id_in_path(&id)?, asked.clone()).await? {
        BulkChange::Refused(Job { confirmed: Some(first), .. })
            if (&first.actor, first.force) != (&asked.actor, asked.force) =>
        {
            Err(conflict("not_allowed", format!("{} has confirmed it already, and a job runs once.", first.actor)))
        }
        BulkChange::Made(job) | BulkChange::Refused(job) => Ok(Json(view::bulk(job))),
        BulkChange::NoSuchJob => Err(no_such_job()),
    }
}

/// Stop a running job; what it has done stands
#[utoipa::path(post, path = "/bulk/{id}/stop", operation_id = "stop_bulk", tag = "bulk", params(("id" = String, Path)),
    request_body = Because, responses((status = 200, description = "The job afterwards", body = Bulk)))]
pub async fn stop(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Because>,
) -> Result<Json<Bulk>, ApiError> {
    let reason = reason(&state, &body.reason)?;
    match state.engine.stop_bulk(id_in_path(&id)?, caller.name.to_string(), reason, receipt).await? {
        BulkChange::Made(job) => Ok(Json(view::bulk(job))),
        BulkChange::NoSuchJob => Err(no_such_job()),
        BulkChange::Refused(job) => Err(conflict(
            "not_allowed",
            match job.stopped_by {
                Some(first) => format!("{first} stopped it first."),
                None if job.state == BulkState::Preview => "It was never confirmed, so it is not running.".to_owned(),
                None => "It has finished already.".to_owned(),
            },
        )),
    }
}

/// List the items that a job skipped, each with its reason
#[utoipa::path(get, path = "/bulk/{id}/skips", operation_id = "list_bulk_skips", tag = "bulk", params(("id" = String, Path), SkipQuery),
    responses((status = 200, description = "A page, in the order in which the job met them", body = Page<Skip>)))]
pub async fn skips(
    State(state): State<AppState>,
    _: Operator,
    Path(id): Path<String>,
    Params(query): Params<SkipQuery>,
) -> Result<Json<Page<Skip>>, ApiError> {
    let (limit, after) = (paging::limit(query.limit)?, paging::cursor(query.cursor.as_deref(), parse_process_id)?);
    let tx = &mut state.db.read().await?;
    let job = existing(tx, &id).await?;
    let skips = bulk::skips(tx, &job, query.reason.as_deref(), after, limit + 1).await?;
    let found = processes::get_many(tx, skips.iter().map(|(id, _)| *id)).await?;
    let reference = |id| found.iter().find(|process| process.id == id).and_then(|process| process.reference.clone());
    let skips = skips.into_iter().map(|(id, reason)| Skip { id: process_id(id), reference: reference(id), reason });
    Ok(Json(paging::page(skips.collect(), limit, |last| last.id.clone())))
}

//! A bulk job after its preview: confirming, following and stopping it.

use axum::Json;
use axum::extract::Path;
use seawall_api::Page;
use seawall_api::desk::{Because, Bulk, BulkAction, ConfirmBulk, PageQuery, Skip, SkipQuery};
use seawall_policy::bulk::{Job, JobId};

use crate::engine::Declined;
use crate::http::{AppState, Body, Operator, OperatorRequest, Params, Result, paging};
use crate::ids::{parse_bulk_id, parse_process_id, process_id};
use crate::store::desk::bulk;
use crate::store::{Tx, processes};
use crate::view;

fn id_in_path(text: &str) -> Result<JobId> {
    Ok(parse_bulk_id(text).ok_or(Declined::NoSuchJob)?)
}

async fn existing(tx: &mut Tx, id: &str) -> Result<Job> {
    let now = tx.now().await?;
    Ok(bulk::get(tx, id_in_path(id)?, now).await?.ok_or(Declined::NoSuchJob)?)
}

/// List confirmed bulk jobs
#[utoipa::path(get, path = "/bulk", operation_id = "list_bulk", tag = "bulk", params(PageQuery),
    responses((status = 200, description = "A page, newest first", body = Page<Bulk>)))]
pub async fn list(state: AppState, _: Operator, Params(query): Params<PageQuery>) -> Result<Json<Page<Bulk>>> {
    let (limit, before) = (paging::limit(query.limit)?, paging::cursor(query.cursor.as_deref(), parse_bulk_id)?);
    let tx = &mut state.db.read().await?;
    let now = tx.now().await?;
    let jobs = bulk::confirmed(tx, before, limit + 1, now).await?;
    Ok(Json(paging::page(jobs.into_iter().map(view::bulk).collect(), limit, |last| last.id.clone())))
}

/// Read a preview, or a job's progress
#[utoipa::path(get, path = "/bulk/{id}", operation_id = "get_bulk", tag = "bulk", params(("id" = String, Path)),
    responses((status = 200, description = "The job", body = Bulk)))]
pub async fn get(state: AppState, _: Operator, Path(id): Path<String>) -> Result<Json<Bulk>> {
    let job = view::bulk(existing(&mut state.db.read().await?, &id).await?);
    if job.action == BulkAction::Erase && job.finished {
        state.engine.finish_erasing().await;
    }
    Ok(Json(job))
}

/// Start a previewed job
#[utoipa::path(post, path = "/bulk/{id}/confirm", operation_id = "confirm_bulk", tag = "bulk", params(("id" = String, Path)),
    request_body = ConfirmBulk, responses((status = 200, description = "The job. A repeated request starts nothing", body = Bulk)))]
pub async fn confirm(
    state: AppState,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Body(body): Body<ConfirmBulk>,
) -> Result<Json<Bulk>> {
    let (by, id) = (state.by(&caller, &body.reason)?, id_in_path(&id)?);
    Ok(Json(view::bulk(state.engine.write(move |writer| Box::pin(writer.confirm_bulk(id, by, body.force))).await?)))
}

/// Stop a running job; what it has done stands
#[utoipa::path(post, path = "/bulk/{id}/stop", operation_id = "stop_bulk", tag = "bulk", params(("id" = String, Path)),
    request_body = Because, responses((status = 200, description = "The job afterwards", body = Bulk)))]
pub async fn stop(state: AppState, request: OperatorRequest<Because>) -> Result<Json<Bulk>> {
    let (by, id) = (state.by(&request.caller, &request.body.reason)?, id_in_path(&request.target)?);
    Ok(Json(view::bulk(state.engine.write(move |writer| Box::pin(writer.stop_bulk(id, by, request.receipt))).await?)))
}

/// List the items that a job skipped, each with its reason
#[utoipa::path(get, path = "/bulk/{id}/skips", operation_id = "list_bulk_skips", tag = "bulk", params(("id" = String, Path), SkipQuery),
    responses((status = 200, description = "A page, in the order in which the job met them", body = Page<Skip>)))]
pub async fn skips(
    state: AppState,
    _: Operator,
    Path(id): Path<String>,
    Params(query): Params<SkipQuery>,
) -> Result<Json<Page<Skip>>> {
    let (limit, after) = (paging::limit(query.limit)?, paging::cursor(query.cursor.as_deref(), parse_process_id)?);
    let tx = &mut state.db.read().await?;
    let job = existing(tx, &id).await?;
    let worded =
        |words: &str| job.skip_reasons.iter().map(|(skip, _)| skip).find(|skip| view::skip(job.action, skip) == words);
    let reason = query.reason.as_deref().map(|words| worded(words).ok_or(words));
    let skips = bulk::skips(tx, &job, reason, after, limit + 1).await?;
    let found = processes::get_many(tx, skips.iter().map(|(id, _)| *id)).await?;
    let reference = |id| found.iter().find(|process| process.id == id).and_then(|process| process.reference.clone());
    let skips = skips.into_iter().map(|(id, reason)| Skip {
        id: process_id(id),
        reference: reference(id),
        reason: reason.map_or_else(|words| words, |skip| view::skip(job.action, &skip)),
    });
    Ok(Json(paging::page(skips.collect(), limit, |last| last.id.clone())))
}

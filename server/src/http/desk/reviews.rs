//! The review queue: its order, claims on its items, and the flow's verdicts.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use seawall_api::desk::{
    AnswerSpotCheck, Claim, GiveVerdict, MAX_SKIPPED_REVIEWS, Review, ReviewQuery, TakeClaim, TakeNext, Taken,
};
use seawall_api::{self as api, Intervene, Page, Process, Time};
use seawall_policy::lifecycle::ActionRequest;

use super::known_flow;
use crate::http::interventions::intervene;
use crate::http::processes::{existing, id_in_path, ids_in_field, read_as};
use crate::http::summaries::summaries;
use crate::http::{ApiError, AppState, Body, Operator, OperatorRequest, Params, Result, Viewer, paging};
use crate::ids::process_id;
use crate::store::desk::reviews::{self, Place, Queue};
use crate::store::{self, processes};

/// List the processes in review, the most urgent first, and then the open spot checks
#[utoipa::path(get, path = "/reviews", operation_id = "list_reviews", tag = "desk", params(ReviewQuery),
    responses((status = 200, description = "A page, in the order in which their SLAs run out", body = Page<Review>)))]
pub async fn list(state: AppState, _: Viewer, Params(query): Params<ReviewQuery>) -> Result<Json<Page<Review>>> {
    let (settings, limit) = (&state.config.settings, paging::limit(query.limit)?);
    let after = paging::cursor(query.cursor.as_deref(), |text| {
        let (due, process) = text.split_once('.')?;
        Some(Place { due: due.parse().ok()?, process: process.parse().ok()? })
    })?;
    let tx = &mut state.db.read().await?;
    let (now, shared) = (tx.now().await?, store::shared::load(tx).await?);
    let places = Queue { settings, shared: &shared, flow: query.flow.as_deref() }.read(tx, after, limit + 1).await?;
    let Page { items: places, next } = paging::page(places, limit, |last| format!("{}.{}", last.due, last.process));
    let mut found = processes::get_many(tx, places.iter().map(|place| place.process)).await?;
    found.sort_by_cached_key(|process| places.iter().position(|place| place.process == process.id));
    let mut claims = reviews::claims(tx, now).await?;
    let items = found.iter().zip(summaries(tx, &state, &found).await?).map(|(stored, process)| Review {
        due_at: stored.is_open().then(|| Time(stored.begins_at() + settings.flow(&stored.flow).sla.within)),
        claim: claims.remove(&stored.id),
        process,
    });
    Ok(Json(Page { items: items.collect(), next }))
}

/// Claim the most urgent item that no colleague has, in place of your own
#[utoipa::path(post, path = "/reviews/next", tag = "desk", request_body = TakeNext,
    responses((status = 200, description = "The item, if one is free", body = Taken)))]
pub async fn take_next(state: AppState, Operator(caller): Operator, Body(body): Body<TakeNext>) -> Result<Json<Taken>> {
    body.flow.iter().try_for_each(|flow| known_flow(&state, flow))?;
    let (actor, skip) = (caller.name.to_string(), ids_in_field("skip", &body.skip, MAX_SKIPPED_REVIEWS)?);
    let taken = state.engine.write(move |writer| Box::pin(writer.take_next(actor, body.flow, skip))).await?;
    Ok(Json(Taken { id: taken.map(process_id) }))
}

/// Claim a process in review, or renew your claim
#[utoipa::path(put, path = "/processes/{id}/claim", tag = "desk", params(("id" = String, Path)), request_body = TakeClaim,
    responses((status = 200, description = "The claim", body = Claim)))]
pub async fn claim(
    state: AppState,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Body(TakeClaim { force, renew }): Body<TakeClaim>,
) -> Result<Json<Claim>> {
    let (id, actor) = (id_in_path(&id)?, caller.name.to_string());
    let claimed = match (force, renew) {
        (true, true) => return Err(ApiError::invalid("Give either `force` or `renew`.")),
        (false, true) => state.engine.write(move |writer| Box::pin(writer.renew_claim(id, actor))).await?,
        (_, false) => state.engine.write(move |writer| Box::pin(writer.claim(id, actor, force))).await?,
    };
    Ok(Json(claimed))
}

/// Give up your claim
#[utoipa::path(delete, path = "/processes/{id}/claim", tag = "desk", params(("id" = String, Path)),
    responses((status = 204, description = "You have no claim on it")))]
pub async fn release(state: AppState, Operator(caller): Operator, Path(id): Path<String>) -> Result<StatusCode> {
    let id = id_in_path(&id)?;
    state.engine.write(move |writer| Box::pin(writer.release_claim(id, caller.name.to_string()))).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Settle a process in review with one of its flow's verdicts
#[utoipa::path(post, path = "/processes/{id}/verdict", tag = "desk", params(("id" = String, Path)), request_body = GiveVerdict,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn verdict(state: AppState, request: OperatorRequest<GiveVerdict>) -> Result<Json<Process>> {
    let GiveVerdict { reason, version, force, verdict: label } = request.body.clone();
    let flow = existing(&mut state.db.read().await?, id_in_path(&request.target)?).await?.flow;
    let verdicts = state.config.flows.get(&flow).map_or(&[][..], |flow| &flow.desk.verdicts);
    let Some(verdict) = verdicts.iter().find(|verdict| verdict.label == label) else {
        let labels: Vec<&str> = verdicts.iter().map(|verdict| verdict.label.as_str()).collect();
        return Err(ApiError::invalid(match labels.is_empty() {
            true => format!("The flow {flow} has no verdicts. Resolve it instead."),
            false => format!("The flow {flow} has no such verdict. Choose from: {}.", labels.join(", ")),
        }));
    };
    let succeeded = verdict.state == api::State::Succeeded;
    let action = ActionRequest::Resolve { succeeded, result: verdict.result.clone(), label: Some(label) };
    intervene(&state, action, Intervene { reason, version, force }, request).await
}

/// Agree or disagree with a result that was drawn for a spot check
#[utoipa::path(post, path = "/processes/{id}/spot-check", tag = "desk", params(("id" = String, Path)), request_body = AnswerSpotCheck,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn spot_check(state: AppState, request: OperatorRequest<AnswerSpotCheck>) -> Result<Json<Process>> {
    let OperatorRequest { caller, target, body: AnswerSpotCheck { agrees, reason }, receipt, .. } = request;
    let reason = reason.or(agrees.then(|| "Agreed with the vendor's result".to_owned()));
    let (id, by) = (id_in_path(&target)?, state.by(&caller, &reason.unwrap_or_default())?);
    state.engine.write(move |writer| Box::pin(writer.answer_spot_check(id, agrees, by, receipt))).await?;
    read_as(&state, &caller, id).await
}

//! Taking work in. Everything that could go wrong with a submission is found here, before the batch loop sees it.

use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use seawall_api::{Process, Submit};
use seawall_policy::lifecycle::Submission;

use super::change_request::idempotency_key;
use super::processes::read_as;
use super::text::{MAX_NAME_BYTES, bounded};
use super::{ApiError, App, AppState, Body, Result, trace};
use crate::engine::{NewWork, Submitted};
use crate::store::terms;
use crate::vendor::Input;
use crate::view;

/// Hand over a piece of work
#[utoipa::path(post, path = "/processes", tag = "processes", request_body = Submit,
    params(("Idempotency-Key" = Option<String>, Header, description = "Makes a repeat of this request harmless", min_length = 1, max_length = 256)),
    responses(
        (status = 202, description = "It is on disk", body = Process),
        (status = 200, description = "This idempotency key was seen before, with the same request", body = Process)))]
pub async fn submit(
    state: AppState,
    App(caller): App,
    headers: HeaderMap,
    Body(body): Body<Submit>,
) -> Result<(StatusCode, Json<Process>)> {
    let Submit { flow, input, reference, order_key } = body;
    if !caller.may_use_flow(&flow) && state.config.flows.contains_key(&flow) {
        return Err(ApiError::forbidden(format!("The key {} may not use the flow {flow}.", caller.name)));
    }
    let (reference, order_key) = (optional("reference", reference)?, optional("order_key", order_key)?);
    let (traceparent, tracestate) = trace::context(&headers);
    let submission = Submission { flow, reference, order_key, traceparent, tracestate };
    let work = new_work(&state, submission, input.as_str(), idempotency_key(&headers)?)?;
    match state.engine.submit(work).await? {
        Submitted::Stored { process, blocked_by, is_new: true } => {
            let summary = view::summary(&state.config.settings, &process, blocked_by);
            Ok((StatusCode::ACCEPTED, Json(Process { input: Some(input), ..summary })))
        }
        // It may have finished since it was first sent, and then the caller wants its result.
        Submitted::Stored { process, .. } => Ok((StatusCode::OK, read_as(&state, &caller, process.id).await?)),
        Submitted::Damaged(damage) => Err(damage.into()),
        Submitted::KeyReused => {
            let detail =
                "This Idempotency-Key was used for a different request in this flow. Use a new key for new work.";
            Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "key_reused", detail))
        }
        Submitted::QueueFull => {
            let detail = "The flow's queue is full, and nothing was stored. Send the request again shortly.";
            Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, "queue_full", detail).retry_after(1))
        }
    }
}

/// An empty string, which is what many clients send for "none", would otherwise put unrelated work in one line.
fn optional(field: &str, text: Option<String>) -> Result<Option<String>> {
    text.filter(|text| !text.trim().is_empty()).map(|text| bounded(field, text, MAX_NAME_BYTES)).transpose()
}

pub(super) fn new_work(state: &AppState, submission: Submission, input: &str, key: Option<String>) -> Result<NewWork> {
    let config = &state.config;
    let Some(flow) = config.flows.get(&submission.flow) else {
        let flows: Vec<&str> = config.flows.keys().map(String::as_str).collect();
        let detail = format!("`flow` is {:?}, but the flows are: {}.", submission.flow, flows.join(", "));
        return Err(ApiError::invalid(detail));
    };
    let input = Input::parse(input).map_err(|error| ApiError::invalid(format!("`input` cannot be used: {error}.")))?;
    // For every vendor, so that bad input is refused now and not found during an outage.
    for vendor in &config.settings.flow(&submission.flow).vendors {
        config.vendors[vendor]
            .check_input(&input)
            .map_err(|error| ApiError::invalid(format!("`input` does not fit: {error}")))?;
    }
    let mut search_values = flow.search_values(&input);
    let values_left_out = search_values.len().saturating_sub(terms::MAX_SEARCH_VALUES);
    search_values.truncate(terms::MAX_SEARCH_VALUES);
    let names = submission.reference.iter().chain(&submission.order_key).map(String::as_str);
    let terms = terms::of_values(names, &search_values);
    let idempotency = key.map(|key| {
        let hash = state.engine.ids().idempotency_hash(&submission.flow, &key);
        (key, hash)
    });
    Ok(NewWork { submission, input, idempotency, search_values, values_left_out, terms })
}

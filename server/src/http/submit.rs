//! Taking work in. Everything that could go wrong with a submission is found here, before the batch loop sees it.

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use bytes::Bytes;
use seawall_api::{Process, Submit};
use seawall_policy::lifecycle::Submission;
use seawall_policy::schedule::{MAX_SCHEDULE, Untimely};

use super::change_request::idempotency_key;
use super::processes::{read_after, read_as};
use super::text::{MAX_NAME_BYTES, bounded};
use super::upload::{self, Received};
use super::wait::Wait;
use super::{ApiError, App, AppState, Caller, Result, body, trace};
use crate::engine::{Declined, NewWork, Submitted, stand_ins};
use crate::store::rollups::DAY;
use crate::store::uploads::StoredFile;
use crate::vendor::Input;
use crate::{large, view};

const MULTIPART: &str = "multipart/form-data";

/// A submission with files. Each part besides `process` is a file, which templates see under the part's name.
#[derive(utoipa::ToSchema)]
#[allow(dead_code, reason = "it only describes the request")]
struct SubmitWithFiles {
    process: Submit,
}

/// Hand over a piece of work
#[utoipa::path(post, path = "/processes", tag = "processes",
    request_body(content((Submit = "application/json"), (SubmitWithFiles = "multipart/form-data"))),
    params(("Idempotency-Key" = Option<String>, Header, description = "Makes a repeat of this request harmless", min_length = 1, max_length = 256),
        ("Prefer" = Option<String>, Header, description = "`wait=N` answers once it is final or in review, or after N seconds, 60 at most")),
    responses(
        (status = 202, description = "It is on disk", body = Process),
        (status = 200, description = "This idempotency key was seen before, with the same request", body = Process)))]
pub async fn submit(
    mut state: AppState,
    App(caller): App,
    request: Request,
) -> Result<(StatusCode, Option<Wait>, Json<Process>)> {
    let (key, (traceparent, tracestate)) = (idempotency_key(request.headers())?, trace::context(request.headers()));
    let wait = Wait::preferred(request.headers())?;
    let (Submit { flow, input, reference, order_key, not_before, expires_at }, received, body) =
        read(&mut state, &caller, request).await?;
    let idempotency =
        key.map(|key| (state.engine.ids().idempotency_hash(&flow, &key), key)).map(|(hash, key)| (key, hash));
    let submission = Submission {
        flow,
        reference: optional("reference", reference)?,
        order_key: optional("order_key", order_key)?,
        not_before: not_before.map(|at| at.0),
        expires_at: expires_at.map(|at| at.0),
        upload: received.upload(),
        input_bytes: input.as_str().len(),
        traceparent,
        tracestate,
    };
    let Received { uploader, files } = received;
    let checked = large::work_on(input.as_str().len(), || new_work(&state, submission.clone(), input.as_str(), &files));
    let work = match checked.await {
        Err(refusal) => new_work(&state.newer().await.ok_or(refusal)?, submission, input.as_str(), &files)?,
        Ok(work) => work,
    };
    let work = NewWork { idempotency, files: files.clone(), ..work };
    match state.engine.submit(work).await? {
        Submitted::Stored { process, blocked_by, is_new: true } => {
            uploader.into_iter().for_each(|uploader| uploader.accepted());
            let summary = view::summary(&state.config.settings, &process, blocked_by);
            if let Some(wait) = wait {
                // An input may be a megabyte, and is read again afterwards.
                drop((input, body));
                // It is stored, so its submitter hears that even if it cannot be read now.
                let waited = Box::pin(read_after(&state, &caller, process.id, wait)).await;
                let (waited, read) = waited.unwrap_or((None, Json(summary)));
                return Ok((StatusCode::ACCEPTED, waited, read));
            }
            let process = Process { input: Some(input), files: view::files(files, true), ..summary };
            Ok((StatusCode::ACCEPTED, None, Json(process)))
        }
        // It may have finished since it was first sent, and then the caller wants its result.
        Submitted::Stored { process, .. } => {
            drop((input, body));
            let (waited, read) = match wait.filter(|_| process.is_running()) {
                Some(wait) => Box::pin(read_after(&state, &caller, process.id, wait)).await?,
                None => (wait, read_as(&state, &caller, process.id).await?),
            };
            Ok((StatusCode::OK, waited, read))
        }
        Submitted::Untimely(why) => Err(untimely(why)),
        Submitted::Damaged(damage) => Err(damage.into()),
        Submitted::UploadExpired => Err(Declined::UploadExpired.into()),
        Submitted::KeyReused => {
            let detail =
                "This Idempotency-Key was used for a different request in this flow. Use a new key for new work.";
            Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "key_reused", detail))
        }
        Submitted::FlowGone => {
            Err(ApiError::invalid("`flow` has just been taken out of the config. Nothing was stored."))
        }
        Submitted::QueueFull => {
            let detail = "The flow's queue is full, and nothing was stored. Send the request again shortly.";
            Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, "queue_full", detail).retry_after(1))
        }
    }
}

fn untimely(why: Untimely) -> ApiError {
    match why {
        Untimely::HasExpired => {
            let detail = "`expires_at` has passed, so it could never be sent. Nothing was stored.";
            ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "expired", detail)
        }
        Untimely::ExpiresBeforeItBegins => ApiError::invalid("`expires_at` must be later than `not_before`."),
        Untimely::TooFarAhead => {
            ApiError::invalid(format!("`not_before` may be at most {} days ahead.", MAX_SCHEDULE / DAY))
        }
    }
}

/// The bytes stand for the memory that the submission takes, for as long as they are kept.
async fn read(state: &mut AppState, caller: &Caller, request: Request) -> Result<(Submit, Received, Bytes)> {
    let check = |state: &AppState, Submit { flow, .. }: &Submit| match known_flow(state, flow)
        .map(|()| caller.may_use_flow(flow))?
    {
        true => Ok(()),
        false => Err(ApiError::forbidden(format!("The key {} may not use the flow {flow}.", caller.name))),
    };
    let media_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let is_multipart = |media_type: &&str| {
        media_type.get(..MULTIPART.len()).is_some_and(|start| start.eq_ignore_ascii_case(MULTIPART))
    };
    match media_type.filter(is_multipart).map(str::to_owned) {
        // Boxed, so that a submission without files does not carry this larger future.
        Some(media_type) => {
            *state = state.newer().await.unwrap_or_else(|| state.clone());
            let read = upload::read(&state.engine, &media_type, request.into_body(), |submit| check(state, submit));
            Box::pin(read).await.map(|(submit, received)| (submit, received, Bytes::new()))
        }
        None => {
            let bytes = body::read(request, &body::SUBMISSIONS).await?;
            let submit = large::work_on(bytes.len(), || body::parse(&bytes)).await?;
            if let Err(refusal) = check(state, &submit) {
                *state = state.newer().await.ok_or(refusal)?;
                check(state, &submit)?;
            }
            Ok((submit, Received::default(), bytes))
        }
    }
}

fn known_flow(state: &AppState, flow: &str) -> Result<()> {
    if state.config.flows.contains_key(flow) {
        return Ok(());
    }
    let flows: Vec<&str> = state.config.flows.keys().map(String::as_str).collect();
    Err(ApiError::invalid(format!("`flow` is {flow:?}, but the flows are: {}.", flows.join(", "))))
}

/// An empty string, which is what many clients send for "none", would otherwise put unrelated work in one line.
fn optional(field: &str, text: Option<String>) -> Result<Option<String>> {
    text.filter(|text| !text.trim().is_empty()).map(|text| bounded(field, text, MAX_NAME_BYTES)).transpose()
}

pub(super) fn new_work(state: &AppState, submission: Submission, input: &str, files: &[StoredFile]) -> Result<NewWork> {
    known_flow(state, &submission.flow)?;
    let input = Input::parse(input).map_err(|error| ApiError::invalid(format!("`input` cannot be used: {error}.")))?;
    state.config.check_input(&submission.flow, &input, &stand_ins(files)).map_err(|error| {
        let subject = if error.to_string().contains(": files") { "The files do" } else { "`input` does" };
        ApiError::invalid(format!("{subject} not fit: {error}"))
    })?;
    Ok(NewWork::new(&state.config, submission, input, &[]))
}

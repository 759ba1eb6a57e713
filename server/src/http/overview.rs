//! The snapshot, once or as a stream.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, HeaderName};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream::{self, StreamExt};
use seawall_api::Overview;
use tokio::sync::mpsc;
use tokio::time::{Instant, interval_at};

use super::snapshots::Snapshot;
use super::{ApiError, AppState, Caller, Result, Viewer, snapshots};

/// A browser holds one stream for all its tabs, so this is a great many people.
const MAX_LIVE_STREAMS: usize = 2000;
const CHECK_ACCESS_EVERY: Duration = Duration::from_secs(1);

/// Flows, vendors and what needs a person
#[utoipa::path(get, path = "/overview", tag = "overview", responses((status = 200, description = "The snapshot", body = Overview)))]
pub async fn get(state: AppState, _: Viewer) -> Result<Response> {
    respond(&state).await
}

pub(super) async fn respond(state: &AppState) -> Result<Response> {
    Ok(([(CONTENT_TYPE, "application/json")], snapshots::current(state).await?.json().clone()).into_response())
}

/// The overview as server-sent events, until the session or the key ends
#[utoipa::path(get, path = "/live", tag = "overview",
    responses((status = 200, description = "Each event's data is an Overview. One named `change` has only the flows, vendors and chart points that have changed", content_type = "text/event-stream", body = String)))]
pub async fn live(state: AppState, Viewer(caller): Viewer) -> Result<Response> {
    if state.snapshots.live.receiver_count() >= MAX_LIVE_STREAMS {
        let detail = format!("{MAX_LIVE_STREAMS} live streams are open already.");
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "too_many_streams", detail).retry_after(5));
    }
    let first = snapshots::current(&state).await?;
    let (events, mut receiver) = mpsc::channel(1);
    let _ = events.try_send(first.event(None));
    let shutdown = state.shutdown.clone();
    tokio::spawn(shutdown.run_until_cancelled_owned(follow(state, caller, first, events)));
    let body =
        Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok::<Bytes, Infallible>));
    // nginx would otherwise hold events back until its buffer is full.
    let headers = [(CONTENT_TYPE, "text/event-stream"), (HeaderName::from_static("x-accel-buffering"), "no")];
    Ok((headers, body).into_response())
}

/// A reader that falls behind misses snapshots; it never holds up others or piles them up.
async fn follow(state: AppState, caller: Caller, mut sent: Arc<Snapshot>, events: mpsc::Sender<Bytes>) {
    let mut snapshots = state.snapshots.live.subscribe();
    let mut access_checks = interval_at(Instant::now() + CHECK_ACCESS_EVERY, CHECK_ACCESS_EVERY);
    loop {
        tokio::select! {
            () = events.closed() => return,
            _ = access_checks.tick() => if !caller.still_valid(&state).await { return },
            Ok(()) = snapshots.changed() => {
                let newer = snapshots.borrow_and_update().clone().filter(|snapshot| snapshot.is_newer_than(&sent));
                if let Some((snapshot, room)) = newer.zip(events.try_reserve().ok()) {
                    room.send(snapshot.event(Some(&sent)));
                    sent = snapshot;
                }
            }
        }
    }
}

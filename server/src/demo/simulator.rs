//! The HTTP server behind every simulated vendor and the receiver.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::time::sleep;

use super::cast::Mode;
use super::documents::{self, Documents};
use super::stage::Stage;

/// A pool of one then sends just under five messages a second, which `traffic` is sized against.
const SMS_REPLY_MS: Range<u64> = 150..250;
const SCREENING_REPLY_MS: Range<u64> = 300..700;
/// Leaves room for a half-open breaker's three probes to pass in a row.
const FAILING_ONE_IN: u64 = 4;
/// Over the config's `slow`, and under its `timeout`.
const SLOW_REPLY: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Addressee {
    vendor: String,
}

pub async fn serve(listener: TcpListener, stage: Arc<Stage>, documents: Documents) {
    let router = Router::new()
        .route("/{vendor}/messages", post(send_message))
        .route("/{vendor}/checks", post(documents::start))
        .route("/{vendor}/checks/{id}", get(documents::read))
        .route("/{vendor}/screenings", post(screen))
        .route("/{vendor}/status", get("up\n"))
        .route("/{vendor}/outcomes", post(|_outcome: String| async { StatusCode::NO_CONTENT }))
        .route_layer(middleware::from_fn_with_state(stage, misbehave))
        .route("/application/orders/{order}", get("Here your own system would show this order.\n"))
        .route("/chat/alerts", post(|_alert: String| async { "ok" }))
        .with_state(Arc::new(documents));
    if let Err(error) = axum::serve(listener, router).await {
        tracing::error!(%error, "the simulated vendors stopped");
    }
}

/// Failures come in turn and not by chance, so that a flaky vendor never fails long enough to look down.
async fn misbehave(
    State(stage): State<Arc<Stage>>,
    Path(to): Path<Addressee>,
    request: Request,
    next: Next,
) -> Response {
    let Some(mode) = stage.mode(&to.vendor) else { return StatusCode::NOT_FOUND.into_response() };
    let turn = stage.count_request(&to.vendor);
    let unavailable = || refusal(StatusCode::SERVICE_UNAVAILABLE, "The service is unavailable").into_response();
    match mode {
        Mode::Down | Mode::Unreachable => unavailable(),
        Mode::Flaky if turn.is_multiple_of(FAILING_ONE_IN) => unavailable(),
        Mode::Throttling if turn.is_multiple_of(FAILING_ONE_IN) => {
            ([(header::RETRY_AFTER, "1")], refusal(StatusCode::TOO_MANY_REQUESTS, "Too many requests")).into_response()
        }
        Mode::Rejects if request.method() == Method::POST => {
            refusal(StatusCode::BAD_REQUEST, "A required field is missing").into_response()
        }
        // The caller gives up and hangs up, which ends this.
        Mode::Hangs => std::future::pending().await,
        Mode::Slow => {
            sleep(SLOW_REPLY).await;
            next.run(request).await
        }
        _ => next.run(request).await,
    }
}

pub fn refusal(status: StatusCode, error: &str) -> (StatusCode, Json<Value>) {
    (status, Json(json!({ "error": error })))
}

async fn send_message(Json(message): Json<Value>) -> Json<Value> {
    sleep(Duration::from_millis(fastrand::u64(SMS_REPLY_MS))).await;
    Json(json!({ "id": format!("sms-{:010x}", fastrand::u64(..1 << 40)), "to": message["to"], "status": "sent" }))
}

async fn screen(Json(person): Json<Value>) -> Json<Value> {
    sleep(Duration::from_millis(fastrand::u64(SCREENING_REPLY_MS))).await;
    Json(json!({ "name": person["name"], "verdict": "not listed" }))
}

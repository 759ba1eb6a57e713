use axum::Json;
use axum::http::StatusCode;
use seawall_api::reports::Alerts;
use seawall_api::{AuditAction, Problem};

use crate::alerts::{post, test_message};
use crate::http::{Admin, ApiError, AppState, Result, Viewer};
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::reports::{alerts, outbox};
use crate::vendor::Client;

/// A page of them. The webhook's channel has the rest.
const MAX_ENDED: i64 = 50;

/// Open alerts, the latest that have ended, and how delivery is going
#[utoipa::path(get, path = "/alerts", operation_id = "alerts", tag = "alerts",
    responses((status = 200, description = "With or without a webhook", body = Alerts)))]
pub async fn list(state: AppState, _: Viewer) -> Result<Json<Alerts>> {
    let tx = &mut state.db.read().await?;
    Ok(Json(Alerts {
        open: alerts::open(tx).await?,
        ended: alerts::ended(tx, MAX_ENDED).await?,
        has_webhook: state.config.alerts.is_some(),
        undelivered: outbox::count(tx).await?,
        delivery_error: outbox::oldest(tx).await?.and_then(|owed| owed.error),
    }))
}

/// Send a test message to the webhook, once
#[utoipa::path(post, path = "/alerts/test", operation_id = "test_alert", tag = "alerts",
    responses((status = 204, description = "The webhook took it"),
        (status = 424, description = "It did not", content_type = "application/problem+json", body = Problem)))]
pub async fn test(state: AppState, Admin(caller): Admin) -> Result<StatusCode> {
    let Some(webhook) = &state.config.alerts else {
        let detail = "No webhook is set. Add `alerts = { url = \"…\" }` to the config and restart Seawall.";
        return Err(ApiError::not_allowed(detail));
    };
    // In a task of its own, so that a test that went out is audited even if the admin does not wait for it.
    let sending = tokio::spawn(send_test(state.clone(), webhook.url.to_string(), caller.name.to_string()));
    let outcome = sending.await.expect("sending a test does not panic")?;
    outcome.map(|()| StatusCode::NO_CONTENT).map_err(|why| {
        let detail = format!("The webhook did not take the test: {why}.");
        ApiError::new(StatusCode::FAILED_DEPENDENCY, "not_delivered", detail)
    })
}

/// The inner error is why the webhook did not take it.
async fn send_test(state: AppState, url: String, actor: String) -> Result<Result<(), String>> {
    let now = state.db.read().await?.now().await?;
    let message = test_message(&actor, &state.config.public_url, now);
    let body = serde_json::to_string(&message).expect("the API's shapes are JSON");
    let outcome = match Client::new() {
        Ok(client) => post(&client, &url, body).await.map_err(|refused| refused.why),
        Err(error) => Err(error.to_string()),
    };
    let reason = outcome
        .as_ref()
        .map_or_else(|why| format!("The test failed: {why}"), |()| "The webhook took the test".to_owned());
    let entry = Audited::new(&By { actor, reason }, AuditAction::TestAlert, Target::Alerts);
    let entry = entry.change(None, Fact::Test { was_delivered: outcome.is_ok() });
    state.engine.write(|writer| Box::pin(writer.audit(entry))).await?;
    Ok(outcome)
}

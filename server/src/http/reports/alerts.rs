use axum::Json;
use axum::http::StatusCode;
use futures_util::future::join_all;
use seawall_api::reports::Alerts;
use seawall_api::{AuditAction, Problem};

use crate::alerts::Courier;
use crate::http::{Admin, ApiError, AppState, Result, Viewer};
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::reports::{alerts, outbox};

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
        has_webhook: !state.config.alerts.is_empty(),
        undelivered: outbox::count(tx).await?,
        delivery_error: outbox::failure(tx).await?.map(|(channel, error)| of_channel(&state, &channel, &error)),
    }))
}

/// Send a test message to each webhook, once
#[utoipa::path(post, path = "/alerts/test", operation_id = "test_alert", tag = "alerts",
    responses((status = 204, description = "Every webhook took it"),
        (status = 424, description = "One did not", content_type = "application/problem+json", body = Problem)))]
pub async fn test(state: AppState, Admin(caller): Admin) -> Result<StatusCode> {
    if state.config.alerts.is_empty() {
        let detail = "No webhook is set. Add `alerts = { url = \"…\" }` to the config and reload it.";
        return Err(ApiError::not_allowed(detail));
    }
    // In a task of its own, so that a test that went out is audited even if the admin does not wait for it.
    let sending = tokio::spawn(send_test(state.clone(), caller.name.to_string()));
    let outcome = sending.await.expect("sending a test does not panic")?;
    outcome.map(|()| StatusCode::NO_CONTENT).map_err(|why| {
        let detail = format!("The webhook did not take the test: {why}.");
        ApiError::new(StatusCode::FAILED_DEPENDENCY, "not_delivered", detail)
    })
}

/// With several webhooks it says which.
fn of_channel(state: &AppState, channel: &str, error: &str) -> String {
    if state.config.alerts.len() > 1 { format!("{error} ({channel})") } else { error.to_owned() }
}

/// The inner error is why a webhook did not take it.
async fn send_test(state: AppState, actor: String) -> Result<Result<(), String>> {
    let (now, config) = (state.db.read().await?.now().await?, &state.config);
    let failures = match Courier::new(&state.db).await {
        Ok(courier) => {
            let sent = join_all(
                config.alerts.iter().map(|channel| courier.send_test(channel, &actor, &config.public_url, now)),
            )
            .await;
            let failures = config
                .alerts
                .iter()
                .zip(sent)
                .filter_map(|(channel, sent)| Some(of_channel(&state, &channel.name, &sent.err()?.why)));
            failures.collect()
        }
        Err(error) => vec![error.to_string()],
    };
    let outcome = if failures.is_empty() { Ok(()) } else { Err(failures.join("; ")) };
    let reason = outcome
        .as_ref()
        .map_or_else(|why| format!("The test failed: {why}"), |()| "The webhook took the test".to_owned());
    let entry = Audited::new(&By { actor, reason }, AuditAction::TestAlert, Target::Alerts);
    let entry = entry.change(None, Fact::Test { was_delivered: outcome.is_ok() });
    state.engine.write(|writer| Box::pin(writer.audit(entry))).await?;
    Ok(outcome)
}

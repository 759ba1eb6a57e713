//! The simulated application's client of the API.

use std::time::Duration;

use reqwest::StatusCode;
use seawall_api::{Flow, Overview};
use serde_json::Value;

use super::REQUEST_TIMEOUT;

const RESUBMIT_AFTER: Duration = Duration::from_secs(1);

pub struct Application {
    client: reqwest::Client,
    api: String,
    app_key: String,
    viewer_key: String,
}

impl Application {
    pub fn new(client: reqwest::Client, seawall_url: &str, app_key: String, viewer_key: String) -> Self {
        Self { client, api: format!("{seawall_url}/api/v1"), app_key, viewer_key }
    }

    /// Tries until Seawall has the work or refuses it for good, as a real application should.
    pub async fn submit(&self, idempotency_key: &str, submission: &Value) {
        loop {
            let request = self.client.post(format!("{}/processes", self.api)).bearer_auth(&self.app_key);
            let request = request.header("idempotency-key", idempotency_key).json(submission);
            match request.timeout(REQUEST_TIMEOUT).send().await {
                Ok(reply) if reply.status().is_success() => return,
                Ok(reply) if reply.status().is_client_error() && reply.status() != StatusCode::TOO_MANY_REQUESTS => {
                    tracing::warn!(status = %reply.status(), "the demo's own traffic was refused");
                    return;
                }
                _ => tokio::time::sleep(RESUBMIT_AFTER).await,
            }
        }
    }

    /// None if the overview cannot be read just now.
    pub async fn flow(&self, name: &str) -> Option<Flow> {
        let request = self.client.get(format!("{}/overview", self.api)).bearer_auth(&self.viewer_key);
        let overview: Overview = request.timeout(REQUEST_TIMEOUT).send().await.ok()?.json().await.ok()?;
        overview.flows.into_iter().find(|flow| flow.name == name)
    }
}

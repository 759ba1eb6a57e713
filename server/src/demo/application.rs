//! What the simulated application asks of Seawall.

use std::time::Duration;

use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder, StatusCode};
use seawall_api::{Flow, Overview};
use serde_json::Value;

use super::api::Api;

const RESUBMIT_AFTER: Duration = Duration::from_secs(1);

pub struct Application {
    pub app: Api,
    pub viewer: Api,
}

impl Application {
    pub async fn submit(&self, idempotency_key: &str, submission: &Value) {
        self.send(idempotency_key, |request| request.json(submission)).await;
    }

    pub async fn submit_with_front(&self, idempotency_key: &str, submission: &Value, png: &'static [u8]) {
        let front = || Part::bytes(png).file_name("id-card.png").mime_str("image/png").expect("it is a media type");
        let form = || Form::new().text("process", submission.to_string()).part("front", front());
        self.send(idempotency_key, |request| request.multipart(form())).await;
    }

    /// Tries until Seawall has the work or refuses it for good, as a real application should.
    async fn send(&self, idempotency_key: &str, with_body: impl Fn(RequestBuilder) -> RequestBuilder) {
        loop {
            let request = self.app.request(Method::POST, "/processes").header("idempotency-key", idempotency_key);
            match with_body(request).send().await {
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
        self.viewer.read::<Overview>("/overview").await?.flows.into_iter().find(|flow| flow.name == name)
    }
}

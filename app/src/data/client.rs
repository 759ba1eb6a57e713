//! The one way to the server's API. Every failure comes back as a problem whose `detail` is fit to show.

pub use gloo_net::http::Method;
use gloo_net::http::RequestBuilder;
use seawall_api::Problem;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::AbortSignal;

use super::{base, json, session};

/// A request that hangs would otherwise stop its list from ever refreshing.
const TIMEOUT_MS: u32 = 20_000;
/// Room for the preview of a million processes on a busy server.
const SLOW_TIMEOUT_MS: u32 = 300_000;

#[derive(Clone)]
pub struct ApiCall {
    method: Method,
    path: String,
    body: Option<String>,
    timeout_ms: u32,
    idempotency_key: Option<String>,
}

impl ApiCall {
    pub fn new(method: Method, path: String) -> Self {
        Self { method, path, body: None, timeout_ms: TIMEOUT_MS, idempotency_key: None }
    }

    pub fn get(path: &str) -> Self {
        Self::new(Method::GET, path.to_owned())
    }

    pub fn json(method: Method, path: String, body: &impl Serialize) -> Self {
        Self { body: serde_json::to_string(body).ok(), ..Self::new(method, path) }
    }

    pub fn slow(self) -> Self {
        Self { timeout_ms: SLOW_TIMEOUT_MS, ..self }
    }

    /// Seawall does it once, however often it is sent with this key. A key that it has already stands.
    pub fn with_idempotency_key(self, key: String) -> Self {
        Self { idempotency_key: self.idempotency_key.or(Some(key)), ..self }
    }

    pub fn is_same_call(&self, other: &Self) -> bool {
        self.method == other.method && self.path == other.path && self.body == other.body
    }

    pub async fn read<T: DeserializeOwned>(self) -> Result<T, Problem> {
        parse(&self.send().await?)
    }

    pub async fn send(self) -> Result<String, Problem> {
        let silence = if self.method == Method::GET {
            "Seawall cannot be reached. Check your connection."
        } else {
            "Seawall did not answer, so this may or may not have happened. Check your connection."
        };
        let (status, text) = self.exchange().await.map_err(|_| problem(0, silence.into()))?;
        if status == 401 {
            session::end();
        }
        match status {
            200..300 => Ok(text),
            _ => Err(parse(&text).unwrap_or_else(|_| problem(status, format!("The server answered HTTP {status}.")))),
        }
    }

    async fn exchange(self) -> Result<(u16, String), gloo_net::Error> {
        let mut builder = RequestBuilder::new(&base::api(&self.path))
            .method(self.method)
            .abort_signal(Some(&AbortSignal::timeout_with_u32(self.timeout_ms)));
        if let Some(key) = &self.idempotency_key {
            builder = builder.header("Idempotency-Key", key);
        }
        let request = match self.body {
            Some(body) => builder.header("Content-Type", "application/json").body(body)?,
            None => builder.build()?,
        };
        let response = request.send().await?;
        Ok((response.status(), response.text().await?))
    }
}

/// It need only differ from this person's other keys, and `crypto.randomUUID` is missing without https.
pub fn new_idempotency_key() -> String {
    format!("{}-{}", super::clock::browser_ms(), (js_sys::Math::random() * 1e15) as u64)
}

/// Whether a change that ended in this problem may have been made. A proxy's 502 or 504 says no more than silence does,
/// and Seawall's own 503 may follow a commit.
pub fn outcome_is_unknown(problem: &Problem) -> bool {
    !(400..500).contains(&problem.status)
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    json::read(text).ok_or_else(unreadable)
}

pub fn unreadable() -> Problem {
    problem(0, "This page cannot read the server's answer. Reload it: Seawall may be newer.".into())
}

fn problem(status: u16, detail: String) -> Problem {
    Problem { status, detail, ..Problem::default() }
}

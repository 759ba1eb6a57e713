//! A client of the API. Paths are under `/api/v1`, unless they are whole URLs.

use std::sync::LazyLock;

use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Method, RequestBuilder};
use seawall_api::Overview;
use serde_json::{Value, json};

use super::within_patience;

/// Built once, and with no roots to load: the tests speak plain HTTP.
#[allow(deprecated, reason = "no handshake is ever made, so the provider's algorithms do not matter")]
static TLS: LazyLock<rustls::ClientConfig> = LazyLock::new(|| {
    let builder = rustls::ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    builder
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(rustls::RootCertStore::empty())
        .with_no_client_auth()
});

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    base: String,
    headers: HeaderMap,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    /// `Null` unless `text` is JSON.
    pub body: Value,
    pub text: String,
}

impl Client {
    pub fn new(url: &str) -> Self {
        let http = reqwest::Client::builder().tls_backend_preconfigured(TLS.clone()).no_proxy().build().unwrap();
        Self { http, base: format!("{url}/api/v1"), headers: HeaderMap::new() }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.insert(name, HeaderValue::from_bytes(value.as_bytes()).unwrap());
        client
    }

    /// The same caller, at another node.
    pub fn at(&self, url: &str) -> Self {
        Self { base: format!("{url}/api/v1"), ..self.clone() }
    }

    pub fn with_key(&self, key: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {key}"))
    }

    /// Those that every request carries.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// For anything unusual; pass it to `Answer::to`.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = if path.starts_with("http://") { path.to_owned() } else { format!("{}{path}", self.base) };
        self.http.request(method, url).headers(self.headers.clone())
    }

    pub async fn get(&self, path: &str) -> Answer {
        Answer::to(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.request(Method::POST, path).json(&body)).await
    }

    /// Sends exactly these bytes, with no `Content-Type`.
    pub async fn post_raw(&self, path: &str, body: impl Into<reqwest::Body>) -> Answer {
        Answer::to(self.request(Method::POST, path).body(body)).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.request(Method::PUT, path).json(&body)).await
    }

    pub async fn delete(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.request(Method::DELETE, path).json(&body)).await
    }

    pub async fn sign_in(&self, username: &str, password: &str) -> Answer {
        self.post("/session", json!({"username": username, "password": password})).await
    }

    pub async fn live(&self) -> LiveStream {
        let response = within_patience("a live stream", self.request(Method::GET, "/live").send()).await.unwrap();
        assert_eq!(response.status(), 200);
        LiveStream { response, unread: Vec::new(), overview: None, changes: Vec::new() }
    }
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = within_patience("an answer", request.send()).await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = within_patience("an answer's body", response.text()).await.unwrap();
        Self { status, headers, body: serde_json::from_str(&text).unwrap_or_default(), text }
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn assert_problem(&self, status: u16, naming: &str) {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert_eq!(self.body["status"], status);
        assert!(self.body["detail"].as_str().unwrap().contains(naming), "{naming:?} is not named in {}", self.text);
    }

    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The `name=value` that it sets.
    pub fn cookie(&self) -> &str {
        self.header("set-cookie").split(';').next().unwrap()
    }
}

pub struct LiveStream {
    response: reqwest::Response,
    unread: Vec<u8>,
    overview: Option<Overview>,
    /// The data of each event named `change`.
    pub changes: Vec<Value>,
}

impl LiveStream {
    /// The overview after the next event, or `None` once the stream has ended.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            if let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") {
                let event = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
                match event.strip_prefix("event: change\ndata: ") {
                    Some(change) => {
                        let earlier = self.overview.replace(serde_json::from_str(change).unwrap());
                        self.overview.as_mut().unwrap().fill_in(earlier.unwrap());
                        self.changes.push(serde_json::from_str(change).unwrap());
                    }
                    None => self.overview = serde_json::from_str(event.strip_prefix("data: ").unwrap()).unwrap(),
                }
                return Some(json!(self.overview));
            }
            self.unread.extend(within_patience("a live event", self.response.chunk()).await.ok()??);
        }
    }

    pub async fn await_end(mut self) {
        within_patience("the live stream to end", async { while self.next().await.is_some() {} }).await;
    }
}

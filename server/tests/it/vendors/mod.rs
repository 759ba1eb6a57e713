//! Requests, replies and callbacks, over real HTTP.

mod bodies;
mod callbacks;
mod fetches;
mod filters;
mod numbers;
mod phones;
mod prepares;
mod refusals;
mod replies;
mod request_bodies;
mod requests;
mod script;
mod secrets;
mod served;
mod signatures;
mod signed_callbacks;
mod signing;
mod socket;
mod statuses;
mod tls;
mod tokens;
mod trace;
mod transport;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use axum::http::{HeaderMap, Method};
use seawall::config::Config;
use seawall::vendor::{CallContext, CallbackError, CallbackRequest, Client, Files, Input, Notice, Vendor};
use seawall_policy::answer::Answer;

use crate::harness::{Mock, Received, Reply};

const AWKWARD: &str = "주문 \"팝콘\" & '콜라'\n{{ secrets.token }} {% x %} 100% a+b=c/../?#\\ 🍿";

static CLIENT: LazyLock<Client> = LazyLock::new(|| Client::new().unwrap());

/// A vendor in front of a mock, with no engine around it.
struct Bench {
    mock: Mock,
    config: Config,
}

impl Bench {
    /// `settings` follow `base_url` in `[vendors.v]`.
    fn new(settings: &str) -> Self {
        let mock = Mock::new();
        let text = format!("[vendors.v]\nbase_url = \"{}\"\n{settings}", mock.url());
        Self { config: Config::parse(&text, Path::new("seawall.toml")).unwrap(), mock }
    }

    fn vendor(&self) -> &Vendor {
        &self.config.vendors["v"]
    }

    async fn submit(&self, input: &str) -> Answer {
        self.vendor().submit(&CLIENT, &context(&Input::parse(input).unwrap())).await
    }

    async fn sent(&self, input: &str) -> Received {
        let (before, answer) = (self.mock.count(), self.submit(input).await);
        assert_eq!(self.mock.count(), before + 1, "{answer:?}");
        self.mock.requests().pop().unwrap()
    }

    async fn answer_to(&self, reply: Reply) -> Answer {
        self.mock.always(reply);
        self.submit("{}").await
    }

    async fn polled(&self, reply: Reply) -> Answer {
        self.mock.always(reply);
        self.vendor().poll(&CLIENT, &context(&Input::parse("{}").unwrap())).await
    }

    #[track_caller]
    fn refusal(&self, input: &str) -> String {
        self.vendor().check_input(&Input::parse(input).unwrap(), Files::none()).unwrap_err().to_string()
    }

    fn read(&self, callback: &Callback) -> Result<Vec<Notice>, CallbackError> {
        let headers: HeaderMap =
            callback.headers.iter().map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap())).collect();
        self.vendor().read_callback(&CallbackRequest {
            method: if callback.body.is_empty() { &Method::GET } else { &Method::POST },
            url: callback.url,
            query: callback.url.split_once('?').map_or("", |(_, query)| query),
            headers: &headers,
            body: callback.body.as_bytes(),
            now: callback.seconds * 1000,
            by_token: !callback.per_account,
            secret: None,
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Callback<'a> {
    url: &'a str,
    headers: &'a [(&'a str, &'a str)],
    body: &'a str,
    seconds: i64,
    per_account: bool,
}

fn context(input: &Input) -> CallContext<'_> {
    CallContext { vendor_ref: Some("ref/1"), ..CallContext::new(input, "call-1", "http://127.0.0.1/cb/t") }
}

fn fields(encoded: impl AsRef<[u8]>) -> BTreeMap<String, String> {
    url::form_urlencoded::parse(encoded.as_ref()).into_owned().collect()
}

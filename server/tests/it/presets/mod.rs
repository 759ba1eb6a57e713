//! Each preset against its vendor's published codes.
//!
//! `NAME.csv` has a row for each code: what it means, and its outcome in a submit's reply, a callback and a poll. A cell
//! is blank where the code cannot occur. The tables are model-labelled from the vendors' documentation.
//!
//! A cell holds a rule's `then`, or `THEN:LABEL` to check the label too. An answer with no verdict counts as `pending`.

mod azure;
mod documents;
mod fcm;
mod mindee;
mod nhn;
mod onfido;
mod pings;
mod sens;
mod served;
mod solapi;
mod stripe;
mod sumsub;
mod texting;
mod textract;
mod toss;
mod twilio;
mod vonage;

use std::collections::BTreeSet;
use std::path::Path;

use axum::http::{HeaderMap, Method};
use seawall::config::Config;
use seawall::vendor::{CallContext, CallbackRequest, Client, Input, Saved, Vendor};
use seawall_policy::answer::Answer;

use crate::harness::keys::RSA_KEY;
use crate::harness::{Mock, Reply};
pub use {nhn::NHN, sens::SENS, solapi::SOLAPI, toss::TOSS};

/// A preset, and how its vendor words a code.
pub struct Codes {
    preset: &'static str,
    /// Its `vars` and `secrets`, as lines of the vendor's table.
    settings: &'static str,
    input: &'static str,
    /// The text of `NAME.csv`. A line that starts with `#` is a comment.
    table: &'static str,
    /// Rows of the same form, for codes that the vendor has not published. None may succeed.
    unlisted: &'static [&'static str],
    reply: fn(&str) -> Reply,
    /// The body, as JSON or a form.
    callback: fn(&str) -> String,
    poll: fn(&str) -> Reply,
}

impl Codes {
    /// Has the mock answer each submit with one code, and each poll with another.
    pub fn play(&self, mock: &Mock, submitted: &str, polled: &str) {
        let (reply, poll) = ((self.reply)(submitted), (self.poll)(polled));
        mock.answer(move |request| std::future::ready(if request.method == "POST" { &reply } else { &poll }.clone()));
    }

    /// The preset as `[vendors.PRESET]`, with every request going to the mock. Dotted keys may follow it.
    /// Callbacks need no signature, but must come to the call's own address.
    fn vendor(&self, mock: &Mock) -> String {
        let has_callback = self.rows().iter().any(|row| !row[3].is_empty());
        let verify = if has_callback { "callback.verify = { scheme = \"url\" }\n" } else { "" };
        self.signed_vendor(mock) + verify
    }

    /// The same, with the preset's own `verify`.
    fn signed_vendor(&self, mock: &Mock) -> String {
        let (Self { preset, settings, .. }, url) = (self, mock.url());
        let mut text = format!("[vendors.{preset}]\npreset = \"{preset}\"\nbase_url = \"{url}\"\n");
        if self.rows().iter().any(|row| !row[4].is_empty()) {
            text += &format!("poll.base_url = \"{url}\"\n");
        }
        if settings.contains("{RSA_KEY}") {
            return format!(
                "{text}token.base_url = \"{url}\"\n{}\n",
                settings.replace("{RSA_KEY}", &format!("{:?}", *RSA_KEY))
            );
        }
        format!("{text}{settings}\n")
    }

    fn rows(&self) -> Vec<csv::StringRecord> {
        let text = format!("{}\n{}", self.table, self.unlisted.join("\n"));
        let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
        assert_eq!(reader.headers().unwrap(), vec!["code", "meaning", "reply", "callback", "poll"]);
        reader.records().map(Result::unwrap).collect()
    }

    /// Tries every cell, and reports all that are wrong at once.
    async fn check(&self) {
        assert!(!self.unlisted.is_empty() && !self.unlisted.concat().contains("succeeded"));
        let bench = Bench::new(self);
        let (mut seen, mut wrong) = (BTreeSet::new(), Vec::new());
        for row in self.rows() {
            let (code, meaning) = (&row[0], &row[1]);
            assert!(seen.insert(code.to_owned()), "{code} has two rows");
            assert!(row.iter().skip(2).any(|cell| !cell.is_empty()), "{code} has no outcome");
            for (place, expected) in ["reply", "callback", "poll"].into_iter().zip(row.iter().skip(2)) {
                let answer = match place {
                    _ if expected.is_empty() => continue,
                    "reply" => bench.reply((self.reply)(code)).await,
                    "callback" => bench.callback(&(self.callback)(code)),
                    _ => bench.poll((self.poll)(code)).await,
                };
                let mut found = match &answer {
                    Answer { asks_for_poll: true, .. } => "poll",
                    Answer { to_fetch: Some(_), .. } => "fetch",
                    Answer { refuses_token: true, .. } if expected == "renew" => "renew",
                    Answer { outcome, .. } => outcome.as_str(),
                }
                .to_owned();
                if expected.contains(':') {
                    found += &format!(":{}", answer.label.unwrap_or_default());
                }
                if found != expected {
                    wrong.push(format!("{code} ({meaning}) in a {place}: {found}, not {expected}"));
                }
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

/// A preset in front of a mock, with no engine around it.
struct Bench {
    mock: Mock,
    client: Client,
    config: Config,
    input: Input,
}

impl Bench {
    fn new(codes: &Codes) -> Self {
        let mock = Mock::new();
        let config = Config::parse(&codes.vendor(&mock), Path::new("seawall.toml")).unwrap();
        Self { mock, client: Client::new().unwrap(), config, input: Input::parse(codes.input).unwrap() }
    }

    fn vendor(&self) -> &Vendor {
        self.config.vendors.values().next().unwrap()
    }

    fn call(&self) -> CallContext<'_> {
        CallContext {
            vendor_ref: Some("ref-1"),
            ..CallContext::new(&self.input, "call-1", "http://127.0.0.1/cb/token")
        }
    }

    async fn reply(&self, reply: Reply) -> Answer {
        self.judged("submit", reply)
    }

    async fn poll(&self, reply: Reply) -> Answer {
        self.judged("poll", reply)
    }

    fn judged(&self, section: &str, reply: Reply) -> Answer {
        let (head, body) = reply.into_response().into_parts();
        let saved = Saved { status: head.status, headers: head.headers, body: body.to_vec() };
        self.vendor().judge_saved(section, saved, &self.input).unwrap().remove(0)
    }

    async fn answered(&self, reply: Reply, request: impl Future<Output = Answer>) -> Answer {
        self.mock.forget_requests();
        self.mock.always(reply);
        let answer = request.await;
        assert_eq!(self.mock.count(), 1, "{answer:?}");
        answer
    }

    fn callback(&self, body: &str) -> Answer {
        let request = CallbackRequest {
            method: &Method::POST,
            url: self.call().callback_url,
            query: "",
            headers: &HeaderMap::new(),
            body: body.as_bytes(),
            now: 0,
            by_token: true,
            secret: None,
        };
        let notices = self.vendor().read_callback(&request).unwrap();
        assert_eq!(notices.len(), 1, "{body}");
        self.vendor().judge(&notices[0], &self.input)
    }
}

//! Which work goes first, when it may go and to whom, and what an application may do about it.

mod app_keys;
mod expiry;
mod filters;
mod places;
mod replay;
mod scheduling;
mod shares;
mod times;
mod urgency;
mod waiting;

use seawall_api::Time;
use serde_json::{Value, json};

use crate::engine::{Setup, World};
use crate::harness::{Folder, Reply};

const HOUR: i64 = 3600;
const CLEAN: &str = "Nothing needed correcting.\n";
/// With `echo`, the input says how it ends.
const AS_TOLD: &str = "submit.rules = [
  { when = \"body.end == 'bare'\", then = 'rejected' },
  { when = \"body.end == 'refused'\", then = 'rejected', reason = 'body.why' },
  { when = \"body.end == 'lost'\", then = 'failover' },
  { when = \"body.end == 'clear' or body.end == 'suspect'\", then = 'succeeded', label = 'body.end' },
]";

/// That many seconds from the true time, as the API writes it.
pub fn ahead(seconds: i64) -> String {
    Time(jiff::Timestamp::now().as_millisecond() + seconds * 1000).to_string()
}

/// For a query string.
pub fn pair(name: &str, value: &str) -> String {
    url::form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish()
}

/// A submission to `work`, with `more` fields.
fn work(n: usize, mut more: Value) -> Value {
    (more["flow"], more["input"]) = (json!("work"), json!({"n": n}));
    more
}

async fn with_own_clock(setup: Setup<'_>) -> World {
    setup.start_in(|config| Folder::new(config).with_own_clock()).await
}

fn echo(world: &World) {
    world.a.answer(|request| async move { Reply::json(200, request.json()) });
}

#[track_caller]
fn assert_says(text: &Value, words: &str) {
    assert!(text.to_string().contains(words), "{words:?} is not in {text}");
}

//! A resource that is read again whenever the server's revision changes, with one request in flight at most.

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::Problem;
use serde::de::DeserializeOwned;

use super::client::{self, ApiCall};
use super::snapshot;
use crate::reactive::{Live, Value, memo, memo_with_last};

pub struct Polled<T: Value> {
    /// Empty until the current path has been read. A later failure leaves the last answer in place.
    pub data: Live<Option<T>>,
    pub problem: Live<Option<Problem>>,
}

pub fn polled<T: Value + DeserializeOwned>(path: Live<String>) -> Polled<T> {
    parsed(follow(path, snapshot::overview().pick(|overview| overview.revision)))
}

/// Reads it again by the server's clock instead, changed or not.
pub fn polled_every<T: Value + DeserializeOwned>(path: Live<String>, every_ms: i64) -> Polled<T> {
    let overview = snapshot::overview();
    parsed(follow(path, memo(move || overview.read().at.0 / every_ms)))
}

fn parsed<T: Value + DeserializeOwned>(Polled { data: json, problem }: Polled<String>) -> Polled<T> {
    let data = json.pick(|json| client::parse(json.as_deref()?).ok());
    let is_unreadable = memo(move || json.read().is_some() && data.read().is_none());
    Polled { data, problem: memo(move || problem.get().or_else(|| is_unreadable.get().then(client::unreadable))) }
}

fn follow(path: Live<String>, revision: Live<i64>) -> Polled<String> {
    let overview = snapshot::overview();
    let json = RwSignal::new(String::new());
    let problem = RwSignal::new(None::<Problem>);
    let in_flight = RwSignal::new(false);
    // A read that failed for a passing reason is tried again at each snapshot, changed or not.
    let retry = memo_with_last(move |last: Option<&i64>| match problem.get() {
        Some(problem) if !(400..500).contains(&problem.status) => overview.read().at.0,
        _ => last.copied().unwrap_or_default(),
    });

    Effect::new(move |asked: Option<(String, i64, i64)>| {
        let wanted = (path.get(), revision.get(), retry.get());
        let busy = in_flight.get();
        if asked.as_ref().is_some_and(|asked| asked.0 != wanted.0) {
            json.set(String::new());
            problem.set(None);
        }
        if let Some(asked) = asked.filter(|asked| busy || *asked == wanted) {
            return asked;
        }
        in_flight.set(true);
        let asked_path = wanted.0.clone();
        spawn_local(async move {
            let answer = ApiCall::get(&asked_path).send().await;
            let is_on_show = in_flight.try_set(false).is_none();
            if is_on_show && *path.read_untracked() == asked_path {
                problem.set(answer.map(|text| json.set(text)).err());
            }
        });
        wanted
    });
    Polled { data: memo(move || Some(json.get()).filter(|json| !json.is_empty())), problem: problem.into() }
}

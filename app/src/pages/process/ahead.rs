//! Loads the next review's pictures while this one is decided. The audit log counts that as a look at the next one.

use leptos::prelude::untrack;
use leptos::task::spawn_local;
use seawall_api::desk::Review;
use seawall_api::{Page, Process};

use crate::components::viewer::pictures;
use crate::data::client::ApiCall;
use crate::data::links;
use crate::pages::desk::queue::{self, Holder};

/// How far down the queue a free item is looked for.
const PEEK: &str = "25";

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// A colleague at the same queue is likely to take the next item first, so with one nothing is loaded yet.
    Taken,
    Deciding,
}

pub fn load(current: String, flow: String, moment: Moment) {
    spawn_local(async move {
        if let Some(next) = peek(&current, &flow, moment).await {
            pictures::load_ahead(&next);
        }
    });
}

async fn peek(current: &str, flow: &str, moment: Moment) -> Option<Process> {
    let path = links::with_query("/reviews", &[("flow", flow), ("limit", PEEK)]);
    let items = ApiCall::get(&path).read::<Page<Review>>().await.ok()?.items;
    let is_colleagues = |item: &Review| matches!(untrack(|| Holder::of(&item.claim)), Holder::Colleague(_));
    if moment == Moment::Taken && items.iter().any(is_colleagues) {
        return None;
    }
    let is_free = |item: &&Review| !is_colleagues(item) && !queue::is_passed_over(current, &item.process.id);
    ApiCall::get(&links::process(&items.iter().find(is_free)?.process.id)).read().await.ok()
}

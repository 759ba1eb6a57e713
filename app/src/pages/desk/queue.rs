//! Working through the review queue. The server hands out items, and a chosen flow travels in the address, where the
//! person sees it. This tab remembers only the run of items that it is on.

use std::cell::RefCell;

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;
use seawall_api::desk::{Claim, MAX_SKIPPED_REVIEWS, TakeNext, Taken};

use crate::components::toast::{add_to_toast, toast};
use crate::data::client::{ApiCall, Method};
use crate::data::{clock, links, session};
use crate::reactive::Live;

/// Who has claimed an item. A claim runs out without any change on the server.
#[derive(Clone, PartialEq)]
pub enum Holder {
    Nobody,
    You,
    Colleague(Claim),
}

impl Holder {
    pub fn of(claim: &Option<Claim>) -> Self {
        match claim.as_ref().filter(|claim| claim.until > clock::now()) {
            None => Self::Nobody,
            Some(claim) if session::is_named(&claim.by) => Self::You,
            Some(claim) => Self::Colleague(claim.clone()),
        }
    }
}

/// Where the person asks for the next item, with the id of the one that they leave.
pub enum Leaving {
    Queue,
    Item(String),
    Skipped(String),
    Decided(String),
}

#[derive(Default)]
struct ReviewRun {
    /// The item that was handed out last.
    current: String,
    follows_decision: bool,
    skipped: Vec<String>,
}

thread_local! {
    static RUN: RefCell<ReviewRun> = RefCell::default();
}

/// Whether this item opened by itself, when the one before it was decided. It says so once.
pub fn follows_decision(id: &str) -> bool {
    RUN.with_borrow_mut(|run| run.current == id && std::mem::take(&mut run.follows_decision))
}

/// Whether taking the next item after `current` would leave this one out.
pub fn is_passed_over(current: &str, id: &str) -> bool {
    id == current || RUN.with_borrow(|run| run.current == current && run.skipped.iter().any(|skipped| skipped == id))
}

/// Claims the next item of `flow`, or of any flow if that is empty, and opens it.
pub fn take_next(flow: Live<String>) -> Callback<Leaving> {
    let navigate = use_navigate();
    Callback::new(move |leaving: Leaving| {
        let follows_decision = matches!(leaving, Leaving::Decided(_));
        // What follows a decision must not hide the word of that decision.
        let say = if follows_decision { add_to_toast } else { toast };
        let flow = Some(flow.get_untracked()).filter(|flow| !flow.is_empty());
        let (body, navigate) = (TakeNext { flow, skip: to_skip(leaving) }, navigate.clone());
        spawn_local(async move {
            let to = match ApiCall::json(Method::POST, "/reviews/next".into(), &body).read::<Taken>().await {
                Ok(Taken { id: Some(id) }) => {
                    let page = links::process(&id);
                    RUN.set(ReviewRun { current: id, follows_decision, skipped: body.skip });
                    body.flow.map_or(page.clone(), |flow| links::with_query(&page, &[("flow", &flow)]))
                }
                Ok(Taken { id: None }) => {
                    say(nothing_left(&body));
                    RUN.take();
                    body.flow.as_deref().map_or("/reviews".into(), links::reviews)
                }
                Err(problem) => return say(format!("No review was opened. {}", problem.detail)),
            };
            navigate(&to, NavigateOptions::default());
        });
    })
}

fn nothing_left(asked: &TakeNext) -> String {
    match (&asked.flow, asked.skip.is_empty()) {
        (None, true) => "Nothing is left for you to take.".into(),
        (None, false) => "Nothing is left for you to take, apart from any that you skipped.".into(),
        (Some(flow), true) => format!("Nothing is left for you to take in {flow}."),
        (Some(flow), false) => format!("Nothing is left for you to take in {flow}, apart from any that you skipped."),
    }
}

/// Skips last only while the person goes from one handed-out item to the next.
fn to_skip(leaving: Leaving) -> Vec<String> {
    let mut skip = RUN.with_borrow(|run| match &leaving {
        Leaving::Item(id) | Leaving::Skipped(id) | Leaving::Decided(id) if *id == run.current => run.skipped.clone(),
        _ => Vec::new(),
    });
    if let Leaving::Skipped(id) = leaving {
        skip.push(id);
    }
    skip.split_off(skip.len().saturating_sub(MAX_SKIPPED_REVIEWS))
}

//! Agreeing or disagreeing with a result that was drawn for a spot check.

use leptos::prelude::*;
use seawall_api::Process;
use seawall_api::desk::AnswerSpotCheck;

use super::process::ReviewContext;
use super::simple::{self, Simple};
use crate::components::process_columns::name;
use crate::data::client::{ApiCall, Method};
use crate::data::links;

pub fn open(process: &Process, agrees: bool, review: ReviewContext) {
    let (name, vendor) = (name(process), process.vendor.clone().unwrap_or_default());
    let (title, effect, confirm, done) = match agrees {
        true => (
            format!("Agree with the result of {name}?"),
            format!("It counts as a right result of {vendor}."),
            "Agree",
            format!("You agreed with the result of {name}."),
        ),
        false => (
            format!("Disagree with the result of {name}?"),
            format!("It is marked as wrong, and counts against {vendor}."),
            "Mark as wrong",
            format!("The result of {name} is marked as wrong."),
        ),
    };
    let consequence = effect + " The process keeps its state, and neither your application nor the vendor is told.";
    let path = links::process(&process.id) + "/spot-check";
    simple::open(Box::new(move || {
        let (path, done, checked) = (path.clone(), done.clone(), review.clone());
        let prepare = move |reason| {
            checked.check_note()?;
            let body = AnswerSpotCheck { agrees, reason: Some(reason) };
            Ok((ApiCall::json(Method::POST, path.clone(), &body), done.clone()))
        };
        Simple {
            suggested_reason: if agrees { "Checked the result" } else { "" },
            fields: Some(review.remarks()),
            then: review.then.clone().map(|then| Callback::new(move |_| then())),
            ..Simple::new(title.clone(), &consequence, confirm, Box::new(prepare))
        }
    }));
}

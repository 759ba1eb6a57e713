//! A form on a page, for a change that needs no reason.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use seawall_api::Problem;

use super::sending::Sending;
use super::states::Failure;
use super::toast::toast;
use crate::data::client::ApiCall;
use crate::reactive::memo;

#[component]
pub fn Form(
    /// The label of its button.
    submit: &'static str,
    /// The request, or what is wrong with the fields.
    prepare: Callback<(), Result<ApiCall, String>>,
    done: Callback<()>,
    children: Children,
) -> AnyView {
    let (failure, sending) = (RwSignal::new(String::new()), Sending::default());
    let send = move |event: SubmitEvent| {
        event.prevent_default();
        if untrack(|| sending.is_busy()) {
            return;
        }
        let request = match untrack(|| prepare.run(())) {
            Ok(request) => request,
            Err(mistake) => return failure.set(mistake),
        };
        failure.set(String::new());
        let settled = move |answer: Result<String, Problem>| match answer {
            Ok(_) => _ = done.try_run(()),
            Err(problem) if failure.is_disposed() => toast(format!("Not done. {}", problem.detail)),
            Err(problem) => failure.set(problem.detail),
        };
        sending.send(request, Box::new(settled));
    };
    view! {
        <form class="form" on:submit=send>
            {children()}
            <Failure word="Not done" detail=failure.into() />
            {sending.doubt("Press the button again without changing anything.")}
            <button class="button" aria-busy=memo(move || sending.is_busy().to_string())>{submit}</button>
        </form>
    }
    .into_any()
}

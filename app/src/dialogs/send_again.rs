use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;
use seawall_api::desk::SendAgainOffer;
use seawall_api::{Intervene, Process};

use super::process::UNFORCED;
use super::simple::{self, Simple};
use crate::components::fields::Check;
use crate::data::client::{self, ApiCall, Method};
use crate::data::links;

pub fn open(id: String, name: String, offer: SendAgainOffer) {
    simple::open(Box::new(move || {
        let (forced, force) = (RwSignal::new(false), offer.needs_force);
        let path = links::process(&id) + "/send-again";
        let prepare = move |reason| {
            if force && !forced.get() {
                return Err(UNFORCED.to_owned());
            }
            let request = ApiCall::json(Method::POST, path.clone(), &Intervene { reason, version: None, force });
            Ok((request, "Sent again. This is the new process.".to_owned()))
        };
        let navigate = use_navigate();
        let show_new = move |answer: String| {
            if let Ok(Process { id, .. }) = client::parse(&answer) {
                navigate(&links::process(&id), NavigateOptions::default());
            }
        };
        let label = "Force it, although this work is not safe to repeat.";
        Simple {
            fields: force.then(|| view! { <Check label=label checked=forced /> }.into_any()),
            then: Some(Callback::new(show_new)),
            ..Simple::new(format!("Send {name} again?"), &offer.consequence, "Send it again", Box::new(prepare))
        }
    }));
}

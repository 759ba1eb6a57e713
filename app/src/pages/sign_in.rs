//! Stands in for whichever page was asked for, so the address is still right afterwards.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::SignIn;

use crate::components::fields::{Input, focus_first_input};
use crate::components::layout::set_title;
use crate::components::states::Failure;
use crate::components::text::Text;
use crate::components::toast::Toasts;
use crate::data::client::{ApiCall, Method};
use crate::data::session::{self, Session};
use crate::data::stream;
use crate::reactive::memo;

pub fn page() -> AnyView {
    set_title("Sign in".into());
    let (username, password) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let failure = RwSignal::new(String::new());
    let sending = RwSignal::new(false);

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let body = SignIn { username: username.read_untracked().trim().to_owned(), password: password.get_untracked() };
        if sending.get_untracked() {
            return;
        } else if body.username.is_empty() || body.password.is_empty() {
            return failure.set("Enter your username and your password.".into());
        }
        sending.set(true);
        spawn_local(async move {
            match ApiCall::json(Method::POST, "/session".into(), &body).read().await {
                Ok(identity) => {
                    session::set(Session::SignedIn(identity));
                    stream::announce_session();
                }
                Err(problem) => drop(failure.try_set(problem.detail)),
            }
            sending.try_set(false);
        });
    };
    // An element that is added after the page has loaded gets no `autofocus`.
    let form = NodeRef::<leptos::html::Form>::new();
    form.on_load(|form| request_animation_frame(move || focus_first_input(&form)));

    let ended = memo(|| {
        let ended = session::current() == Session::Ended;
        if ended { "Your session has ended. Sign in to carry on where you were." } else { "" }.to_owned()
    });
    view! {
        <main class="door">
            <form class="panel" node_ref=form on:submit=submit>
                <span class="brand">"Seawall"</span>
                <h1>"Sign in"</h1>
                <Text class="muted" text=ended />
                <Input label="Username" value=username autocomplete="username" />
                <Input label="Password" value=password kind="password" autocomplete="current-password" />
                <Failure word="Not signed in" detail=failure.into() />
                <button class="button primary" aria-busy=memo(move || sending.get().to_string())>"Sign in"</button>
            </form>
            <p class="muted">"No account? Your Seawall admin adds one with this command: " <code>"seawall user add"</code></p>
            <Toasts />
        </main>
    }
    .into_any()
}

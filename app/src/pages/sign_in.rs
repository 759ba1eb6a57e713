//! Stands in for whichever page was asked for, so the address is still right afterwards.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::{SignIn, SignInMethods};
use web_sys::UrlSearchParams;

use crate::components::fields::{Input, focus_first_input};
use crate::components::layout::set_title;
use crate::components::states::Failure;
use crate::components::text::Text;
use crate::components::toast::Toasts;
use crate::data::client::{ApiCall, Method};
use crate::data::session::{self, Session};
use crate::data::{base, links, stream};
use crate::reactive::memo;

pub fn page() -> AnyView {
    set_title("Sign in".into());
    let (username, password) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let search = location().search().unwrap_or_default();
    let refusal = UrlSearchParams::new_with_str(&search).ok().and_then(|query| query.get("sign_in_error"));
    let failure = RwSignal::new(refusal.as_deref().map_or("", why_refused).to_owned());
    let page = if refusal.is_some() { String::new() } else { base::current_page().get_untracked() + &search };
    let to_provider = base::api(&links::with_query("/session/oidc", &[("to", &page)]));
    let methods = RwSignal::new(SignInMethods { passwords: true, single_sign_on: false });
    spawn_local(async move { _ = ApiCall::get("/session/methods").read().await.map(|known| methods.try_set(known)) });
    let (lacks_passwords, lacks_provider) =
        (memo(move || !methods.read().passwords), memo(move || !methods.read().single_sign_on));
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
                <a class="button primary" href=to_provider rel="external" hidden=lacks_provider>"Sign in with single sign-on"</a>
                <div class="stack" hidden=lacks_passwords>
                    <Input label="Username" value=username autocomplete="username" />
                    <Input label="Password" value=password kind="password" autocomplete="current-password" />
                </div>
                <Failure word="Not signed in" detail=failure.into() />
                <button
                    class=memo(move || if lacks_provider.get() { "button primary" } else { "button" }.to_owned())
                    hidden=lacks_passwords
                    aria-busy=memo(move || sending.get().to_string())
                >
                    "Sign in"
                </button>
            </form>
            <p class="muted" hidden=lacks_provider.pick(|lacks| !lacks)>
                "No account? Your Seawall admin adds one with this command: " <code>"seawall user add"</code>
            </p>
            <Toasts />
        </main>
    }
    .into_any()
}

/// Anyone can write the address, so it holds only a code.
fn why_refused(code: &str) -> &'static str {
    match code {
        "unreachable" => "Seawall cannot reach your identity provider. Its log says why.",
        "stale" => "This sign-in took too long, or began in another browser. Try again.",
        "no_group" => "You are in none of the groups that may use Seawall. Ask your admin.",
        "disabled" => "An admin has disabled your account.",
        _ => "Your identity provider did not confirm who you are. Seawall's log says why.",
    }
}

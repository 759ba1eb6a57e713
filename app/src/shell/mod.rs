//! What surrounds every page, and which page an address shows.

mod demo;
mod freshness;
mod nav;
mod search;
mod theme;

use leptos::html::Main;
use leptos::prelude::*;
use leptos::tachys::view::iterators::StaticVec;
use leptos_router::any_nested_route::IntoAnyNestedRoute;
use leptos_router::components::{FlatRoutes, RouteChildren, Router};
use leptos_router::hooks::use_location;
use leptos_router::{NestedRoute, ParamSegment, StaticSegment};
use seawall_api::Overview;
use web_sys::FocusOptions;

use self::demo::{DemoButton, DemoPanel};
use self::freshness::{Freshness, StaleBanner};
use self::nav::Nav;
use self::search::Search;
use self::theme::ThemeButton;
use crate::components::dialog::DialogHost;
use crate::components::shortcuts;
use crate::components::toast::Toasts;
use crate::data::session::{self, Session};
use crate::data::{base, clock, preference, snapshot, stream};
use crate::pages::{self, Page};
use crate::reactive::{Live, memo, when_some};

/// After this long without an answer, a blank page would look broken.
const PATIENCE_MS: i64 = 4000;

#[component]
pub fn App() -> AnyView {
    theme::restore();
    clock::start();
    stream::start();
    let signed_out = memo(|| matches!(session::current(), Session::SignedOut | Session::Ended));
    let latest = snapshot::latest();
    view! {
        <Router base=base::path()>
            <Show when=move || signed_out.get()>{pages::sign_in::page()}</Show>
            <Show when=move || !signed_out.get() && latest.read().is_none()>{connecting()}</Show>
            {when_some(latest, shell)}
        </Router>
    }
    .into_any()
}

fn connecting() -> AnyView {
    let since_ms = clock::browser_ms();
    let text = memo(move || {
        clock::track();
        let overdue = clock::browser_ms() - since_ms > PATIENCE_MS;
        if overdue { "Seawall is not answering. This page keeps trying." } else { "Connecting…" }.to_owned()
    });
    view! { <main class="door"><h1 class="brand">"Seawall"</h1><p class="muted" role="status">{text}</p></main> }
        .into_any()
}

fn shell(overview: Live<Overview>) -> AnyView {
    provide_context(overview);
    shortcuts::listen();
    let is_demo = overview.pick(|overview| overview.demo);
    let demo_open = RwSignal::new(preference::get("demo").as_deref() == Some("open"));
    let class = memo(|| if snapshot::stale_since().is_some() { "shell stale" } else { "shell" }.to_owned());
    view! {
        <div class=class>
            <a class="skip button" href="#content" rel="external">"Skip to content"</a>
            <Nav />
            <header class="bar">
                <Search />
                <Freshness />
                <Show when=move || is_demo.get()><DemoButton open=demo_open /></Show>
                <ThemeButton />
                <StaleBanner />
            </header>
            <Show when=move || is_demo.get() && demo_open.get()><DemoPanel /></Show>
            {content()}
            <DialogHost />
            <Toasts />
        </div>
    }
    .into_any()
}

/// The page takes the focus when it changes, as it would after a full load.
fn content() -> AnyView {
    let main = NodeRef::<Main>::new();
    let path = use_location().pathname;
    Effect::new(move |shown: Option<String>| {
        if let Some(main) = main.get_untracked().filter(|_| shown.is_some()) {
            let in_place = FocusOptions::new();
            in_place.set_prevent_scroll(true);
            let _ = main.focus_with_options(&in_place);
        }
        path.get()
    });
    view! { <main id="content" class="stack" tabindex="-1" node_ref=main>{routes()}</main> }.into_any()
}

fn routes() -> AnyView {
    let route = |page: &Page| {
        let first = StaticSegment(page.path.trim_start_matches('/'));
        match page.takes_name {
            true => NestedRoute::new((first, ParamSegment(pages::NAME_PARAMETER)), page.view).into_any_nested_route(),
            false => NestedRoute::new((first,), page.view).into_any_nested_route(),
        }
    };
    let routes = RouteChildren::to_children(move || StaticVec::from(pages::all().map(route).collect::<Vec<_>>()));
    view! { <FlatRoutes fallback=pages::not_found::page children=routes /> }.into_any()
}

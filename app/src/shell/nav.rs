use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::FlowHealth;

use crate::components::button::Button;
use crate::components::hold::{HoldStill, hold};
use crate::components::icon::{Glyph, Icon};
use crate::components::status::Status;
use crate::components::text::{Link, Text};
use crate::components::toast::toast;
use crate::data::client::{ApiCall, Method};
use crate::data::session::{self, Session};
use crate::data::{base, clock, links, snapshot, stream};
use crate::format;
use crate::pages::{self, Page};
use crate::reactive::{Live, each_held, memo};

#[component]
pub fn Nav() -> AnyView {
    let overview = snapshot::overview();
    let flows = overview.pick(|overview| {
        let mut flows = Vec::from_iter(overview.flows.iter().map(|flow| (flow.health, flow.name.clone())));
        flows.sort_by_key(|(health, _)| *health);
        flows
    });
    let role = session::identity().map(|identity| identity.role);
    let page = |page: &Page| {
        let nav = page.nav.filter(|nav| Some(nav.role) <= role)?;
        let count = nav.count.map(|count| count()).unwrap_or_default();
        let count = count.pick(|count| if *count > 0 { format::count(*count) } else { String::new() });
        Some(item(
            page.path.to_owned(),
            Live::default(),
            nav.icon.into(),
            nav.label,
            view! { <Text class="flag" text=count /> }.into_any(),
        ))
    };
    view! {
        <nav aria-label="Main">
            <a class="brand" href=base::href("/")>"Seawall"</a>
            <div class="nav-lists">
                <div class="nav-items">{pages::all().filter_map(page).collect::<Vec<_>>()}</div>
                <div class="nav-flows">
                    <span class="small">"Flows"</span>
                    <HoldStill>
                        <div class="nav-items">{each_held(flows, |_, flow| flow.1.clone(), hold(), Box::new(flow))}</div>
                    </HoldStill>
                </div>
            </div>
            {account()}
        </nav>
    }
    .into_any()
}

fn flow(flow: Live<(FlowHealth, String)>) -> AnyView {
    let name = flow.read_untracked().1.clone();
    let trouble = flow.pick(|(health, _)| (*health != FlowHealth::Ok).then(|| Status::of_flow(*health)));
    let class = trouble.pick(|trouble| trouble.map_or(String::new(), |status| status.tone.class("troubled")));
    let icon = trouble.pick(|trouble| trouble.map_or(Icon::FLOW, |status| status.icon));
    let word = trouble.pick(|trouble| trouble.map_or("", |status| status.word).to_owned());
    item(links::flow(&name), class, icon, &name, view! { <Text class="nav-word" text=word /> }.into_any())
}

fn item(to: String, class: Live<String>, icon: Live<Icon>, label: &str, aside: AnyView) -> AnyView {
    let path = base::current_page();
    let section = to.clone();
    let current = memo(move || {
        let inside = path.read().strip_prefix(&section).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        if inside { "page" } else { "false" }.to_owned()
    });
    view! {
        <a href=base::href(&to) class=class aria-current=current>
            <Glyph icon=icon />
            <Text class="nav-label" text=label.to_owned() />
            {aside}
        </a>
    }
    .into_any()
}

fn account() -> AnyView {
    let identity = memo(session::identity);
    let role = identity.pick(|identity| identity.as_ref().map_or("", |identity| format::role(identity.role)));
    view! {
        <div class="account">
            <Text
                class="strong"
                text=identity.pick(|identity| identity.clone().map(|one| one.name).unwrap_or_default())
            />
            <Text
                class="small"
                text=memo(move || format!("{} · times in {}", role.read(), format::zone(clock::now_untracked())))
            />
            <Link to="/password" text=identity.pick(|me| if me.as_ref().is_some_and(|me| me.has_password) { "Change password" } else { "" }.to_owned()) />
            <Button label="Sign out" icon=Icon::LEAVE press=sign_out />
        </div>
    }
    .into_any()
}

fn sign_out() {
    spawn_local(async {
        match ApiCall::new(Method::DELETE, "/session".into()).send().await {
            Ok(_) => {
                session::set(Session::SignedOut);
                stream::announce_session();
            }
            Err(problem) => toast(format!("Not signed out. {}", problem.detail)),
        }
    });
}

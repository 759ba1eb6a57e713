//! Rows of what a person should look at, each with the step that deals with it.

use leptos::prelude::*;
use seawall_api::{Attention, AttentionKind, Remedy, RemedyAction};

use crate::components::button::Button;
use crate::components::hold::{HoldStill, hold};
use crate::components::icon::{Glyph, Icon};
use crate::components::layout::Panel;
use crate::components::status::Status;
use crate::components::text::{Link, Text};
use crate::data::{base, links, session, snapshot};
use crate::dialogs::{open_for_flow, open_for_vendor, pause, pool, priority};
use crate::reactive::{Live, each, each_held, memo};

#[component]
pub fn AttentionList(items: Live<Vec<Attention>>) -> AnyView {
    view! { <HoldStill><ul class="troubles">{each_held(items, key, hold(), Box::new(row))}</ul></HoldStill> }.into_any()
}

/// For a flow's or a vendor's page, whose headline has the worst already.
#[component]
pub fn OtherTroubles(items: Live<Vec<Attention>>) -> AnyView {
    view! {
        <Show when=move || !items.read().is_empty()>
            <Panel title="Needs attention" class="panel flush"><AttentionList items=items /></Panel>
        </Show>
    }
    .into_any()
}

fn key(_: usize, item: &Attention) -> String {
    let [flow, vendor] = [&item.flow, &item.vendor].map(|name| name.as_deref().unwrap_or_default());
    format!("{} {flow} {vendor}", item.kind as u8)
}

fn row(item: Live<Attention>) -> AnyView {
    let page = item.pick(page);
    view! {
        <li class=item.pick(|item| Status::of_level(item.level).tone.class(""))>
            <a class="trouble-title" href=page.pick(|page| base::href(&page.1))>
                <Glyph icon=item.pick(icon) />
                {item.pick(|item| item.title.clone())}
            </a>
            <Text class="trouble-text" text=item.pick(|item| item.text.clone()) />
            <div class="actions">
                <Remedies remedies=item.pick(|item| item.remedies.clone()) />
                <Link
                    class="button"
                    to=page.pick(|page| page.1.clone())
                    text=memo(move || if item.read().remedies.is_empty() { page.read().0 } else { "" }.to_owned())
                />
            </div>
        </li>
    }
    .into_any()
}

fn icon(item: &Attention) -> Icon {
    match item.kind {
        AttentionKind::Failing => Icon::CROSS,
        AttentionKind::BreakerOpen => Icon::STOP,
        AttentionKind::VendorUntested => Icon::QUESTION,
        AttentionKind::PoolFull | AttentionKind::BacklogGrowing | AttentionKind::SlaBurning => Icon::CLOCK,
        AttentionKind::WrongResults => Icon::TAG,
        AttentionKind::Paused => Icon::PAUSE,
        _ => Status::of_level(item.level).icon,
    }
}

/// The page with the detail: the words of its link, which stands in where no button helps, and its address.
fn page(item: &Attention) -> (&'static str, String) {
    use AttentionKind::*;
    let [flow, vendor] = [&item.flow, &item.vendor].map(|name| name.as_deref().unwrap_or_default());
    match item.kind {
        Review if flow.is_empty() => ("Review", "/reviews".into()),
        Review => ("Review", links::reviews(flow)),
        Stuck => ("See why", links::stuck(flow)),
        Shortage => ("See what waits", links::processes(&[("state", "queued"), ("scheduled", "false")])),
        SlaBurning => ("Open SLA", links::with_query("/sla", &[("flow", flow), ("period", "1h")])),
        NoVendor | ReceiverDown | Failing | Retrying | PoolFull | BacklogGrowing => ("Open flow", links::flow(flow)),
        BreakerOpen | VendorFailing | WrongResults | VendorDegraded | VendorUntested | CallbacksLost
        | CallbacksRefused | Paused => ("Open vendor", links::vendor(vendor)),
        SecretMissing | ConfigRefused if session::is_admin() => ("See why", "/system".into()),
        // Only whoever runs the server can help, and the text says how.
        DatabaseDown | Damaged | SecretMissing | ConfigRefused => ("", "/".into()),
    }
}

#[component]
pub fn Remedies(remedies: Live<Vec<Remedy>>) -> AnyView {
    each(remedies, |_, remedy| format!("{} {}", remedy.action as u8, remedy.target), button)
}

fn button(remedy: Live<Remedy>) -> AnyView {
    let (action, vendor) =
        (remedy.read_untracked().action, snapshot::vendor(remedy.pick(|remedy| remedy.target.clone())));
    let size = vendor.pick(|vendor| Some(vendor.as_ref()?.pool.suggestion.as_ref()?.max));
    let text = memo(move || match size.get().filter(|_| action == RemedyAction::EnlargePool) {
        Some(size) => format!("Enlarge pool to {size}"),
        None => label(action).to_owned(),
    });
    let class = if action == RemedyAction::EnlargePool { "button primary" } else { "button" };
    view! { <Button class=class label=text press=move || open(remedy.get_untracked()) acts=true /> }.into_any()
}

pub fn label(action: RemedyAction) -> &'static str {
    match action {
        RemedyAction::Resume => "Resume",
        RemedyAction::Pause => "Pause",
        RemedyAction::SwitchPriority => "Switch priority",
        RemedyAction::EnlargePool => "Resize pool",
    }
}

pub fn open(Remedy { action, target }: Remedy) {
    match action {
        RemedyAction::Resume => open_for_vendor(target, pause::resume),
        RemedyAction::Pause => open_for_vendor(target, pause::pause),
        RemedyAction::EnlargePool => open_for_vendor(target, pool::apply_suggestion),
        RemedyAction::SwitchPriority => open_for_flow(target, priority::switch),
    }
}

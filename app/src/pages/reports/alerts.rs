use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::reports::{Alert, AlertKind, Alerts};
use seawall_api::{Flow, Overview};

use super::parts::{self, Cell, Row, column};
use crate::components::button::Button;
use crate::components::flow;
use crate::components::icon::Icon;
use crate::components::layout::{PageHead, Panel};
use crate::components::states::Failure;
use crate::components::status::{Notice, Status, Tone};
use crate::components::table::Column;
use crate::components::text::Text;
use crate::components::toast::toast;
use crate::data::client::{ApiCall, Method};
use crate::data::polled::{Polled, polled_every};
use crate::data::{clock, session, snapshot};
use crate::format;
use crate::reactive::{Live, memo, when_some};

/// An alert changes no process, so no new revision announces it.
const REFRESH_MS: i64 = 1000;

pub fn count() -> Live<u64> {
    snapshot::overview()
        .pick(|overview| overview.alerts.iter().filter(|alert| !is_routine(alert, overview)).count() as u64)
}

/// The alert for stuck work is open too while only flagged results wait, and Reviews counts those.
fn is_routine(alert: &Alert, overview: &Overview) -> bool {
    let has_only_flagged =
        |flow: &Flow| flow.name == alert.subject && flow.stuck > 0 && flow::stuck(&flow.stuck_causes) == 0;
    alert.kind == AlertKind::Stuck && alert.ended_at.is_none() && overview.flows.iter().any(has_only_flagged)
}

pub fn page() -> AnyView {
    let Polled { data, problem } = polled_every::<Alerts>("/alerts".into(), REFRESH_MS);
    view! {
        <PageHead title="Alerts" about="Each is sent once when it begins, and once when it ends." />
        {parts::loading(data.pick(Option::is_some), problem)}
        {when_some(data, found)}
    }
    .into_any()
}

fn found(alerts: Live<Alerts>) -> AnyView {
    let about = "Each tells how things stood when it began. It ends once they have stayed well for a while.";
    let open = alerts.pick(|alerts| alerts.open.iter().map(row).collect());
    let ended = alerts.pick(|alerts| alerts.ended.iter().map(row).collect());
    vec![
        parts::listing("Open", about.into(), "No alert is open.", open, COLUMNS),
        webhook(alerts),
        parts::listing("Ended", "The latest to end come first.".into(), "No alert has ended yet.", ended, COLUMNS),
    ]
    .into_any()
}

fn webhook(alerts: Live<Alerts>) -> AnyView {
    let failure = RwSignal::new(String::new());
    let send = move || {
        failure.set(String::new());
        spawn_local(async move {
            match ApiCall::new(Method::POST, "/alerts/test".into()).send().await {
                Ok(_) => toast("The test was delivered.".into()),
                Err(problem) => _ = failure.try_set(problem.detail),
            }
        });
    };
    let may_test = memo(move || alerts.read().has_webhook && session::is_admin());
    let button =
        view! { <Show when=move || may_test.get()><Button label="Send a test" press=send /></Show> }.into_any();
    view! {
        <Panel title="Webhook" aside=button>
            <Notice status=alerts.pick(|alerts| webhook_status(alerts).0)><Text text=alerts.pick(|alerts| webhook_status(alerts).1) /></Notice>
            <Failure word="The test failed" detail=failure.into() />
        </Panel>
    }
    .into_any()
}

fn webhook_status(alerts: &Alerts) -> (Status, String) {
    match &alerts.delivery_error {
        _ if !alerts.has_webhook => (
            Status::new(Tone::Calm, Icon::INFO, "Not set up"),
            "Alerts show only here. To get them in chat, an engineer adds alerts = { url = \"…\" } to the config."
                .into(),
        ),
        Some(error) => (
            Status::new(Tone::Bad, Icon::STOP, "Failing"),
            format::plural(
                alerts.undelivered,
                "{n} message waits for it, and Seawall keeps trying for a day.",
                "{n} messages wait for it, and Seawall keeps trying for a day.",
            ) + &format!(" The last try: {error}."),
        ),
        None => (
            Status::new(Tone::Calm, Icon::CHECK, "Set up"),
            "Alerts go to each webhook in the config. An admin can send a test.".into(),
        ),
    }
}

fn status(alert: &Alert) -> Status {
    let (tone, icon, word) = match alert.kind {
        AlertKind::NoVendor => (Tone::Bad, Icon::STOP, "No vendor"),
        AlertKind::ReceiverDown => (Tone::Bad, Icon::STOP, "Receiver down"),
        AlertKind::SlaBurning => (Tone::Bad, Icon::CLOCK, "SLA burning"),
        AlertKind::BacklogGrowing => (Tone::Warn, Icon::UP, "Backlog"),
        AlertKind::BreakerOpen => (Tone::Warn, Icon::PLUG, "Vendor stopped"),
        _ if is_routine(alert, &snapshot::overview().read()) => (Tone::Person, Icon::PERSON, "To review"),
        AlertKind::Stuck if alert.ended_at.is_some() => (Tone::Calm, Icon::CLOCK, "Work waited"),
        AlertKind::Stuck => (Tone::Warn, Icon::WARNING, "Work stuck"),
        AlertKind::Failing => (Tone::Bad, Icon::CROSS, "Flow failing"),
        AlertKind::Retrying => (Tone::Warn, Icon::RETRY, "Many retries"),
        AlertKind::VendorFailing => (Tone::Bad, Icon::PLUG, "Vendor failing"),
        AlertKind::VendorDegraded => (Tone::Warn, Icon::PLUG, "Vendor errors"),
        AlertKind::WrongResults => (Tone::Warn, Icon::TAG, "Wrong results"),
        AlertKind::CallbacksLost => (Tone::Warn, Icon::IN, "Callbacks lost"),
        AlertKind::Shortage => (Tone::Bad, Icon::WARNING, "Short of resources"),
        AlertKind::Damaged => (Tone::Warn, Icon::WARNING, "Damaged rows"),
        AlertKind::SecretMissing => (Tone::Bad, Icon::LOCK, "Secret missing"),
        AlertKind::ConfigRefused => (Tone::Warn, Icon::FILE, "Config refused"),
        AlertKind::DatabaseDown => (Tone::Bad, Icon::STOP, "Database down"),
        AlertKind::Test => (Tone::Calm, Icon::FLASK, "Test"),
    };
    Status::new(tone.only_if(alert.ended_at.is_none()), icon, word)
}

const COLUMNS: &[Column<Row>] = &[
    column::<0>("About", "w-l wrap name"),
    column::<1>("Alert", "w-l bare"),
    column::<2>("What happened", "rest wrap bare"),
    column::<3>("Began", "w-m wrap"),
    column::<4>("Open for", "w-m"),
];

fn row(alert: &Alert) -> Row {
    let cells = vec![
        Cell::Link { text: alert.subject.clone(), to: alert.path.clone() },
        Cell::Badge(status(alert)),
        Cell::Text(
            alert.ending.as_ref().map_or(alert.text.clone(), |ending| format!("{} It ended: {ending}", alert.text)),
        ),
        Cell::Text(format::moment(alert.began_at)),
        Cell::Text(format::duration(alert.ended_at.unwrap_or_else(clock::now).0 - alert.began_at.0)),
    ];
    Row { key: alert.id.clone(), cells }
}

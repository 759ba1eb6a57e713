//! Users and API keys, for admins.

use leptos::prelude::*;
use seawall_api::desk::{Account, NewKey};

use crate::components::button::Button;
use crate::components::copy::Copyable;
use crate::components::icon::Icon;
use crate::components::layout::{PageHead, Panel};
use crate::components::list::List;
use crate::components::states::Empty;
use crate::components::status::{Notice, Status, Tone};
use crate::components::table::{Column, badge, link, text};
use crate::data::{client, links, session};
use crate::dialogs::accounts;
use crate::format;
use crate::reactive::Live;

const NAME: Column<Account> = Column {
    title: "Name",
    width: "lead w-xl",
    cell: |account| link(account, |account| links::audit(&account.name), |account| account.name.clone()),
};

const ROLE: Column<Account> = Column { title: "Role", width: "w-xl", cell: |account| text(account, "", role) };

const USERS: &[Column<Account>] = &[
    NAME,
    Column { title: "Status", width: "w-m", cell: |user| badge(user, |user| status(user, "Disabled")) },
    ROLE,
    Column {
        title: "Change",
        width: "rest row-actions",
        cell: |user| {
            let switch = user.pick(|user| if user.active { "Disable" } else { "Enable" }.to_owned());
            let is_local = !user.read_untracked().single_sign_on;
            let is_other = is_local && !session::is_named(&user.read_untracked().name);
            let buttons = [
                is_local.then(|| button(user, "Change role".into(), accounts::change_role)),
                Some(button(user, switch, accounts::enable_or_disable)),
                is_other.then(|| button(user, "Set password".into(), accounts::reset_password)),
            ];
            buttons.into_iter().flatten().collect::<Vec<_>>().into_any()
        },
    },
];

const KEYS: &[Column<Account>] = &[
    NAME,
    Column { title: "Status", width: "w-m", cell: |key| badge(key, |key| status(key, "Revoked")) },
    ROLE,
    Column {
        title: "Change",
        width: "rest row-actions",
        cell: |key| {
            view! { <Show when=move || key.read().active>{button(key, "Revoke".into(), accounts::revoke_key)}</Show> }
                .into_any()
        },
    },
];

fn role(account: &Account) -> String {
    match &account.flows {
        Some(flows) => format!("App for {}", flows.join(", ")),
        None if account.single_sign_on => format!("{}, by single sign-on", format::role(account.role)),
        None => format::role(account.role).into(),
    }
}

fn status(account: &Account, ended: &'static str) -> Status {
    if account.active {
        Status::new(Tone::Calm, Icon::CHECK, "Active")
    } else {
        Status::new(Tone::Warn, Icon::BARRED, ended)
    }
}

fn button(account: Live<Account>, label: Live<String>, open: fn(Account)) -> AnyView {
    view! { <Button label=label press=move || open(account.get_untracked()) /> }.into_any()
}

fn list(path: &str, columns: &'static [Column<Account>]) -> AnyView {
    let empty = || view! { <Empty icon=Icon::LOCK title="None yet" text="" /> };
    let key = |_, account: &Account| account.name.clone();
    List { path: path.into(), key, columns, empty: empty.into(), paged_by: None }.view()
}

pub fn page() -> AnyView {
    let head = view! { <PageHead title="Admin" about="Who and what may sign in. A change takes effect at once." /> };
    if !untrack(session::is_admin) {
        let barred =
            view! { <Empty icon=Icon::LOCK title="For admins only" text="Ask an admin to make the change." /> };
        return vec![head.into_any(), barred.into_any()].into_any();
    }
    let new_key = RwSignal::new(String::new());
    let show_key = Callback::new(move |answer: String| {
        new_key.try_set(client::parse::<NewKey>(&answer).map(|new| new.key).unwrap_or_default());
    });
    let key: Live<String> = new_key.into();
    let add_user = view! { <Button label="Add user" press=accounts::add_user /> }.into_any();
    let add_key = view! { <Button label="Add key" press=move || accounts::add_key(show_key) /> }.into_any();
    view! {
        {head.into_any()}
        <Panel class="panel flush" title="Users" about="People, who sign in to this dashboard." aside=add_user>
            {list("/users", USERS)}
        </Panel>
        <Panel class="panel flush" title="API keys" about="Programs, which send a key." aside=add_key>
            <Show when=move || !key.read().is_empty()>
                <Notice status=Status::new(Tone::Progress, Icon::LOCK, "Copy the new key now. It is not shown again.")>
                    <Copyable class="new-key" text=key>
                        <Button label="I have copied it" press=move || new_key.set(String::new()) />
                    </Copyable>
                </Notice>
            </Show>
            {list("/keys", KEYS)}
        </Panel>
    }
    .into_any()
}

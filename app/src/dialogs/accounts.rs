//! An admin's changes to users and keys.

use leptos::prelude::*;
use seawall_api::Role;
use seawall_api::desk::{Account, AddKey, AddUser, ResetPassword, SetRole};

use super::simple::{self, Simple, reason_only};
use crate::components::fields::{Input, Options, Select, named_options};
use crate::data::client::{ApiCall, Method};
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::memo;

/// Each role with the value and the label of its option.
const ROLES: [(Role, &str, &str); 4] = [
    (Role::App, "app", "App: submits work and reads it back"),
    (Role::Viewer, "viewer", "Viewer: searches and reads, and changes nothing"),
    (Role::Operator, "operator", "Operator: also acts, and can reveal whole inputs"),
    (Role::Admin, "admin", "Admin: also manages users and keys"),
];

/// A choice among all roles but one.
fn role_field(first: Role, barred: Role) -> (RwSignal<Role>, AnyView) {
    let role = RwSignal::new(first);
    let offered = ROLES.into_iter().filter(|option| option.0 != barred);
    let options: Options = offered.map(|(_, value, label)| (value.into(), label.into())).collect();
    let change = move |value: String| role.set(ROLES.iter().find(|option| option.1 == value).map_or(first, |it| it.0));
    let value = memo(move || ROLES.iter().find(|option| option.0 == role.get()).map_or("", |it| it.1).to_owned());
    (role, view! { <Select label="Role" options=options value=value change=change /> }.into_any())
}

fn text_field(label: &'static str, kind: &'static str, autocomplete: &'static str) -> (RwSignal<String>, AnyView) {
    let text = RwSignal::new(String::new());
    (text, view! { <Input label=label value=text kind=kind autocomplete=autocomplete autofocus=true /> }.into_any())
}

fn password_field() -> (RwSignal<String>, AnyView) {
    text_field("Password (8 characters or more)", "password", "new-password")
}

fn user_path(name: &str, verb: &str) -> String {
    format!("/users/{}/{verb}", links::escape(name))
}

pub fn add_user() {
    simple::open(Box::new(|| {
        let ((name, name_field), (password, password_field)) =
            (text_field("Username", "text", "off"), password_field());
        let (role, role_field) = role_field(Role::Viewer, Role::App);
        let prepare = move |reason| {
            let body = AddUser { reason, name: name.get(), role: role.get(), password: password.get() };
            Ok((ApiCall::json(Method::POST, "/users".into(), &body), format!("{} can sign in now.", body.name)))
        };
        let consequence = "Give them this password yourself. They can change it once they have signed in.";
        let fields = Some(vec![name_field, role_field, password_field].into_any());
        Simple { fields, ..Simple::new("Add a user".into(), consequence, "Add the user", Box::new(prepare)) }
    }));
}

pub fn change_role(Account { name, role: held, .. }: Account) {
    simple::open(Box::new(move || {
        let ((role, field), path, user) = (role_field(held, Role::App), user_path(&name, "role"), name.clone());
        let prepare = move |reason| {
            let chosen = format::role(role.get());
            if role.get() == held {
                return Err(format!("{user} has the role {chosen} already. Choose another, or go back."));
            }
            let request = ApiCall::json(Method::PUT, path.clone(), &SetRole { reason, role: role.get() });
            // A colleague may have given the same role a moment ago, so this claims no change.
            Ok((request, format!("{user} has the role {chosen}.")))
        };
        let consequence = "They are signed out at once, and have the new role when they sign in again.";
        let title = format!("Change the role of {name}?");
        Simple { fields: Some(field), ..Simple::new(title, consequence, "Change the role", Box::new(prepare)) }
    }));
}

pub fn reset_password(Account { name, .. }: Account) {
    simple::open(Box::new(move || {
        let ((password, field), path) = (password_field(), user_path(&name, "password"));
        let prepare = move |reason| {
            let request = ApiCall::json(Method::PUT, path.clone(), &ResetPassword { reason, password: password.get() });
            Ok((request, "The password is set.".to_owned()))
        };
        let consequence = "They are signed out at once, and their old password stops working.";
        let title = format!("Set a new password for {name}?");
        Simple { fields: Some(field), ..Simple::new(title, consequence, "Set the password", Box::new(prepare)) }
    }));
}

pub fn enable_or_disable(Account { name, active, .. }: Account) {
    simple::open(Box::new(move || {
        if active {
            let prepare = reason_only(user_path(&name, "disable"), format!("{name} is disabled."));
            let consequence = "They are signed out at once, and cannot sign in until enabled.";
            Simple { danger: true, ..Simple::new(format!("Disable {name}?"), consequence, "Disable the user", prepare) }
        } else {
            let prepare = reason_only(user_path(&name, "enable"), format!("{name} is enabled."));
            let consequence = "They can sign in again, with the password that they had.";
            Simple::new(format!("Enable {name}?"), consequence, "Enable the user", prepare)
        }
    }));
}

/// `then` is given the answer, which holds the key.
pub fn add_key(then: Callback<String>) {
    simple::open(Box::new(move || {
        let ((name, name_field), (role, role_field)) =
            (text_field("Name", "text", "off"), role_field(Role::App, Role::Admin));
        let (flow, is_app) = (RwSignal::new(String::new()), memo(move || role.get() == Role::App));
        let flows = snapshot::overview()
            .pick(|all| named_options("Every flow", all.flows.iter().map(|flow| flow.name.clone()).collect()));
        let change = move |name: String| flow.set(name);
        let flow_field = view! {
            <Show when=move || is_app.get()><Select label="May use" options=flows value=flow change=change /></Show>
        };
        let prepare = move |reason| {
            let flows = Vec::from_iter(Some(flow.get()).filter(|flow| is_app.get() && !flow.is_empty()));
            let body = AddKey { reason, name: name.get(), role: role.get(), flows };
            Ok((ApiCall::json(Method::POST, "/keys".into(), &body), "The key is ready to copy.".to_owned()))
        };
        let consequence = "A key lets a program in. You see it once, so have the place for it ready.";
        Simple {
            fields: Some(vec![name_field, role_field, flow_field.into_any()].into_any()),
            then: Some(then),
            ..Simple::new("Add an API key".into(), consequence, "Add the key", Box::new(prepare))
        }
    }));
}

pub fn revoke_key(Account { name, .. }: Account) {
    let consequence = "Every program that uses it is refused at once. This cannot be undone.";
    simple::open(Box::new(move || {
        let prepare = reason_only(format!("/keys/{}/revoke", links::escape(&name)), format!("{name} is revoked."));
        Simple { danger: true, ..Simple::new(format!("Revoke {name}?"), consequence, "Revoke the key", prepare) }
    }));
}

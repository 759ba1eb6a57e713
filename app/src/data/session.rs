//! Who is signed in. Any 401 ends the session here, whichever request met it.

use std::sync::LazyLock;

use leptos::prelude::*;
use seawall_api::{Identity, Role};

#[derive(Clone, Default, PartialEq)]
pub enum Session {
    #[default]
    Unknown,
    SignedIn(Identity),
    SignedOut,
    /// Signed out, and not by the person's own choice in this tab.
    Ended,
}

static SESSION: LazyLock<ArcRwSignal<Session>> = LazyLock::new(ArcRwSignal::default);

pub fn current() -> Session {
    SESSION.get()
}

pub fn set(session: Session) {
    if *SESSION.read_untracked() != session {
        SESSION.set(session);
    }
}

pub fn end() {
    set(match SESSION.get_untracked() {
        Session::SignedIn(_) | Session::Ended => Session::Ended,
        Session::Unknown | Session::SignedOut => Session::SignedOut,
    });
}

pub fn identity() -> Option<Identity> {
    match current() {
        Session::SignedIn(identity) => Some(identity),
        Session::Unknown | Session::SignedOut | Session::Ended => None,
    }
}

pub fn is_signed_in() -> bool {
    untrack(identity).is_some()
}

pub fn is_named(name: &str) -> bool {
    identity().is_some_and(|identity| identity.name == name)
}

pub fn may_act() -> bool {
    identity().is_some_and(|identity| identity.role >= Role::Operator)
}

pub fn is_admin() -> bool {
    identity().is_some_and(|identity| identity.role == Role::Admin)
}

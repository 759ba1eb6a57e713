//! The note that a person has typed and not yet added. It is there again when they come back to the process.

use std::cell::RefCell;

use leptos::prelude::*;
use seawall_api::desk::AddNote;
use seawall_api::{MAX_NOTE_BYTES, check_writing};

use crate::data::client::{Method, Request};
use crate::data::{links, session};
use crate::reactive::Live;

thread_local! {
    /// By author and process, so that whoever signs in next in this tab gets none of them.
    static KEPT: RefCell<Vec<(String, String)>> = RefCell::default();
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub text: RwSignal<String>,
    path: Live<String>,
}

impl Draft {
    pub fn of(id: &str) -> Self {
        let key = format!("{} {id}", untrack(session::identity).map(|me| me.name).unwrap_or_default());
        let kept = KEPT.with_borrow(|all| all.iter().find(|kept| kept.0 == key).map(|kept| kept.1.clone()));
        let text = RwSignal::new(kept.unwrap_or_default());
        Effect::new(move || {
            KEPT.with_borrow_mut(|all| {
                all.retain(|kept| kept.0 != key && !kept.1.is_empty());
                all.push((key.clone(), text.get()));
            });
        });
        Self { text, path: (links::process(id) + "/notes").into() }
    }

    /// Empty if nothing is typed.
    pub fn note(self) -> String {
        self.text.read().trim().to_owned()
    }

    /// Empty if it can be added.
    pub fn mistake(self) -> String {
        check_writing("note", &self.note(), MAX_NOTE_BYTES).err().unwrap_or_default()
    }

    pub fn request(self) -> Request {
        Request::json(Method::POST, self.path.get(), &AddNote { text: self.note() })
    }

    pub fn clear(self) {
        self.text.try_set(String::new());
    }
}

//! The note that a person has typed and not yet added. It is there again when they come back to the process.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hasher};

use leptos::prelude::*;
use seawall_api::desk::AddNote;
use seawall_api::{MAX_NOTE_BYTES, check_writing};

use crate::data::client::{ApiCall, Method, new_idempotency_key};
use crate::data::{links, session};
use crate::reactive::Live;

thread_local! {
    /// By author and process, so that whoever signs in next in this tab gets none of them.
    static KEPT: RefCell<Vec<Kept>> = RefCell::default();
}

#[derive(Clone)]
struct Kept {
    place: String,
    text: String,
    nonce: String,
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub text: RwSignal<String>,
    path: Live<String>,
    /// The same until the note is known to be added, so that it is added once by whichever button sends it.
    nonce: RwSignal<String>,
}

impl Draft {
    pub fn of(id: &str) -> Self {
        let place = format!("{} {id}", untrack(session::identity).map(|me| me.name).unwrap_or_default());
        let kept = KEPT.with_borrow(|all| all.iter().find(|kept| kept.place == place).cloned());
        let (text, nonce) = kept.map_or_else(|| (String::new(), new_idempotency_key()), |kept| (kept.text, kept.nonce));
        let (text, nonce) = (RwSignal::new(text), RwSignal::new(nonce));
        Effect::new(move || {
            KEPT.with_borrow_mut(|all| {
                all.retain(|kept| kept.place != place && !kept.text.is_empty());
                all.push(Kept { place: place.clone(), text: text.get(), nonce: nonce.get() });
            });
        });
        Self { text, path: (links::process(id) + "/notes").into(), nonce }
    }

    /// Empty if nothing is typed.
    pub fn note(self) -> String {
        self.text.read().trim().to_owned()
    }

    /// Empty if it can be added.
    pub fn mistake(self) -> String {
        check_writing("note", &self.note(), MAX_NOTE_BYTES).err().unwrap_or_default()
    }

    pub fn request(self) -> ApiCall {
        // Other words are another note, which needs another key.
        let (text, mut words) = (self.note(), DefaultHasher::new());
        words.write(text.as_bytes());
        let key = format!("{}-{}", self.nonce.read(), words.finish());
        ApiCall::json(Method::POST, self.path.get(), &AddNote { text }).with_idempotency_key(key)
    }

    pub fn clear(self) {
        self.text.try_set(String::new());
        self.nonce.try_set(new_idempotency_key());
    }
}

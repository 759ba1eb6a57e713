//! What Leptos lacks for one rule: a snapshot changes text and attributes in place and never rebuilds a subtree, so
//! that focus, selection, hover and typed text survive it.
//!
//! Use Leptos's `Show` for a condition. It rebuilds when its children read a signal while they are made, so read only
//! untracked there. `ShowLet` rebuilds whenever its value changes, and `For` never updates a row whose key stays, so
//! [`when_some`] and [`each`] wrap `Show` and `For`, and hand the view a [`Live`] value.

mod live;

use std::sync::Arc;

use leptos::prelude::*;

use self::live::{Erased, Untyped};
pub use self::live::{Live, Value, memo, memo_with_last};

/// Shows `view` while there is a value, and builds it once however often the value changes.
pub fn when_some<T: Value>(
    source: Live<Option<T>>,
    view: impl Fn(Live<T>) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let find = move || source.get().map(Erased::new);
    while_found(Box::new(find), Box::new(move |value| view(value.typed())))
}

type Build = Box<dyn Fn(Untyped) -> AnyView + Send + Sync>;

#[inline(never)]
fn while_found(find: Box<dyn Fn() -> Option<Erased> + Send + Sync>, view: Build) -> AnyView {
    let found = memo(find);
    let value = move || Untyped::latest(Box::new(move || found.get()));
    view! { <Show when=move || found.read().is_some()>{untrack(|| value().map(&view))}</Show> }.into_any()
}

/// Says whether a list must keep its rows where they are for now.
#[derive(Clone, Copy)]
pub struct Hold(pub Callback<(), bool>);

/// One `row` for each item, kept for as long as its key is listed.
pub fn each<T: Value>(
    items: Live<Vec<T>>,
    key: fn(usize, &T) -> String,
    row: impl Fn(Live<T>) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    each_held(items, key, None, Box::new(row))
}

/// The key for a list that only grows at its end, or whose rows are interchangeable.
pub fn by_position<T>(position: usize, _: &T) -> String {
    position.to_string()
}

/// Like [`each`], but no row comes, goes or moves during a `hold`. Rows still update in place.
pub fn each_held<T: Value>(
    items: Live<Vec<T>>,
    key: fn(usize, &T) -> String,
    hold: Option<Hold>,
    row: Box<dyn Fn(Live<T>) -> AnyView + Send + Sync>,
) -> AnyView {
    let keys = memo(move || items.read().iter().enumerate().map(|(at, item)| key(at, item)).collect::<Vec<_>>());
    let item_at = move |at: usize| items.read().get(at).cloned().map(Erased::new);
    keyed_rows(keys, hold, Arc::new(item_at), Box::new(move |item| row(item.typed())))
}

#[inline(never)]
fn keyed_rows(
    keys: Live<Vec<String>>,
    hold: Option<Hold>,
    item_at: Arc<dyn Fn(usize) -> Option<Erased> + Send + Sync>,
    view: Build,
) -> AnyView {
    let row = Arc::new(move |key: String| {
        let item_at = item_at.clone();
        let find = move || item_at(keys.read().iter().position(|listed| *listed == key)?);
        Untyped::latest(Box::new(find)).map(&view)
    });
    let shown = memo_with_last(move |shown: Option<&Vec<String>>| {
        let keys = keys.get();
        match (shown, hold) {
            (Some(shown), Some(Hold(hold))) if !shown.is_empty() && *shown != keys && hold.run(()) => shown.clone(),
            _ => keys,
        }
    });
    view! { <For each=move || shown.get() key=String::clone children=move |key| row(key) /> }.into_any()
}

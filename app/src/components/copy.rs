//! Text with a button that copies it.

use js_sys::{Function, Reflect};
use leptos::html::Span;
use leptos::prelude::*;

use super::button::Button;
use super::toast::toast;
use crate::reactive::Live;

/// Its children are further buttons.
#[component]
pub fn Copyable(text: Live<String>, class: &'static str, children: Children) -> AnyView {
    let shown = NodeRef::<Span>::new();
    let press = move || {
        let is_copied = shown.get_untracked().and_then(|shown| copy(&shown)) == Some(true);
        toast(
            if is_copied { "Copied." } else { "The browser would not copy it. Select it and copy it yourself." }.into(),
        );
    };
    view! {
        <span class=class node_ref=shown>{text}</span>
        <div class="actions"><Button class="button primary" label="Copy" press=press />{children()}</div>
    }
    .into_any()
}

/// By selecting it: `navigator.clipboard` is missing on plain HTTP, which is how many first reach Seawall.
fn copy(node: &web_sys::Node) -> Option<bool> {
    window().get_selection().ok()??.select_all_children(node).ok()?;
    let command = Function::from(Reflect::get(&document(), &"execCommand".into()).ok()?);
    command.call1(&document(), &"copy".into()).ok()?.as_bool()
}

//! The dashboard. Imports run one way: `shell` → `pages` → `dialogs` → `components` → `format` → `data` → `reactive`.
//! A module may use any that comes after it. `format` stands before `data` because it reads the server's clock.

mod components;
mod data;
mod dialogs;
mod format;
mod pages;
mod reactive;
mod shell;

fn main() {
    if !data::base::redirect() {
        leptos::mount::mount_to_body(shell::App);
    }
}

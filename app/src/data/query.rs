//! A page's filters live in its address under the API's own names, so that a view can be pasted into a chat.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::UrlSearchParams;

use super::base;
use crate::reactive::{Live, memo, memo_with_last};

#[derive(Clone, Copy)]
pub struct Query {
    path: Live<String>,
    search: Live<String>,
    is_on_show: Memo<bool>,
    go: Callback<String>,
}

impl Query {
    pub fn of_page(path: &'static str) -> Self {
        Self::of_detail(path.into())
    }

    /// For a page whose path names one thing.
    pub fn of_detail(path: Live<String>) -> Self {
        let (location, current) = (use_location(), base::current_page());
        let navigate = use_navigate();
        // The address changes a moment before the page does, and the next page's query is not this one's.
        let is_on_show = Memo::new(move |_| current.read().trim_end_matches('/') == path.read().trim_end_matches('/'));
        let search = memo_with_last(move |last: Option<&String>| match last {
            Some(last) if !is_on_show.get() => last.clone(),
            _ => location.search.get(),
        });
        let go = move |to: String| navigate(&to, NavigateOptions { scroll: false, ..NavigateOptions::default() });
        Self { path, search, is_on_show, go: Callback::new(go) }
    }

    fn parameters(self) -> UrlSearchParams {
        UrlSearchParams::new_with_str(&self.search.read()).unwrap_throw()
    }

    /// A parameter's value; empty if it is absent.
    pub fn value(self, name: &'static str) -> Live<String> {
        memo(move || self.parameters().get(name).unwrap_or_default())
    }

    pub fn is_filtered(self) -> bool {
        self.with("cursor", "") != *self.path.read()
    }

    pub fn path(self) -> Live<String> {
        self.path
    }

    /// The page's path and query, which are also those of its list in the API.
    pub fn address(self) -> String {
        format!("{}?{}", self.path.read(), self.search.read())
    }

    /// The address of the first page with one parameter changed. An empty value removes it.
    pub fn with(self, name: &str, value: &str) -> String {
        self.with_all(&[(name, value)])
    }

    fn with_all(self, changes: &[(&str, &str)]) -> String {
        let parameters = self.parameters();
        parameters.delete("cursor");
        for (name, value) in changes {
            if value.is_empty() {
                parameters.delete(name);
            } else {
                parameters.set(name, value);
            }
        }
        match String::from(parameters.to_string()) {
            search if search.is_empty() => self.path.get(),
            search => format!("{}?{search}", self.path.read()),
        }
    }

    /// The parameters that choose, without those that page.
    pub fn filters_as_json(self) -> String {
        let parameters = self.parameters();
        ["cursor", "limit", "order"].into_iter().for_each(|name| parameters.delete(name));
        js_sys::JSON::stringify(&js_sys::Object::from_entries(&parameters).unwrap_throw()).unwrap_throw().into()
    }

    pub fn set(self, name: &str, value: &str) {
        self.set_all(&[(name, value)]);
    }

    pub fn set_all(self, changes: &[(&str, &str)]) {
        // A field reports what was typed in it as it is removed, which must not bring its page back.
        if self.is_on_show.try_get_untracked() == Some(true) {
            self.go.run(untrack(|| self.with_all(changes)));
        }
    }
}

//! The path under which Seawall is served, such as `/seawall`. The rest of the dashboard's addresses leave it out.

use std::sync::LazyLock;

use leptos::prelude::*;
use leptos_router::hooks::use_location;

use crate::reactive::{Live, memo};

static BASE: LazyLock<String> = LazyLock::new(|| {
    let given =
        document().query_selector("meta[name=base]").ok().flatten().and_then(|meta| meta.get_attribute("content"));
    given.unwrap_or_default().trim_end_matches('/').to_owned()
});

pub fn path() -> &'static str {
    &BASE
}

/// What a link to this page must say.
pub fn href(page: &str) -> String {
    [path(), page].concat()
}

pub fn api(resource: &str) -> String {
    [path(), "/api/v1", resource].concat()
}

/// The path of the page that is on show.
pub fn current_page() -> Live<String> {
    let whole = use_location().pathname;
    memo(move || whole.read().get(path().len()..).filter(|page| !page.is_empty()).unwrap_or("/").to_owned())
}

/// A node that is visited without its proxy serves the pages without the path too. Returns whether the browser is leaving.
pub fn redirect() -> bool {
    let (at, search) = (location().pathname().unwrap_or_default(), location().search().unwrap_or_default());
    !at.starts_with(&href("/"))
        && location().replace(&href(&(if at == path() { "/".to_owned() } else { at } + &search))).is_ok()
}

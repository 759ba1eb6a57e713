//! One page of an API list, kept current, with its loading, empty and failed states.

use leptos::prelude::*;
use seawall_api::{Page, Problem};
use serde::de::DeserializeOwned;

use super::states::loading_or_failure;
use super::table::{Column, table};
use super::text::{Link, Text};
use crate::data::polled::{Polled, polled};
use crate::data::query::Query;
use crate::reactive::{Live, Value, memo};

pub struct List<T: Value> {
    /// The list's path in the API.
    pub path: Live<String>,
    pub key: fn(usize, &T) -> String,
    pub columns: &'static [Column<T>],
    pub empty: ViewFn,
    /// Where the cursor is kept. Without it, only the first page is shown.
    pub paged_by: Option<Query>,
}

impl<T: Value + DeserializeOwned> List<T> {
    pub fn view(self) -> AnyView {
        let page = polled(self.path);
        self.view_of(page)
    }

    /// For a page that reads `path` itself, because it needs more of the answer than the rows.
    pub fn view_of(self, Polled { data, problem }: Polled<Page<T>>) -> AnyView {
        let rows = data.pick(|page| page.as_ref().map(|page| page.items.clone()).unwrap_or_default());
        let next = data.pick(|page| page.as_ref().and_then(|page| page.next.clone()).unwrap_or_default());
        let length = data.pick(|page| page.as_ref().map(|page| page.items.len()));
        let table = ViewFn::from(move || table(rows, self.key, self.columns));
        frame(length, problem, table, self.empty, self.paged_by, next)
    }
}

fn frame(
    length: Live<Option<usize>>,
    problem: Live<Option<Problem>>,
    table: ViewFn,
    empty: ViewFn,
    paged_by: Option<Query>,
    next: Live<String>,
) -> AnyView {
    let cursor = paged_by.map(|query| query.value("cursor")).unwrap_or_default();
    // Paper has no pager to show that there is more.
    let partial = memo(move || {
        let missing = match (cursor.read().is_empty(), next.read().is_empty()) {
            (true, true) => return String::new(),
            (true, false) => "The rows after these are not printed.",
            (false, true) => "The rows before these are not printed.",
            (false, false) => "The rows before and after these are not printed.",
        };
        format!("Incomplete: this is one page of a longer list. {missing}")
    });
    view! {
        <Text class="on-paper" text=partial />
        {loading_or_failure("This list could not be read", length.pick(Option::is_some), problem)}
        <Show when=move || length.get() == Some(0)>{empty.run()}</Show>
        <Show when={move || length.get() > Some(0)}>{table.run()}</Show>
        {paged_by.map(|query| pager(query, next))}
    }
    .into_any()
}

fn pager(query: Query, next: Live<String>) -> AnyView {
    let cursor = query.value("cursor");
    let label_if = |cursor: Live<String>, label: &'static str| {
        memo(move || if cursor.read().is_empty() { String::new() } else { label.to_owned() })
    };
    view! {
        <div class="pager" hidden=memo(move || cursor.read().is_empty() && next.read().is_empty())>
            <Link class="button" to=memo(move || query.with("cursor", "")) text=label_if(cursor, "First page") />
            <Link class="button" to=memo(move || query.with("cursor", &next.read())) text=label_if(next, "Next page") />
        </div>
    }
    .into_any()
}

//! Choosing processes for a bulk job: some rows, the page, or all that match the list's filter.

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::desk::{Bulk, BulkAction, PreviewBulk};
use seawall_api::{Process, RawJson};

use crate::components::button::Button;
use crate::components::process_columns::{self, name};
use crate::components::table::Column;
use crate::components::text::Text;
use crate::components::toast::toast;
use crate::data::client::{self, ApiCall, Method};
use crate::data::query::Query;
use crate::data::session;
use crate::reactive::{Live, memo};
use crate::{dialogs, format};

#[derive(Clone, Default)]
struct Choice {
    /// The rows on show, each with whether it is ticked. A row that leaves the page leaves the choice.
    rows: Vec<(String, bool)>,
    all_matches: bool,
}

impl Choice {
    fn ids(&self) -> Vec<String> {
        self.rows.iter().filter(|(_, ticked)| *ticked).map(|(id, _)| id.clone()).collect()
    }
}

#[derive(Clone, Copy)]
struct Selection(RwSignal<Choice>);

impl Selection {
    /// Ticks or clears one row, or every row.
    fn tick(self, only: Option<&str>, ticked: bool) {
        let choice = &mut *self.0.write();
        choice.rows.iter_mut().filter(|(id, _)| only.is_none_or(|only| only == id)).for_each(|row| row.1 = ticked);
        choice.all_matches = false;
    }
}

/// The reference, with a box to tick where the page has a [`bar`].
pub const REFERENCE: Column<Process> = Column {
    cell: |process| {
        let boxed = use_context().map(|selection| row_box(selection, process));
        vec![boxed.into_any(), (process_columns::REFERENCE.cell)(process)].into_any()
    },
    ..process_columns::REFERENCE
};

fn row_box(selection: Selection, process: Live<Process>) -> AnyView {
    let id = process.read_untracked().id.clone();
    selection.0.write().rows.push((id.clone(), false));
    let (leaving, own) = (id.clone(), id.clone());
    on_cleanup(move || {
        if let Some(mut choice) = selection.0.try_write() {
            choice.rows.retain(|(id, _)| *id != leaving);
            choice.all_matches = false;
        }
    });
    let ticked = memo(move || selection.0.read().rows.iter().any(|(id, ticked)| *ticked && *id == own));
    tick_box(process.pick(|process| format!("Select {}", name(process))), ticked, selection, Some(id))
}

fn tick_box(label: Live<String>, ticked: Live<bool>, selection: Selection, only: Option<String>) -> AnyView {
    let change = move |event| selection.tick(only.as_deref(), event_target_checked(&event));
    view! { <input type="checkbox" class="tick" aria-label=label prop:checked=ticked on:change=change /> }.into_any()
}

/// Stands above the list, and is made before it. A viewer gets none.
pub fn bar(query: Query) -> Option<AnyView> {
    untrack(session::may_act).then_some(())?;
    let selection = Selection(RwSignal::default());
    provide_context(selection);
    let (choice, counting) = (selection.0, RwSignal::new(false));
    let ticked = memo(move || choice.read().ids().len() as u64);
    let whole_page = memo(move || ticked.get() > 0 && ticked.get() == choice.read().rows.len() as u64);
    let status = memo(move || match ticked.get() {
        _ if counting.get() => "Counting…".to_owned(),
        0 => "Select rows to retry, send again, republish, cancel or erase many at once.".into(),
        _ if choice.read().all_matches => "All that match the filter are selected, on every page.".into(),
        count => format!("{} selected. The list is paused.", format::count(count)),
    });
    let button = move |action: BulkAction, label: &str| {
        let press = move || untrack(|| preview(action, &choice.read(), query, counting));
        view! { <Button label=label press=press /> }.into_any()
    };
    let bar = view! {
        <div class="selection" hidden=memo(move || choice.read().rows.is_empty())>
            {tick_box("Select this page".into(), whole_page, selection, None)}
            <Text class="muted" text=status />
            <Show when=move || whole_page.get() && !choice.read().all_matches>
                <Button label="Select all matches" press=move || choice.write().all_matches = true />
            </Show>
            <div class="actions" role="group" aria-label="Act on the selected processes" hidden=ticked.pick(|count| *count == 0)>
                {button(BulkAction::Retry, "Retry")}
                {button(BulkAction::SendAgain, "Send again")}
                {button(BulkAction::Republish, "Republish")}
                {button(BulkAction::Cancel, "Cancel")}
                {button(BulkAction::Erase, "Erase")}
            </div>
        </div>
    };
    Some(bar.into_any())
}

fn preview(action: BulkAction, choice: &Choice, query: Query, counting: RwSignal<bool>) {
    if counting.get() {
        return;
    }
    let body = match choice.all_matches {
        true => PreviewBulk { action, filter: RawJson::parse(query.filters_as_json()).ok(), ids: None },
        false => PreviewBulk { action, filter: None, ids: Some(choice.ids()) },
    };
    let request = ApiCall::json(Method::POST, "/bulk".into(), &body).slow();
    counting.set(true);
    spawn_local(async move {
        let answer = request.read::<Bulk>().await;
        let is_on_show = counting.try_set(false).is_none();
        match answer {
            Ok(job) if is_on_show => dialogs::bulk::confirm(job),
            Ok(_) => {}
            // A preview acts on nothing, whether or not it was stored.
            Err(problem) if client::outcome_is_unknown(&problem) => {
                toast("Nothing was changed: no preview came. Try again.".into())
            }
            Err(problem) => toast(format!("Nothing was changed. {}", problem.detail)),
        }
    });
}

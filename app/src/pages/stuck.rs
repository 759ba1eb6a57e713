//! Stuck work by cause, those that need a person first, and within each the oldest first.

use leptos::prelude::*;
use seawall_api::{Process, StuckCount};

use crate::components::filters::FlowFilter;
use crate::components::flow;
use crate::components::hold::{HoldStill, hold};
use crate::components::icon::Icon;
use crate::components::layout::{PageHead, Panel};
use crate::components::list::List;
use crate::components::process_columns::{AGE, ATTEMPTS, DEADLINE, FLOW, REFERENCE, STATE, VENDOR, by_id};
use crate::components::states::Empty;
use crate::components::table::Column;
use crate::components::text::Link;
use crate::components::verdict::is_fault;
use crate::data::query::Query;
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::{Live, each_held, memo};

/// Enough to start on, and few enough that the next cause is in sight.
const ROWS_PER_CAUSE: u32 = 8;

const COLUMNS: &[Column<Process>] =
    &[Column { width: "lead rest", ..REFERENCE }, STATE, FLOW, VENDOR, ATTEMPTS, AGE, DEADLINE];

pub fn count() -> Live<u64> {
    snapshot::overview().pick(|overview| flow::stuck(&overview.stuck))
}

pub fn page() -> AnyView {
    let (query, overview) = (Query::of_page("/stuck"), snapshot::overview());
    let name = query.value("flow");
    let flow = snapshot::flow(name);
    let marked: Live<Vec<StuckCount>> = memo(move || match name.read().is_empty() {
        true => overview.read().stuck.clone(),
        false => flow.read().iter().flat_map(|flow| flow.stuck_causes.clone()).collect(),
    });
    let causes: Live<Vec<StuckCount>> =
        marked.pick(|all| all.iter().filter(|stuck| is_fault(stuck.cause)).cloned().collect());
    let routine = marked.pick(|all| match all.iter().find(|stuck| !is_fault(stuck.cause)) {
        Some(flagged) => format::plural(
            flagged.count,
            "{n} result waits for a routine check in Reviews",
            "{n} results wait for a routine check in Reviews",
        ),
        None => String::new(),
    });
    let title = name.pick(|name| if name.is_empty() { "Stuck".to_owned() } else { format!("Stuck in {name}") });
    let is_unknown = memo(move || !name.read().is_empty() && flow.read().is_none());
    let calm = name.pick(|name| match name.as_str() {
        "" => "Nothing is stuck".to_owned(),
        name => format!("Nothing is stuck in {name}"),
    });
    view! {
        <PageHead title=title about="Work that went wrong or is taking too long, by cause and oldest first." />
        <div class="filters"><FlowFilter query=query /></div>
        <HoldStill>
            <div class="stack">
                {each_held(causes, |_, stuck| stuck.cause.as_str().into(), hold(), Box::new(move |stuck| group(stuck, name)))}
            </div>
        </HoldStill>
        <Show when=move || is_unknown.get()>
            <div class="panel">
                <Empty icon=Icon::SEARCH title="No flow has this name" text="Choose one above." />
            </div>
        </Show>
        <Show when=move || causes.read().is_empty() && !is_unknown.get()>
            <div class="panel">
                <Empty icon=Icon::CHECK title=calm text="Every process is finished or on its way." />
            </div>
        </Show>
        <Link class="aside-link" to=name.pick(|name| links::reviews(name)) text=routine />
    }
    .into_any()
}

fn group(stuck: Live<StuckCount>, flow: Live<String>) -> AnyView {
    let cause = stuck.read_untracked().cause;
    let all = memo(move || {
        let flow = flow.read();
        let filters = [("cause", cause.as_str()), ("order", "oldest"), ("flow", &flow)];
        links::processes(&filters[..if flow.is_empty() { 2 } else { 3 }])
    });
    let list = List {
        path: all.pick(|all| format!("{all}&limit={ROWS_PER_CAUSE}")),
        key: by_id,
        columns: COLUMNS,
        empty: (|| view! { <Empty icon=Icon::CHECK title="All dealt with" text="" /> }).into(),
        paged_by: None,
    };
    let see_all = stuck.pick(|stuck| format!("See all {}", format::count(stuck.count)));
    view! {
        <Panel
            class="panel flush"
            title=cause.title()
            about=cause.next_step()
            aside=view! { <Link class="button" to=all text=see_all /> }.into_any()
        >
            {list.view()}
        </Panel>
    }
    .into_any()
}

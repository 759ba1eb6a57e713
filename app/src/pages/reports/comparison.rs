//! A flow's vendors side by side.

use leptos::prelude::*;
use seawall_api::reports::{Comparison, VendorFigures};

use super::parts::{self, Cell, Row, column};
use super::range::{self, REFRESH_MS, RangeFilter};
use crate::components::table::Column;
use crate::components::text::Text;
use crate::components::vendor::{measured_rate, time_down, wrong_rate};
use crate::data::links;
use crate::data::polled::{Polled, polled_every};
use crate::data::query::Query;
use crate::format;
use crate::reactive::{Live, memo};

/// More would not fit a cell. The vendor's page has them all.
const MAX_VERDICTS: usize = 3;

#[component]
pub fn SideBySide(flow: Live<String>) -> AnyView {
    let page = flow.pick(|flow| links::flow(flow));
    let query = Query::of_detail(page);
    let range = range::parameters(query);
    let Polled { data, problem } =
        polled_every::<Comparison>(memo(move || format!("{}/vendors{}", page.read(), range.read())), REFRESH_MS);
    let range_in_address = range::in_address(query);
    let rows = memo(move || {
        let Some(Comparison { vendors, former, .. }) = &*data.read() else { return Vec::new() };
        vendors.iter().map(|one| row(one, former.contains(&one.name), &range_in_address.read())).collect()
    });
    let is_measured = data.pick(|data| data.iter().flat_map(|data| &data.vendors).any(|one| one.spot_checks.is_some()));
    view! {
        <div class="filters ranged compared">
            <div>
                <h3>"Side by side"</h3>
                <Text class="about" text="A vendor's figures cover every flow that it serves." />
            </div>
            <RangeFilter query=query />
        </div>
        {parts::loading(data.pick(Option::is_some), problem)}
        <div class="bleed">
            <Show when=move || is_measured.get()>{parts::rows(rows, MEASURED_COLUMNS)}</Show>
            <Show when=move || !is_measured.get()>{parts::rows(rows, COLUMNS)}</Show>
        </div>
    }
    .into_any()
}

const COLUMNS: &[Column<Row>] = &[
    column::<0>("Vendor", "w-m wrap name"),
    column::<1>("Marked wrong", "w-l wrap"),
    column::<2>("Verdicts", "rest wrap"),
    column::<3>("Calls", "w-n"),
    column::<4>("Errors", "w-s"),
    column::<5>("Retries", "w-s"),
    column::<6>("Slow, p95", "w-s wrap"),
    column::<7>("Moved away", "w-n"),
    column::<8>("Time down", "w-n wrap"),
];

/// Where results are spot-checked, theirs is the only rate: it takes a random sample to say how often a vendor is wrong.
const MEASURED_COLUMNS: &[Column<Row>] = &[
    column::<0>("Vendor", "w-m wrap name"),
    column::<9>("Wrong in spot checks", "w-l lines"),
    column::<10>("Marked wrong", "w-m"),
    column::<2>("Verdicts", "rest wrap"),
    column::<3>("Calls", "w-s"),
    column::<4>("Errors", "w-s"),
    column::<5>("Retries", "w-s"),
    column::<6>("Slow, p95", "w-s wrap"),
    column::<7>("Moved away", "w-n"),
    column::<8>("Time down", "w-n wrap"),
];

fn row(vendor: &VendorFigures, has_left: bool, range: &str) -> Row {
    let name = if has_left { format!("{} (removed)", vendor.name) } else { vendor.name.clone() };
    let cells = vec![
        Cell::Link { text: name, to: links::vendor(&vendor.name) + range },
        if vendor.wrong > 0 { Cell::Alarming(wrong_rate(vendor)) } else { Cell::Text(wrong_rate(vendor)) },
        Cell::Text(verdicts(vendor)),
        Cell::Text(format::count(vendor.attempts)),
        Cell::Text(format::percent(vendor.error_percent)),
        Cell::Text(format::percent(vendor.retry_percent)),
        Cell::Text(format::latency(vendor.answer_p95_ms.or(vendor.p95_ms))),
        Cell::Text(format::percent(vendor.moved_percent)),
        Cell::Text(time_down(vendor)),
        match &vendor.spot_checks {
            Some(rate) if rate.wrong > 0 => Cell::Alarming(measured_rate(rate)),
            Some(rate) => Cell::Text(measured_rate(rate)),
            None => Cell::Text("None checked".into()),
        },
        Cell::Text(format::count(vendor.wrong)),
    ];
    Row { key: vendor.name.clone(), cells }
}

fn verdicts(vendor: &VendorFigures) -> String {
    let share = |count: u64| format::percent(Some(count as f64 * 100.0 / vendor.results as f64));
    let commonest = vendor.verdicts.iter().take(MAX_VERDICTS);
    let shares: Vec<_> = commonest.map(|verdict| format!("{} {}", verdict.label, share(verdict.count))).collect();
    if shares.is_empty() { format::NONE.into() } else { shares.join(", ") }
}

//! A vendor's part in each flow that shares its work out.

use leptos::prelude::*;
use seawall_api::Flow;

use crate::components::layout::Panel;
use crate::components::shares;
use crate::components::table::{Column, link, table, text};
use crate::data::{links, snapshot};
use crate::reactive::{Live, memo};

/// The flow, the vendor's role in it, and what it was really sent.
type Row = [String; 3];

const COLUMNS: &[Column<Row>] = &[
    Column {
        title: "Flow",
        width: "lead w-xl",
        cell: |row| link(row, |row| links::flow(&row[0]), |row| row[0].clone()),
    },
    Column { title: "Now", width: "rest wrap", cell: |row| text(row, "", |row| row[1].clone()) },
    Column { title: "Lately", width: "rest wrap", cell: |row| text(row, "", |row| row[2].clone()) },
];

pub fn panel(vendor: Live<String>) -> AnyView {
    let overview = snapshot::overview();
    let rows: Live<Vec<Row>> = memo(move || {
        let (overview, vendor) = (overview.read(), vendor.read());
        let row = |flow: &Flow| [flow.name.clone(), shares::role(flow, &vendor), shares::sent(flow, &vendor)];
        overview.flows.iter().filter(|flow| !flow.split.is_empty() && flow.vendors.contains(&vendor)).map(row).collect()
    });
    view! {
        <Show when=move || !rows.read().is_empty()>
            <Panel title="Shares of new work" class="panel flush">{table(rows, |_, row| row[0].clone(), COLUMNS)}</Panel>
        </Show>
    }
    .into_any()
}

//! The tables of a vendor's history: its outages, and its wrong results.

use seawall_api::reports::{Outage, WrongResult};

use super::parts::{Cell, Row, column};
use crate::components::table::Column;
use crate::data::links;
use crate::format;

pub const OUTAGE_COLUMNS: &[Column<Row>] = &[
    column::<0>("Began", "rest wrap"),
    column::<1>("Lasted", "rest wrap"),
    column::<2>("Failed calls", "w-m"),
    column::<3>("Moved away", "w-m"),
    column::<4>("Missed the SLA", "w-l"),
];

pub fn outage_row(outage: &Outage) -> Row {
    let length = format::duration(outage.length_ms);
    let lasted = match (outage.ended_at, outage.trips) {
        (Some(_), ..=1) => length,
        (None, ..=1) => format!("{length} so far"),
        (Some(_), stops) => format!("{length}, on and off ({stops} stops)"),
        (None, stops) => format!("{length} so far, on and off ({stops} stops)"),
    };
    let cells = vec![
        Cell::Text(format::full_time(outage.began_at)),
        Cell::Text(lasted),
        Cell::Text(format::count(outage.failures)),
        Cell::Text(format::count(outage.moved_away)),
        Cell::Link {
            text: out_of(outage.missed, outage.accepted),
            to: links::with_query("/sla", &[("from", &outage.from.to_string()), ("to", &outage.to.to_string())]),
        },
    ];
    Row { key: outage.began_at.to_string(), cells }
}

pub fn out_of(part: u64, whole: u64) -> String {
    format!("{} of {}", format::count(part), format::count(whole))
}

pub const WRONG_COLUMNS: &[Column<Row>] = &[
    column::<0>("Process", "w-l"),
    column::<1>("Marked", "w-l wrap"),
    column::<2>("By", "w-m wrap"),
    column::<3>("Reason", "rest wrap"),
];

pub fn wrong_row(wrong: &WrongResult) -> Row {
    let cells = vec![
        Cell::Link { text: wrong.process.clone(), to: links::process(&wrong.process) },
        Cell::Text(format::full_time(wrong.at)),
        Cell::Text(wrong.by.clone()),
        Cell::Text(wrong.reason.clone()),
    ];
    Row { key: wrong.process.clone(), cells }
}

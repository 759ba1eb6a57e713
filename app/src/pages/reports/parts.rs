//! What the reports are built of. Each part takes plain rows, so that all reports share one copy of its code.

use leptos::prelude::*;
use seawall_api::Problem;

use crate::components::layout::{Panel, Stat, StatValue};
use crate::components::states::loading_or_failure;
use crate::components::status::{Badge, Status, Tone};
use crate::components::table::{Column, table};
use crate::components::text::{Link, Text};
use crate::format;
use crate::reactive::{Live, by_position, each, memo};

/// What stands in for a report until it is read, or above it when reading fails.
pub fn loading(is_read: Live<bool>, problem: Live<Option<Problem>>) -> AnyView {
    loading_or_failure("This report could not be read", is_read, problem)
}

#[derive(Clone, PartialEq)]
pub struct Figure {
    label: &'static str,
    value: StatValue,
    tone: Tone,
    to: Option<String>,
}

impl Figure {
    pub fn new(label: &'static str, value: String) -> Self {
        Self { label, value: StatValue::Text(value), tone: Tone::Calm, to: None }
    }

    pub fn count(label: &'static str, count: u64) -> Self {
        Self { label, value: StatValue::Count(count), tone: Tone::Calm, to: None }
    }

    pub fn toned(self, tone: Tone, is_notable: bool) -> Self {
        Self { tone: tone.only_if(is_notable), ..self }
    }

    pub fn linked(self, to: String) -> Self {
        Self { to: Some(to), ..self }
    }
}

pub fn figures(figures: Live<Vec<Figure>>) -> AnyView {
    let stat = |figure: Live<Figure>| {
        let Figure { label, to, .. } = figure.get_untracked();
        let (value, tone) = (figure.pick(|figure| figure.value.clone()), figure.pick(|figure| figure.tone));
        let to = to.map(|_| figure.pick(|figure| figure.to.clone().unwrap_or_default()));
        view! { <Stat label=label value=value tone=tone nostrip:to=to /> }.into_any()
    };
    view! { <dl class="stats six">{each(figures, by_position, stat)}</dl> }.into_any()
}

/// A line of a list of counts.
#[derive(Clone, Default, PartialEq)]
pub struct Count {
    pub name: String,
    pub count: u64,
    /// The processes that it counts, if they can be listed.
    pub to: String,
    pub flag: String,
}

/// Each count with a bar for its share of them all.
pub fn counts(counts: Live<Vec<Count>>, none: &'static str) -> AnyView {
    let total = counts.pick(|counts| counts.iter().map(|line| line.count).sum::<u64>().to_string());
    let line = move |line: Live<Count>| {
        let name = line.pick(|line| line.name.clone());
        let name = match line.read_untracked().to.is_empty() {
            true => view! { <Text text=name /> }.into_any(),
            false => view! { <Link to=line.pick(|line| line.to.clone()) text=name /> }.into_any(),
        };
        view! {
            <li>
                <div>{name}<Text class="flag after" text=line.pick(|line| line.flag.clone()) /></div>
                <progress aria-hidden="true" max=total value=line.pick(|line| line.count.to_string()) />
                <Text text=line.pick(|line| format::count(line.count)) />
            </li>
        }
        .into_any()
    };
    view! {
        <Text class="muted" text=memo(move || if counts.read().is_empty() { none } else { "" }.to_owned()) />
        <ul class="counts" hidden=counts.pick(Vec::is_empty)>{each(counts, |_, line| line.name.clone(), line)}</ul>
    }
    .into_any()
}

#[derive(Clone, PartialEq)]
pub struct Row {
    pub key: String,
    pub cells: Vec<Cell>,
}

#[derive(Clone, PartialEq)]
pub enum Cell {
    Text(String),
    /// Text that points at a fault.
    Alarming(String),
    Link {
        text: String,
        to: String,
    },
    Badge(Status),
}

/// The column that shows each row's cell number `PLACE`.
pub const fn column<const PLACE: usize>(title: &'static str, width: &'static str) -> Column<Row> {
    Column { title, width, cell: |row| cell(row, PLACE) }
}

/// A column's cells are all links, all badges or all text.
fn cell(row: Live<Row>, place: usize) -> AnyView {
    let text = memo(move || match &row.read().cells[place] {
        Cell::Text(text) | Cell::Alarming(text) | Cell::Link { text, .. } => text.clone(),
        Cell::Badge(_) => String::new(),
    });
    match row.read_untracked().cells[place] {
        Cell::Badge(status) => view! { <Badge status=status /> }.into_any(),
        Cell::Link { .. } => {
            let to = memo(move || match &row.read().cells[place] {
                Cell::Link { to, .. } => to.clone(),
                _ => String::new(),
            });
            view! { <Link to=to text=text /> }.into_any()
        }
        Cell::Text(_) | Cell::Alarming(_) => {
            let class = memo(move || {
                if matches!(row.read().cells[place], Cell::Alarming(_)) { "wrong" } else { "" }.to_owned()
            });
            view! { <span class=class>{text}</span> }.into_any()
        }
    }
}

pub fn rows(rows: Live<Vec<Row>>, columns: &'static [Column<Row>]) -> AnyView {
    view! { <div hidden=rows.pick(Vec::is_empty)>{table(rows, |_, row| row.key.clone(), columns)}</div> }.into_any()
}

/// A panel around a table, which says `none` in its place while it has no rows.
pub fn listing(
    title: &'static str,
    about: Live<String>,
    none: &'static str,
    listed: Live<Vec<Row>>,
    columns: &'static [Column<Row>],
) -> AnyView {
    view! {
        <Panel class="panel flush" title=title about=about>
            <Text class="none muted" text=memo(move || if listed.read().is_empty() { none } else { "" }.to_owned()) />
            {rows(listed, columns)}
        </Panel>
    }
    .into_any()
}

use leptos::prelude::*;
use seawall_api::Time;

use super::hold::{HoldStill, hold};
use super::status::{Badge, Status};
use super::text::{Link, Moment, Text};
use crate::reactive::{Live, Value, each_held};

pub struct Column<T: Value> {
    pub title: &'static str,
    /// A class that sets the width, which never follows the content: columns would shift with each update.
    pub width: &'static str,
    pub cell: fn(Live<T>) -> AnyView,
}

// The usual contents of a cell, each of which shows a part of its row.

pub fn text<T: Value>(row: Live<T>, class: &'static str, part: fn(&T) -> String) -> AnyView {
    view! { <Text class=class text=row.pick(part) /> }.into_any()
}

pub fn link<T: Value>(row: Live<T>, to: fn(&T) -> String, text: fn(&T) -> String) -> AnyView {
    view! { <Link to=row.pick(to) text=row.pick(text) /> }.into_any()
}

pub fn time<T: Value>(row: Live<T>, at: fn(&T) -> Time) -> AnyView {
    view! { <Moment at=row.pick(at) /> }.into_any()
}

pub fn badge<T: Value>(row: Live<T>, status: fn(&T) -> Status) -> AnyView {
    view! { <Badge status=row.pick(status) /> }.into_any()
}

/// A live table. At phone width each row becomes a card.
pub fn table<T: Value>(rows: Live<Vec<T>>, key: fn(usize, &T) -> String, columns: &'static [Column<T>]) -> AnyView {
    let row =
        move |item| row(columns.iter().map(|column| cell(column.title, column.width, (column.cell)(item))).collect());
    let heads = columns.iter().map(|column| (column.title, column.width)).collect();
    frame(heads, Box::new(move || each_held(rows, key, hold(), Box::new(row))))
}

fn frame(heads: Vec<(&'static str, &'static str)>, rows: Children) -> AnyView {
    let head = |(title, width)| view! { <th scope="col" class=width>{title}</th> }.into_any();
    let heads: Vec<_> = heads.into_iter().map(head).collect();
    view! { <HoldStill><table><thead><tr>{heads}</tr></thead><tbody>{rows()}</tbody></table></HoldStill> }.into_any()
}

fn row(cells: Vec<AnyView>) -> AnyView {
    view! { <tr>{cells}</tr> }.into_any()
}

fn cell(title: &'static str, width: &'static str, content: AnyView) -> AnyView {
    view! { <td class=width data-title=title>{content}</td> }.into_any()
}

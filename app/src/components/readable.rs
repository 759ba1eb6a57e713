//! JSON as labelled values, for people who do not read JSON. It is not parsed whole, which would round long numbers.

use leptos::prelude::*;
use seawall_api::desk::Shown;

use super::layout::Fact;
use super::text::Text;
use crate::data::client;
use crate::format;
use crate::reactive::{Live, by_position, each};

/// More cannot be taken in at a glance.
const MAX_FIELDS: usize = 60;

pub fn fields(json: &str) -> Vec<Shown> {
    let (mut fields, mut path) = (Vec::<Shown>::new(), Vec::<String>::new());
    for line in format::indented_json(json).lines() {
        let text = line.trim_start_matches(' ');
        path.truncate((line.len() - text.len()) / 2);
        let (key, value) = split(text.trim_end_matches(','));
        path.push(format::capitalised(&unquoted(key)));
        let value = match value {
            "{" | "[" | "}" | "]" => continue,
            "true" => "Yes".to_owned(),
            "false" => "No".to_owned(),
            "null" | "{}" | "[]" | "\"\"" => format::NONE.to_owned(),
            value => unquoted(value),
        };
        let label = Vec::from_iter(path.iter().map(String::as_str).filter(|key| !key.is_empty())).join(" · ");
        let label = if label.is_empty() { "Value".to_owned() } else { label };
        if let Some(list) = fields.last_mut().filter(|last| last.label == label) {
            list.value = format!("{}, {value}", list.value);
        } else if fields.len() == MAX_FIELDS {
            fields.push(Shown { label: "More".into(), value: "The rest is under “Input and result”.".into() });
            break;
        } else {
            fields.push(Shown { label, value });
        }
    }
    fields
}

/// A line's key, which is empty in a list, and its value.
fn split(line: &str) -> (&str, &str) {
    let mut ends = line.match_indices("\": ").map(|(at, _)| (&line[..=at], &line[at + 3..]));
    ends.find(|(key, _)| client::parse::<String>(key).is_ok()).unwrap_or(("", line))
}

fn unquoted(text: &str) -> String {
    client::parse(text).unwrap_or_else(|_| text.to_owned())
}

/// The rows of a `<dl>`.
pub fn rows(fields: Live<Vec<Shown>>) -> AnyView {
    each(fields, by_position, |field| {
        let value = field.pick(|field| field.value.clone());
        view! { <Fact label=field.pick(|field| field.label.clone())><Text text=value /></Fact> }.into_any()
    })
}

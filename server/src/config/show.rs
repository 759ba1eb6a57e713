//! A vendor as TOML that stands alone: with its preset merged in, and without the value of any secret.

use std::path::Path;

use anyhow::anyhow;
use serde::Deserialize;
use toml::de::ValueDeserializer;
use toml::{Spanned, Table, Value};

use super::node::{Node, suggest};
use super::source::{self, Lookup, Source};
use super::{KEYS, preset, vendor};
use crate::vendor::blank::Blanker;

pub fn show_vendor(path: &Path, name: &str) -> anyhow::Result<String> {
    let text = source::read(path)?;
    let source = Source::new(&text, path, Lookup::None);
    let document = source.parse()?;
    let vendors = Node::root(&source, &document).table(&KEYS)?.read("vendors", Node::entries)?.unwrap_or_default();
    let (_, written) = vendors.iter().find(|(known, _)| *known == name).ok_or_else(|| {
        let names: Vec<&str> = vendors.iter().map(|(name, _)| *name).collect();
        anyhow!("{} has no vendor `{name}`; {}", path.display(), suggest(name, &names))
    })?;
    let merged = preset::apply(written)?;
    // A secret that was written in the wrong place is refused here, before anything is printed.
    vendor::read(&Node { value: &merged, ..written.clone() })?;

    let mut vendor = Table::deserialize(ValueDeserializer::from(Spanned::new(0..0, merged.clone())))?;
    vendor.remove("preset");
    let notes = hide_secrets(name, &mut vendor);
    let under = |key: &str, table: Table| Table::from_iter([(key.to_owned(), Value::Table(table))]);
    Ok(notes + &toml::to_string(&under("vendors", under(name, vendor)))?)
}

/// Puts an environment variable in the place of each secret that the file spells out, and gives comments that say so.
fn hide_secrets(vendor_name: &str, vendor: &mut Table) -> String {
    let (mut notes, mut hidden) = (String::new(), Vec::new());
    let mut hide = |key: String, name: &str, secret: &mut Value| {
        let Value::String(text) = secret else { return };
        hidden.push(text.trim().to_owned());
        let variable = format!("{vendor_name}_{name}").to_uppercase().replace('-', "_");
        notes += &format!("# {key} is hidden. To use this copy, put its value in {variable}.\n");
        *secret = Value::Table(Table::from_iter([("env".to_owned(), variable.into())]));
    };
    for (name, secret) in vendor.get_mut("secrets").and_then(Value::as_table_mut).into_iter().flatten() {
        match secret {
            Value::Array(list) => (list.iter_mut().enumerate()).for_each(|(place, secret)| {
                hide(format!("secrets.{name}[{place}]"), &format!("{name}_{place}"), secret)
            }),
            secret => hide(format!("secrets.{name}"), name, secret),
        }
    }
    let key = vendor.get_mut("tls").and_then(|tls| tls.get_mut("key"));
    if let Some(key) = key.filter(|key| key.as_str().is_some_and(|text| text.contains("PRIVATE KEY"))) {
        hide("tls.key".to_owned(), "tls_key", key);
    }
    let blanker = Blanker::new(&hidden);
    vendor.iter_mut().filter(|(key, _)| *key != "secrets").for_each(|(_, value)| blank(value, &blanker));
    notes
}

fn blank(value: &mut Value, blanker: &Blanker) {
    match value {
        Value::String(text) => *text = blanker.text(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| blank(item, blanker)),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| blank(value, blanker)),
        _ => {}
    }
}

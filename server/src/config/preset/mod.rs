//! `preset = "NAME"`: a vendor that lives in the binary, so that an upgrade brings its mended rules.
//!
//! The user's table is merged over the preset's, and the result is read like any other vendor.

mod catalogue;
mod flows;
mod merge;

use toml::Spanned;
use toml::de::{DeString, DeValue};
use url::Url;

use super::Warning;
use super::node::{Node, nearest};
use super::source::Mistake;
use crate::vendor::Vendor;
pub use catalogue::{PLACEHOLDER, PRESETS, Preset};
pub use flows::flows_for;
pub(super) use merge::is_data;

/// The vendor's table with its preset merged in, if it names one.
pub(super) fn apply<'a>(vendor: &Node<'a>) -> Result<DeValue<'a>, Mistake> {
    let (Some(named), Some(user)) = (vendor.child("preset"), vendor.value.as_table()) else {
        return Ok(vendor.value.clone());
    };
    let preset = DeValue::Table(find(&named)?.table());
    let mut merged = placed_at(&preset, named.span.start);
    if let DeValue::Table(table) = &mut merged {
        merge::merge(table, user, &[]);
    }
    for section in ["vars", "secrets"] {
        let unread = unread(&Node { value: &merged, ..vendor.clone() }, section, &preset)?;
        if let DeValue::Table(table) = &mut merged
            && let Some(DeValue::Table(values)) = table.get_mut(section).map(Spanned::get_mut)
        {
            unread.iter().for_each(|name| _ = values.remove(name.as_str()));
        }
    }
    Ok(merged)
}

fn find(named: &Node) -> Result<&'static Preset, Mistake> {
    named.choice(&PRESETS.iter().map(|preset| (preset.name, preset)).collect::<Vec<_>>())
}

/// A copy whose keys all have an empty span at this offset, which is how a `Node` knows that they are a preset's.
fn placed_at<'a>(value: &DeValue<'a>, offset: usize) -> DeValue<'a> {
    let place = |value: &Spanned<DeValue<'a>>| Spanned::new(offset..offset, placed_at(value.get_ref(), offset));
    let place_key = |key: &Spanned<DeString<'a>>| Spanned::new(offset..offset, key.get_ref().clone());
    match value {
        DeValue::Array(items) => DeValue::Array(items.iter().map(place).collect()),
        DeValue::Table(table) => {
            DeValue::Table(table.iter().map(|(key, value)| (place_key(key), place(value))).collect())
        }
        _ => value.clone(),
    }
}

/// The preset's `vars` or `secrets` that the user's changes have left with no reader, and which need not be set.
/// One of the user's own that has no reader is a mistake if it is nearly a name of the preset's.
fn unread(vendor: &Node, section: &str, preset: &DeValue) -> Result<Vec<String>, Mistake> {
    let Some(values) = vendor.child(section) else { return Ok(Vec::new()) };
    let known = preset.get(section).and_then(|values| values.get_ref().as_table());
    let known: Vec<&str> = known.into_iter().flatten().map(|(name, _)| name.get_ref().as_ref()).collect();
    let naming = [
        vendor.child("callback").and_then(|callback| callback.child("verify")),
        vendor.child("auth"),
        vendor.child("tls"),
    ];
    let names =
        naming.iter().flatten().flat_map(Node::entries).flatten().flat_map(|(_, node)| node.rotating()).flatten();
    let named = Vec::from_iter(names.filter_map(|node| node.value.as_str()));
    let mut unread = Vec::new();
    for (name, node) in values.entries()? {
        let is_named = section == "secrets" && named.contains(&name);
        let spellings = [format!("{section}.{name}"), format!("{section}[")];
        if is_named || spellings.iter().any(|spelling| mentions(vendor.value, spelling)) {
            continue;
        }
        match nearest(name, &known) {
            _ if node.is_from_preset() => unread.push(name.to_owned()),
            Some(meant) if meant != name => {
                return Err(node.mistake(format_args!("nothing reads this; did you mean `{meant}`?")));
            }
            _ => {}
        }
    }
    Ok(unread)
}

fn mentions(value: &DeValue, words: &str) -> bool {
    match value {
        DeValue::String(text) => text.contains(words),
        DeValue::Array(items) => items.iter().any(|item| mentions(item.get_ref(), words)),
        DeValue::Table(table) => table.values().any(|value| mentions(value.get_ref(), words)),
        _ => false,
    }
}

/// A mistake for each value that the merged vendor still needs from the user.
pub(super) fn unfilled(vendor: &Node) -> Vec<Mistake> {
    let Some(preset) = vendor.child("preset").and_then(|named| find(&named).ok()) else { return Vec::new() };
    let mistakes = preset.placeholders().into_iter().filter_map(|placeholder| {
        let (name, hint) = (&placeholder.name, placeholder.hint);
        let node = if placeholder.is_var { vendor.child("vars")?.child(name)? } else { vendor.child(name)? };
        let text = node.value.as_str()?;
        if node.is_from_preset() {
            let place = if placeholder.is_var { " to `vars`" } else { "" };
            let problem = format!("this is missing; add {name} = \"…\"{place}, with {hint}");
            Some(node.source.mistake(node.span.start, &node.key, problem))
        } else if text.trim().is_empty() {
            Some(node.mistake(format_args!("this is empty; write {hint}")))
        } else {
            text.contains(PLACEHOLDER).then(|| node.mistake(format_args!("replace the {PLACEHOLDER}… with {hint}")))
        }
    });
    mistakes.collect()
}

/// A copy of a vendor's rules keeps their faults, whatever a later release mends.
pub(super) fn warn_of_copy(vendor: &Vendor, node: &Node) -> Option<Warning> {
    let host = format!(".{}", Url::parse(&vendor.submit.request.base_url).ok()?.domain()?);
    let preset = PRESETS.iter().find(|preset| host.ends_with(&format!(".{}", preset.domain)))?;
    let problem = format!(
        "this looks like a copy of the ready-made vendor, and a copy gets no mended rules; \
         to switch, add preset = \"{}\" and delete all but `base_url`, `vars`, `secrets` and your own changes",
        preset.name
    );
    node.child("preset").is_none().then(|| Warning { text: node.mistake(problem).0, is_serious: false })
}

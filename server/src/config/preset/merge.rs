//! Lays the user's table over a preset's.
//!
//! Tables merge key by key, and any other value replaces the preset's. The exceptions keep two alternatives from mixing:
//! a secret's source, a request's body and a callback's scheme are each replaced whole.

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use crate::config::request::BODY_KEYS;

/// `path` leads from the vendor's table to these two.
pub fn merge<'a>(preset: &mut DeTable<'a>, user: &DeTable<'a>, path: &[&str]) {
    let sets_body =
        matches!(path, [section] if !is_data(section)) && BODY_KEYS.iter().any(|key| user.contains_key(*key));
    let ignores_case = matches!(path, ["headers"] | [_, "headers"]);
    let mut merged = DeTable::new();
    let mut added: Vec<_> = user.iter().collect();
    for (key, value) in std::mem::take(preset) {
        let name = key.get_ref();
        let is_same = |other: &str| other == name || (ignores_case && other.eq_ignore_ascii_case(name));
        let Some(index) = added.iter().position(|(other, _)| is_same(other.get_ref())) else {
            if !(sets_body && BODY_KEYS.contains(&name.as_ref())) {
                merged.insert(key, value);
            }
            continue;
        };
        let (key, over) = added.remove(index);
        if let Some(value) = combine(value.into_inner(), over.get_ref(), &[path, &[name.as_ref()]].concat()) {
            merged.insert(key.clone(), Spanned::new(over.span(), value));
        }
    }
    merged.extend(added.into_iter().map(|(key, value)| (key.clone(), value.clone())));
    *preset = merged;
}

/// Gives nothing where the user removes the key.
fn combine<'a>(preset: DeValue<'a>, user: &DeValue<'a>, path: &[&str]) -> Option<DeValue<'a>> {
    let is_setting = !path[..path.len() - 1].iter().any(|name| is_data(name));
    Some(match (preset, user, path) {
        (_, DeValue::Boolean(false), _) if is_setting => return None,
        (_, _, ["secrets" | "tls", _]) => user.clone(),
        (preset, _, ["callback", "verify"]) if scheme(user).is_some_and(|new| Some(new) != scheme(&preset)) => {
            user.clone()
        }
        (DeValue::Array(last), DeValue::Array(first), [_, "rules"]) if is_setting => {
            DeValue::Array(first.iter().cloned().chain(last).collect())
        }
        (DeValue::Array(preset), DeValue::Array(user), ["prepare"]) => DeValue::Array(merge_prepares(preset, user)),
        (DeValue::Table(mut table), DeValue::Table(over), _) => {
            merge(&mut table, over, path);
            DeValue::Table(table)
        }
        _ => user.clone(),
    })
}

/// Each of the user's merges over the preset's of its name, or else comes last.
fn merge_prepares<'a>(mut requests: DeArray<'a>, user: &DeArray<'a>) -> DeArray<'a> {
    let name = |request: &Spanned<DeValue>| Some(request.get_ref().get("name")?.get_ref().as_str()?.to_owned());
    for over in user {
        match (requests.iter_mut().find(|request| name(request) == name(over)).map(Spanned::get_mut), over.get_ref()) {
            (Some(DeValue::Table(request)), DeValue::Table(over)) => merge(request, over, &["prepare"]),
            _ => requests.push(over.clone()),
        }
    }
    requests
}

/// Whether the keys under this one are the user's or the vendor's own, so that `false` is a value like any other.
pub fn is_data(name: &str) -> bool {
    matches!(name, "vars" | "query") || BODY_KEYS.contains(&name)
}

fn scheme<'v>(verify: &'v DeValue) -> Option<&'v str> {
    verify.get("scheme")?.get_ref().as_str()
}

//! What differs between two configs, in a form that anyone who is signed in may read.

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::Config;
use super::preset::is_data;
use super::values::parse_duration;

/// Texts under other keys may hold an address or a credential.
const PLAIN_KEYS: [&str; 14] = [
    "vendors",
    "urgency",
    "on_deadline",
    "on_exhausted",
    "order_until",
    "rate",
    "preset",
    "format",
    "flows",
    "public_url",
    "trusted_proxies",
    "admin",
    "operator",
    "viewer",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Its value, if that may be shown.
    Added {
        key: String,
        value: Option<String>,
    },
    Removed {
        key: String,
    },
    Changed {
        key: String,
        values: Option<(String, String)>,
    },
    /// The key is as it was, and the secret behind it is not.
    NewSecret {
        key: String,
    },
}

/// Between two stored texts.
pub fn of_texts(old: &str, new: &str) -> Vec<Change> {
    let [old, new] = [old, new].map(|text| Value::Table(text.parse::<Table>().unwrap_or_default()));
    let mut changes = Vec::new();
    compare(&mut Vec::new(), Some(&old), Some(&new), &mut changes);
    changes
}

/// Only a node that has both values in memory can tell.
pub fn of_secrets(old: &Config, new: &Config) -> Vec<Change> {
    let differs = |(key, value): &(&String, &String)| old.secrets.get(*key).is_some_and(|was| was != *value);
    new.secrets.iter().filter(differs).map(|(key, _)| Change::NewSecret { key: key.clone() }).collect()
}

fn compare<'v>(path: &mut Vec<&'v str>, old: Option<&'v Value>, new: Option<&'v Value>, changes: &mut Vec<Change>) {
    let key = path.join(".");
    match (old, new) {
        _ if old == new => {}
        (Some(Value::Table(old)), Some(Value::Table(new))) => {
            for name in new.keys().chain(old.keys().filter(|name| !new.contains_key(*name))) {
                path.push(name);
                compare(path, old.get(name), new.get(name), changes);
                path.pop();
            }
        }
        (Some(old), Some(new)) => changes.push(Change::Changed { key, values: shown(path, old).zip(shown(path, new)) }),
        (None, Some(new)) => changes.push(Change::Added { key, value: shown(path, new) }),
        (_, None) => changes.push(Change::Removed { key }),
    }
}

fn shown(path: &[&str], value: &Value) -> Option<String> {
    let may_hold_anything = path.iter().skip(2).any(|name| is_data(name) || matches!(*name, "headers" | "input"));
    let is_plain_key = path.last().is_some_and(|name| PLAIN_KEYS.contains(name));
    match value {
        _ if may_hold_anything => None,
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Some(value.to_string()),
        Value::String(text) => (is_plain_key || parse_duration(text).is_ok()).then(|| text.clone()),
        Value::Array(items) => {
            let items: Option<Vec<String>> = items.iter().map(|item| shown(path, item)).collect();
            Some(format!("[{}]", items?.join(", ")))
        }
        Value::Table(table) => {
            let field = |(name, value): (&String, &Value)| {
                Some(format!("{name} = {}", shown(&[path, &[name]].concat(), value)?))
            };
            let fields: Option<Vec<String>> = table.iter().map(field).collect();
            Some(format!("{{ {} }}", fields?.join(", ")))
        }
        Value::Datetime(_) => None,
    }
}

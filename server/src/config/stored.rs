//! The config as the database holds it for all nodes: TOML with no comments, no secrets and nothing of one node's own.

use std::collections::BTreeMap;
use std::fmt::Write;

use toml::de::DeValue;

use super::node::Node;

/// `{ own = "KEY" }` stands for a secret that a file spells out. Each node takes it from its own file.
pub const OWN: &str = "own";
const EACH_NODES_OWN: [&str; 2] = ["listen", "database"];

pub enum Replacement {
    Text(String),
    /// Holds the secret's key.
    Own(String),
}

/// By the span of their nodes.
pub type Replacements = BTreeMap<(usize, usize), Replacement>;

impl Node<'_> {
    pub(super) fn replace_when_stored(&self, replacement: Replacement) {
        self.source.replacements.borrow_mut().insert((self.span.start, self.span.end), replacement);
    }
}

/// `root` must have been read whole. The library's writer would change the order of a body's fields.
pub(super) fn text(root: &Node) -> String {
    let mut text = String::new();
    for (name, node) in root.entries().into_iter().flatten().filter(|(name, _)| !EACH_NODES_OWN.contains(name)) {
        _ = writeln!(text, "{name} = {}", inline(&node));
    }
    text
}

fn inline(node: &Node) -> String {
    let replacements = node.source.replacements.borrow();
    match (replacements.get(&(node.span.start, node.span.end)), node.value) {
        (Some(Replacement::Text(text)), _) => quoted(text),
        (Some(Replacement::Own(key)), _) => format!("{{ {OWN} = {} }}", quoted(key)),
        (None, DeValue::String(text)) => quoted(text),
        (None, DeValue::Integer(number)) => number.to_string(),
        (None, DeValue::Float(number)) => number.to_string(),
        (None, DeValue::Boolean(boolean)) => boolean.to_string(),
        (None, DeValue::Datetime(datetime)) => datetime.to_string(),
        (None, DeValue::Array(_)) => {
            format!("[{}]", Vec::from_iter(node.items().iter().flatten().map(inline)).join(", "))
        }
        (None, DeValue::Table(_)) => {
            let fields = node
                .entries()
                .into_iter()
                .flatten()
                .map(|(name, node)| format!("{} = {}", quoted(name), inline(&node)));
            format!("{{ {} }}", Vec::from_iter(fields).join(", "))
        }
    }
}

/// JSON's escapes are TOML's too, which has one more character to escape.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

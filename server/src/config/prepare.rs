//! `[[vendors.NAME.prepare]]`.

use seawall_api::Outcome;

use super::node::Node;
use super::request::{self, Inherited, RequestKind};
use super::source::Mistake;
use crate::vendor::expression::Purpose;
use crate::vendor::prepare::Prepare;
use crate::vendor::request::RequestTemplate;
use crate::vendor::rules::Then;

/// Each lengthens the lease, and so the wait after a crash, by a whole timeout.
const MAX_PREPARES: usize = 16;
const MAX_NAME_BYTES: usize = 32;
/// The timeline and `try --as` name the other requests so.
const SECTIONS: [&str; 6] = ["token", "submit", "callback", "poll", "fetch", "ping"];

/// Adds each name to `inherited`, for the requests after it.
pub fn read(node: &Node, inherited: &mut Inherited) -> Result<Vec<Prepare>, Mistake> {
    if node.value.is_table() {
        return Err(node.mistake(format_args!("this is a list of requests; write [[{}]], with two brackets", node.key)));
    }
    let items = node.items()?;
    if items.len() > MAX_PREPARES {
        return Err(node.mistake(format_args!("list at most {MAX_PREPARES} requests")));
    }
    items.iter().map(|item| prepare(item, inherited)).collect()
}

fn prepare(node: &Node, inherited: &mut Inherited) -> Result<Prepare, Mistake> {
    let table = node.table(&[&request::KEYS[..], &["name", "when", "rules"]].concat())?;
    let named =
        table.require("name", "name = \"session\", by which later requests see its reply as prepared.session")?;
    let name = named.text()?;
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if !is_word || name.len() > MAX_NAME_BYTES {
        return Err(named.mistake(format_args!("write a word of up to {MAX_NAME_BYTES} ASCII letters, digits and `_`")));
    }
    if SECTIONS.contains(&name) || inherited.prepared.iter().any(|earlier| earlier == name) {
        return Err(named.mistake(format_args!("another request is called `{name}`; rename this one")));
    }
    let request = request::read(&table, inherited, RequestKind::Prepare)?;
    let mut reader = inherited.rule_reader(&request, RequestKind::Prepare);
    let rules = reader.optional(&table)?;
    if rules.0.iter().any(|rule| rule.then == Then::Outcome(Outcome::Pending)) {
        return Err(table.mistake("rules", "only the submit can leave work pending; write \"succeeded\" to go on"));
    }
    reader.visible.retain(|name| matches!(*name, "input" | "vars" | "prepared"));
    reader.visible.push("files");
    let when = table.read("when", |node| reader.expression(node, Purpose::Condition))?;
    inherited.prepared.push(name.to_owned());
    Ok(Prepare { request: RequestTemplate { name: name.to_owned(), ..request }, when, rules })
}

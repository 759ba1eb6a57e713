//! `[vendors.NAME.token]`.

use super::node::Node;
use super::request::{self, Inherited, RequestKind};
use super::source::Mistake;
use crate::vendor::expression::{Expression, Purpose};
use crate::vendor::token::TokenSource;

const VISIBLE: [&str; 4] = ["status", "headers", "body", "now"];

pub fn read(node: &Node, inherited: &Inherited) -> Result<TokenSource, Mistake> {
    let table = node.table(&[&request::KEYS[..], &["value", "expires_in"]].concat())?;
    let request = request::read(&table, inherited, RequestKind::Token)?;
    let fixed = |source: &str| Expression::compile(source, Purpose::Pick, &VISIBLE).ok().expect("it names only these");
    let value = table.read("value", |node| node.expression(Purpose::Pick, &VISIBLE))?;
    if value.as_ref().is_some_and(|value| !value.reads("body") && !value.reads("headers")) {
        return Err(table.mistake("value", "this must pick the token out of the reply, as \"body.access_token\" does"));
    }
    let expires_in = table.read("expires_in", |node| match node.resolved()?.value.as_str() {
        Some(text) if text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(['s', 'm', 'h', 'd']) => {
            Ok(fixed(&(node.duration()? as f64 / 1000.0).to_string()))
        }
        Some(_) => node.expression(Purpose::Pick, &VISIBLE),
        None => Ok(fixed(&node.count(1..=u32::MAX)?.to_string())),
    })?;
    Ok(TokenSource::new(
        request,
        value.unwrap_or_else(|| fixed("body.access_token")),
        expires_in.unwrap_or_else(|| fixed("body.expires_in")),
    ))
}

//! `[vendors.NAME.callback]`.

use minijinja::Value;

use super::node::Node;
use super::request::{Inherited, is_form};
use super::rules::RuleReader;
use super::source::Mistake;
use super::template::Compiler;
use super::verify;
use crate::vendor::callback::Callback;
use crate::vendor::expression::Purpose;
use crate::vendor::rules::Then;

/// `generations` are the vendor's `secrets`, the newest first.
pub fn read(node: &Node, inherited: &Inherited, generations: &[Value], has_poll: bool) -> Result<Callback, Mistake> {
    let table = node.table(&["verify", "each", "ref", "call", "rules", "reply", "acknowledge"])?;
    let mut visible = vec!["body", "headers"];
    let each = table.read("each", |node| node.expression(Purpose::Pick, &visible))?;
    visible.extend(each.is_some().then_some("item"));
    let vendor_ref = table.read("ref", |node| node.expression(Purpose::Pick, &visible))?;
    let call = table.read("call", |node| node.expression(Purpose::Pick, &visible))?;
    visible.extend(["input", "vars"]);
    let further =
        has_poll.then_some(Then::Poll).into_iter().chain(inherited.has_fetch.then_some(Then::Fetch)).collect();
    let vars = inherited.constants.vars.clone();
    let reader = RuleReader { visible, vars, prepared: Value::UNDEFINED, further, takes_after: true };
    let verify = table.require("verify", "verify = { scheme = \"url\" }, or another scheme")?;
    let mut older = verify::read_each(&verify, &inherited.constants.vars, generations)?;
    Ok(Callback {
        verify: older.remove(0),
        older,
        each,
        vendor_ref,
        call,
        rules: reader.required(&table)?,
        is_form: is_form(&table)?,
        acknowledgement: table
            .read("acknowledge", |node| Compiler::new(inherited.constants, vec!["body", "vars"]).tree(node))?,
    })
}

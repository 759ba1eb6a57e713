//! The `rules` of a submit, a poll or a callback.

use minijinja::Value;
use seawall_api::Outcome;
use strum::IntoEnumIterator;

use super::node::{Node, Table};
use super::source::Mistake;
use crate::vendor::expression::Purpose;
use crate::vendor::rules::{Rule, Rules, Then};

pub fn required(table: &Table, visible: &[&'static str], vars: &Value, may_poll: bool) -> Result<Rules, Mistake> {
    let example = "rules = [{ when = \"body.state == 'done'\", then = \"succeeded\" }]";
    let node = table.require("rules", example)?;
    let rules = read(&node, visible, vars, may_poll)?;
    if rules.0.is_empty() {
        return Err(node.mistake(format_args!("with no rule, no answer can settle the work; write {example}")));
    }
    Ok(rules)
}

pub fn read(node: &Node, visible: &[&'static str], vars: &Value, may_poll: bool) -> Result<Rules, Mistake> {
    let visible = [visible, &["vars"]].concat();
    node.items()?.iter().map(|node| rule(node, &visible, vars, may_poll)).collect::<Result<_, _>>().map(Rules)
}

fn rule(node: &Node, visible: &[&'static str], vars: &Value, may_poll: bool) -> Result<Rule, Mistake> {
    let table = node.table(&["when", "then", "result", "reason", "label", "after"])?;
    let mut choices = Outcome::iter().map(|outcome| (outcome.as_str(), Then::Outcome(outcome))).collect::<Vec<_>>();
    choices.push(("poll", Then::Poll));
    let then = table.require("then", "then = \"succeeded\", or another outcome")?.choice(&choices)?;
    if then == Then::Poll && !may_poll {
        let problem = "only a callback can ask for a poll, and its vendor needs a `poll` section; or write \"pending\"";
        return Err(table.mistake("then", problem));
    }
    let after = table.read("after", Node::duration)?;
    if after.is_some() && then != Then::Outcome(Outcome::Succeeded) {
        return Err(table.mistake("after", "only a success can wait for a firmer verdict; remove it"));
    }
    let expression = |node: &Node, purpose| {
        let expression = node.expression(purpose, visible)?;
        node.check_fields(&expression, "vars", vars)?;
        Ok(expression.with_vars(vars))
    };
    let pick = |name| table.read(name, |node| expression(node, Purpose::Pick));
    Ok(Rule {
        when: expression(&table.require("when", "when = \"status == 200\", or \"true\"")?, Purpose::Condition)?,
        then,
        result: pick("result")?,
        reason: pick("reason")?,
        label: pick("label")?,
        after,
    })
}

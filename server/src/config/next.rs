//! A flow's `next`: which step follows a success, and with what input.

use minijinja::Value;
use seawall_policy::flag::Finding;
use seawall_policy::settings::Settings;

use super::node::{Node, suggest};
use super::source::Mistake;
use super::template::{Compiler, Constants};
use crate::vendor::Input;
use crate::vendor::expression::{Expression, Purpose};
use crate::vendor::review::{self, VARIABLES};
use crate::vendor::scope::Scope;
use crate::vendor::template::{Part, Template, Tree};

/// They are tried in order, inside the batch.
const MAX_RULES: usize = 16;

pub struct NextRule {
    when: Expression,
    pub flow: String,
    /// None hands on the input as it is.
    input: Option<Tree>,
}

/// The step that a success calls for.
pub struct NextStep<'a> {
    pub flow: &'a str,
    /// Its `when`, and why that could not be judged.
    pub unjudged: Option<(String, Finding)>,
    /// Or why none could be made.
    pub input: Result<Input, String>,
}

/// The first rule that is true, or that cannot be judged. `input` is None if it cannot be read.
pub fn choose<'a>(
    rules: &'a [NextRule],
    input: Option<&Input>,
    result: Option<&str>,
    label: Option<&str>,
) -> Option<NextStep<'a>> {
    let known = input.and_then(|input| Some((input, review::scope(input, result, label)?)));
    rules.iter().find_map(|rule| {
        let (finding, input) = match &known {
            Some((input, scope)) => (review::judge(&rule.when, scope)?, rule.make_input(input, scope)),
            None => (Finding::Failed, Err("the input or the result of the step before cannot be read".to_owned())),
        };
        let unjudged = (finding != Finding::Matched).then(|| (rule.when.source.clone(), finding));
        Some(NextStep { flow: &rule.flow, unjudged, input })
    })
}

impl NextRule {
    fn make_input(&self, inherited: &Input, scope: &Scope) -> Result<Input, String> {
        let Some(tree) = &self.input else { return Ok(inherited.clone()) };
        let mut json = Vec::new();
        tree.write_json(scope, &mut json).map_err(|error| error.to_string())?;
        Input::parse(&String::from_utf8_lossy(&json)).map_err(|error| error.to_string())
    }
}

pub(super) fn read(node: &Node, known_flows: &[&str]) -> Result<Vec<NextRule>, Mistake> {
    let items = node.items()?;
    if items.len() > MAX_RULES {
        return Err(node.mistake(format_args!("list at most {MAX_RULES} rules")));
    }
    let rule = |item: &Node| {
        let table = item.table(&["when", "flow", "input"])?;
        let when =
            table.require("when", "when = \"label == 'Genuine'\", since a verdict such as Forged is a success too")?;
        let named = table.require("flow", "flow = \"NAME\"")?;
        let flow = named.text()?;
        if !known_flows.contains(&flow) {
            return Err(named.mistake(format_args!("there is no [flows.{flow}]; {}", suggest(flow, known_flows))));
        }
        let (when, input) =
            (when.expression(Purpose::Judgement, &VARIABLES)?, table.read("input", |node| input(node, true))?);
        Ok(NextRule { when, flow: flow.to_owned(), input })
    };
    items.iter().map(rule).collect()
}

/// An expression, or a table like a request's `json`. In a table, an expression needs its `{{ }}` only inside other text.
fn input(node: &Node, is_whole: bool) -> Result<Tree, Mistake> {
    Ok(match node.value.as_str() {
        Some(text) if !text.contains("{{") && (is_whole || is_meant_as_expression(text)) => {
            let expression = node.expression(Purpose::Request, &VARIABLES)?;
            Tree::Leaf(Template { key: node.key.clone(), parts: vec![Part::Live(Box::new(expression))] })
        }
        None if node.value.is_table() => {
            let fields = node.entries()?.into_iter().map(|(name, field)| Ok((name.to_owned(), input(&field, false)?)));
            Tree::Table(fields.collect::<Result<_, Mistake>>()?)
        }
        None if node.value.is_array() => {
            Tree::List(node.items()?.iter().map(|item| input(item, false)).collect::<Result<_, _>>()?)
        }
        Some(_) | None => {
            let constants = Constants { vars: Value::UNDEFINED, secrets: Value::UNDEFINED };
            Tree::Leaf(Compiler::new(&constants, VARIABLES.to_vec()).template(node)?)
        }
    })
}

/// A mistyped one must be refused. Taken as text, `reslt.name` would be checked against a watchlist, and found clear.
fn is_meant_as_expression(text: &str) -> bool {
    let is_like_variable = |word: &str| VARIABLES.iter().any(|name| strsim::osa_distance(word, name) <= 1);
    let names_field = text.match_indices(['.', '[']).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        after.starts_with(|c: char| !c.is_whitespace())
            && before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().is_some_and(is_like_variable)
    });
    names_field || Expression::compile(text, Purpose::Request, &VARIABLES).is_ok_and(|it| !it.is_constant())
}

/// The shortest way by which `next` leads from this flow back to it, if there is one.
pub(super) fn loop_through<'s>(settings: &'s Settings, flow: &'s str) -> Option<Vec<&'s str>> {
    let mut ways = vec![vec![flow]];
    let mut followed = 0;
    while let Some(way) = ways.get(followed).cloned() {
        for next in &settings.flow(way[way.len() - 1]).next {
            if next == flow {
                return Some([&way[..], &[flow]].concat());
            }
            if !ways.iter().any(|other| other.ends_with(&[next])) {
                ways.push([&way[..], &[next]].concat());
            }
        }
        followed += 1;
    }
    None
}

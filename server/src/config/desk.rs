//! What a flow gives the support desk: `show`, `link` and `verdicts`.

use minijinja::Value;
use seawall_api::State;
use seawall_api::desk::Shown;
use seawall_policy::process::Process;
use toml::de::DeValue;

use super::node::{Node, Table};
use super::secret::STAND_IN_URL;
use super::source::Mistake;
use super::template::{Compiler, Constants, plain_value};
use crate::ids::process_id;
use crate::vendor::Input;
use crate::vendor::expression::{Expression, Purpose};
use crate::vendor::output::json_text;
use crate::vendor::scope::Scope;
use crate::vendor::template::{Part, Template};

/// They stand on one line of a page.
const MAX_SHOWN: usize = 16;
const MAX_LABEL_CHARS: usize = 40;
/// Each has a digit key.
const MAX_VERDICTS: usize = 9;
/// What browsers and servers commonly take.
const MAX_LINK_BYTES: usize = 8_000;
const DEFAULT_LINK_LABEL: &str = "Open in your system";
const STATES: [State; 2] = [State::Succeeded, State::Failed];

pub struct Desk {
    show: Vec<(String, Expression)>,
    link: Option<(String, Template)>,
    pub verdicts: Vec<Verdict>,
}

pub struct Verdict {
    pub label: String,
    pub state: State,
    /// JSON.
    pub result: Option<String>,
}

impl Desk {
    pub fn has_shown(&self) -> bool {
        !self.show.is_empty()
    }

    /// The `show` fields that have a value, and the link if all of its values are there.
    pub fn render(&self, process: &Process, input: &Input, result: Option<&Input>) -> (Vec<Shown>, Option<Shown>) {
        let mut scope = Scope::default();
        scope.set("id", process_id(process.id));
        for (name, value) in [("reference", &process.reference), ("order_key", &process.order_key)] {
            value.iter().for_each(|value| scope.set(name, value.as_str()));
        }
        scope.set_json("input", &input.0);
        result.iter().for_each(|result| scope.set_json("result", &result.0));
        let shown = |label: &String, value: Option<String>| Some(Shown { label: label.clone(), value: value? });
        let fields = self.show.iter().filter_map(|(label, expression)| shown(label, expression.text(&scope)));
        let url = |template: &Template| template.path(&scope).ok().filter(|url| url.len() <= MAX_LINK_BYTES);
        (fields.collect(), self.link.as_ref().and_then(|(label, template)| shown(label, url(template))))
    }
}

pub(super) fn read(flow: &Table) -> Result<Desk, Mistake> {
    Ok(Desk {
        show: flow.read("show", show)?.unwrap_or_default(),
        link: flow.read("link", link)?,
        verdicts: flow.read("verdicts", verdicts)?.unwrap_or_default(),
    })
}

fn label(node: &Node, text: &str) -> Result<String, Mistake> {
    let text = text.trim();
    match (1..=MAX_LABEL_CHARS).contains(&text.chars().count()) && !text.contains(char::is_control) {
        true => Ok(text.to_owned()),
        false => Err(node.mistake(format_args!("write a label of 1 to {MAX_LABEL_CHARS} characters on one line"))),
    }
}

/// A table of labels and expressions, or a list of expressions that are labelled by their last word.
fn show(node: &Node) -> Result<Vec<(String, Expression)>, Mistake> {
    let expression = |node: &Node| node.expression(Purpose::Pick, &["input", "result"]);
    let listed = |item: &Node| {
        let expression = expression(item)?;
        let name = expression.variables.first().and_then(|variable| variable.rsplit('.').next()).unwrap_or("value");
        let mut name = name.replace('_', " ");
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        Ok((name, expression))
    };
    let labelled = |(name, node): &(&str, Node)| Ok((label(node, name)?, expression(node)?));
    let fields: Vec<_> = match node.value {
        DeValue::Array(_) => node.items()?.iter().map(listed).collect::<Result<_, Mistake>>()?,
        _ => node.entries()?.iter().map(labelled).collect::<Result<_, Mistake>>()?,
    };
    if fields.len() > MAX_SHOWN {
        return Err(node.mistake(format_args!("show at most {MAX_SHOWN} fields")));
    }
    Ok(fields)
}

fn link(node: &Node) -> Result<(String, Template), Mistake> {
    if node.value.is_str() || node.is_reference() {
        return Ok((DEFAULT_LINK_LABEL.to_owned(), link_url(node)?));
    }
    let table = node.table(&["label", "url"])?;
    let url = table.require("url", "url = \"https://admin.example/orders/{{ input.order }}\"")?;
    let label = table.read("label", |node| label(node, node.text()?))?;
    Ok((label.unwrap_or_else(|| DEFAULT_LINK_LABEL.to_owned()), link_url(&url)?))
}

/// The scheme and the host are written out, so that no input decides where the link leads.
fn link_url(node: &Node) -> Result<Template, Mistake> {
    let node = &node.resolved_or(STAND_IN_URL)?;
    node.text()?;
    let constants = Constants { vars: Value::UNDEFINED, secrets: Value::UNDEFINED };
    let visible = vec!["id", "reference", "order_key", "input", "result"];
    let template = Compiler::new(&constants, visible).template(node)?;
    let start = match template.parts.first() {
        Some(Part::Literal(start)) => start.as_str(),
        Some(Part::Constant(_) | Part::Live(_)) | None => "",
    };
    let after_scheme = start.strip_prefix("https://").or_else(|| start.strip_prefix("http://"));
    let after_scheme = after_scheme.ok_or_else(|| node.mistake("start the URL with https:// or http://"))?;
    if template.parts.len() > 1 && !after_scheme.trim_start_matches('/').contains(['/', '?', '#']) {
        return Err(node.mistake("the host is never templated; write it out, and put a / before the first {{ }}"));
    }
    let url = node.parse_url(start)?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(node.mistake("everyone who is signed in sees this link; remove the user and password"));
    }
    Ok(template)
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>, Mistake> {
    let mut verdicts: Vec<Verdict> = Vec::new();
    for item in node.items()? {
        let table = item.table(&["label", "state", "result"])?;
        let named = table.require("label", "label = \"Genuine\"")?;
        let label = label(&named, named.text()?)?;
        if verdicts.iter().any(|verdict| verdict.label == label) {
            return Err(named.mistake(format_args!("`{label}` is listed twice; rename one")));
        }
        let state = table.require("state", "state = \"succeeded\" or \"failed\"")?.variant(&STATES)?;
        let result = table.read("result", plain_value)?.as_ref().map(json_text);
        verdicts.push(Verdict { label, state, result });
    }
    if verdicts.len() > MAX_VERDICTS {
        return Err(node.mistake(format_args!("list at most {MAX_VERDICTS} verdicts")));
    }
    Ok(verdicts)
}

//! Compiles an expression, and says what is wrong with it.

use minijinja::Value;

use super::node::{Node, suggest};
use super::source::{Mistake, has_odd_space};
use crate::vendor::expression::{CompileError, Expression, Purpose};
use crate::vendor::scope::Scope;

impl Node<'_> {
    pub fn expression(&self, purpose: Purpose, visible: &[&'static str]) -> Result<Expression, Mistake> {
        let source = self.text()?;
        if source.trim_start().starts_with("{{") {
            return Err(self.mistake("this is an expression already; remove the {{ }} around it"));
        }
        let expression = Expression::compile(source, purpose, visible).map_err(|mistake| {
            let is_wording = self.key.ends_with(".reason") || self.key.ends_with(".label");
            let aside = if is_wording { " (fixed text needs inner quotes: \"'text'\")" } else { "" };
            self.mistake(explain(&mistake, source, visible) + aside)
        })?;
        self.check_filters(&expression, &Scope::default())?;
        if expression.compares_status_with_text() {
            self.warn(
                "`status` is the HTTP status, a number, and equals no text; remove the quotes, or write body.status",
                false,
            );
        }
        Ok(expression)
    }

    pub fn check_filters(&self, expression: &Expression, known: &Scope) -> Result<(), Mistake> {
        if let Some(filter) = expression.encodes_hex_again() {
            let key = if filter.starts_with("hmac") {
                "KEY, "
            } else if filter == "sign" {
                "KEY, ALGORITHM, "
            } else {
                ""
            };
            let problem = format!(
                "`{filter} | base64` encodes the hex text, and not the digest; write {filter}({key}'base64'), \
                 or {filter}({key}'hex') | base64 if the vendor really wants that"
            );
            self.warn(problem, true);
        }
        expression.check_arguments(known).map_err(|problem| self.mistake(problem))
    }

    /// A table that is known now can be checked for the fields that an expression names.
    pub fn check_fields(&self, expression: &Expression, table: &str, fields: &Value) -> Result<(), Mistake> {
        for variable in &expression.variables {
            if let [root, name, ..] = variable.split('.').collect::<Vec<_>>()[..]
                && root == table
                && fields.get_attr(name).unwrap_or_default().is_undefined()
            {
                return Err(self.mistake(format_args!("there is no `{table}.{name}`; {}", suggest_field(name, fields))));
            }
        }
        Ok(())
    }
}

pub fn explain(mistake: &CompileError, source: &str, visible: &[&str]) -> String {
    let name = match mistake {
        CompileError::UnknownVariable(name) => name.as_str(),
        CompileError::Syntax(_) if source.contains(['“', '”', '‘', '’']) => {
            return format!("`{}` has curly quotes; replace them with straight ones (')", source.trim());
        }
        CompileError::Syntax(_) if has_odd_space(source) => {
            return "the expression has a no-break or invisible space; type its spaces again".to_owned();
        }
        CompileError::Syntax(_) if source.contains("||") || source.contains("&&") => {
            return "write `or` and `and` in place of || and &&".to_owned();
        }
        CompileError::Syntax(cause) => {
            let source = source.trim();
            return format!(
                "`{source}` is not a valid expression: {cause}; see docs/reference/expressions.md for the syntax"
            );
        }
    };
    let remedy = match name {
        "secrets" => "only requests see secrets, so that none can end up in a result; remove it".to_owned(),
        "null" | "nil" => "write `none`".to_owned(),
        "now" | "now_ms" | "now_iso" | "nonce" if visible.contains(&"body") => "only a request sees it".to_owned(),
        "request" => "only a request's headers see it".to_owned(),
        "ref" => "only a poll's request sees it, and a fetch's".to_owned(),
        "token" => {
            "only requests see it, other than the token's own, and the vendor needs a `token` section".to_owned()
        }
        "prepared" => "only what comes after a `prepare` sees it: later requests, their rules and `ref`".to_owned(),
        "files" => "only the requests of `submit` and `prepare` see it, and a `prepare`'s `when`".to_owned(),
        "answer" => "only a fetch sees it".to_owned(),
        "input" | "call_id" | "callback_url" if !visible.contains(&"input") && visible.contains(&"nonce") => {
            "a ping belongs to no process, and nor does a token".to_owned()
        }
        "item" => "it needs `each` in the callback".to_owned(),
        "status" if visible.contains(&"body") => {
            "a callback has no HTTP status; did you mean `body.status`?".to_owned()
        }
        _ if name == name.to_uppercase() => format!("if it is text, put it in quotes: '{name}'"),
        _ => suggest(name, visible),
    };
    format!("`{name}` is not a variable here; {remedy}")
}

pub fn suggest_field(name: &str, table: &Value) -> String {
    let names: Vec<Value> = table.try_iter().into_iter().flatten().collect();
    suggest(name, &names.iter().filter_map(Value::as_str).collect::<Vec<_>>())
}

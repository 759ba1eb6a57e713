//! Compiles templates, and checks the names in them.

use minijinja::Value;
use toml::de::DeValue;

use super::expression::explain;
use super::node::{Node, suggest};
use super::secret::{STAND_IN, STAND_IN_URL, has_stand_in};
use super::source::Mistake;
use crate::vendor::blank::MIN_DERIVED_BYTES;
use crate::vendor::expression::{CompileError, Expression, Purpose};
use crate::vendor::file::FACTS;
use crate::vendor::output::texts_in;
use crate::vendor::request::{FileUse, REQUEST_FIELDS};
use crate::vendor::scope::Scope;
use crate::vendor::template::{Part, Template, Tree};

/// A vendor's values that are the same for every call.
pub struct Constants {
    pub vars: Value,
    pub secrets: Value,
}

/// Compiles the templates of one request.
pub struct Compiler<'a> {
    pub constants: &'a Constants,
    pub visible: Vec<&'static str>,
    /// A table with the names of the `prepare` requests that come before.
    pub prepared: Value,
    /// The variables that change from call to call and have been named so far.
    pub used: Vec<&'static str>,
    /// The fields of `prepared` that have been needed so far.
    pub needs: Vec<String>,
    pub file_use: FileUse,
}

impl Node<'_> {
    /// Text whose `{{ }}` see only `vars`, and so are filled in now.
    pub fn with_vars(&self, vars: &Value) -> Result<String, Mistake> {
        let node = self.resolved_or("not-looked-up")?;
        node.text()?;
        let constants = Constants { vars: vars.clone(), secrets: Value::UNDEFINED };
        let template = Compiler::new(&constants, vec!["vars"]).template(&node)?;
        let value = template.value(&Scope::default()).map_err(|error| self.mistake_within(error))?;
        Ok(value.to_string())
    }

    /// No input may decide where a request goes.
    pub fn base_url_with(&self, vars: &Value) -> Result<String, Mistake> {
        let is_of_vars = |opened: &str| opened.trim_start().starts_with("vars.");
        let node = self.resolved_or(STAND_IN_URL)?;
        match node.text()?.split("{{").skip(1).all(is_of_vars) {
            true => self.as_base_url(&node.with_vars(vars)?),
            false => Err(self.mistake("this URL is never templated but by {{ vars.NAME }}; write it out in full")),
        }
    }
}

/// A vendor's `vars`, in which any string may be a reference.
pub fn vars(node: &Node) -> Result<Value, Mistake> {
    let fields = node.entries()?.into_iter().map(|(name, node)| Ok((name, var(&node)?)));
    Ok(Value::from_pairs(fields.collect::<Result<Vec<_>, Mistake>>()?))
}

fn var(node: &Node) -> Result<Value, Mistake> {
    let node = node.resolved_or("not-looked-up")?;
    match node.value {
        DeValue::Table(_) => vars(&node),
        DeValue::Array(_) => node.items()?.iter().map(var).collect(),
        _ => plain_value(&node),
    }
}

/// A value with nothing in it to fill in.
pub fn plain_value(node: &Node) -> Result<Value, Mistake> {
    Ok(match node.value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(boolean) => (*boolean).into(),
        DeValue::Datetime(datetime) => datetime.to_string().into(),
        DeValue::Integer(_) => node.integer().ok_or_else(|| node.mistake("too large; put it in quotes"))?.into(),
        DeValue::Float(float) => {
            let number = float.as_str().parse::<f64>().ok().filter(|number| number.is_finite());
            number.ok_or_else(|| node.mistake("write a finite number"))?.into()
        }
        DeValue::Array(_) => node.items()?.iter().map(plain_value).collect::<Result<_, _>>()?,
        DeValue::Table(_) => {
            let fields = node.entries()?.into_iter().map(|(name, node)| Ok((name, plain_value(&node)?)));
            Value::from_pairs(fields.collect::<Result<Vec<_>, Mistake>>()?)
        }
    })
}

impl<'a> Compiler<'a> {
    pub fn new(constants: &'a Constants, visible: Vec<&'static str>) -> Self {
        Self {
            constants,
            visible,
            prepared: Value::UNDEFINED,
            used: Vec::new(),
            needs: Vec::new(),
            file_use: FileUse::default(),
        }
    }

    pub fn tree(&mut self, node: &Node) -> Result<Tree, Mistake> {
        Ok(match node.value {
            DeValue::Array(_) => {
                Tree::List(node.items()?.iter().map(|item| self.tree(item)).collect::<Result<_, _>>()?)
            }
            DeValue::Table(_) => {
                let fields = node.entries()?.into_iter().map(|(name, node)| match name.contains("{{") {
                    true => Err(node.mistake("only values are templated; build the whole table in one {{ }}")),
                    false => Ok((name.to_owned(), self.tree(&node)?)),
                });
                Tree::Table(fields.collect::<Result<_, _>>()?)
            }
            _ => Tree::Leaf(self.template(node)?),
        })
    }

    pub fn template(&mut self, node: &Node) -> Result<Template, Mistake> {
        let key = node.key.clone();
        let Some(mut rest) = node.value.as_str() else {
            return Ok(Template { key, parts: vec![Part::Constant(plain_value(node)?)] });
        };
        let mut parts = Vec::new();
        while !rest.is_empty() {
            let (literal, opened) = rest.split_once("{{").map_or((rest, None), |(before, after)| (before, Some(after)));
            if literal.contains("{%") {
                return Err(node.mistake("{% %} blocks are not available; write {{ a if condition else b }}"));
            }
            parts.extend((!literal.is_empty()).then(|| Part::Literal(literal.to_owned())));
            let Some(opened) = opened else { break };
            let (expression, after) = self.until_closed(node, opened)?;
            parts.push(self.part(node, expression)?);
            rest = after;
        }
        Ok(Template { key, parts })
    }

    /// An expression can hold `}}` itself, so it ends at the first that leaves it well formed.
    fn until_closed<'t>(&self, node: &Node, opened: &'t str) -> Result<(Expression, &'t str), Mistake> {
        let mut first_problem = None;
        for end in (0..opened.len()).filter(|at| opened.as_bytes()[*at..].starts_with(b"}}")) {
            match Expression::compile(&opened[..end], Purpose::Request, &self.visible) {
                Ok(expression) => return Ok((expression, &opened[end + 2..])),
                Err(mistake) => {
                    let problem = explain(&mistake, &opened[..end], &self.visible);
                    if let CompileError::UnknownVariable(_) = mistake {
                        return Err(node.mistake(problem));
                    }
                    first_problem.get_or_insert(problem);
                }
            }
        }
        Err(node.mistake(first_problem.as_deref().unwrap_or("a {{ is never closed; add }}")))
    }

    fn note_files(&mut self, node: &Node, expression: &Expression) -> Result<(), Mistake> {
        for variable in &expression.variables {
            match variable.split('.').collect::<Vec<_>>()[..] {
                ["files", _, fact] if FACTS.contains(&fact) => self.file_use.url |= fact == "url",
                ["files", _, other, ..] => {
                    return Err(node.mistake(format_args!("a file has no `{other}`; {}", suggest(other, &FACTS))));
                }
                // What is taken from it here cannot be told, as in `files['id-front'].url`.
                ["files", ..] => {
                    self.file_use.content = true;
                    self.file_use.url |=
                        expression.source.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "url");
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn part(&mut self, node: &Node, expression: Expression) -> Result<Part, Mistake> {
        let (Constants { vars, secrets }, request) =
            (self.constants, Value::from_pairs(REQUEST_FIELDS.map(|name| (name, ""))));
        for (table, fields) in
            [("vars", vars), ("secrets", secrets), ("prepared", &self.prepared), ("request", &request)]
        {
            node.check_fields(&expression, table, fields)?;
        }
        let is_quoted_secret = |key: &&str| {
            key.starts_with(['\'', '"'])
                && secrets.get_attr(key.trim_matches(['\'', '"'])).is_ok_and(|value| !value.is_undefined())
        };
        if let Some(key) = expression.keys().into_iter().find(is_quoted_secret) {
            node.warn(
                format_args!("this signs with the text {key}; write secrets.{}", key.trim_matches(['\'', '"'])),
                true,
            );
        }
        let mut scope = Scope::default();
        scope.set("vars", vars.clone());
        let has_secrets = !has_stand_in(secrets);
        if has_secrets {
            scope.set("secrets", secrets.clone());
        }
        node.check_filters(&expression, &scope)?;
        if !expression.is_constant() {
            self.used.extend(self.visible.iter().filter(|name| expression.reads(name)));
            self.note_files(node, &expression)?;
            self.needs.extend(expression.needs("prepared").cloned());
            return Ok(Part::Live(Box::new(expression)));
        }
        if expression.reads("secrets") && !has_secrets {
            return Ok(Part::Constant(STAND_IN.as_str().into()));
        }
        let value = expression.require(&scope).map_err(|problem| node.mistake(problem))?;
        // What is made from a secret, such as Basic auth, is as good as the secret.
        if expression.reads("secrets") {
            let is_plain = |text: &String| {
                text.len() < MIN_DERIVED_BYTES || expression.source.contains(text) || texts_in(vars).contains(text)
            };
            node.source.secrets.borrow_mut().extend(texts_in(&value).into_iter().filter(|text| !is_plain(text)));
        }
        Ok(Part::Constant(value))
    }
}

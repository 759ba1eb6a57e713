//! Any of a vendor's requests. Whatever is the same for every call is worked out here, once.

use minijinja::Value;
use reqwest::Method;
use reqwest::header::HeaderMap;
use url::Url;

use super::headers;
use super::node::{Node, Table};
use super::rules::RuleReader;
use super::source::Mistake;
use super::template::{Compiler, Constants};
use crate::vendor::request::{Body, FileUse, RequestTemplate, Target};
use crate::vendor::rules::Then;
use crate::vendor::scope::Scope;
use crate::vendor::template::{Part, Template, Tree};

pub const KEYS: [&str; 11] =
    ["method", "base_url", "path", "url", "query", "headers", "json", "form", "multipart", "body", "reply"];
/// A request has at most one of these.
pub const BODY_KEYS: [&str; 4] = ["json", "form", "multipart", "body"];

const OF_ANY_REQUEST: [&str; 6] = ["vars", "secrets", "now", "now_ms", "now_iso", "nonce"];
pub const OF_A_CALL: [&str; 3] = ["input", "call_id", "callback_url"];

/// What a vendor's requests have in common.
pub struct Inherited<'a> {
    pub base_url: String,
    pub headers: Option<&'a Node<'a>>,
    pub constants: &'a Constants,
    pub has_token: bool,
    pub has_fetch: bool,
    /// The names of the `prepare` requests that have been read so far.
    pub prepared: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum RequestKind {
    Token,
    Prepare,
    Submit,
    Poll,
    Fetch,
    Ping,
}

impl Inherited<'_> {
    fn visible(&self, kind: RequestKind) -> Vec<&'static str> {
        use RequestKind::*;
        let has_call = !matches!(kind, Token | Ping);
        let further = [
            ("token", self.has_token && kind != Token),
            ("prepared", has_call && !self.prepared.is_empty()),
            ("files", matches!(kind, Prepare | Submit)),
            ("ref", matches!(kind, Poll | Fetch)),
            ("answer", kind == Fetch),
        ];
        let further = further.into_iter().filter_map(|(name, is_seen)| is_seen.then_some(name));
        OF_ANY_REQUEST.into_iter().chain(OF_A_CALL.into_iter().filter(|_| has_call)).chain(further).collect()
    }

    fn prepared_names(&self) -> Value {
        Value::from_pairs(self.prepared.iter().map(|name| (name.as_str(), true)))
    }

    pub fn rule_reader(&self, request: &RequestTemplate, kind: RequestKind) -> RuleReader {
        let mut visible = self.visible(kind);
        visible.retain(|name| matches!(*name, "input" | "vars" | "prepared" | "answer"));
        let may_fetch = self.has_fetch && matches!(kind, RequestKind::Submit | RequestKind::Poll);
        let further = [may_fetch.then_some(Then::Fetch), request.reads("token").then_some(Then::Renew)];
        RuleReader {
            visible: [&["status", "headers", "body"], &visible[..]].concat(),
            vars: self.constants.vars.clone(),
            prepared: self.prepared_names(),
            further: further.into_iter().flatten().collect(),
            takes_after: matches!(kind, RequestKind::Poll | RequestKind::Fetch | RequestKind::Ping),
        }
    }
}

pub fn read(table: &Table, inherited: &Inherited, kind: RequestKind) -> Result<RequestTemplate, Mistake> {
    let mut compiler = Compiler::new(inherited.constants, inherited.visible(kind));
    compiler.prepared = inherited.prepared_names();
    let posts = matches!(kind, RequestKind::Token | RequestKind::Prepare | RequestKind::Submit);
    let method = table.read("method", method)?.unwrap_or(if posts { Method::POST } else { Method::GET });
    let target = target(table, &mut compiler)?;
    let query = table.read("query", |node| fields(node, &mut compiler))?;
    let url_is_fixed = compiler.used.is_empty();
    let body = body(table, &mut compiler)?;
    let body =
        body.unwrap_or(if kind == RequestKind::Submit && method != Method::GET { Body::Input } else { Body::Empty });
    let own_url = table.read("base_url", |node| node.base_url_with(&inherited.constants.vars))?;
    let base_url = own_url.unwrap_or_else(|| inherited.base_url.clone());
    let origin = |url: &str| Url::parse(url).map(|url| url.origin()).ok();
    let mut request = RequestTemplate {
        name: kind.to_string(),
        method,
        takes_vendors_credentials: kind != RequestKind::Token || origin(&base_url) == origin(&inherited.base_url),
        base_url,
        target,
        query,
        fixed_url: None,
        fixed_headers: HeaderMap::new(),
        headers: Vec::new(),
        body,
        reply_is_form: is_form(table)?,
        variables: Vec::new(),
        needs: Vec::new(),
        file_use: FileUse::default(),
    };
    if url_is_fixed {
        request.fixed_url = Some(request.url(&Scope::default()).map_err(|error| table.node.mistake_within(error))?);
    }
    headers::read(&mut request, table, inherited, &mut compiler)?;
    Ok(RequestTemplate { variables: compiler.used, needs: compiler.needs, file_use: compiler.file_use, ..request })
}

pub fn is_form(table: &Table) -> Result<bool, Mistake> {
    Ok(table.read("reply", |node| node.choice(&[("form", ())]))?.is_some())
}

fn target(table: &Table, compiler: &mut Compiler) -> Result<Target, Mistake> {
    match (table.get("path"), table.get("url")) {
        (Some(_), Some(url)) => Err(url.mistake("keep either `path` or `url`")),
        (Some(node), None) => path(node, compiler).map(Target::Path),
        (None, None) => Ok(Target::Path(Template { key: table.node.key.clone(), parts: Vec::new() })),
        (None, Some(node)) => {
            let url = compiler.template(&node.resolved()?)?;
            let is_vendors = ["prepared", "answer", "ref"].iter().any(|name| url.reads(name)) && !url.reads("input");
            let problem =
                "`url` is one {{ }} with an address that the vendor gave; write any other as `base_url` and `path`";
            (is_vendors && url.parts.len() == 1).then_some(Target::Url(url)).ok_or_else(|| node.mistake(problem))
        }
    }
}

fn body(table: &Table, compiler: &mut Compiler) -> Result<Option<Body>, Mistake> {
    let mut given = BODY_KEYS.into_iter().filter_map(|key| Some((key, table.get(key)?)));
    let Some((key, node)) = given.next() else { return Ok(None) };
    if let Some((other, node)) = given.next() {
        return Err(node.mistake(format_args!("a request has one body; keep either `{key}` or `{other}`")));
    }
    Ok(Some(match key {
        "json" => Body::Json(json_body(node, compiler)?),
        "form" => Body::Form(fields(node, compiler)?),
        "multipart" => Body::Multipart(fields(node, compiler)?),
        _ if !node.value.is_str() => {
            return Err(node.mistake("`body` is a file or text; put a table under `json` or `form`"));
        }
        _ => match compiler.template(node)? {
            Template { parts, .. } if parts.is_empty() => Body::Empty,
            template if template.parts.len() == 1 || template.is_constant() => Body::Raw(template),
            _ => {
                return Err(
                    node.mistake("input could break out of a body written by hand; use `json`, `form` or one {{ }}")
                );
            }
        },
    }))
}

fn method(node: &Node) -> Result<Method, Mistake> {
    let word = node.text()?.trim();
    [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE]
        .into_iter()
        .find(|method| method.as_str().eq_ignore_ascii_case(word))
        .ok_or_else(|| node.mistake("use one of: GET, POST, PUT, PATCH, DELETE"))
}

fn path(node: &Node, compiler: &mut Compiler) -> Result<Template, Mistake> {
    let node = &node.resolved_or("/")?;
    let text = node.text()?;
    if !text.is_empty() && !text.starts_with('/') {
        return Err(node.mistake("start the path with /; the host goes in `base_url`"));
    }
    let template = compiler.template(node)?;
    if template.parts.iter().any(|part| matches!(part, Part::Literal(text) if text.contains('#'))) {
        return Err(node.mistake("nothing after a # is sent; write it as %23"));
    }
    if template.parts.iter().any(|part| matches!(part, Part::Literal(text) if text.contains('{'))) {
        node.warn("a single { is sent as it is; to put a value there, write {{ input.id }} or the like", false);
    }
    Ok(template)
}

fn json_body(node: &Node, compiler: &mut Compiler) -> Result<Tree, Mistake> {
    if node.value.is_array() { compiler.tree(node) } else { fields(node, compiler) }
}

/// A table, or one `{{ }}` that gives it whole. Any other text is a body written by hand, which input could break out of.
fn fields(node: &Node, compiler: &mut Compiler) -> Result<Tree, Mistake> {
    let tree = compiler.tree(node)?;
    match &tree {
        Tree::Table(_) => Ok(tree),
        Tree::Leaf(Template { parts, .. })
            if node.value.is_str() && matches!(parts[..], [Part::Live(_) | Part::Constant(_)]) =>
        {
            Ok(tree)
        }
        _ => Err(node.expected("a table such as { to = \"{{ input.to }}\" }")),
    }
}

//! The request of a submit, a poll or a ping. Whatever is the same for every call is worked out here, once.

use reqwest::Method;
use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, TRANSFER_ENCODING};

use super::node::{Node, Table};
use super::source::{Mistake, has_odd_space};
use super::template::{Compiler, Constants};
use crate::vendor::expression::Scope;
use crate::vendor::request::{Body, RequestTemplate, header_value};
use crate::vendor::template::{Part, Template, Tree};

pub const KEYS: [&str; 7] = ["method", "base_url", "path", "query", "headers", "json", "form"];
/// A request has at most one of these.
pub const BODY_KEYS: [&str; 2] = ["json", "form"];

/// The variables that a ping lacks, since it belongs to no process.
const OF_A_CALL: [&str; 3] = ["input", "call_id", "callback_url"];

/// What a vendor's requests have in common.
pub struct Inherited<'a> {
    pub base_url: String,
    pub headers: Option<&'a Node<'a>>,
    pub constants: &'a Constants,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RequestKind {
    Submit,
    Poll,
    Ping,
}

pub fn read(table: &Table, inherited: &Inherited, kind: RequestKind) -> Result<RequestTemplate, Mistake> {
    let mut visible = vec!["vars", "secrets"];
    visible.extend(OF_A_CALL.into_iter().filter(|_| kind != RequestKind::Ping));
    visible.extend((kind == RequestKind::Poll).then_some("ref"));
    let mut compiler = Compiler { constants: inherited.constants, visible, used: Vec::new() };

    let usual_method = if kind == RequestKind::Submit { Method::POST } else { Method::GET };
    let method = table.read("method", method)?.unwrap_or(usual_method);
    let no_path = Template { key: table.node.key.clone(), parts: Vec::new() };
    let path = table.read("path", |node| path(node, &mut compiler))?.unwrap_or(no_path);
    let query = table.read("query", |node| fields(node, &mut compiler))?;
    let url_is_fixed = compiler.used.is_empty();
    let body = match (table.get("json"), table.get("form")) {
        (Some(_), Some(form)) => return Err(form.mistake("a request has one body; keep either `json` or `form`")),
        (Some(json), None) => Body::Json(json_body(json, &mut compiler)?),
        (None, Some(form)) => Body::Form(fields(form, &mut compiler)?),
        (None, None) if kind == RequestKind::Submit && method != Method::GET => Body::Input,
        (None, None) => Body::Empty,
    };
    let mut request = RequestTemplate {
        method,
        base_url: table.read("base_url", Node::base_url)?.unwrap_or_else(|| inherited.base_url.clone()),
        path,
        query,
        fixed_url: None,
        fixed_headers: usual_headers(&body),
        headers: Vec::new(),
        body,
        variables: Vec::new(),
    };
    if url_is_fixed {
        request.fixed_url = Some(request.url(&Scope::default()).map_err(|error| table.node.mistake_within(error))?);
    }
    compiler.visible.extend(["now", "now_iso", "nonce", "request"]);
    if let Some(node) = inherited.headers {
        // The vendor's headers are written for calls. A ping leaves out those that need one.
        let mut of_calls =
            Compiler { visible: [&compiler.visible[..], &OF_A_CALL].concat(), used: Vec::new(), ..compiler };
        add_headers(&mut request, node, &mut of_calls)?;
        let needs_call = |template: &Template| OF_A_CALL.iter().any(|name| template.reads(name));
        request.headers.retain(|(_, template)| kind != RequestKind::Ping || !needs_call(template));
        compiler.used.extend(of_calls.used);
    }
    table.read("headers", |node| add_headers(&mut request, node, &mut compiler))?;
    Ok(RequestTemplate { variables: compiler.used, ..request })
}

fn method(node: &Node) -> Result<Method, Mistake> {
    let word = node.text()?.trim();
    [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE]
        .into_iter()
        .find(|method| method.as_str().eq_ignore_ascii_case(word))
        .ok_or_else(|| node.mistake("use one of: GET, POST, PUT, PATCH, DELETE"))
}

fn path(node: &Node, compiler: &mut Compiler) -> Result<Template, Mistake> {
    let text = node.text()?;
    if !text.is_empty() && !text.starts_with('/') {
        return Err(node.mistake("start the path with /; the host goes in `base_url`"));
    }
    let template = compiler.template(node)?;
    if template.parts.iter().any(|part| matches!(part, Part::Literal(text) if text.contains('#'))) {
        return Err(node.mistake("nothing after a # is sent; write it as %23"));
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

fn usual_headers(body: &Body) -> HeaderMap {
    let content_type = match body {
        Body::Empty => None,
        Body::Input | Body::Json(_) => Some("application/json"),
        Body::Form(_) => Some("application/x-www-form-urlencoded"),
    };
    let headers = [(ACCEPT, Some("application/json, */*;q=0.5")), (CONTENT_TYPE, content_type)];
    headers.into_iter().filter_map(|(name, value)| Some((name, HeaderValue::from_static(value?)))).collect()
}

/// A later header replaces an earlier one of the same name.
fn add_headers(request: &mut RequestTemplate, node: &Node, compiler: &mut Compiler) -> Result<(), Mistake> {
    for (name, node) in node.entries()? {
        let name: HeaderName = node.header_name(name)?;
        if name == CONTENT_LENGTH || name == TRANSFER_ENCODING {
            return Err(node.mistake("this header follows from the body; remove it"));
        }
        if node.value.is_table() {
            return Err(node.mistake("a header is text; put the value in `secrets` and write \"{{ secrets.NAME }}\""));
        }
        if node.value.as_str().is_some_and(has_odd_space) {
            return Err(node.mistake("the header has a no-break or invisible space; type its spaces again"));
        }
        let template = compiler.template(&node)?;
        request.fixed_headers.remove(&name);
        request.headers.retain(|(earlier, _)| *earlier != name);
        if !template.is_constant() {
            request.headers.push((name, template));
        } else if let Some(value) = header_value(&template, &Scope::default()).map_err(|e| node.mistake_within(e))? {
            request.fixed_headers.insert(name, value);
        }
    }
    Ok(())
}

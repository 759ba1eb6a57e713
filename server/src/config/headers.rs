//! A request's headers: Seawall's own, then the vendor's, then the request's.

use reqwest::header::{
    ACCEPT, AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE, HeaderName, HeaderValue, TRANSFER_ENCODING,
};

use super::node::{Node, Table};
use super::request::{Inherited, OF_A_CALL};
use super::secret::STAND_IN;
use super::source::{Mistake, has_odd_space};
use super::stored::OWN;
use super::template::Compiler;
use crate::vendor::TOKEN;
use crate::vendor::request::{Body, RequestTemplate, header_value};
use crate::vendor::scope::Scope;
use crate::vendor::template::{Part, Template};

pub fn read(
    request: &mut RequestTemplate,
    table: &Table,
    inherited: &Inherited,
    compiler: &mut Compiler,
) -> Result<(), Mistake> {
    let is_token = request.name == TOKEN;
    request.fixed_headers.insert(ACCEPT, HeaderValue::from_static("application/json, */*;q=0.5"));
    compiler.visible.push("request");
    if let Some(node) = inherited.headers.filter(|_| request.takes_vendors_credentials) {
        inherit_headers(request, node, inherited, compiler)?;
    }
    // The vendor's `Content-Type` was written for its usual bodies.
    if is_token || matches!(request.body, Body::Raw(_)) {
        remove_header(request, &CONTENT_TYPE);
    }
    if let Some(usual) = usual_type(&request.body).filter(|_| !names_type(inherited.headers) || is_token) {
        request.fixed_headers.insert(CONTENT_TYPE, HeaderValue::from_static(usual));
    }
    table.read("headers", |node| add_headers(request, node, compiler))?;
    // Only Seawall knows the boundary.
    if matches!(request.body, Body::Multipart(_)) {
        remove_header(request, &CONTENT_TYPE);
    }
    Ok(())
}

/// The vendor's headers are written for calls. A token request or a ping leaves out those that need what it lacks.
fn inherit_headers(
    request: &mut RequestTemplate,
    node: &Node,
    inherited: &Inherited,
    compiler: &mut Compiler,
) -> Result<(), Mistake> {
    let mut lacking = [&OF_A_CALL[..], &["token"][..inherited.has_token.into()]].concat();
    lacking.retain(|name| !compiler.visible.contains(name));
    let mut of_calls = Compiler::new(inherited.constants, [&compiler.visible[..], &lacking].concat());
    of_calls.prepared = compiler.prepared.clone();
    add_headers(request, node, &mut of_calls)?;
    request.headers.retain(|(_, template)| !lacking.iter().any(|name| template.reads(name)));
    compiler.used.extend(of_calls.used.into_iter().filter(|name| !lacking.contains(name)));
    Ok(())
}

fn usual_type(body: &Body) -> Option<&'static str> {
    match body {
        Body::Input | Body::Json(_) => Some("application/json"),
        Body::Form(_) => Some("application/x-www-form-urlencoded"),
        Body::Empty | Body::Multipart(_) | Body::Raw(_) => None,
    }
}

fn names_type(headers: Option<&Node>) -> bool {
    let mut entries = headers.and_then(|node| node.entries().ok()).into_iter().flatten();
    entries.any(|(name, _)| name.eq_ignore_ascii_case(CONTENT_TYPE.as_str()))
}

fn remove_header(request: &mut RequestTemplate, name: &HeaderName) {
    request.fixed_headers.remove(name);
    request.headers.retain(|(earlier, _)| earlier != name);
}

/// A later header replaces an earlier one of the same name.
fn add_headers(request: &mut RequestTemplate, node: &Node, compiler: &mut Compiler) -> Result<(), Mistake> {
    for (name, node) in node.entries()? {
        let name: HeaderName = node.header_name(name)?;
        if name == CONTENT_LENGTH || name == TRANSFER_ENCODING {
            return Err(node.mistake("this header follows from the body; remove it"));
        }
        if node.value.as_str().is_some_and(has_odd_space) {
            return Err(node.mistake("the header has a no-break or invisible space; type its spaces again"));
        }
        let template = template(&name, &node, compiler)?;
        remove_header(request, &name);
        if !template.is_constant() {
            request.headers.push((name, template));
        } else if let Some(value) = header_value(&template, &Scope::default()).map_err(|e| node.mistake_within(e))? {
            if name == AUTHORIZATION && value.as_bytes().starts_with(b"Basic ") && value.as_bytes().contains(&b':') {
                node.warn("Basic auth is all base64, but this has a bare colon; write {{ (USER ~ ':' ~ PASSWORD) | base64 }}, with the brackets", false);
            }
            request.fixed_headers.insert(name, value);
        }
    }
    Ok(())
}

/// A header from outside the file counts as a secret, and is sent as it is. One that is spelled out may be a credential
/// too, so the database does not get it.
fn template(name: &HeaderName, node: &Node, compiler: &mut Compiler) -> Result<Template, Mistake> {
    let is_credential = ["auth", "key", "token", "secret", "password"].iter().any(|word| name.as_str().contains(word));
    let text = match node.value.as_str() {
        None if node.value.get(OWN).is_some() => node.private_text()?,
        None if node.value.is_table() => node.secret()?,
        Some(text) if is_credential && !node.is_from_preset() && !text.trim().is_empty() && !text.contains('{') => {
            node.private_text()?
        }
        Some(_) | None => return compiler.template(node),
    };
    Ok(Template { key: node.key.clone(), parts: vec![Part::Literal(text.unwrap_or_else(|| STAND_IN.clone()))] })
}

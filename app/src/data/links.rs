//! Addresses with users' text in them. A page and its API resource share a path.

use super::base;

pub fn escape(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

pub fn process(id: &str) -> String {
    format!("/processes/{}", escape(id))
}

/// A file's content, which no page shares.
pub fn file(id: &str, name: &str) -> String {
    base::api(&format!("{}/files/{}", process(id), escape(name)))
}

pub fn vendor(name: &str) -> String {
    format!("/vendors/{}", escape(name))
}

pub fn flow(name: &str) -> String {
    format!("/flows/{}", escape(name))
}

pub fn line(order_key: &str) -> String {
    with_query("/line", &[("key", order_key)])
}

pub fn processes(filters: &[(&str, &str)]) -> String {
    with_query("/processes", filters)
}

pub fn reviews(flow: &str) -> String {
    with_query("/reviews", &[("flow", flow)])
}

pub fn stuck(flow: &str) -> String {
    with_query("/stuck", &[("flow", flow)])
}

pub fn bulk(job: &str) -> String {
    with_query("/bulk", &[("job", job)])
}

pub fn audit(target: &str) -> String {
    with_query("/audit", &[("target", target)])
}

pub fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    let pairs: Vec<_> = pairs.iter().map(|(name, value)| format!("{name}={}", escape(value))).collect();
    format!("{path}?{}", pairs.join("&"))
}

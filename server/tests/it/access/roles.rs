//! Walks the OpenAPI document, so that a new route is tried without anyone remembering to.

use reqwest::Method;
use serde_json::{Value, json};

use super::two_flows;
use crate::harness::{Answer, Client, Mock, Reply, TestApp};

/// Any role not listed for a route must be refused.
fn admitted(method: &Method, path: &str) -> &'static [&'static str] {
    match (method.as_str(), path) {
        ("POST" | "DELETE", "/session") | ("GET", "/session/methods" | "/session/oidc" | "/session/oidc/callback") => {
            &["nobody", "app", "viewer", "operator", "admin"]
        }
        ("GET", "/session" | "/processes" | "/processes/{id}") => &["app", "viewer", "operator", "admin"],
        ("POST", "/processes/{id}/cancel") => &["app", "operator", "admin"],
        ("GET", "/processes/{id}/files/{name}") => &["operator", "admin"],
        ("PUT", "/session/password") => &["viewer", "operator", "admin"],
        ("POST", "/processes") => &["app"],
        ("POST", "/alerts/test") | ("GET", "/system") => &["admin"],
        _ if path.starts_with("/users") || path.starts_with("/keys") => &["admin"],
        ("GET", _) if !path.starts_with("/bulk") => &["viewer", "operator", "admin"],
        _ => &["operator", "admin"],
    }
}

async fn routes(app: &TestApp) -> Vec<(Method, String)> {
    let document = app.anonymous().get("/openapi.json").await.expect(200).body;
    let mut routes = Vec::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        let path = path.strip_prefix("/api/v1").unwrap();
        let methods = operations.as_object().unwrap().keys();
        routes.extend(methods.map(|method| (method.to_uppercase().parse().unwrap(), path.to_owned())));
    }
    assert!(routes.contains(&(Method::POST, "/processes/{id}/cancel".into())));
    routes
}

fn filled(path: &str, id: &str) -> String {
    path.replace("{id}", id).replace("{flow}", "orders").replace("{vendor}", "alpha").replace(['{', '}'], "")
}

/// Reads no body, since a live stream has no end.
async fn status(client: &Client, method: &Method, path: &str, body: Value) -> u16 {
    client.request(method.clone(), path).json(&body).send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn every_route_refuses_every_other_role_and_nothing_changes() {
    let vendor = Mock::new();
    vendor.answer(|_| Reply::hang());
    let app = TestApp::start(&two_flows(&vendor)).await;
    let (vera, otto, ada) =
        tokio::join!(app.user("vera", "viewer"), app.user("otto", "operator"), app.user("ada", "admin"));
    let callers = [
        ("nobody", app.anonymous()),
        ("nobody", app.anonymous().with_key("swk_wrong")),
        ("app", app.app.clone()),
        ("viewer", app.viewer.clone()),
        ("viewer", vera),
        ("operator", app.operator.clone()),
        ("operator", otto),
        ("admin", ada.clone()),
    ];
    let id = app.submit("orders", json!({})).await;
    let version = app.await_state(&id, "calling").await["version"].clone();
    let audit = app.viewer.get("/audit").await.expect(200).body;

    for (method, path) in routes(&app).await {
        let target = filled(&path, &id);
        let body = match path.as_str() {
            "/processes" => json!({"flow": "orders", "input": {}}),
            _ => json!({"reason": "a test"}),
        };
        for (role, client) in callers.iter().filter(|(role, _)| !admitted(&method, &path).contains(role)) {
            let expected = if *role == "nobody" { 401 } else { 403 };
            assert_eq!(status(client, &method, &target, body.clone()).await, expected, "{method} {path} as {role}");
        }
        if method != Method::GET {
            let forged = ada.with_header("origin", "https://evil.example").request(method, &target).json(&body);
            Answer::to(forged).await.assert_problem(403, "another origin");
        }
    }
    assert_eq!(app.viewer.get("/audit").await.body, audit);
    assert_eq!(app.process(&id).await["version"], version);
    assert_eq!(app.viewer.get("/processes").await.body["items"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn every_route_lets_its_own_roles_in() {
    let vendor = Mock::new();
    let app = TestApp::start(&two_flows(&vendor)).await;
    let ada = app.user("ada", "admin").await;
    let callers = [("app", &app.app), ("viewer", &app.viewer), ("operator", &app.operator), ("admin", &ada)];
    let id = app.submit("orders", json!({})).await;
    for (method, path) in routes(&app).await.into_iter().filter(|(_, path)| path != "/session") {
        for (role, client) in callers.iter().filter(|(role, _)| admitted(&method, &path).contains(role)) {
            let query = if method == Method::GET && path == "/processes" { "?reference=7731" } else { "" };
            let status = status(client, &method, &(filled(&path, &id) + query), json!({})).await;
            assert!(status < 500 && ![401, 403, 405].contains(&status), "{method} {path} as {role}: {status}");
        }
    }
}

#[tokio::test]
async fn the_document_lists_every_method_of_its_paths_and_every_shape_it_refers_to() {
    let app = TestApp::start("").await;
    let routes = routes(&app).await;
    for (_, path) in &routes {
        let refusal = Answer::to(app.anonymous().request(Method::TRACE, &filled(path, "1"))).await.expect(405);
        for method in refusal.header("allow").split(',').filter(|&method| method != "HEAD") {
            assert!(routes.contains(&(method.parse().unwrap(), path.clone())), "{method} {path} is not described");
        }
    }
    let document = app.anonymous().get("/openapi.json").await;
    for reference in document.text.split("\"$ref\":\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(document.body.pointer(reference).is_some(), "{reference} is missing");
    }
}

#[tokio::test]
async fn a_key_for_one_flow_neither_submits_to_another_nor_reads_it() {
    let vendor = Mock::new();
    let app = TestApp::start(&two_flows(&vendor)).await;
    let shop = app.key(&["shop", "--role", "app", "--flow", "orders"]).await;
    let own = shop.post("/processes", json!({"flow": "orders", "input": {}})).await.expect(202);
    shop.get(&format!("/processes/{}", own.body["id"].as_str().unwrap())).await.expect(200);

    shop.post("/processes", json!({"flow": "refunds", "input": {}})).await.assert_problem(403, "refunds");
    let other = app.submit("refunds", json!({"card": "private"})).await;
    let answer = shop.get(&format!("/processes/{other}")).await;
    assert!([403, 404].contains(&answer.status) && !answer.text.contains("private"), "{answer:?}");
}

#[tokio::test]
async fn a_viewer_never_gets_an_input_a_result_or_a_vendors_body() {
    let vendor = Mock::new();
    vendor.always(Reply::json(200, json!({"verdict": "private result"})));
    let app = TestApp::start(&two_flows(&vendor)).await;
    let id = app.submit("orders", json!({"card": "private input"})).await;
    assert_eq!(app.await_state(&id, "succeeded").await["result"]["verdict"], "private result");
    for (_, path) in routes(&app).await.into_iter().filter(|(method, path)| method == Method::GET && path != "/live") {
        let answer = app.viewer.get(&filled(&path, &id)).await;
        assert!(!answer.text.contains("private"), "{path}: {}", answer.text);
    }
}

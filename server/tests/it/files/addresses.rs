//! `files.NAME.url`, for vendors that fetch.

use super::*;
use crate::engine::call_back;
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::harness::{Answer, Folder, Mock, Reply};

fn fetches() -> String {
    CALLS_BACK.replace("n = '{{ input.n }}'", "url = '{{ files.front.url }}'")
}

async fn url_sent_to(vendor: &Mock, index: usize) -> String {
    vendor.await_requests(index + 1).await[index].json()["url"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn an_address_gives_the_file_while_its_call_is_open_and_is_shown_nowhere() {
    let setup = Setup { a: &fetches(), ..Setup::default() };
    let world = setup.start_in(|config| Folder::new(config).env("RUST_LOG", "seawall=trace")).await;
    world.a.answer(|request| async move { Reply::json(202, json!({"id": "j", "echo": request.json()["url"]})) });
    let (photo, vendor) = (noise(MIB + 5), world.app.anonymous());
    let form = form("work").file("back", "another").file("front", &photo);
    let id = id_of(&world.app.app.upload(form).await.expect(202).body);
    world.app.await_state(&id, "waiting").await;

    let url = url_sent_to(&world.a, 0).await;
    assert!(download(&vendor, &url).await == Ok(photo.into()));
    let head = Answer::to(vendor.request(Method::HEAD, &url)).await.expect(200);
    assert_eq!([head.header("content-type"), head.header("content-length")], ["image/jpeg", "1048581"]);
    let guess = format!("{}{}", &url[..url.len() - 1], if url.ends_with('0') { 1 } else { 0 });
    assert_eq!(download(&vendor, &guess).await, Err(404));

    let found = json!({"source": url, "encoded": url.replace('/', "%2F")});
    assert_eq!(call_back(&address(&world, 0).await, json!({"state": "done", "found": found})).await, 200);
    world.published(&id).await;
    assert_eq!(download(&vendor, &url).await, Err(404));
    let told = world.receiver.requests()[0].json();
    assert_eq!(told["data"]["result"]["source"], format!("{}/cb/file/[secret]", world.app.url()));
    assert_eq!(world.app.process(&id).await["timeline"].to_string().matches("[secret]").count(), 3);
    assert_eq!(world.app.columns_with("swfile").await, [""; 0]);
    assert!(!world.app.logs().contains("swfile"));
}

#[tokio::test]
async fn an_unmatched_callback_is_kept_without_the_address() {
    let a = "timeout = '5m'\nsubmit = { ref = 'body.id', json.url = '{{ files.front.url }}' }\n\
        secrets.hook = 'a-secret-that-is-long'\n\
        callback = { verify = { scheme = 'header', header = 'Proof', secret = 'hook' }, ref = 'body.id', \
        rules = [{ when = 'true', then = 'succeeded' }] }";
    let world = start(a).await;
    world.upload("work", b"photo").await;
    let news = json!({"id": "early", "echo": url_sent_to(&world.a, 0).await});
    let vendor = world.app.anonymous().with_header("proof", "a-secret-that-is-long");
    vendor.post(&format!("{}/cb/vendor/a", world.app.url()), news).await.expect(200);
    assert_eq!(world.app.count_rows("early_callbacks").await, 1);
    assert_eq!(world.app.columns_with("swfile").await, [""; 0]);
}

#[tokio::test]
async fn an_address_dies_with_a_failover_a_flag_a_cancel_or_the_deadline() {
    let (vendor, flow) = (&fetches(), "review_when = 'true'");
    let top = "flows.rush = { vendors = ['a'], safe_to_repeat = true, deadline = '1s' }";
    let world = Setup { flow, a: vendor, b: vendor, top }.start().await;
    let status_of = async |url: &str| world.app.anonymous().get(url).await.status;
    let id = world.upload("work", b"photo").await;
    let at_a = url_sent_to(&world.a, 0).await;
    world.app.await_state(&id, "waiting").await;
    call_back(&address(&world, 0).await, json!({"state": "lost"})).await;
    let at_b = url_sent_to(&world.b, 0).await;
    assert_eq!([status_of(&at_a).await, status_of(&at_b).await], [404, 200]);
    call_back(world.b.requests()[0].json()["notify"].as_str().unwrap(), json!({"state": "done"})).await;
    world.app.await_state(&id, "review").await;
    assert_eq!(status_of(&at_b).await, 404);

    let id = world.upload("work", b"photo").await;
    let url = url_sent_to(&world.a, 1).await;
    world.act(&id, "cancel", json!({})).await.expect(200);
    assert_eq!(status_of(&url).await, 404);

    world.app.await_state(&world.upload("rush", b"photo").await, "review").await;
    assert_eq!(status_of(&url_sent_to(&world.a, 2).await).await, 404);
}

#[tokio::test]
async fn a_vendor_is_never_given_a_type_that_a_browser_would_run() {
    let world = start(&fetches()).await;
    let types = ["TEXT/HTML", "image/svg+xml", "text/xsl", "multipart/x-mixed-replace; boundary=a", "image/heic"];
    for (index, declared) in types.into_iter().enumerate() {
        let form = form("work").part(&format!("name=\"front\"\r\nContent-Type: {declared}"), "<script>");
        world.app.app.upload(form).await.expect(202);
        let got = world.app.anonymous().get(&url_sent_to(&world.a, index).await).await.expect(200);
        let expected = if declared == "image/heic" { declared } else { "application/octet-stream" };
        assert_eq!([got.header("content-type"), got.header("x-content-type-options")], [expected, "nosniff"]);
        assert!(got.header("content-disposition").starts_with("attachment"));
        assert!(got.header("content-security-policy").starts_with("sandbox;"));
    }
}

//! Whether a request may have been sent decides whether it may be sent again.

use std::path::Path;

use seawall::config::Config;
use seawall::vendor::{Input, MAX_REPLY_BYTES};
use seawall_api::Outcome::*;
use seawall_policy::answer::Answer;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::{Bench, CLIENT, context};
use crate::harness::{Folder, Mock, Reply};

/// Submits to a bare socket, which `serve` is given once the first bytes have come.
async fn submit_to(scheme: &str, timeout: &str, serve: impl AsyncFnOnce(&mut TcpStream)) -> Answer {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let base_url = format!("{scheme}://{}", listener.local_addr().unwrap());
    let text = format!("vendors.v = {{ base_url = \"{base_url}\", timeout = \"{timeout}\", submit = {{}} }}");
    let config = Config::parse(&text, Path::new("seawall.toml")).unwrap();
    let input = Input::parse("{}").unwrap();
    let call = context(&input);
    let server = async {
        let (mut stream, _) = listener.accept().await.unwrap();
        _ = stream.read(&mut [0; 4096]).await;
        serve(&mut stream).await;
        std::future::pending().await
    };
    tokio::select! {
        answer = config.vendors["v"].submit(&CLIENT, &call) => answer,
        never = server => never,
    }
}

#[track_caller]
fn assert_answer(answer: Answer, outcome: seawall_api::Outcome, reason: &str) {
    assert_eq!((answer.outcome, answer.reason.as_deref()), (outcome, Some(reason)));
}

#[tokio::test]
async fn nothing_was_sent_if_the_connection_or_its_tls_was_never_made() {
    let bench = Bench::new("submit = {}");
    bench.mock.stop().await;
    assert_answer(bench.submit("{}").await, Retry, "no connection (refused)");
    assert_answer(submit_to("https", "1s", async |_| {}).await, Retry, "no connection (timed out)");
    let plain = submit_to("https", "1m", async |stream| stream.write_all(b"HTTP/1.1 400 \r\n\r\n").await.unwrap());
    assert_answer(plain.await, Retry, "no connection (the TLS handshake failed)");
}

#[tokio::test]
async fn silence_after_sending_is_unknown_even_halfway_through_the_reply() {
    assert_answer(submit_to("http", "2s", async |_| {}).await, Unknown, "timed out after 2 s");
    let head = b"HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{";
    let stalled = submit_to("http", "2s", async |stream| stream.write_all(head).await.unwrap());
    assert_answer(stalled.await, Unknown, "timed out after 2 s");
}

#[tokio::test]
async fn a_kept_connection_that_dies_under_a_request_causes_no_second_send() {
    let bench = Bench::new("submit = {}");
    assert_eq!(bench.submit("{}").await.outcome, Succeeded);
    assert_eq!(bench.answer_to(Reply::disconnect()).await.outcome, Unknown);
    assert_eq!(bench.mock.count(), 2);
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (bench, elsewhere) = (Bench::new("submit = {}"), Mock::new());
    assert_eq!(bench.answer_to(Reply::status(307).header("location", &elsewhere.url())).await.outcome, Unknown);
    assert_eq!(elsewhere.count(), 0);
}

#[tokio::test]
async fn a_reply_is_read_up_to_the_cap_and_no_further() {
    let bench = Bench::new("submit = {}");
    assert_eq!(bench.answer_to(Reply::bytes(200, vec![b' '; MAX_REPLY_BYTES])).await.outcome, Succeeded);
    let too_large = "the reply is over the limit of 4 MiB";
    assert_answer(bench.answer_to(Reply::bytes(200, vec![b' '; MAX_REPLY_BYTES + 1])).await, Unknown, too_large);
    let endless = submit_to("http", "1m", async |stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
        while stream.write_all(&[b' '; 65_536]).await.is_ok() {}
    });
    assert_answer(endless.await, Unknown, too_large);
}

#[tokio::test]
async fn loopback_never_goes_through_a_proxy() {
    let (vendor, proxy) = (Mock::new(), Mock::new());
    let folder = Folder::new(&format!("vendors.v = {{ base_url = \"{}\", submit = {{}} }}", vendor.url()));
    let folder = folder.env("HTTP_PROXY", &proxy.url()).env("NO_PROXY", "").env("no_proxy", "").file("in.json", "{}");
    folder.cli(&["try", "v", "--input", "in.json", "--send"]).await.ok();
    assert_eq!((vendor.count(), proxy.count()), (1, 0));
}

#[tokio::test]
async fn a_receiver_is_judged_by_its_status_alone() {
    let receiver = Mock::new();
    for (reply, outcome) in [
        (Reply::bytes(200, vec![b' '; MAX_REPLY_BYTES + 1]), Succeeded),
        (Reply::status(429), Throttled),
        (Reply::status(400), Retry),
        (Reply::disconnect(), Retry),
    ] {
        receiver.always(reply);
        let answer = CLIENT.post_json(&receiver.url().parse().unwrap(), b"{\"text\": \"hi\"}".to_vec()).await;
        assert_eq!((answer.outcome, answer.reason.is_none()), (outcome, outcome == Succeeded));
    }
    assert_eq!(receiver.requests()[0].json(), json!({"text": "hi"}));
}

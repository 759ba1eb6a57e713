//! What clients write, what they get wrong, and the limits.

use serde_json::Value;

use super::*;
use crate::access::wire::Wire;
use crate::harness::Answer;

async fn post(world: &World, media_type: &str, body: impl Into<reqwest::Body>) -> Answer {
    Answer::to(world.app.app.request(Method::POST, "/processes").header("content-type", media_type).body(body)).await
}

#[tokio::test]
async fn parts_come_in_any_order_and_as_each_client_writes_them() {
    let world = start(AS_BODY).await;
    let process = r#"{"flow": "work", "input": 1}"#;
    let content = "--\r\n------\r\n\r\n";
    for (process_head, file_head, expected) in [
        // curl, with -F process=@submit.json.
        (
            "name=\"process\"; filename=\"submit.json\"\r\nContent-Type: application/octet-stream",
            "name=\"front\"; filename=\"신분증 %221%22.png\"\r\nContent-Type: image/png",
            ["신분증 %221%22.png", "image/png"],
        ),
        // A Blob in FormData.
        (
            "name=\"process\"",
            "name=\"front\"; filename=\"blob\"\r\nContent-Type: application/octet-stream",
            ["blob", "application/octet-stream"],
        ),
        // Python's requests declares no type.
        ("name=\"process\"", "name=\"front\"; filename=\"id.jpg\"", ["id.jpg", "application/octet-stream"]),
        // .NET quotes nothing.
        (
            "name=process\r\nContent-Type: application/json; charset=utf-8",
            "name=front; filename=id.jpg; filename*=utf-8''id.jpg\r\ncontent-type: image/jpeg",
            ["id.jpg", "image/jpeg"],
        ),
        ("name=\"process\"", "filename=\"id.jpg\"; name=\"front\"", ["id.jpg", "application/octet-stream"]),
        ("name=\"process\"", "name=\"front\"", ["front", "application/octet-stream"]),
    ] {
        let unchosen = Form::default().part("name=\"back\"; filename=\"\"", "");
        let process_first = Form::default().part(process_head, process).part(file_head, content);
        for form in [process_first, unchosen.part(file_head, content).part(process_head, process)] {
            let accepted = world.app.app.upload(form).await.expect(202).body;
            let file =
                json!({"name": "front", "filename": expected[0], "type": expected[1], "size": 14, "format": null});
            assert_eq!(accepted["files"], json!([file]));
            world.app.await_state(&id_of(&accepted), "succeeded").await;
            assert_eq!(world.a.requests().pop().unwrap().body, content);
        }
    }
}

#[tokio::test]
async fn a_wrong_form_is_told_what_is_wrong_and_nothing_is_kept() {
    let top = "flows.other = { vendors = ['a'], safe_to_repeat = true }";
    let world = Setup { top, ..Setup::default() }.start().await;
    let with_file = || Form::default().file("front", noise(PIECE + 1));
    let process = |flow: &str| json!({"flow": flow, "input": 1});
    for (form, status, naming) in [
        (with_file(), 422, "no part called `process`"),
        (with_file().process(process("wrok")), 422, "the flows are: other, work"),
        (with_file().part("name=\"process\"", "{"), 400, "not JSON"),
        (with_file().process(json!({"flow": "work", "input": " ".repeat(MIB)})), 413, "`process` is over 1 MiB"),
        (with_file().process(process("work")).process(process("work")), 422, "two parts called `process`"),
        (with_file().file("front", "again"), 422, "two parts called `front`"),
        (with_file().file("../back", "1"), 422, "\"../back\""),
        (with_file().part(&format!("name=\"back\"; filename=\"{}\"", "a".repeat(256)), "1"), 422, "over 255 bytes"),
        (with_file().part(&format!("name=\"back\"\r\nX: {}", "a".repeat(3 * MIB)), "1"), 400, "cannot be found"),
    ] {
        world.app.app.upload(form).await.assert_problem(status, naming);
    }
    let cut_short = world.app.app.upload(Form::default().file("../front", noise(3 * MIB))).await.expect(422);
    assert_eq!(cut_short.headers["connection"], "close");
    let read_whole = world.app.app.post("/processes", process("wrok")).await.expect(422);
    assert!(!read_whole.headers.contains_key("connection"));
    let mut unfinished = form("work").file("front", noise(PIECE + 100)).body();
    unfinished.truncate(unfinished.len() - 60);
    post(&world, &Form::media_type(), unfinished).await.assert_problem(400, "without its last boundary");
    post(&world, "multipart/form-data", form("work").body()).await.assert_problem(400, "no boundary");
    let limited = world.app.key(&["limited", "--role", "app", "--flow", "other"]).await;
    limited.upload(with_file().process(process("work"))).await.assert_problem(403, "may not use");
    world.app.operator.upload(with_file().process(process("work"))).await.expect(403);

    world.app.await_no_files().await;
    assert_eq!(world.list("").await.len(), 0);
    assert_eq!(world.app.app.upload(form("work")).await.expect(202).body["files"], Value::Null);
}

#[tokio::test]
async fn an_upload_over_a_limit_is_refused_before_its_end_and_nothing_is_kept() {
    let world = start("").await;
    let files = |count: usize| (0..count).fold(form("work"), |form, n| form.file(&format!("page{n}"), "1"));
    let full = noise(25 * MIB);
    let over = form("work").file("front", [&full[..], &full[..PIECE]].concat());
    let in_all = form("work").file("front", &full).file("back", &full).file("selfie", &full[..PIECE]);
    for form in [files(12), over, in_all] {
        // The rest of this chunk never comes, so only a refusal can end the request.
        let framing = format!("content-type: {}\r\ntransfer-encoding: chunked", Form::media_type());
        let (mut wire, body) = (Wire::post(&world.app, &world.app.app, "/processes", &framing).await, form.body());
        wire.send("10000000\r\n").await;
        wire.send(&body[..body.len() - 8]).await;
        assert_eq!(wire.status().await, 413);
    }
    let framing = format!("content-type: {}\r\ncontent-length: {}", Form::media_type(), 60 * MIB);
    assert_eq!(Wire::post(&world.app, &world.app.app, "/processes", &framing).await.status().await, 413);
    world.app.app.upload(files(11)).await.assert_problem(413, "over 10 files");
    world.app.await_no_files().await;
    world.app.app.upload(files(10)).await.expect(202);
}

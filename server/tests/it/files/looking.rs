//! Who may see a file, and how it is served.

use futures_util::future::join_all;

use super::*;

#[tokio::test]
async fn only_an_operator_gets_the_content_and_a_persons_look_is_audited_once() {
    let world = start("").await;
    let form = form("work").file("front", "one").file("back", "two");
    let id = id_of(&world.app.app.upload(form).await.expect(202).body);
    let (path, kim) = (format!("/processes/{id}"), world.app.user("kim", "operator").await);
    let [front, back] = ["front", "back"].map(|name| format!("{path}/files/{name}"));
    for (client, status) in [(&world.app.anonymous(), 401), (&world.app.app, 403), (&world.app.viewer, 403)] {
        assert_eq!(download(client, &front).await, Err(status));
    }
    for client in [&world.app.viewer, &kim] {
        let listed = json!({"name": "front", "type": "image/jpeg", "size": 3, "format": null});
        assert_eq!(client.get(&path).await.body["files"][0], listed);
    }
    kim.get(&format!("{path}/files/side")).await.assert_problem(404, "no file called \"side\"");
    assert_eq!(download(&world.app.operator, &back).await.unwrap(), "two");
    let looks = async || world.app.viewer.get("/audit?action=reveal").await.body["items"].as_array().unwrap().len();
    assert_eq!(looks().await, 0);

    assert!(join_all([&front, &back, &front].map(|path| download(&kim, path))).await.iter().all(Result::is_ok));
    assert_eq!(kim.post(&format!("{path}/reveal"), json!({})).await.body["files"][1]["filename"], "back.jpg");
    assert_eq!(looks().await, 1);
    download(&world.app.user("lee", "operator").await, &front).await.unwrap();
    assert_eq!(looks().await, 2);
}

#[tokio::test]
async fn only_the_content_decides_whether_a_file_is_shown() {
    const DOWNLOAD: &str = "application/octet-stream";
    let world = start("").await;
    for (content, declared, served) in [
        (&b"\xff\xd8\xff\xe0<script>"[..], "text/html", "image/jpeg"),
        (b"\x89PNG\r\n\x1a\n", "image/jpeg", "image/png"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "nonsense", "image/webp"),
        (b"%PDF-1.7", "image/jpeg", "application/pdf"),
        (b"<!DOCTYPE html><script>alert(1)</script>", "image/jpeg", DOWNLOAD),
        (b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>", "image/svg+xml", DOWNLOAD),
        (b"", "image/jpeg", DOWNLOAD),
    ] {
        let head = format!("name=\"front\"; filename=\"../<b>\\\"';신.jpg\"\r\nContent-Type: {declared}");
        let accepted = world.app.app.upload(form("work").part(&head, content)).await.expect(202).body;
        let file = &accepted["files"][0];
        assert_eq!([&file["filename"], &file["type"]], ["../<b>\"';신.jpg", declared]);
        assert_eq!(file["format"].is_null(), served == DOWNLOAD);

        let got = world.app.operator.get(&format!("/processes/{}/files/front", id_of(&accepted))).await.expect(200);
        let disposition = if served == DOWNLOAD { "attachment" } else { "inline" };
        let disposition = format!("{disposition}; filename*=UTF-8''..%2F%3Cb%3E%22%27%3B%EC%8B%A0.jpg");
        let headers = ["content-type", "content-disposition", "x-content-type-options", "cache-control"];
        assert_eq!(headers.map(|name| got.header(name)), [served, &disposition, "nosniff", "no-store"]);
        assert!(got.header("content-security-policy").starts_with("sandbox; default-src 'none'"));
    }
}

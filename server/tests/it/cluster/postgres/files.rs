use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Pair;
use crate::engine::Setup;
use crate::files::{download, noise};
use crate::harness::Reply;

#[tokio::test]
async fn a_file_uploaded_to_one_node_is_sent_by_the_other_in_every_way() {
    let a = "timeout = '5m'
        prepare = [{ name = 'parts', path = '/parts', multipart.photo = '{{ files.front }}' }]
        submit.json = { image = '{{ files.front | base64 }}', url = '{{ files.front.url }}' }";
    let mut pair = Pair::start(Setup { flow: "vendors = ['a']", a, ..Setup::default() }).await;
    let (world, photo, why) = (&mut pair.world, noise(1_300_000), serde_json::json!({"reason": "so that it waits"}));
    world.a.answer(|request| async move { if request.index == 0 { Reply::status(200) } else { Reply::hang().await } });
    world.app.operator.post("/vendors/a/pause", why.clone()).await.expect(200);
    world.upload("work", &photo).await;
    world.app.kill();
    pair.other.operator.post("/vendors/a/resume", why).await.expect(200);

    let sent = world.a.await_requests(2).await;
    let content_at = sent[0].body.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
    assert!(sent[0].body[content_at..].starts_with(&[&photo[..], b"\r\n--"].concat()));
    assert!(sent[1].json()["image"] == STANDARD.encode(&photo));
    world.app.restart().await;
    let url = sent[1].json()["url"].as_str().unwrap().replace(&pair.other.url(), &world.app.url());
    assert!(download(&world.app.anonymous(), &url).await == Ok(photo.into()));
}

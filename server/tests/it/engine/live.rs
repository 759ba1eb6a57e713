use serde_json::{Value, json};

use super::Setup;
use crate::harness::Reply;

#[tokio::test]
async fn a_stream_sends_only_what_has_changed_and_adds_up_to_the_overview() {
    let top = "flows.idle = { vendors = ['b'], safe_to_repeat = true }";
    let setup = Setup { flow: "vendors = ['a']", a: "breaker = { consecutive = 2, open_for = '1h' }", top, b: "" };
    let world = setup.start().await;
    let mut live = world.app.viewer.live().await;
    let first = live.next().await.unwrap();
    live.next().await;
    assert_eq!(json!([live.changes[0]["flows"], live.changes[0]["vendors"]]), json!([[], []]));
    world.published(&world.submit(0).await).await;
    world.a.always(Reply::status(503));
    world.submit(1).await;

    // A fetched overview is one that the stream sends too, if no newer has been built by its next tick.
    let last_step = |overview: &Value| overview["flows"][0]["chart"][59]["at"].clone();
    loop {
        let (streamed, fetched) = (live.next().await.unwrap(), world.overview().await);
        let has_moved = last_step(&streamed) != last_step(&first) && streamed["vendors"][1]["breaker"] == "open";
        if streamed["at"] == fetched["at"] {
            assert_eq!(streamed, fetched);
            if has_moved {
                break;
            }
        }
    }
    let sent = live.changes.iter().flat_map(|change| [&change["flows"], &change["vendors"]]);
    for item in sent.flat_map(|list| list.as_array().unwrap()) {
        assert!(["work", "a"].contains(&item["name"].as_str().unwrap()), "{item}");
        assert!(item["chart"].as_array().unwrap().len() <= 2, "{item}");
    }

    world.app.reload_with(&world.config(Setup { top: &top.replace("idle", "new"), ..setup })).await;
    while live.next().await.unwrap()["flows"][0]["name"] != json!("new") {}
}

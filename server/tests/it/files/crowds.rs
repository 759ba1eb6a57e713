//! A node holds only so many files in memory while it sends them.

use futures_util::future::join_all;

use super::*;
use crate::engine::hold;
use crate::harness::Reply;

#[tokio::test]
async fn a_hanging_vendors_files_hold_up_no_others_and_all_get_through_in_the_end() {
    let a = &format!("{AS_BODY}\ntimeout = '5m'");
    let top = "flows.other = { vendors = ['b'], safe_to_repeat = true }";
    let world = Setup { flow: "vendors = ['a']", a, b: AS_BODY, top }.start().await;
    let (gate, photo) = (hold(&world.a, Reply::status(200)), noise(8 * MIB));
    join_all((0..6).map(|_| world.upload("work", &photo))).await;
    world.a.await_requests(3).await;
    world.app.await_state(&world.upload("other", &photo).await, "succeeded").await;
    assert_eq!((world.a.count(), world.list("state=queued").await.len()), (3, 3));

    gate.open();
    world.await_count("succeeded", 7).await;
    assert!(world.a.count() == 6 && world.a.requests().iter().all(|request| request.body == photo));
}

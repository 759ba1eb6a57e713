use super::*;

#[tokio::test]
async fn a_job_erases_a_customers_finished_cases_and_keeps_nothing_of_the_search() {
    let world = two_steps("").await;
    let mut ids = Vec::new();
    for name in ["Private Kim", "Lee", "Private Kim"] {
        world.b.always(Reply::status(if ids.len() == 2 { 401 } else { 200 }));
        let id = world.app.submit("work", json!({"name": name})).await;
        let step = id_of(&world.step_after(&id, if ids.len() == 2 { "review" } else { "succeeded" }).await);
        ids.push([id, step]);
    }
    let by_name = json!({"action": "erase", "filter": {"q": "Private Kim"}});
    let job = world.preview(by_name.clone()).await;
    assert_eq!(fields(&job, "count would_skip query"), json!([4, 2, null]));
    assert_eq!(world.run_job(&job, false).await, json!([2, 2]));
    assert!(world.skip_reason(&job, &ids[2][0]).await.contains("Another step of its case"));
    for (id, is_erased) in ids.concat().iter().zip([true, true, false, false, false, false]) {
        assert_eq!(world.is_erased(id).await, is_erased);
    }

    world.act(&ids[2][1], "cancel", json!({})).await.expect(200);
    assert_eq!(world.run_job(&world.preview(by_name).await, false).await, json!([2, 0]));
    assert_eq!(world.audit_of("action=erase").await.len(), 4);
    world.assert_nothing_private_is_stored().await;
    let job = world.preview(json!({"action": "erase", "ids": [ids[1][1]]})).await;
    world.run_job(&job, false).await;
    assert!(world.is_erased(&ids[1][0]).await);
}

use serde_json::json;

use super::*;
use crate::harness::Reply;
use crate::reports::{HOUR, MINUTE};

#[tokio::test]
async fn a_flow_whose_vendor_rejects_everything_is_failing_everywhere_until_its_results_are_good() {
    let world = Watched::start("", "", "").await;
    world.a.always(Reply::status(400));
    world.run(60).await;
    let overview = world.healths(["failing", "failing", "untested"]).await;
    assert_eq!((text(&overview["level"]), kinds(&overview)), ("down", vec!["failing"]));
    assert_eq!(overview["sentence"], "Work in work is failing.");
    assert_says(text(&leads(&overview)[0]["text"]), &["all of its latest 60 processes failed", "a rejected"]);
    assert_eq!(remedies(leads(&overview)[0]), ["switch_priority work"]);
    let metrics = world.stage.operator.request(reqwest::Method::GET, &(world.stage.folder.url() + "/metrics"));
    let metrics = crate::harness::Answer::to(metrics).await.expect(200).text;
    assert_says(
        &metrics,
        &[
            r#"seawall_flow_health{flow="work",health="failing"} 1"#,
            r#"seawall_vendor_health{vendor="b",health="untested"} 1"#,
            r#"seawall_condition{kind="failing",level="down",flow="work",vendor="a"} 1"#,
        ],
    );
    world.hear("failing", 1, 3 * SECOND).await;

    // A quiet night is no recovery.
    world.stage.pass(8 * HOUR).await;
    world.healths(["failing", "untested", "untested"]).await;
    world.look().await;
    assert_eq!(world.chat.count(), 1);

    world.a.always(Reply::status(200));
    world.run(11).await;
    assert_eq!(world.healths(["ok", "healthy", "untested"]).await["level"], "ok");
    assert_says(&world.hear("failing", 2, 10 * SECOND).await, &["have succeeded"]);
    assert_eq!(world.told(), ["failing"]);
}

#[tokio::test]
async fn reviews_count_as_failing_and_nine_results_or_fewer_than_half_do_not() {
    let world =
        Watched::start("vendors = ['a']\nsafe_to_repeat = false", "breaker = { consecutive = 99, min_calls = 99 }", "")
            .await;
    world.a.always(Reply::status(500));
    world.run(9).await;
    world.healths(["degraded", "degraded", "retired"]).await;
    world.run(1).await;
    let overview = world.healths(["failing", "degraded", "retired"]).await;
    assert_eq!(kinds(&overview), ["failing", "review"]);
    assert_says(text(&overview["sentence"]), &["1 more thing needs attention"]);

    world.a.always(Reply::status(200));
    world.stage.pass(MINUTE).await;
    world.run(10).await;
    world.healths(["failing", "healthy", "retired"]).await;
    world.run(1).await;
    assert_eq!(world.healths(["ok", "healthy", "retired"]).await["level"], "needs_person");
}

#[tokio::test]
async fn work_behind_a_rate_is_backed_up_to_the_last_few_and_each_knows_about_when_it_goes() {
    let world = Watched::start(ONLY_A, "rate = '1/s'", "").await;
    let ids = world.submit(86).await;
    world.stage.settle().await;
    let story = read(&world.stage.operator, &format!("/processes/{}", ids[40])).await["story"].take();
    assert_says(text(&story["next"]), &["in about 40 s"]);
    assert!(story["next_at"].is_string());

    world.wait(4).await;
    let overview = world.healths(["backed_up", "backed_up", "retired"]).await;
    assert_says(text(&leads(&overview)[0]["text"]), &["waiting in work", "the rate of a allows only 1 call a second"]);
    assert_eq!((text(&overview["level"]), &leads(&overview)[0]["vendor"]), ("degraded", &json!("a")));
    assert_says(&world.hear("backlog_growing", 1, 15 * SECOND).await, &["the rate of a"]);

    let queued = async || {
        named(&world.see("the present", |_| true).await, "flows", "work")["backlog"]["queued"].as_u64().unwrap()
    };
    for _ in 3..queued().await {
        world.stage.pass(2 * SECOND).await;
        world.stage.settle().await;
    }
    world.healths(["backed_up", "backed_up", "retired"]).await;
    world.wait(8).await;
    world.healths(["ok", "healthy", "retired"]).await;
    world.hear("backlog_growing", 2, 10 * SECOND).await;
    world.assert_told_once("backlog_growing", "/flows/work");
}

#[tokio::test]
async fn work_that_a_vendor_throttles_is_backed_up_for_that() {
    let world = Watched::start(ONLY_A, "", "").await;
    world.a.always(Reply::status(429).header("retry-after", "60"));
    world.submit(5).await;
    let overview = world.healths(["backed_up", "backed_up", "retired"]).await;
    assert_says(text(&named(&overview, "vendors", "a")["reason"]), &["a is throttling"]);
}

#[tokio::test]
async fn work_that_waits_for_a_paused_second_vendor_is_backed_up_with_the_button_that_resumes_it() {
    let world = Watched::start("", "", "").await;
    world.run(10).await;
    world.stage.act("/vendors/b/pause", json!({})).await;
    world.healths(["ok", "healthy", "paused"]).await;
    world.a.always(Reply::status(403));
    world.run(1).await;
    world.wait(3).await;
    let overview = world.healths(["backed_up", "healthy", "paused"]).await;
    assert_eq!(named(&overview, "flows", "work")["reason"], "1 process is waiting in work, because b is paused.");
    assert_eq!(
        (kinds(&overview), remedies(leads(&overview)[0])),
        (vec!["backlog_growing"], vec!["resume b".to_owned()])
    );
}

#[tokio::test]
async fn one_result_that_the_application_will_not_take_is_enough_to_show_it_down() {
    let world = Watched::start("", "", "").await;
    world.receiver.always(Reply::status(500));
    world.run(1).await;
    assert_says(&world.hear("receiver_down", 1, 5 * SECOND).await, &["not taking the results of work"]);
    assert_eq!(kinds(&world.healths(["down", "healthy", "untested"]).await), ["receiver_down"]);
    world.receiver.always(Reply::status(204));
    assert_says(&world.hear("receiver_down", 2, 15 * SECOND).await, &["is taking the results of work again"]);
    world.assert_told_once("receiver_down", "/flows/work");
}

#[tokio::test]
async fn a_stopped_vendor_leads_a_routine_review_and_every_trouble_is_counted() {
    let top =
        "[flows.pay]\nvendors = ['b']\nsafe_to_repeat = false\n[flows.refund]\nvendors = ['b']\nsafe_to_repeat = false";
    let world = Watched::start_with(Setup { a: TRIPS_AT_ONCE, top, ..Setup::default() }).await;
    for (flow, status) in [("pay", 200), ("pay", 200), ("pay", 500), ("refund", 500)] {
        world.b.always(Reply::status(status));
        world.stage.submit(flow, json!({})).await;
        world.stage.settle().await;
    }
    let overview = world.see("two reviews", |overview| items(&overview["attention"]).len() == 2).await;
    assert_eq!(overview["sentence"], "Work is flowing, but 2 processes need a person.");
    assert_eq!(leads(&overview)[0]["text"], "2 processes need a decision in pay and refund.");

    world.b.always(Reply::status(200));
    world.a.always(Reply::status(503));
    world.run(1).await;
    let overview = world.healths(["degraded", "stopped", "healthy"]).await;
    assert_eq!(overview["sentence"], "a is stopped. b has taken over work. 1 more thing needs attention.");
    assert_eq!(kinds(&overview), ["breaker_open", "review"]);
}

#[tokio::test]
async fn one_result_that_the_application_never_takes_among_others_does_not_show_it_down() {
    let world = Watched::start("stuck_after = '1d'", "", "").await;
    world.receiver.always(Reply::status(500));
    let poison = world.submit(1).await.remove(0);
    world.receiver.await_requests(1).await;
    world.receiver.answer(move |request| {
        std::future::ready(Reply::status(if request.json()["data"]["id"] == poison { 500 } else { 204 }))
    });
    world.stage.pass(SECOND / 10).await;
    world.run(1).await;
    world.see("a delivery", |overview| overview["flows"][0]["receiver"]["undelivered"] == 1).await;
    for tries in 3..16 {
        world.stage.pass(6 * MINUTE).await;
        world.receiver.await_requests(tries).await;
        assert_eq!(world.see("the present", |_| true).await["flows"][0]["health"], "ok");
    }
}

#[tokio::test]
async fn a_small_flow_that_always_fails_over_from_a_busy_vendor_is_degraded() {
    let top = "[flows.busy]\nvendors = ['a']\nsafe_to_repeat = true";
    let world = Watched::start_with(Setup { top, ..Setup::default() }).await;
    world.a.answer(|request| std::future::ready(Reply::status(if request.json()["busy"] == true { 200 } else { 403 })));
    for _ in 0..5 {
        world.run(1).await;
        for _ in 0..12 {
            world.stage.submit("busy", json!({"busy": true})).await;
        }
    }
    let overview = world.healths(["degraded", "healthy", "healthy"]).await;
    assert_says(
        text(&leads(&overview)[0]["text"]),
        &["all of its latest 5 processes needed a retry or another vendor"],
    );
    world.hear("retrying", 1, 30 * SECOND).await;
}

use serde_json::json;

use super::*;
use crate::harness::Reply;
use crate::reports::MINUTE;

const TIGHT: &str = "vendors = ['a']\nstuck_after = '10s'\nsla = { within = '10s' }";

#[tokio::test]
async fn a_flow_that_stands_still_is_one_alert_however_much_follows_from_it() {
    let world = Watched::start(TIGHT, "", "").await;
    world.stage.act("/vendors/a/pause", json!({})).await;
    world.submit(25).await;
    world.hear("no_vendor", 1, 0).await;
    for _ in 0..2 {
        world.stage.pass(20 * SECOND).await;
        world.look().await;
    }
    let overview = world.healths(["down", "paused", "retired"]).await;
    let all = Vec::from_iter(items(&overview["attention"]).iter().map(|item| text(&item["kind"])));
    assert_eq!(all, ["no_vendor", "backlog_growing", "sla_burning", "stuck", "paused"]);
    assert_eq!((kinds(&overview), remedies(leads(&overview)[0])), (vec!["no_vendor"], vec!["resume a".to_owned()]));

    world.stage.act("/vendors/a/resume", json!({})).await;
    world.run(1).await;
    world.hear("no_vendor", 2, 10 * SECOND).await;
    for _ in 0..3 {
        world.stage.pass(3 * MINUTE).await;
        world.look().await;
    }
    world.assert_told_once("no_vendor", "/flows/work");
    assert_eq!(world.told(), ["no_vendor"]);
    world.healths(["ok", "healthy", "retired"]).await;
}

#[tokio::test]
async fn flows_that_share_a_dead_application_are_one_alert() {
    let receiver = Mock::new();
    receiver.always(Reply::status(500));
    let flow = |name: &str| {
        let publish = format!("{{ url = '{}/{name}', secret = '{}' }}", receiver.url(), crate::engine::HOOK_SECRET);
        format!("[flows.{name}]\nvendors = ['a']\nsafe_to_repeat = true\npublish = {publish}\n")
    };
    let world = Watched::start_with(Setup { top: &["x", "y", "z"].map(flow).concat(), ..Setup::default() }).await;
    for flow in ["x", "y", "z"].repeat(3) {
        world.stage.submit(flow, json!({})).await;
    }
    let overview = world.see("three flows down", |overview| items(&overview["attention"]).len() == 3).await;
    assert_eq!(overview["sentence"], "Your application is not hearing the results of x, y and z.");
    world.hear("receiver_down", 1, 0).await;
    world.look().await;
    assert_eq!(world.told(), ["receiver_down"]);
}

#[tokio::test]
async fn quiet_minutes_after_every_process_missed_do_not_say_that_the_sla_is_met() {
    let world = Watched::start("vendors = ['a']\nsla = { within = '2s' }", "timeout = '1m'", "").await;
    let gate = crate::engine::hold(&world.a, Reply::status(200));
    world.submit(5).await;
    world.wait(3).await;
    gate.open();
    assert_says(&world.hear("sla_burning", 1, 0).await, &["all of its latest 5 processes missed it"]);
    for _ in 0..3 {
        world.stage.pass(4 * MINUTE).await;
        world.look().await;
    }
    assert_eq!(kinds(&world.healths(["degraded", "healthy", "retired"]).await), ["sla_burning"]);
    assert_eq!(world.chat.count(), 1);

    world.run(1).await;
    assert_says(&world.hear("sla_burning", 2, 10 * SECOND).await, &["has met its SLA since its last miss"]);
    world.assert_told_once("sla_burning", "/sla?flow=work");
}

#[tokio::test]
async fn a_review_is_told_once_and_its_decision_once() {
    let world = Watched::start("vendors = ['a']\nsafe_to_repeat = false", "", "").await;
    world.run(3).await;
    world.a.always(Reply::status(500));
    let id = world.submit(1).await.remove(0);
    assert_says(&world.hear("stuck", 1, 0).await, &["1 process needs a decision in work"]);
    world.stage.act(&format!("/processes/{id}/cancel"), json!({"force": true})).await;
    world.hear("stuck", 2, 10 * SECOND).await;
    world.assert_told_once("stuck", "/stuck?flow=work");
}

#[tokio::test]
async fn an_alert_left_open_from_yesterday_does_not_silence_todays_outage() {
    let world = Watched::start("vendors = ['a']\nretry = { attempts = 1 }", TRIPS_AT_ONCE, "").await;
    world.a.always(Reply::status(400));
    world.run(12).await;
    world.hear("failing", 1, 3 * SECOND).await;
    world.stage.pass(600 * MINUTE).await;
    world.a.always(Reply::status(503));
    world.run(1).await;
    assert_says(&world.hear("breaker_open", 1, 0).await, &["No other vendor can take work"]);
}

#[tokio::test]
async fn a_standby_that_takes_over_and_misses_the_sla_is_news() {
    let breaker = "breaker = { consecutive = 1, open_for = '1h' }";
    let world = Watched::start("retry = { attempts = 1 }\nsla = { within = '2s' }", breaker, "timeout = '1m'").await;
    world.a.always(Reply::status(503));
    world.run(1).await;
    assert_says(&world.hear("breaker_open", 1, 0).await, &["b has taken over work"]);
    let gate = crate::engine::hold(&world.b, Reply::status(200));
    world.submit(5).await;
    world.wait(3).await;
    gate.open();
    world.hear("sla_burning", 1, 0).await;
    assert_eq!(kinds(&world.healths(["degraded", "stopped", "healthy"]).await), ["breaker_open", "sla_burning"]);
}

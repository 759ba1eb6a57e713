use serde_json::json;

use super::*;
use crate::harness::Reply;
use crate::reports::MINUTE;

const PING: &str = "ping = { path = '/up', every = '1m' }";

fn pings(vendor: &Mock) -> usize {
    vendor.requests().iter().filter(|request| request.path == "/up").count()
}

fn answer(vendor: &Mock, pings: u16, calls: u16) {
    vendor.answer(move |request| std::future::ready(Reply::status(if request.path == "/up" { pings } else { calls })));
}

impl Watched {
    /// Moves the clock, and waits for the answer to the ping that `vendor` is then due.
    async fn ping(&self, vendor: &str, after: i64) -> Value {
        self.stage.pass(after).await;
        let overview = self
            .see("a ping", |overview| named(overview, "vendors", vendor)["ping"]["last_at"] == overview["at"])
            .await;
        named(&overview, "vendors", vendor).clone()
    }
}

#[tokio::test]
async fn a_standby_on_a_dead_port_is_untested_and_then_known_dead_by_its_ping() {
    let world = Watched::start("", "", PING).await;
    world.b.stop().await;
    world.run(1).await;
    assert_eq!(world.healths(["ok", "healthy", "untested"]).await["level"], "ok");
    assert_eq!(world.ping("b", MINUTE).await["health"], "untested");
    assert_eq!(world.ping("b", 10 * SECOND).await["breaker"], "closed");
    let overview = world.healths(["ok", "healthy", "failing"]).await;
    assert_eq!(overview["sentence"], "b, a standby, fails its pings.");
    assert_says(&world.hear("vendor_failing", 1, 5 * SECOND).await, &["b fails its pings: no connection"]);

    world.b.start();
    assert_eq!(world.ping("b", MINUTE).await["health"], "healthy");
    assert_says(&world.hear("vendor_failing", 2, 10 * SECOND).await, &["b is working again"]);
    assert_eq!((world.told(), world.b.requests()[0].method.as_str()), (vec!["vendor_failing".to_owned()], "GET"));
    let report = read(&world.stage.operator, "/vendors/b/report").await;
    assert_eq!([&report["total"]["outages"], &report["total"]["outage_ms"]], [1, 10 * SECOND]);
}

#[tokio::test]
async fn a_vendor_with_traffic_or_a_pause_gets_no_ping() {
    let world = Watched::start("", PING, PING).await;
    world.stage.act("/vendors/b/pause", json!({})).await;
    for _ in 0..6 {
        world.run(1).await;
        world.stage.pass(50 * SECOND).await;
    }
    world.ping("a", 10 * SECOND).await;
    assert_eq!([pings(&world.a), pings(&world.b)], [1, 0]);
}

#[tokio::test]
async fn a_ping_closes_the_breaker_of_a_vendor_that_has_recovered_and_the_flow_is_up_again() {
    let world =
        Watched::start(&format!("{ONLY_A}\nretry = {{ attempts = 1 }}"), &format!("{TRIPS_AT_ONCE}\n{PING}"), "").await;
    world.a.always(Reply::status(503));
    world.run(1).await;
    assert_eq!(world.ping_when_half_open().await["breaker"], "open");
    world.healths(["down", "stopped", "retired"]).await;
    world.a.always(Reply::status(200));
    assert_eq!(world.ping_when_half_open().await["breaker"], "closed");
    world.healths(["ok", "healthy", "retired"]).await;
    let report = read(&world.stage.operator, "/vendors/a/report").await;
    assert_eq!([&report["total"]["outages"], &report["total"]["outage_ms"]], [1, MINUTE]);
}

#[tokio::test]
async fn real_calls_outweigh_a_ping_that_is_wrong_either_way() {
    let world =
        Watched::start(&format!("{ONLY_A}\nretry = {{ attempts = 1 }}"), &format!("{TRIPS_AT_ONCE}\n{PING}"), "").await;
    answer(&world.a, 404, 200);
    world.stage.pass(0).await;
    world.ping("a", MINUTE).await;
    world.ping("a", 10 * SECOND).await;
    world.healths(["down", "failing", "retired"]).await;
    world.run(1).await;
    for _ in 0..3 {
        let vendor = world.ping("a", MINUTE).await;
        assert_eq!((text(&vendor["health"]), &vendor["ping"]["outweighed"]), ("healthy", &json!(true)));
    }

    // One failure of another kind does not bring the old one back into force.
    answer(&world.a, 502, 200);
    world.ping("a", MINUTE).await;
    answer(&world.a, 404, 200);
    assert_eq!(world.ping("a", 10 * SECOND).await["health"], "healthy");

    answer(&world.a, 200, 503);
    for breaker in ["closed", "half_open"] {
        world.run(1).await;
        assert_eq!(world.ping_when_half_open().await["breaker"], breaker);
    }
    world.healths(["down", "untested", "retired"]).await;
}

#[tokio::test]
async fn rules_judge_the_body_and_a_ping_leaves_out_headers_that_need_a_call() {
    let b = "headers = { Key = '{{ vars.key }}', Call = '{{ call_id }}' }\nvars = { key = 'k' }
ping = { path = '/up', every = '1m', rules = [{ when = 'body.up', then = 'succeeded' }] }";
    let world = Watched::start("", "", b).await;
    world.stage.pass(0).await;
    world.b.always(Reply::json(200, json!({"up": true})));
    assert_eq!(world.ping("b", MINUTE).await["health"], "healthy");
    let headers = &world.b.requests()[0].headers;
    assert_eq!((headers.contains_key("key"), headers.contains_key("call")), (true, false));
    world.b.always(Reply::json(200, json!({"up": false})));
    world.ping("b", MINUTE).await;
    assert_says(text(&world.ping("b", 10 * SECOND).await["reason"]), &["fails its pings", "no rule matches"]);
}

impl Watched {
    async fn ping_when_half_open(&self) -> Value {
        self.stage.pass(10 * SECOND).await;
        self.ping("a", 50 * SECOND).await
    }
}

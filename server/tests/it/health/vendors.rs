use serde_json::json;

use super::*;
use crate::engine::call_back;
use crate::harness::Reply;
use crate::reports::MINUTE;

#[tokio::test]
async fn a_vendor_that_fails_every_third_call_is_degraded_in_a_row_that_names_it() {
    let world = Watched::start("", "", "").await;
    world.a.answer(|request| std::future::ready(Reply::status(if request.index % 3 == 0 { 503 } else { 200 })));
    for _ in 0..20 {
        world.run(1).await;
    }
    let overview = world.healths(["degraded", "degraded", "untested"]).await;
    assert_eq!((text(&overview["level"]), kinds(&overview)), ("degraded", vec!["vendor_degraded"]));
    assert_says(text(&leads(&overview)[0]["text"]), &["a is unreliable", "ended in an error", "This affects work"]);
    world.hear("vendor_degraded", 1, 30 * SECOND).await;

    // A quiet minute shows nothing, and a quiet quarter of an hour leaves nothing to judge by.
    world.stage.pass(2 * MINUTE).await;
    world.healths(["degraded", "degraded", "untested"]).await;
    world.stage.pass(15 * MINUTE).await;
    let overview = world.healths(["ok", "untested", "untested"]).await;
    assert_eq!(overview["sentence"], "Nothing needs attention. No work has succeeded in the last 5 minutes.");
    assert_says(&world.hear("vendor_degraded", 2, 10 * SECOND).await, &["a is untested"]);
}

#[tokio::test]
async fn a_vendor_that_hangs_behind_a_small_pool_is_not_answering_and_gets_no_larger_pool() {
    let world = Watched::start("", "pool = { core = 2, max = 2 }\ntimeout = '10m'", "").await;
    world.run(4).await;
    world.a.answer(|_| Reply::hang());
    world.submit(30).await;
    for _ in 0..6 {
        world.wait(1).await;
        let overview = world.see("the present", |_| true).await;
        assert_eq!(named(&overview, "vendors", "a")["pool"]["suggestion"], json!(null));
    }
    let overview = world.healths(["backed_up", "failing", "untested"]).await;
    let [lead] = leads(&overview)[..] else { panic!("{:#}", overview["attention"]) };
    assert_eq!((text(&lead["title"]), text(&overview["sentence"])), ("Not answering", "a is not answering."));
    assert_says(text(&lead["text"]), &["no call has had a reply for 6 s", "28 processes are waiting"]);
    assert_eq!(remedies(lead), ["switch_priority work", "pause a"]);
    world.hear("vendor_failing", 1, 5 * SECOND).await;
    world.stage.pass(MINUTE).await;
    world.look().await;
    assert_eq!(world.told(), ["vendor_failing"]);
}

const CALLS_BACK: &str = "submit = { json = { to = '{{ callback_url }}' } }
callback = { verify = { scheme = 'url' }, rules = [{ when = 'body.ok', then = 'succeeded' }, { when = 'true', then = 'rejected' }] }";

impl Watched {
    /// The vendor takes `count` processes, and calls back about each a second later.
    async fn call_back(&self, count: usize, is_ok: bool) {
        self.a.forget_requests();
        self.run(count).await;
        self.wait(1).await;
        for request in self.a.requests().iter().filter(|request| request.method == "POST") {
            assert_eq!(call_back(text(&request.json()["to"]), json!({"ok": is_ok})).await, 200);
        }
    }
}

#[tokio::test]
async fn lost_callbacks_are_noticed_within_a_minute_however_many_arrived_before() {
    let poll =
        "poll = { after = '10s', every = '10s', path = '/ask', rules = [{ when = 'true', then = 'succeeded' }] }";
    let world = Watched::start(ONLY_A, &format!("{CALLS_BACK}\n{poll}"), "").await;
    for _ in 0..15 {
        world.call_back(10, true).await;
        world.stage.pass(MINUTE).await;
    }
    world.run(5).await;
    world.wait(10).await;
    let overview = world.see("lost callbacks", |overview| kinds(overview) == ["callbacks_lost"]).await;
    assert_eq!(overview["sentence"], "The callbacks of a are getting lost.");
    world.hear("callbacks_lost", 1, 0).await;
    world.call_back(10, true).await;
    assert_says(&world.hear("callbacks_lost", 2, 10 * SECOND).await, &["are arriving again"]);
}

#[tokio::test]
async fn answers_that_stop_are_noticed_within_a_minute_with_no_poll_to_find_them() {
    let world = Watched::start(ONLY_A, CALLS_BACK, "").await;
    world.call_back(20, true).await;
    world.run(4).await;
    world.stage.pass(10 * MINUTE).await;
    world.healths(["ok", "healthy", "retired"]).await;
    world.run(1).await;
    world.wait(30).await;
    let overview = world.healths(["degraded", "failing", "retired"]).await;
    assert_says(text(&leads(&overview)[0]["text"]), &["no answer has come", "usually takes 1 s", "5 processes wait"]);
}

#[tokio::test]
async fn a_vendor_that_accepts_everything_and_then_rejects_it_is_failing() {
    let world = Watched::start(ONLY_A, CALLS_BACK, "").await;
    world.call_back(12, false).await;
    world.healths(["failing", "failing", "retired"]).await;
}

#[tokio::test]
async fn a_vendor_that_has_never_answered_is_untested_and_last_nights_silence_is_not_held_against_the_morning() {
    let world = Watched::start(&format!("{ONLY_A}\nstuck_after = '1d'"), CALLS_BACK, "").await;
    let mut unanswered = world.submit(5).await;
    world.stage.settle().await;
    world.wait(30).await;
    let overview = world.healths(["ok", "untested", "retired"]).await;
    assert_eq!(named(&overview, "vendors", "a")["reason"], "It takes work, but has not answered any yet.");

    world.call_back(1, true).await;
    unanswered.extend(world.submit(5).await);
    world.stage.settle().await;
    for id in unanswered {
        world.stage.act(&format!("/processes/{id}/cancel"), json!({})).await;
    }
    world.stage.pass(600 * MINUTE).await;
    world.run(5).await;
    world.healths(["ok", "healthy", "retired"]).await;
}

#[tokio::test]
async fn calls_that_died_with_a_node_are_not_put_down_to_their_vendor() {
    let mut world = Setup { a: "timeout = '10m'", ..Setup::default() }.start().await;
    world.a.answer(|_| Reply::hang());
    world.submit_many(3).await;
    world.await_vendor("a", "a hang", |vendor| vendor["health"] == "failing").await;
    world.app.kill();
    world.app.restart().await;
    let vendor = world.await_vendor("a", "no blame", |vendor| vendor["health"] == "untested").await;
    assert_eq!(vendor["in_flight"], 3);
}

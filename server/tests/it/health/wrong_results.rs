use serde_json::json;

use super::*;

impl Watched {
    async fn check(&self, count: usize, agrees: bool) {
        let ids = self.submit(count).await;
        self.stage.settle().await;
        for id in ids {
            self.stage.act(&format!("/processes/{id}/spot-check"), json!({"agrees": agrees})).await;
        }
    }
}

#[tokio::test]
async fn a_vendor_that_spot_checks_find_clearly_worse_is_told_of_until_they_find_it_right_again() {
    let world = Watched::start("spot_check = 100", "", "").await;
    world.check(25, true).await;
    world.check(2, false).await;
    world.stage.pass(SECOND).await;
    assert_eq!(kinds(&world.see("the present", |_| true).await), [""; 0]);

    world.check(1, false).await;
    let told = world.hear("wrong_results", 1, SECOND).await;
    assert_says(&told, &["a is giving wrong results", "3 of its last 3", "0 of 25 before"]);
    let overview = world.see("the condition", |overview| kinds(overview) == ["wrong_results"]).await;
    assert_eq!(remedies(leads(&overview)[0]), ["switch_priority work", "pause a"]);
    let a = named(&overview, "vendors", "a");
    assert_eq!([&a["health"], &a["breaker"]], ["degraded", "closed"]);

    world.check(15, true).await;
    assert_says(&world.hear("wrong_results", 2, 60 * SECOND).await, &["no longer show a to be clearly worse"]);
    world.assert_told_once("wrong_results", "/vendors/a");
}

//! The times that a submission may set.

use serde_json::{Value, json};

use super::{HOUR, ahead, with_own_clock, work};
use crate::engine::{Setup, id_of};

#[tokio::test]
async fn a_time_that_does_not_fit_is_refused_with_the_cause_and_a_past_start_is_now() {
    let world = Setup::default().start().await;
    let soon = ahead(HOUR);
    for (times, code, naming) in [
        (json!({"not_before": ahead(401 * 24 * HOUR)}), "invalid", "400 days"),
        (json!({"expires_at": ahead(-1)}), "expired", "Nothing was stored"),
        (json!({"not_before": soon, "expires_at": soon}), "invalid", "later than `not_before`"),
        (json!({"not_before": "2999-12-25T09:00:00"}), "invalid", "with its zone"),
        (json!({"expires_at": "2999-12-25"}), "invalid", "with its zone"),
        (json!({"expires_at": 1_900_000_000}), "invalid", "expires_at"),
    ] {
        let answer = world.app.app.post("/processes", work(0, times)).await;
        answer.assert_problem(422, naming);
        assert_eq!(answer.body["code"], code);
    }
    assert!(world.list("").await.is_empty());

    let extremes =
        json!({"order_key": "k", "not_before": "0001-01-01T00:00:00Z", "expires_at": "9999-12-01T00:00:00Z"});
    for times in [json!({"not_before": ahead(-HOUR)}), json!({"not_before": null, "expires_at": null}), extremes] {
        let done = world.app.await_state(&world.submit_body(work(1, times)).await, "succeeded").await;
        assert!(!done["story"].to_string().contains("scheduled"), "{done}");
    }
}

#[tokio::test]
async fn an_idempotency_key_compares_both_times_as_instants_and_outlasts_the_expiry() {
    let world = with_own_clock(Setup::default()).await;
    let app = world.app.app.with_header("idempotency-key", "7731");
    let submit = async |times: Value| app.post("/processes", work(0, times)).await;
    let (begins, expires) = ("2020-12-25T00:00:00Z", ahead(HOUR));
    let id = id_of(&submit(json!({"not_before": begins, "expires_at": expires})).await.expect(202).body);
    for other in [
        json!({"not_before": begins}),
        json!({"expires_at": expires}),
        json!({"not_before": begins, "expires_at": ahead(2 * HOUR)}),
    ] {
        assert_eq!(submit(other).await.expect(422).body["code"], "key_reused");
    }
    world.app.set_clock_ahead(2 * HOUR);
    let same = json!({"not_before": "2020-12-25T09:00:00+09:00", "expires_at": expires});
    assert_eq!(submit(same.clone()).await.expect(200).body["id"], id);
    assert_eq!(world.app.app.post("/processes", work(0, same)).await.expect(422).body["code"], "expired");
}

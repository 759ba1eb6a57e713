//! SIGHUP on one node.

use serde_json::{Value, json};

use crate::engine::callbacks::CALLS_BACK;
use crate::engine::polling::{answer_polls, polled};
use crate::engine::{Setup, World, hold};
use crate::harness::{Client, Mock, Reply, eventually};

pub async fn system(admin: &Client) -> Value {
    admin.get("/system").await.expect(200).body
}

async fn await_attention(world: &World, kinds: &[&str]) {
    eventually("the attention list", async || (world.attention().await == kinds).then_some(())).await;
}

#[tokio::test]
async fn a_call_in_flight_ends_as_it_began_and_the_next_goes_by_the_new_config() {
    let a = "timeout = '5m'\nsecrets.key = 'the-first-password'\nheaders.Authorization = '{{ secrets.key }}'";
    let world = Setup { flow: "safe_to_repeat = false", a, ..Setup::default() }.start().await;
    let gate = hold(&world.a, Reply::status(200));
    let first = world.submit(0).await;
    world.a.await_requests(1).await;

    let a = a.replace("first", "second").replace("5m", "4m");
    world
        .app
        .reload_with(&world.config(Setup {
            flow: "safe_to_repeat = false\nvendors = ['b', 'a']",
            a: &a,
            ..Setup::default()
        }))
        .await;
    assert_eq!(world.app.await_state(&world.submit(1).await, "succeeded").await["vendor"], "b");
    gate.open();
    assert_eq!(world.app.await_state(&first, "succeeded").await["attempts"], 1);

    let changes = [
        "flows.work.vendors went from [a, b] to [b, a]",
        "vendors.a.timeout went from 5m to 4m",
        "vendors.a.secrets.key has a new value",
    ];
    let system = system(&world.app.user("ada", "admin").await).await;
    assert_eq!(json!([system["configs"][0]["number"], system["configs"][0]["changes"]]), json!([2, changes]));
    let node = &system["nodes"][0];
    assert_eq!(
        json!([node["state"], node["version"], node["notes"]]),
        json!(["running", env!("CARGO_PKG_VERSION"), []])
    );
    let audit = world.app.viewer.get("/audit?action=config").await.body;
    assert_eq!(audit["items"][0]["after"], changes.join("; "));
    assert_eq!(world.app.columns_with("-password").await, [""; 0]);
}

#[tokio::test]
async fn a_wrong_file_changes_nothing_and_the_dashboard_says_so_until_it_is_mended() {
    let world = Setup { a: CALLS_BACK, ..Setup::default() }.start().await;
    let (admin, right) =
        (world.app.user("ada", "admin").await, world.config(Setup { a: CALLS_BACK, ..Setup::default() }));
    world.app.await_state(&world.submit(0).await, "waiting").await;
    let wrong = [
        (right.clone() + "[flows", "not valid TOML"),
        (world.config(Setup { flow: "deadlin = '1m'", ..Setup::default() }), "did you mean `deadline`?"),
        (world.config(Setup { a: "secrets.key = { file = 'gone.key' }", ..Setup::default() }), "gone.key"),
        (right.replace("flows.work", "flows.renamed"), "flow work (1 open"),
    ];
    for (config, cause) in wrong {
        world.app.write_config(&config);
        assert!(!world.app.reload().await);
        eventually(cause, async || {
            system(&admin).await["nodes"][0]["notes"][0].as_str()?.contains(cause).then_some(())
        })
        .await;
        await_attention(&world, &["config_refused"]).await;
    }
    world.app.await_state(&world.submit(1).await, "waiting").await;
    world.app.reload_with(&format!("# Only a comment is new.\n{right}")).await;
    await_attention(&world, &[]).await;
    assert_eq!(system(&admin).await["configs"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_new_poll_rescues_what_already_waits_by_reload_or_by_restart() {
    for by_restart in [false, true] {
        let mut world = Setup { a: CALLS_BACK, ..Setup::default() }.start().await;
        answer_polls(&world, "done");
        world.submit_many(3).await;
        world.await_count("waiting", 3).await;
        let config = world.config(Setup { a: &polled("", "50ms"), ..Setup::default() });
        if by_restart {
            world.app.restart_with(&config).await
        } else {
            world.app.reload_with(&config).await
        }
        world.await_count("succeeded", 3).await;
    }
}

#[tokio::test]
async fn flows_come_and_go_and_no_request_is_refused_meanwhile() {
    let world = Setup::default().start().await;
    let reloads = async {
        for turn in 0..6 {
            let top = if turn % 2 == 0 { "" } else { "flows.more = { vendors = ['b'], safe_to_repeat = true }" };
            world.app.reload_with(&world.config(Setup { top, ..Setup::default() })).await;
        }
    };
    tokio::join!(reloads, world.submit_many(300));
    world.app.await_state(&world.app.submit("more", json!({})).await, "succeeded").await;
    world.await_count("succeeded", 301).await;
    assert_eq!(world.a.count(), 300);
    world.app.reload_with(&world.config(Setup::default())).await;
    world
        .app
        .app
        .post("/processes", json!({"flow": "more", "input": {}}))
        .await
        .assert_problem(422, "the flows are: work");
}

#[tokio::test]
async fn a_vendor_that_has_not_changed_keeps_its_token() {
    let tokens = Mock::new();
    tokens.always(Reply::json(200, json!({"access_token": "a-token-for-a-day", "expires_in": 86400})));
    let a = format!("headers.Authorization = 'Bearer {{{{ token }}}}'\ntoken = {{ base_url = '{}' }}", tokens.url());
    let world = Setup { a: &a, ..Setup::default() }.start().await;
    for (flow, a, fetched) in
        [("", a.clone(), 1), ("queue = 5", a.clone(), 1), ("queue = 5", a + "\ntimeout = '9s'", 2)]
    {
        world.app.reload_with(&world.config(Setup { flow, a: &a, ..Setup::default() })).await;
        world.app.await_state(&world.submit(0).await, "succeeded").await;
        assert_eq!(tokens.count(), fetched);
    }
}

#[tokio::test]
async fn another_port_or_database_waits_for_a_restart_and_the_rest_applies() {
    let world = Setup::default().start().await;
    let config = world.config(Setup { flow: "vendors = ['b']", ..Setup::default() });
    std::fs::write(
        world.app.path("seawall.toml"),
        format!("listen = '127.0.0.1:1'\ndatabase = 'sqlite://other.db'\n{config}"),
    )
    .unwrap();
    assert!(world.app.reload().await);
    assert_eq!(world.app.await_state(&world.submit(0).await, "succeeded").await["vendor"], "b");
    assert_eq!(world.overview().await["public_url"], world.app.url());
    world.app.write_config(&config);
    let admin = world.app.user("ada", "admin").await;
    eventually("the note", async || {
        system(&admin).await["nodes"][0]["notes"][0].as_str()?.ends_with("listen and database.").then_some(())
    })
    .await;
}

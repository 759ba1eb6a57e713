//! Finding entries in the audit log, and who can appear in it.

use serde_json::{Value, json};

use super::{items, read, sheet};
use crate::engine::{Setup, World, id_of};
use crate::harness::{PASSWORD, eventually};

async fn entries(world: &World, query: &str) -> Vec<Value> {
    items(&read(&world.app.viewer, &format!("/audit?{query}")).await["items"]).to_vec()
}

#[tokio::test]
async fn an_entry_is_found_in_any_case_and_by_its_reference_even_once_the_process_is_deleted() {
    let world = Setup { top: "retention = '1s'", flow: "vendors = ['a']", ..Setup::default() }.start().await;
    let (élodie, because) = (world.app.user("Élodie", "operator").await, json!({"reason": "asked"}));
    élodie.post("/vendors/a/pause", because.clone()).await.expect(200);
    let mut ids = Vec::new();
    for reference in ["ORD-1001", "ORD-10011", "ord-1001"] {
        let body = json!({"flow": "work", "input": {}, "reference": reference});
        ids.push(id_of(&world.app.app.post("/processes", body).await.expect(202).body));
        élodie.post(&format!("/processes/{}/cancel", ids.last().unwrap()), because.clone()).await.expect(200);
    }
    eventually("retention", async || world.list("").await.is_empty().then_some(())).await;

    for (query, count) in
        [("actor=élodie", 4), ("actor=ÉLODIE%20", 4), ("actor=élo", 0), ("target=éLODIE", 1), ("target=A", 1)]
    {
        assert_eq!(entries(&world, query).await.len(), count, "{query}");
    }
    let page = read(&world.app.viewer, "/audit?target=Ord-1001&limit=1").await;
    let rest = entries(&world, &format!("target=Ord-1001&cursor={}", page["next"].as_str().unwrap())).await;
    assert_eq!((&page["items"][0]["target"], &rest[0]["target"], rest.len()), (&json!(ids[2]), &json!(ids[0]), 1));
    assert_eq!(entries(&world, &format!("target={}", ids[0].to_uppercase())).await[0]["reference"], "ORD-1001");
    let rows = sheet(&world.app.viewer, "/audit.csv?target=ord-10011").await;
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["reference"])), ["ORD-10011"]);
}

#[tokio::test]
async fn no_user_or_key_takes_the_name_of_the_service() {
    let world = Setup::default().start().await;
    let admin = world.app.user("root", "admin").await;
    for name in ["Seawall", "seawall", " SEAWALL ", "Ｓｅａｗａｌｌ", "Seawall."] {
        let user = json!({"reason": "new", "name": name, "role": "operator", "password": PASSWORD});
        admin.post("/users", user).await.assert_problem(422, "does by itself");
        let key = json!({"reason": "new", "name": name, "role": "operator", "flows": []});
        admin.post("/keys", key).await.assert_problem(422, "does by itself");
    }
    world.app.cli(&["key", "add", "Seawall", "--role", "app"]).await.assert_refused("does by itself");
    world.app.cli(&["key", "add", "seawall-monitor", "--role", "viewer"]).await.ok();
}

#[tokio::test]
async fn a_change_to_what_is_so_already_claims_nothing() {
    let world = Setup::default().start().await;
    let kim = world.app.user("kim", "viewer").await;
    for command in [&["user", "role", "kim", "viewer"][..], &["user", "enable", "kim"]] {
        assert!(world.app.cli(command).await.ok().contains("Nothing was changed"), "{command:?}");
    }
    kim.get("/overview").await.expect(200);
    assert_eq!(entries(&world, "target=kim").await.len(), 1);
}

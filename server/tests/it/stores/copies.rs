//! A released store's send-again copies are erased with their originals.

use seawall::ids::parse_process_id;
use seawall::store::{Sql, format, lineage};
use serde_json::json;

use super::Released;
use crate::harness::TestDatabase;

#[tokio::test]
async fn erasing_either_of_a_process_and_its_copy_erases_both_and_no_other() {
    for asked in ["rejected", "copy"] {
        let (released, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
        let app = released.serve(folder).await;
        let path = |name| format!("/processes/{}", released.id(name));
        app.operator.post(&(path(asked) + "/erase"), json!({"reason": "the customer asked"})).await.expect(200);
        for (name, is_erased) in [("rejected", true), ("copy", true), ("failed-over", false)] {
            let process = app.operator.get(&path(name)).await.expect(200).body;
            let found = (process["erased"].is_object(), process["input"].is_null());
            assert_eq!(found, (is_erased, is_erased), "{name}, after erasing {asked}: {process}");
        }
    }
}

#[tokio::test]
async fn a_copy_of_a_copy_goes_back_to_the_first_process() {
    let (released, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
    let [first, second] = ["rejected", "copy"].map(|name| parse_process_id(released.id(name)).unwrap());
    let (db, third) = (folder.db().await, second + 1);
    let mut tx = db.write().await.unwrap();
    let insert = Sql::new("INSERT INTO resends VALUES ($1, $2, 0, 'mina', 'the customer rang')");
    tx.execute(insert.bind((second, third))).await.unwrap();
    tx.commit().await.unwrap();

    format::upgrade(&db).await.unwrap();
    let all = [first, second, third];
    let relatives = lineage::relatives(&mut db.read().await.unwrap(), &all).await.unwrap();
    assert_eq!(Vec::from_iter(relatives.into_values()), [all; 3]);
}

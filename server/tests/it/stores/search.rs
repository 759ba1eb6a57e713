//! The upgrade builds the search index anew.

use std::collections::BTreeSet;

use seawall::store::{Db, Sql, format, processes, terms};
use serde_json::json;

use super::Released;
use crate::desk::items;
use crate::engine::id_of;
use crate::harness::TestDatabase;
use crate::traffic::pair;

async fn execute(db: &Db, sql: Sql) {
    let mut tx = db.write().await.unwrap();
    assert!(tx.execute(sql).await.unwrap() > 0);
    tx.commit().await.unwrap();
}

#[tokio::test]
async fn a_released_store_is_searched_by_todays_rules_and_a_row_repaired_later_too() {
    let (released, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
    let (db, paid) = (folder.db().await, seawall::ids::parse_process_id(released.id("paid")).unwrap());
    execute(&db, Sql::new("UPDATE processes SET data = substr(data, 2) WHERE id = $1").bind(paid)).await;
    let app = released.serve(folder).await;
    let matches = async |text: &str| {
        let page = app.viewer.get(&format!("/processes?q={text}")).await.expect(200).body;
        json!(Vec::from_iter(page["items"].as_array().unwrap().iter().map(|item| [&item["reference"], &item["match"]])))
    };
    assert_eq!(matches("(415)555-0100").await, json!([["failed-over", "exact"]]));
    assert_eq!(matches("0100").await, json!([["failed-over", "loose"]]));
    assert_eq!(matches("REF-BY-REF").await, json!([["by-ref", "exact"]]));
    assert_eq!(matches("letter2").await, json!([["letter-2", "loose"]]));
    assert_eq!(matches("00004155550100").await, json!([]));

    app.viewer.get(&format!("/processes/{}", released.id("paid"))).await.expect(409);
    crate::harness::eventually("the process to be set aside", async || {
        let aside = Sql::new("SELECT 1 FROM processes WHERE state = 'set_aside'");
        db.read().await.unwrap().fetch_optional(aside).await.unwrap().map(drop)
    })
    .await;
    execute(&db, Sql::new("UPDATE processes SET data = '{' || data WHERE id = $1").bind(paid)).await;
    app.cli(&["recount"]).await.ok();
    assert_eq!(matches("paid").await, json!([["paid", "exact"]]));
}

#[tokio::test]
async fn a_released_store_is_filtered_by_reference_label_and_reason() {
    let (released, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
    let app = released.serve(folder).await;
    let all = items(&app.viewer.get("/processes?open=false&limit=500").await.expect(200).body);
    for field in ["reference", "label", "reason"] {
        let values = BTreeSet::from_iter(all.iter().filter_map(|process| process[field].as_str()));
        assert!(!values.is_empty(), "no {field}");
        for value in values {
            let found = items(&app.viewer.get(&format!("/processes?open=false&{}", pair(field, value))).await.body);
            let expected = all.iter().filter(|process| process[field] == value);
            assert_eq!(Vec::from_iter(found.iter().map(id_of)), Vec::from_iter(expected.map(id_of)), "{field} {value}");
        }
    }
}

/// Retention deletes the terms that it computes, so any other would stay for ever.
#[tokio::test]
async fn the_upgrade_leaves_just_todays_terms_over_many_pages_and_large_values() {
    let (_, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
    let db = folder.db().await;
    let copies = "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 2500)
                  INSERT INTO processes (id, flow, state, vendor, data)
                  SELECT n, flow, state, vendor, data FROM processes, copies WHERE flow = 'quick-check'";
    execute(&db, Sql::new(copies)).await;
    let values = r#"INSERT INTO inputs (process, input, search_values)
                    SELECT id, '{}', '["010-5550-' || (id + 1000) || '", "' || CASE WHEN id % 400 = 0 THEN $1 ELSE 'é' END || '"]'
                    FROM processes WHERE id <= 2500"#;
    execute(&db, Sql::new(values).bind(" ".repeat(600_000) + "x")).await;
    format::upgrade(&db).await.unwrap();

    let (tx, mut expected) = (&mut db.read().await.unwrap(), BTreeSet::new());
    let select = "SELECT id, (SELECT search_values FROM inputs WHERE process = id) FROM processes";
    for row in tx.fetch(Sql::new(select)).await.unwrap() {
        let process = processes::get(tx, row.get(0).unwrap()).await.unwrap().unwrap();
        let terms = terms::of_process(&process, &row.json::<Vec<String>>(1).unwrap_or_default());
        expected.extend(terms.into_iter().map(|term| (term.text, process.id, term.country)));
    }
    let rows = tx.fetch(Sql::new("SELECT term, process, country FROM terms")).await.unwrap();
    let stored =
        BTreeSet::from_iter(rows.iter().map(|row| (row.lossy_text(0), row.get(1).unwrap(), row.get(2).unwrap())));
    assert!(expected.len() > 12_500);
    assert_eq!(stored.symmetric_difference(&expected).next(), None);
}

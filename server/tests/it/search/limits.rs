use futures_util::future::join_all;
use seawall::store::Sql;
use serde_json::{Value, json};

use super::{Found, desk};
use crate::engine::Setup;
use crate::harness::eventually;

#[tokio::test]
async fn a_long_value_is_compared_whole() {
    let world = desk().await;
    let long = |end: &str| format!("{}{end}", "김".repeat(1_000));
    let (one, two) =
        (world.order("a", json!({"name": long("é1")})).await, world.order("b", json!({"name": long("é2")})).await);
    assert_eq!(world.search(&long("É1")).await, Found::opening(&one));
    assert_eq!(world.search(&long("e2")).await, Found::loosely(&two));
    assert_eq!(world.search(&long("")).await, Found::default());
}

#[tokio::test]
async fn a_long_list_crowds_out_no_other_value_and_its_cut_is_logged() {
    let world = Setup { flow: "search = ['input.seats', 'input.to']", ..Setup::default() }.start().await;
    let input = |seats| json!({"seats": Vec::from_iter((1..=seats).map(|n| format!("S{n}"))), "to": "010-5550-1234"});
    let fits = world.order("a", input(255)).await;
    assert_eq!(world.search("S255").await, Found::opening(&fits));

    let (cut, cut_too) = (world.order("b", input(300)).await, world.order("c", input(256)).await);
    assert_eq!(world.search("+821055501234").await.exact, [&*cut_too, &cut, &fits]);
    assert_eq!(world.search("S256").await, Found::default());

    let logs = world.app.logs();
    let warnings = logs.lines().filter(|line| line.contains("over 256 `search` values"));
    let warnings = warnings.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let named = Value::from_iter(warnings.map(|warning| json!([warning["process"], warning["left_out"]])));
    assert_eq!(named, json!([[cut, 45], [cut_too, 1]]));
}

#[tokio::test]
async fn retention_deletes_every_term_of_more_values_than_one_sweep_takes() {
    let world = Setup { top: "retention = '1s'", flow: "search = ['input.all']", ..Setup::default() }.start().await;
    let values = (0..300).map(|n| if n % 10 == 0 { format!("+82 10 5550 {n:04}") } else { format!("Zoë {n}") });
    let input = json!({"all": Vec::from_iter(values)});
    join_all((0..80).map(|_| world.order("ORD-1", input.clone()))).await;

    let db = world.app.db().await;
    eventually("the index to be empty", async || {
        let left = db.read().await.unwrap().fetch_optional(Sql::new("SELECT 1 FROM terms LIMIT 1")).await.unwrap();
        left.is_none().then_some(())
    })
    .await;
    assert!(world.list("").await.is_empty());
}

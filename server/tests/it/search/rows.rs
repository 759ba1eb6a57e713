//! What tells the rows of a list apart.

use serde_json::json;

use crate::engine::{Setup, hold, id_of};
use crate::harness::Reply;

#[tokio::test]
async fn a_row_has_the_shown_fields_and_nothing_else_of_the_input_and_a_copy_names_its_original() {
    let flow = "search = ['input.name']\nshow = { Town = 'input.town', By = 'result.by' }";
    let world = Setup { flow, ..Setup::default() }.start().await;
    let reply = hold(&world.a, Reply::json(200, json!({"by": "a"})));
    let first = world.order("a", json!({"name": "Kim", "town": "Busan", "card": "4242-hidden"})).await;
    let town = json!({"label": "Town", "value": "Busan"});
    assert_eq!(world.search_page("kim", "").await["items"][0]["shown"], json!([town]));
    reply.open();
    world.published(&first).await;
    world.order("b", json!({"name": "Kim", "town": "서".repeat(100)})).await;
    let copy = id_of(&world.act(&first, "send-again", json!({})).await.expect(202).body);

    let page = world.search_page("kim", "").await;
    let rows = page["items"].as_array().unwrap();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["sent_again_from"].as_str())), [Some(&*first), None, None]);
    assert_eq!((id_of(&rows[0]), &rows[0]["shown"][0]), (copy, &town));
    assert_eq!(rows[1]["shown"][0]["value"], format!("{}…", "서".repeat(66)));
    assert_eq!(rows[2]["shown"], json!([town, {"label": "By", "value": "a"}]));
    assert!(!page.to_string().contains("4242-hidden") && !page.to_string().contains("Kim"));

    world.app.app.get("/processes?q=kim").await.expect(403);
    assert!(world.receiver.requests().iter().all(|request| !request.json().to_string().contains("Busan")));
}

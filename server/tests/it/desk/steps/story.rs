//! A case as staff see it.

use super::*;
use crate::engine::{entries_of, id_of};
use crate::reports::ms;

async fn three_steps() -> World {
    let flow = "search = ['input.found.name', 'input.phone']
        next = [{ when = 'true', flow = 'second', input = { list = 'EU' } }]";
    let top = "flows.second.next = [{ when = 'true', flow = 'third' }]\nflows.third.review_when = 'true'";
    chain(Setup { flow, top, ..Setup::default() }).await.0
}

impl World {
    async fn case_at_third_step(&self) -> [String; 3] {
        let input = json!({"says": "clear", "found": {"name": "Kim Min-ji"}, "phone": "+821055500100"});
        let first = self.submit_body(json!({"flow": "work", "reference": "r1", "input": input})).await;
        let second = id_of(&self.step_after(&first, "succeeded").await);
        let third = id_of(&self.step_after(&second, "review").await);
        [first, second, third]
    }
}

#[tokio::test]
async fn every_step_tells_the_same_story() {
    let world = three_steps().await;
    let ids = world.case_at_third_step().await;
    for id in &ids {
        let steps = world.case(id).await["steps"].clone();
        assert_eq!(items(&steps).iter().map(id_of).collect::<Vec<_>>(), ids);
        assert_eq!(
            fields(&steps, "sentence finished_at"),
            json!(["The case is at third, which waits for a person.", null])
        );
    }
    let last = world.act(&ids[2], "confirm", json!({})).await.expect(200).body;
    let (first, steps) = (world.app.process(&ids[0]).await, world.case(&ids[0]).await["steps"].clone());
    assert_eq!(steps["sentence"], "The case ended at third, which succeeded.");
    assert_eq!(steps["total_ms"], ms(&last["finished_at"]) - ms(&first["created_at"]));
    assert_eq!([&steps["items"][0]["label"], &steps["items"][2]["decided_by"]], ["clear", "operator"]);
    assert!(entries_of(&first, "next_step")[0].to_string().contains(&ids[1]));
    assert!(entries_of(&last, "accepted")[0].to_string().contains(&ids[1]));

    let alone = world.app.submit("third", json!({})).await;
    assert_eq!(world.case(&alone).await["steps"], Value::Null);
}

#[tokio::test]
async fn a_search_finds_each_case_once_where_it_is_now() {
    let world = three_steps().await;
    let (older, newer) = (world.case_at_third_step().await, world.case_at_third_step().await);
    for text in ["r1", "Kim Min-ji", "kimminji", "010-5550-0100", "0100"] {
        assert_eq!(world.list(&format!("q={text}")).await, [newer[2].as_str(), &older[2]], "{text}");
    }
    assert_eq!(world.list("q=r1&flow=work").await, [newer[0].as_str(), &older[0]]);
    assert_eq!(world.list(&format!("q={}", older[1])).await, [older[1].as_str()]);
    let began = world.app.process(&newer[0]).await["created_at"].clone();
    let until = seawall_api::Time(ms(&began) + 1);
    assert!(world.list(&format!("q=r1&to={until}")).await.contains(&newer[0]), "its last step is out of the range");
    for id in &newer {
        let related = world.case(id).await["related"].clone();
        assert_eq!(related.as_array().unwrap().iter().map(id_of).collect::<Vec<_>>(), [older[2].as_str()]);
    }
}

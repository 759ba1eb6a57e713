//! What is an exact match, what is a loose one, and what is none.

use serde_json::json;

use super::{Found, desk};

#[tokio::test]
async fn a_number_that_only_resembles_a_stored_one_finds_nothing() {
    let world = desk().await;
    for number in ["00001234567", "1055501234", "12-345", "77 88"] {
        world.order(number, json!({"order": number})).await;
    }
    world.order("020-7946-0958", json!({})).await;
    world.order("2024-001-15", json!({})).await;
    world.order("by-phone", json!({"to": "+821077770000"})).await;
    world.order("zoe", json!({"name": "ごとう"})).await;
    let padded = ["00000234567", "0001234567", "1234567"];
    let phones = ["010-5550-1234", "+821055501234", "+442079460958", "+811077770000", "010-7777-0001", "7777-0000"];
    let parted = ["123-45", "12345", "7788", "2024-0011-5", "202400115", "02079460958"];
    for text in padded.into_iter().chain(phones).chain(parted).chain(["0958", "ことう", "zo", "-"]) {
        assert_eq!(world.search(text).await, Found::default(), "{text}");
    }
}

#[tokio::test]
async fn every_form_of_a_phone_number_opens_its_process() {
    let world = desk().await;
    let korean = ["+821055501234", "010-5550-1234", "01055501234", "+82 (0)10 5550 1234", "+82 010-5550-1234"];
    let pasted = ["\u{202a}+82 10‑5550‑1234\u{202c}", "０１０.５５５０.１２３４", "821055501234", "0082-10-5550-1234"];
    for (stored, typed) in [
        ("+821055501234", [&korean[..], &pasted].concat()),
        ("010-5550-9999", vec!["+821055509999", "01055509999", "821055509999"]),
        ("821055508888", vec!["+82 10 5550 8888", "010-5550-8888"]),
        ("+14155550100", vec!["(415) 555-0100", "4155550100", "1-415-555-0100", "tel:+1-415-555-0100"]),
        ("2125550199", vec!["+12125550199", "212.555.0199"]),
        ("+390612345678", vec!["06 1234 5678"]),
        ("+34612345678", vec!["612 345 678"]),
        ("+79123456789", vec!["8 (912) 345-67-89"]),
    ] {
        let id = world.order("order", json!({"to": stored})).await;
        for text in typed {
            assert_eq!(world.search(text).await, Found::opening(&id), "{text}");
            assert_eq!(world.bulk_count(text).await, 1, "{text}");
        }
    }
}

#[tokio::test]
async fn a_loose_match_is_marked_and_is_neither_opened_nor_acted_on() {
    let world = desk().await;
    for (reference, input, typed) in [
        ("ORD-1001", json!({}), &["ORD1001", "ord_1001", "ＯＲＤ 1001"][..]),
        ("a", json!({"to": "+821055501234"}), &["1234", "１２３４", "1055501234"]),
        ("b", json!({"name": "Kim Min-jun"}), &["Kim Minjun", "kim min jun", "Minjun Kim", "Min-jun, Kim"]),
        ("c", json!({"name": "José Núñez"}), &["jose nunez", "NUNEZ, Jose"]),
        ("d", json!({"name": "Đặng Søren O’Łęk"}), &["dang soren o'lek"]),
        ("e", json!({"name": "김민준"}), &["민준 김"]),
        ("f", json!({"name": "ゴトウ"}), &["ごとう"]),
        ("g", json!({"name": "Li Nan"}), &["Lin An", "linan"]),
        ("h", json!({"order": "2024-001-15"}), &["202400115", "2024/001/15"]),
    ] {
        let id = world.order(reference, input).await;
        for text in typed {
            assert_eq!(world.search(text).await, Found::loosely(&id), "{text}");
            assert_eq!(world.search_with(text, "loose=false").await, Found::default(), "{text}");
            assert_eq!(world.bulk_count(text).await, 0, "{text}");
        }
    }
    let widened = json!({"action": "cancel", "filter": {"q": "1234", "loose": true}});
    world.app.operator.post("/bulk", widened).await.assert_problem(422, "only exact matches");
}

#[tokio::test]
async fn case_width_composition_and_spaces_are_exact() {
    let world = desk().await;
    let id = world.order("#Straße-5", json!({"name": "김민준 José", "order": "0123456789"})).await;
    for text in ["STRASSE–5", " ｓｔｒａｓｓｅ - ５ ", "\u{1100}\u{1175}\u{11b7} 민준 JOSE\u{301}", "#0123456789"]
    {
        assert_eq!(world.search(text).await, Found::opening(&id), "{text}");
    }
}

#[tokio::test]
async fn an_exact_match_wins_whatever_the_other_filters_leave_of_it() {
    let world = desk().await;
    let exact = world.order("ORD1001", json!({})).await;
    world.app.await_state(&exact, "succeeded").await;
    world.app.operator.post("/vendors/a/pause", json!({"reason": "so that work waits"})).await.expect(200);
    world.app.operator.post("/vendors/b/pause", json!({"reason": "so that work waits"})).await.expect(200);
    let loose = world.order("ORD-1001", json!({})).await;

    assert_eq!(world.search("ord1001").await, Found::opening(&exact));
    assert_eq!(world.search_page("ord1001", "").await["search"]["has_loose"], true);
    assert_eq!(world.search_page("ord1001", "state=queued").await["items"], json!([]));
    assert_eq!(
        world.search_with("ord1001", "loose=true").await,
        Found { loose: vec![loose], ..Found::opening(&exact) }
    );
    assert_eq!(world.bulk_count("ord1001").await, 1);

    world.order("1055501234x", json!({"to": "010-5550-1234"})).await;
    let numbered = world.order("1055501234", json!({})).await;
    assert_eq!(world.search("1055501234").await, Found::opening(&numbered));
}

#[tokio::test]
async fn what_may_as_well_mean_another_customer_is_listed_and_not_opened() {
    let world = desk().await;
    let id = world.order("1234", json!({"name": "Jose Nunez", "to": "010-7777-1234"})).await;
    let numbered = world.order("4155550100", json!({})).await;
    assert_eq!(world.search("1234").await, Found::opening(&id), "its own phone is no rival");
    let other = world.order("x", json!({"name": "José Núñez", "to": "010-5550-1234"})).await;
    let phoned = world.order("y", json!({"to": "+14155550100"})).await;

    for (text, exact, loose) in [("1234", &id, &other), ("jose nunez", &id, &other), ("4155550100", &numbered, &phoned)]
    {
        let listed = || Found { opens: None, ..Found::opening(exact) };
        assert_eq!(world.search(text).await, listed(), "{text}");
        assert_eq!(world.search_with(text, "loose=true").await, Found { loose: vec![loose.clone()], ..listed() });
        assert_eq!(world.bulk_count(text).await, 1, "{text}");
    }
    assert_eq!(world.search("#1234").await, Found::opening(&id));
    assert_eq!(world.search("(415) 555-0100").await, Found::opening(&phoned));
    for id in [id, numbered, phoned] {
        assert_eq!(world.app.viewer.get(&format!("/processes/{id}/case")).await.body["related"], json!([]));
    }
}

#[tokio::test]
async fn loose_matches_page_on_through_all_their_spellings() {
    let world = desk().await;
    let mut ids = Vec::new();
    for reference in ["ORD-7", "ord_7", "ORD-7", "O.R.D.7", "ord_7"] {
        ids.insert(0, world.order(reference, json!({})).await);
    }
    world.order("ORD-77", json!({})).await;
    let (mut paged, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(after) = cursor {
        let more = format!("limit=2&cursor={after}");
        paged.extend(world.search_with("ord7", &more).await.loose);
        cursor = world.search_page("ord7", &more).await["next"].as_str().map(str::to_owned);
    }
    assert_eq!(paged, ids);
}

use serde_json::json;

use crate::engine::Setup;
use crate::harness::Folder;

#[tokio::test]
async fn a_mistake_in_what_a_flow_gives_the_desk_is_named() {
    for (line, remedy) in [
        (r#"link = "javascript:alert({{ id }})""#, "start the URL with https://"),
        (r#"link = "{{ input.url }}""#, "start the URL with https://"),
        (r#"link = "https://shop.example{{ input.order }}""#, "host is never templated"),
        (r#"link = "https://kim:pw@shop.example/{{ id }}""#, "remove the user"),
        (r#"link = "https://shop.example/{{ secrets.token }}""#, "only requests see secrets"),
        (r#"show = ["inptu.name"]"#, "did you mean `input`?"),
        (r#"review_when = "reslt.score < 0.9""#, "did you mean `result`?"),
        (r#"review_when = "result.score <""#, "`result.score <` is not a valid expression"),
        (r#"review_when = "result.name | lowr == 'x'""#, "there is no filter `lowr`"),
        (r#"verdicts = [{ label = "Forged", state = "cancelled" }]"#, "verdicts[0].state"),
        ("spot_check = 101", "spot_check"),
        ("retention = 'soon'", "retention"),
        (r#"verdicts = [{ label = " ", state = "failed" }]"#, "write a label"),
        (r#"verdicts = [{ label = "No", state = "failed" }, { label = "No", state = "failed" }]"#, "listed twice"),
    ] {
        let config = format!(
            "vendors.a = {{ base_url = 'http://127.0.0.1:9', submit = {{ path = '/' }} }}\n\
             [flows.work]\nvendors = ['a']\nsafe_to_repeat = true\n{line}"
        );
        Folder::new(&config).cli(&["check"]).await.assert_refused(remedy);
    }
}

#[tokio::test]
async fn show_and_link_have_short_forms() {
    let flow = "show = ['input.order_no']\nlink = 'https://shop.example/?p={{ id }}'";
    let world = Setup { flow, ..Setup::default() }.start().await;
    let id = world.app.submit("work", json!({"order_no": 17})).await;
    let case = world.case(&id).await;
    assert_eq!(case["shown"], json!([{"label": "Order no", "value": "17"}]));
    assert_eq!(case["link"]["value"], format!("https://shop.example/?p={id}"));
}

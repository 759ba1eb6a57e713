//! Files in `check` and `try`.

use super::noise;
use crate::harness::{Folder, Mock};

fn with_vendor(base_url: &str, lines: &str) -> Folder {
    let flow = "flows.work = { vendors = ['a'], safe_to_repeat = true }";
    Folder::on_sqlite(&format!("{flow}\n[vendors.a]\nbase_url = '{base_url}'\n{lines}")).file("input.json", "{}")
}

#[tokio::test]
async fn a_mistake_about_files_is_named() {
    for (lines, remedy) in [
        ("submit.json.n = '{{ files.front.szie }}'", "a file has no `szie`; did you mean `size`?"),
        ("submit.body = '{{ file.front }}'", "did you mean `files`?"),
        (
            "submit.path = '/'\nping = { every = '1m', body = '{{ files.front }}' }",
            "only the requests of `submit` and `prepare` see it",
        ),
        ("submit.rules = [{ when = 'files.front', then = 'succeeded' }]", "only the requests of `submit`"),
    ] {
        with_vendor("http://127.0.0.1:9", lines).cli(&["check"]).await.assert_refused(remedy);
    }
}

#[tokio::test]
async fn check_says_when_a_vendor_could_not_fetch_them() {
    for url in ["files.front.url", "files['id-front'].url", "files | items | map('last') | map(attribute='url') | list"]
    {
        let folder = with_vendor("https://vendor.example", &format!("submit.json.url = \"{{{{ {url} }}}}\""));
        let output = folder.cli(&["check"]).await;
        assert!(format!("{output:?}").contains("cannot fetch files from"), "{url}: {output:?}");
    }
}

#[tokio::test]
async fn try_takes_files_and_sends_them_but_prints_no_content() {
    let (vendor, photo) = (Mock::new(), noise(100_000));
    let folder = with_vendor(&vendor.url(), "submit.body = '{{ files.front }}'").file("id.png", &photo);
    let with = async |args: &[&str]| folder.cli(&[&["try", "a", "--input", "input.json"], args].concat()).await;
    let shown = with(&["--file", "front=id.png"]).await.ok();
    assert!(shown.contains("content-type: image/png") && shown.len() < 2_000, "{shown}");
    with(&[]).await.assert_refused("files.front is missing");
    with(&["--file", "id.png"]).await.assert_refused("--file front=id.png");
    with(&["--file", "front=no.png"]).await.assert_refused("cannot read no.png");
    assert_eq!(vendor.count(), 0);
    with(&["--file", "front=id.png", "--send"]).await.ok();
    assert!(vendor.requests()[0].body == photo);

    let fetching = with_vendor(&vendor.url(), "submit.json.url = '{{ files.front.url }}'").file("id.png", "");
    let output = fetching.cli(&["try", "a", "--input", "input.json", "--file", "front=id.png", "--send"]).await;
    output.assert_refused("submit a process");
}

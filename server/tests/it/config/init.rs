use std::fs;

use crate::harness::Folder;

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[tokio::test]
async fn the_first_config_passes_check_and_serves() {
    let folder = Folder::new("");
    let printed = folder.cli(&["init", "--config", "new.toml"]).await.ok();
    assert!(printed.contains("seawall serve --config 'new.toml'"), "{printed}");
    let checked = folder.cli(&["check", "--config", "new.toml"]).await;
    assert!(checked.success && checked.stderr.is_empty(), "{checked:?}");

    let text = read(&folder, "new.toml").replace("127.0.0.1:8080", &folder.address().to_string());
    let app = folder.file("seawall.toml", text).serve().await;
    app.anonymous().sign_in("nobody", "nothing").await.expect(401);
}

#[tokio::test]
async fn the_commented_settings_work_when_uncommented() {
    let folder = Folder::new("").env("EXAMPLE_TOKEN", "token").env("HOOK_SECRET", "whsec_c2Vhd2FsbA==");
    folder.cli(&["init", "--config", "new.toml"]).await.ok();
    let text = read(&folder, "new.toml");
    let lines = text.lines().map(|line| line.strip_prefix("# ").filter(|line| line.contains(" = ")).unwrap_or(line));
    let uncommented = lines.collect::<Vec<_>>().join("\n");
    assert!(uncommented.contains("\npublish = "));
    folder.file("seawall.toml", uncommented).cli(&["check"]).await.ok();
}

#[tokio::test]
async fn it_never_overwrites() {
    let folder = Folder::new("# mine");
    let before = read(&folder, "seawall.toml");
    folder.cli(&["init"]).await.assert_refused("already exists");
    assert_eq!(read(&folder, "seawall.toml"), before);
}

#[tokio::test]
async fn presets_pass_check_once_their_values_and_the_named_variables_are_set() {
    let names = ["solapi", "twilio", "Vonage", "twilio", "nhn-alimtalk", "azure", "onfido", "stripe"];
    let mut folder = Folder::new("");
    let args: Vec<&str> = names.iter().flat_map(|name| ["--vendor", name]).collect();
    let printed = folder.cli(&[&["init"], &args[..], &["--config", "new.toml"]].concat()).await.ok();
    folder.cli(&["check", "--config", "new.toml"]).await.assert_refused("TWILIO_AUTH_TOKEN is not set");

    let (_, variables) = printed.lines().find_map(|line| line.split_once("variables: ")).unwrap();
    for variable in variables.split(", ") {
        folder = folder.env(variable, "a-long-secret");
    }
    let unfilled = folder.cli(&["check", "--config", "new.toml"]).await;
    unfilled.assert_refused("vendors.twilio.vars.sid: replace the YOUR_… with the Account SID");
    unfilled.assert_refused("vendors.azure.base_url: replace the YOUR_… with the endpoint");

    let text = read(&folder, "new.toml");
    assert!(text.contains("[vendors.twilio]\npreset = \"twilio\"\n") && !text.contains("then = "), "{text}");
    let folder = folder.file("new.toml", text.replace("YOUR_", "my-"));
    let checked = folder.cli(&["check", "--config", "new.toml"]).await.ok();
    assert!(checked.contains("flow alimtalk: nhn, then solapi, then twilio, then vonage\n"), "{checked}");
    assert_eq!(checked.matches("  flow ").count(), 4, "{checked}");
}

#[tokio::test]
async fn presets_share_a_flow_only_if_they_do_one_job() {
    let cases: [(&str, &[&str]); 6] = [
        ("nhn", &["alimtalk: nhn"]),
        ("vonage,twilio", &["sms: vonage, then twilio"]),
        ("nhn,sens", &["alimtalk: nhn, then sens"]),
        ("sens,fcm,nhn,solapi", &["alimtalk: nhn, then sens, then solapi", "push: fcm"]),
        ("stripe,toss", &["payment: stripe", "payment-confirmation: toss"]),
        (
            "mindee,sumsub,textract,onfido,azure",
            &["document-analysis: mindee, then textract, then azure", "identity-check: sumsub, then onfido"],
        ),
    ];
    for (vendors, flows) in cases {
        let folder = Folder::new("");
        folder.cli(&["init", "--vendor", vendors, "--config", "new.toml"]).await.ok();
        let text = read(&folder, "new.toml").replace("YOUR_", "my-").replace("# public_url", "public_url");
        let checked = folder.file("seawall.toml", text).cli(&["check", "--no-secrets"]).await.ok();
        assert_eq!(Vec::from_iter(checked.lines().filter_map(|line| line.strip_prefix("  flow "))), flows);
    }
}

#[tokio::test]
async fn an_unknown_vendor_gets_the_list_and_writes_nothing() {
    let folder = Folder::new("");
    folder.cli(&["init", "--vendor", "acme", "--config", "new.toml"]).await.assert_refused("twilio, vonage");
    assert!(!folder.path("new.toml").exists());
}

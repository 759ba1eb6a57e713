use super::{SMALL, small_with};
use crate::harness::Folder;

/// Each case is what to replace, with what, then the line and key that are blamed, and a part of the remedy.
pub async fn assert_named(cases: &[(&str, &str, &str, &str)]) {
    for (old, new, place, remedy) in cases {
        let output = Folder::new(&small_with(old, new)).cli(&["check"]).await;
        output.assert_refused(&format!("seawall.toml:{place}"));
        output.assert_refused(remedy);
        assert!(!output.stderr.contains("hunter2"), "{output:?}");
    }
}

#[tokio::test]
async fn a_wrong_key_or_value_is_named_with_its_line_and_a_remedy() {
    let deadline = r#"deadline = "10m""#;
    assert_named(&[
        ("deadline", "dedline", "6: flows.notice.dedline", "did you mean `deadline`?"),
        ("deadline", "colour", "6: flows.notice.colour", "use one of: vendors, "),
        ("deadline", "public_url", "6: flows.notice.public_url", "move it above the first [section]"),
        ("safe_to_repeat = true", "", "3: flows.notice", "add safe_to_repeat = true if"),
        ("= true", r#"= "true""#, "5: flows.notice.safe_to_repeat", "without quotes"),
        (r#""10m""#, r#""10 minutes""#, "6: flows.notice.deadline", "250ms, 30s, 10m"),
        (r#""10m""#, "600", "6: flows.notice.deadline", "with its unit"),
        (r#""10m""#, r#""0s""#, "6: flows.notice.deadline", "from 1ms to 400d"),
        (r#""10m""#, r#""99999999999999999999d""#, "6: flows.notice.deadline", "from 1ms to 400d"),
        (r#"["alpha"]"#, r#"["alpah"]"#, "4: flows.notice.vendors[0]", "did you mean `alpha`?"),
        (r#"["alpha"]"#, r#"["alpha", "alpha"]"#, "4: flows.notice.vendors[1]", "remove one"),
        (r#"["alpha"]"#, "[]", "4: flows.notice.vendors", "list 1 to 16"),
        (deadline, "split = { alpah = 10 }", "6: flows.notice.split.alpah", "did you mean `alpha`?"),
        (deadline, "split = { alpha = 101 }", "6: flows.notice.split.alpha", "from 0 to 100"),
        (deadline, "urgency = 'hihg'", "6: flows.notice.urgency", "did you mean `high`?"),
        (deadline, "expires_after = 180", "6: flows.notice.expires_after", "with its unit"),
        (deadline, "retry = { attempts = 0 }", "6: flows.notice.retry.attempts", "from 1 to"),
        (deadline, r#"retry = { first = "2m", max = "1m" }"#, "6: flows.notice.retry.first", "raise `max`"),
        (deadline, "sla = { percent = nan }", "6: flows.notice.sla.percent", "up to 100"),
        (deadline, r#"on_deadline = "failed""#, "6: flows.notice.on_deadline", "did you mean `fail`?"),
        (
            deadline,
            r#"publish = { url = "http://127.0.0.1:9", secret = "hunter2!" }"#,
            "6: flows.notice.publish.secret",
            "whsec_",
        ),
        ("flows.notice", r#"flows."주문""#, "3: flows.주문", "ASCII letters"),
        ("http://127.0.0.1:9", "localhost:9", "8: vendors.alpha.base_url", "https:// or http://"),
        ("http://127.0.0.1:9", "http://me:hunter2@127.0.0.1:9", "8: vendors.alpha.base_url", "remove the user"),
        ("127.0.0.1:9", "{{ input.host }}", "8: vendors.alpha.base_url", "never templated"),
        ("vars =", "pool = { core = 9, max = 2 }\nvars =", "9: vendors.alpha.pool.core", "raise `max`"),
        ("vars =", "rate = 100\nvars =", "9: vendors.alpha.rate", r#""100/s""#),
        (
            r#""hunter2-hunter2""#,
            r#"{ env = "SEAWALL_UNSET" }"#,
            "10: vendors.alpha.secrets.token",
            "export SEAWALL_UNSET=",
        ),
        (
            r#""hunter2-hunter2""#,
            r#"{ file = "absent.key" }"#,
            "10: vendors.alpha.secrets.token",
            "cannot read absent.key",
        ),
        (r#""hunter2-hunter2""#, r#""${TOKEN}""#, "10: vendors.alpha.secrets.token", "{ env = "),
        (r#""/messages""#, r#""messages""#, "13: vendors.alpha.submit.path", "start the path with /"),
        ("path =", "form = {}\npath =", "13: vendors.alpha.submit.form", "either `json` or `form`"),
        (r#""succeeded""#, r#""succeded""#, "16: vendors.alpha.submit.rules[0].then", "did you mean `succeeded`?"),
        (r#""succeeded""#, r#""poll""#, "16: vendors.alpha.submit.rules[0].then", "only a callback"),
    ])
    .await;
}

#[tokio::test]
async fn a_mistyped_template_or_expression_is_caught_before_any_call() {
    let (to, when) = ("14: vendors.alpha.submit.json.to", "16: vendors.alpha.submit.rules[0].when");
    let json = r#"{ to = "{{ input.to }}", from = "{{ vars.sender }}" }"#;
    assert_named(&[
        ("input.to", "inptu.to", to, "did you mean `input`?"),
        ("input.to", "vars.nope ~ input.to", to, "there is no `vars.nope`; use one of: sender"),
        ("input.to", "vars['no-pe']", to, "vars['no-pe'] is missing"),
        ("secrets.token", "secrets.tokn", "11: vendors.alpha.headers.Authorization", "did you mean `token`?"),
        ("secrets.token", "request.address", "11: vendors.alpha.headers.Authorization", "method, url, host"),
        ("input.to", "input.to\u{a0}| upper", to, "no-break"),
        ("Bearer ", "Bearer\u{a0}", "11: vendors.alpha.headers.Authorization", "no-break"),
        ("input.to", "request.body", to, "only a request's headers see it"),
        ("input.to", "ref", to, "only a poll's request sees it"),
        ("input.to", "input.to | uper", to, "there is no filter `uper`"),
        ("input.to }}", "input.to }", to, "never closed"),
        ("{{ input.to }}", "{% if input.to %}x{% endif %}", to, "a if condition else b"),
        (json, r#"'{"to": "{{ input.to }}"}'"#, "14: vendors.alpha.submit.json", "expected a table"),
        ("status == 202", "body.key == secrets.token", when, "only requests see secrets"),
        ("status == 202", "status in vars.sendr", when, "there is no `vars.sendr`; did you mean `sender`?"),
        ("status == 202", "status == 201 || status == 202", when, "write `or`"),
        ("status == 202", "body.state == DONE", when, "put it in quotes: 'DONE'"),
        ("succeeded", "review", "16: vendors.alpha.submit.rules[0].then", "\"unknown\" leads to review"),
        ("status == 202", "status = 202", when, "not a valid expression"),
        ("status == 202", "{{ status == 202 }}", when, "remove the {{ }}"),
        ("status == 202", "body.error == null", when, "write `none`"),
        ("status == 202", "body.id is definded", when, "there is no test `definded`"),
        ("status == 202", "body.id.startswith('a')", when, "no methods"),
        ("status == 202", "body.state == ‘done’", when, "curly quotes"),
        ("then =", r#"label = "clear", then ="#, "16: vendors.alpha.submit.rules[0].label", "inner quotes"),
    ])
    .await;
}

#[tokio::test]
async fn broken_toml_is_explained_without_quoting_the_line() {
    assert_named(&[
        (r#""10m""#, "10m", "6: deadline", "durations in \"quotes\""),
        (r#""10m""#, "“10m”", "6: deadline", "curly quotes"),
        ("deadline = ", "deadline =\u{a0}", "6: deadline", "no-break"),
        ("deadline", "safe_to_repeat", "6: safe_to_repeat", "keep only one"),
        ("hunter2-hunter2", r"C:\hunter2\qkey", "10: secrets", "backslash"),
        (r#"-hunter2" }"#, "-hunter2 }", "10: secrets", "not valid TOML"),
    ])
    .await;
}

#[tokio::test]
async fn one_run_reports_each_broken_section_and_serve_refuses_the_same() {
    let folder = Folder::new(&SMALL.replace("10m", "soon").replace("input.to", "inptu.to"));
    for command in ["check", "serve"] {
        let output = folder.cli(&[command]).await;
        output.assert_refused("error: seawall.toml:6: flows.notice.deadline");
        output.assert_refused("error: seawall.toml:14: vendors.alpha.submit.json.to");
    }
    folder.cli(&["check", "--config", "absent.toml"]).await.assert_refused("absent.toml does not exist");
}

#[tokio::test]
async fn a_wrong_ping_is_named() {
    let vars = r#"vars = { sender = "Cinema" }"#;
    let [no_every, of_input, too_often, word] =
        [r#"{ path = "/up" }"#, r#"{ path = "/up/{{ input.to }}", every = "1m" }"#, r#"{ every = "1ms" }"#, "true"]
            .map(|ping| format!("ping = {ping}\n{vars}"));
    assert_named(&[
        (vars, &no_every, "9: vendors.alpha.ping", "the time between pings"),
        (vars, &of_input, "9: vendors.alpha.ping.path", "a ping belongs to no process"),
        (vars, &too_often, "9: vendors.alpha.ping.every", "100ms"),
        (vars, &word, "9: vendors.alpha.ping", "table"),
    ])
    .await;
}

#[tokio::test]
async fn what_is_valid_but_hardly_meant_is_warned_of() {
    for (old, new, warning) in [
        ("vars =", "resend_within = '1h'\nvars =", "9: vendors.alpha.resend_within: the submit sends no {{ call_id }}"),
        ("/messages", "/orders/{id}", "13: vendors.alpha.submit.path: a single {"),
        ("== 202", "== '202'", "16: vendors.alpha.submit.rules[0].when: `status` is the HTTP status"),
        ("Bearer {{ secrets.token", "Basic {{ 'me:' ~ secrets.token | base64", "with the brackets"),
        ("input.to", "input.to | hmac_sha256('token')", "write secrets.token"),
    ] {
        let output = Folder::new(&small_with(old, new)).cli(&["check"]).await;
        assert!(output.stderr.contains(warning), "{output:?}");
    }
}

use percent_encoding::percent_decode_str;
use seawall::vendor::Input;
use seawall_api::Outcome;
use serde_json::json;

use super::{AWKWARD, Bench, fields};

#[tokio::test]
async fn any_text_arrives_unchanged_in_json_form_query_and_path() {
    let place = r#"path = "/a/{{ input.t }}/b", query = { q = "{{ input.t }}" }"#;
    let values = r#"{ whole = "{{ input.t }}", within = "<{{ input.t }}>" }"#;
    let as_json = Bench::new(&format!("submit = {{ {place}, json = {values} }}"));
    let as_form = Bench::new(&format!("submit = {{ {place}, form = {values} }}"));
    let alphabet: Vec<char> = AWKWARD.chars().chain("\0\t\r;,[]2eE".chars()).collect();
    let mut random = fastrand::Rng::with_seed(3);
    let texts = (0..100).map(|_| (0..random.usize(3..12)).map(|_| *random.choice(&alphabet).unwrap()).collect());

    for text in texts.chain([AWKWARD, "%2e%2e", "..."].map(String::from)) {
        let input = json!({"t": text}).to_string();
        let expected = json!({"whole": text, "within": format!("<{text}>")});
        assert_eq!(json!(fields(as_form.sent(&input).await.body)), expected);
        let request = as_json.sent(&input).await;
        assert_eq!(request.json(), expected);
        assert_eq!(json!(fields(&request.query)), json!({"q": text}));
        let segments: Vec<_> =
            request.path.split('/').map(|part| percent_decode_str(part).decode_utf8().unwrap()).collect();
        assert_eq!(segments, ["", "a", &text, "b"]);
    }
}

#[tokio::test]
async fn a_lone_expression_keeps_its_type_and_none_drops_its_key() {
    let bench = Bench::new(
        r#"[vendors.v.submit.json]
        gone = "{{ input.absent | default(none) }}"
        n = "{{ input.n }}"
        nested = { all = "{{ input.object }}", null = "{{ input.null }}", list = [1, true, "{{ call_id }}"] }
        text = "{{ input.n }} {{ input.yes }}"
        built = "{{ {'a': {'b': '}}' ~ input.n}} }}""#,
    );
    let request = bench.sent(r#"{"n": 7, "yes": true, "null": null, "object": {"z": null, "a": [1]}}"#).await;
    let expected = r#"{"n":7,"nested":{"all":{"z":null,"a":[1]},"list":[1,true,"call-1"]},"text":"7 true","built":{"a":{"b":"}}7"}}}"#;
    assert_eq!((request.header("content-type"), &request.body[..]), ("application/json", expected.as_bytes()));
}

#[tokio::test]
async fn a_form_repeats_lists_and_nests_objects() {
    let bench =
        Bench::new(r#"submit.form = { m = "{{ input.m }}", o = { k = true, l = [{ p = 1 }] }, x = "{{ none }}" }"#);
    let request = bench.sent(r#"{"m": ["a", "b"]}"#).await;
    assert_eq!(
        percent_decode_str(str::from_utf8(&request.body).unwrap()).decode_utf8_lossy(),
        "m=a&m=b&o[k]=true&o[l][0][p]=1"
    );
    assert_eq!(request.header("content-type"), "application/x-www-form-urlencoded");
}

#[tokio::test]
async fn with_no_template_the_input_goes_as_it_came() {
    let input = "{ \"b\" : 1.10, \"a\": \"\\u00e9\" }";
    let request = Bench::new("submit = {}").sent(input).await;
    assert_eq!((request.method.as_str(), request.path.as_str(), &request.body[..]), ("POST", "/", input.as_bytes()));
}

#[tokio::test]
async fn headers_are_rendered_last_and_can_sign_the_request() {
    let bench = Bench::new(
        r#"headers = { X-Kind = "vendor", X-Seen = "{{ request.method }} {{ request.target }} {{ request.body }}" }
        [vendors.v.submit]
        path = "/a"
        query = { q = "x y" }
        json = { n = 1 }
        [vendors.v.submit.headers]
        x-kind = "submit"
        X-Time = "{{ now }} {{ now_iso }}"
        X-Nonce = "{{ nonce }}{{ nonce }}"
        X-Mac = "{{ input.data | hmac_sha256('Jefe') }}""#,
    );
    let input = r#"{"data": "what do ya want for nothing?"}"#;
    let (first, second) = (bench.sent(input).await, bench.sent(input).await);
    assert_eq!(first.headers.get_all("x-kind").iter().collect::<Vec<_>>(), ["submit"]);
    assert_eq!(first.header("x-seen"), r#"POST /a?q=x%20y {"n":1}"#);
    // RFC 4231, test case 2.
    assert_eq!(first.header("x-mac"), "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    let (seconds, iso) = first.header("x-time").split_once(' ').unwrap();
    assert_eq!(iso.parse::<jiff::Timestamp>().unwrap().as_second().to_string(), seconds);
    assert_eq!(first.header("x-nonce")[..32], first.header("x-nonce")[32..]);
    assert_ne!(first.header("x-nonce"), second.header("x-nonce"));
}

#[tokio::test]
async fn input_that_does_not_fit_is_refused_by_name_and_never_sent() {
    let bench = Bench::new(
        r#"[vendors.v.submit]
        path = "/{{ input.id }}"
        headers = { X-Name = "{{ input.name }}" }
        json = { a = "Hi {{ input.user.name | upper }}", b = "{{ [input.seat] }}" }
        [vendors.v.poll]
        every = "1m"
        path = "/{{ input.region }}"
        rules = [{ when = "true", then = "succeeded" }]"#,
    );
    let sound = json!({"id": 1, "name": "n", "user": {"name": "u"}, "seat": 1, "region": "kr"});
    bench.vendor().check_input(&Input::parse(&sound.to_string()).unwrap(), seawall::vendor::Files::none()).unwrap();
    for (field, value, expected) in [
        ("id", Some(json!("..")), "vendors.v.submit.path: input.id cannot be empty"),
        ("id", Some(json!("")), "input.id cannot be empty"),
        ("id", Some(json!(null)), "input.id must be text or a number, but is null"),
        ("id", Some(json!("x".repeat(70_000))), "the URL would be over"),
        ("name", Some(json!("a\r\nX-Admin: 1")), "headers.X-Name: a header cannot hold a line break"),
        ("user", None, "json.a: input.user.name is missing"),
        ("user", Some(json!({})), "json.a: input.user.name is missing"),
        ("seat", None, "json.b: input.seat is missing"),
        ("region", None, "vendors.v.poll.path: input.region is missing"),
    ] {
        let mut input = sound.as_object().unwrap().clone();
        match value {
            Some(value) => input.insert(field.into(), value),
            None => input.remove(field),
        };
        let refusal = bench.refusal(&json!(input).to_string());
        assert!(refusal.contains(expected), "{refusal}");
    }
    assert_eq!(bench.submit("[]").await.outcome, Outcome::Failover);
    assert_eq!(bench.mock.count(), 0);
}

#[test]
fn input_nested_past_the_limit_is_refused() {
    let nested = |depth: usize| Input::parse(&("[".repeat(depth) + &"]".repeat(depth)));
    assert!(nested(64).is_ok());
    for depth in [65, 100_000] {
        assert!(nested(depth).unwrap_err().to_string().contains("nested more than 64 levels"));
    }
}

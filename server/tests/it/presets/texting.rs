//! An SMS preset in the running binary, with a second vendor behind it that must get only what is safe to resend.

use serde_json::{Value, json};

use super::{Bench, Codes};
use crate::harness::{Mock, Received, Reply, TestApp, eventually};

pub const POLL_AT_ONCE: &str = "poll.after = \"20ms\"\npoll.every = \"20ms\"";

/// The tests shorten `answer_within`, so this looks at the preset's own, against the default deadline of 30 minutes.
pub fn assert_leaves_time_to_fail_over(codes: &Codes) {
    let within = Bench::new(codes).config.settings.vendors[codes.preset].answer_within;
    assert!(within.is_some_and(|within| within <= 10 * 60_000), "{within:?}");
}

pub struct Texting {
    pub app: TestApp,
    pub vendor: Mock,
    pub next: Mock,
    codes: &'static Codes,
}

impl Texting {
    /// `flow` and `settings` are further lines of the flow's table and the preset's.
    pub async fn start(codes: &'static Codes, flow: &str, settings: &str) -> Self {
        Self::serve(codes, &format!("safe_to_repeat = true\n{flow}"), |mock| codes.vendor(mock) + settings).await
    }

    /// With the preset's own `verify`, for a vendor that calls back to one address for the account.
    pub async fn signed(codes: &'static Codes, safe_to_repeat: bool, settings: &str) -> Self {
        let flow = format!("safe_to_repeat = {safe_to_repeat}");
        Self::serve(codes, &flow, |mock| codes.signed_vendor(mock) + settings).await
    }

    async fn serve(codes: &'static Codes, flow: &str, table: impl Fn(&Mock) -> String) -> Self {
        let (vendor, next) = (Mock::new(), Mock::new());
        let config = format!(
            "[flows.sms]\nvendors = [\"{}\", \"next\"]\n{flow}\n\
             [vendors.next]\nbase_url = \"{}\"\nsubmit = {{}}\n{}",
            codes.preset,
            next.url(),
            table(&vendor),
        );
        Self { app: TestApp::start(&config).await, vendor, next, codes }
    }

    /// Sets the vendor's answers to submits and to polls.
    pub fn answer(&self, submit: Reply, poll: Reply) {
        self.vendor.answer(move |request| {
            std::future::ready(if request.method == "POST" { submit.clone() } else { poll.clone() })
        });
    }

    pub async fn submit(&self) -> String {
        self.app.submit("sms", serde_json::from_str(self.codes.input).unwrap()).await
    }

    /// Submits, and returns the id once the process is in that state.
    pub async fn run(&self, state: &str) -> String {
        let id = self.submit().await;
        self.app.await_state(&id, state).await;
        id
    }

    pub fn submits(&self) -> Vec<Received> {
        self.vendor.requests().into_iter().filter(|request| request.method == "POST").collect()
    }

    pub async fn await_submits(&self, count: usize) {
        eventually("the submits", async || (self.submits().len() >= count).then_some(())).await
    }

    /// A field of the submit with this index.
    pub fn sent(&self, index: usize, field: &str) -> String {
        let form: Value = serde_urlencoded::from_bytes(&self.submits()[index].body).unwrap();
        form[field].as_str().unwrap().to_owned()
    }

    pub async fn call_back(&self, url: &str, body: String) {
        self.app.anonymous().post_raw(url, body).await.expect(200);
    }

    /// Expects the code to end the work wherever it comes, with nothing sent again or elsewhere.
    pub async fn assert_opt_out(&self, address_field: &str, accepted: Reply, [in_reply, later]: [&str; 2]) {
        let Codes { reply, callback, poll, .. } = self.codes;
        self.answer(reply(in_reply), Reply::status(404));
        self.run("failed").await;

        self.answer(accepted.clone(), Reply::status(404));
        let called_back = self.run("waiting").await;
        self.call_back(&self.sent(1, address_field), callback(later)).await;
        self.app.await_state(&called_back, "failed").await;

        self.answer(accepted, poll(later));
        self.run("failed").await;
        assert_eq!((self.submits().len(), self.next.count()), (3, 0));
        self.vendor.forget_requests();
    }

    /// Sends more than would open a breaker, and expects the vendor to get each one once.
    pub async fn assert_each_ends(&self, state: &str, label: Value) {
        for _ in 0..12 {
            let process = self.app.process(&self.run(state).await).await;
            assert_eq!(process["label"], label);
        }
        assert_eq!((self.submits().len(), self.next.count()), (12, 0));
    }

    pub async fn assert_ends_at(&self, id: &str, vendor: &str) {
        assert_eq!(self.app.await_state(id, "succeeded").await["vendor"], vendor);
    }

    /// Expects each number to be sent in that form, or refused where there is none.
    pub async fn assert_numbers(&self, field: &str, numbers: &[(&str, Option<&str>)]) {
        for (to, expected) in numbers {
            self.vendor.forget_requests();
            let body = json!({"flow": "sms", "input": {"to": to, "text": "Ready"}});
            let answer = self.app.app.post("/processes", body).await;
            let Some(expected) = expected else {
                answer.assert_problem(422, "input.to");
                continue;
            };
            answer.expect(202);
            self.await_submits(1).await;
            assert_eq!(self.sent(0, field), *expected);
        }
    }
}

//! A preset in the real binary, as the only vendor of a flow.

use std::sync::Mutex;

use serde_json::Value;

use super::Codes;
use super::documents::{Part, submit};
use crate::harness::{Mock, Received, Reply, TestApp};

pub const SAFE: &str = "safe_to_repeat = true";
pub const UNSAFE: &str = "safe_to_repeat = false";
pub const POLLS_AT_ONCE: &str = "poll.after = \"10ms\"\npoll.every = \"10ms\"\n";

pub struct Served {
    pub app: TestApp,
    pub mock: Mock,
    input: Value,
    files: &'static [Part],
}

impl Served {
    /// `flow` and `vendor` are more lines for those tables. Retries follow at once.
    pub async fn start(codes: &Codes, flow: &str, vendor: &str) -> Self {
        let mock = Mock::new();
        let flow = format!(
            "[flows.work]\nvendors = [\"{}\"]\n{flow}\nretry = {{ first = \"5ms\", max = \"20ms\" }}\n",
            codes.preset
        );
        let app = TestApp::start(&format!("{flow}{}{vendor}", codes.signed_vendor(&mock))).await;
        Self { app, mock, input: serde_json::from_str(codes.input).unwrap(), files: &[] }
    }

    /// `run` then submits these too.
    pub fn with_files(self, files: &'static [Part]) -> Self {
        Self { files, ..self }
    }

    /// Answers submits and polls from these lists, in order. The last of each is repeated.
    pub fn answer(&self, submits: &[Reply], polls: &[Reply]) {
        self.mock.forget_requests();
        let lists = Mutex::new([submits.to_vec(), polls.to_vec()]);
        self.mock.answer(move |request| {
            let list = &mut lists.lock().unwrap()[usize::from(request.method == "GET")];
            std::future::ready(if list.len() > 1 { list.remove(0) } else { list[0].clone() })
        });
    }

    /// Submits, and gives the process once it is in `state`.
    pub async fn run(&self, state: &str) -> Value {
        let id = match self.files {
            [] => self.app.submit("work", self.input.clone()).await,
            files => submit(&self.app, "work", &self.input, files).await,
        };
        self.app.await_state(&id, state).await
    }

    pub fn submits(&self) -> Vec<Received> {
        self.mock.requests().into_iter().filter(|request| request.method == "POST").collect()
    }
}

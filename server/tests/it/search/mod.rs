//! Search, through the real binary. It must never put a stranger's process in front of an agent.

mod customers;
mod limits;
mod matching;
mod rows;

use serde_json::{Value, json};

use crate::engine::{Setup, World, id_of};

const FLOW: &str = "search = ['input.to', 'input.name', 'input.order']\nshow = { Customer = 'input.name' }";

async fn desk() -> World {
    Setup { flow: FLOW, ..Setup::default() }.start().await
}

/// What a search gives, by id and newest first.
#[derive(Debug, Default, PartialEq)]
struct Found {
    exact: Vec<String>,
    loose: Vec<String>,
    opens: Option<String>,
}

impl Found {
    fn opening(id: &str) -> Self {
        Self { exact: vec![id.to_owned()], loose: Vec::new(), opens: Some(id.to_owned()) }
    }

    fn loosely(id: &str) -> Self {
        Self { loose: vec![id.to_owned()], ..Self::default() }
    }
}

impl World {
    async fn order(&self, reference: &str, input: Value) -> String {
        let body = json!({"flow": "work", "reference": reference, "input": input});
        id_of(&self.app.app.post("/processes", body).await.expect(202).body)
    }

    async fn search_page(&self, text: &str, more: &str) -> Value {
        let query = serde_urlencoded::to_string([("q", text)]).unwrap();
        self.app.viewer.get(&format!("/processes?{query}&{more}")).await.expect(200).body
    }

    async fn search_with(&self, text: &str, more: &str) -> Found {
        let page = self.search_page(text, more).await;
        let (loose, exact): (Vec<_>, _) =
            page["items"].as_array().unwrap().iter().partition(|item| item["match"] == "loose");
        let [exact, loose] = [exact, loose].map(|items| items.into_iter().map(id_of).collect());
        Found { exact, loose, opens: page["search"]["opens"].as_str().map(str::to_owned) }
    }

    async fn search(&self, text: &str) -> Found {
        self.search_with(text, "").await
    }

    async fn bulk_count(&self, text: &str) -> u64 {
        let preview = json!({"action": "cancel", "filter": {"q": text}});
        self.app.operator.post("/bulk", preview).await.expect(200).body["count"].as_u64().unwrap()
    }
}

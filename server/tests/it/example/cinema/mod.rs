//! `examples/cinema.toml` against mock vendors, driven by the commands of its guide.

mod application;
mod lead;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::{at_mocks, with_named_variables};
use crate::harness::{Folder, Guide, Mock, TestApp};
use crate::presets::{NHN, SENS, SOLAPI, TOSS};

const EXAMPLE: &str = include_str!("../../../../../examples/cinema.toml");
const GUIDE: Guide = Guide(include_str!("../../../../../docs/learn/cinema.md"));
const TEXT: &str = "/messages/0/text";
const NOTICES: [&str; 2] = ["We have your order", "Your order is ready"];

struct Cinema {
    app: TestApp,
    config: String,
    nhn: Mock,
    solapi: Mock,
    toss: Mock,
    receiver: Mock,
    _sens: Mock,
    /// The guide's `DAY`, which is still to come in every zone.
    day: String,
}

impl Cinema {
    /// Every vendor does its work, until the test says otherwise.
    async fn start(prepare: fn(Folder) -> Folder) -> Self {
        let [nhn, solapi, sens, toss, receiver] = [(); 5].map(|()| Mock::new());
        NHN.play(&nhn, "0", "1000");
        SOLAPI.play(&solapi, "2000", "4000");
        SENS.play(&sens, "202", "0");
        TOSS.play(&toss, "DONE", "DONE");
        let config = at_mocks(EXAMPLE, &[("nhn", &nhn), ("solapi", &solapi), ("sens", &sens), ("toss", &toss)])
            .replace("https://app.example.com", &receiver.url());
        let app = prepare(with_named_variables(&config)).serve().await;
        GUIDE.follow(&app, "key add", &[]).await;
        let day = (Timestamp::now() + SignedDuration::from_hours(48)).strftime("%F").to_string();
        Self { app, config, nhn, solapi, toss, receiver, _sens: sens, day }
    }

    async fn follow(&self, words: &str, variables: &[(&str, &str)]) -> Vec<Value> {
        GUIDE.follow(&self.app, words, &[variables, &[("DAY", self.day.as_str())]].concat()).await
    }

    /// Returns the ids of "received" and "ready".
    async fn order(&self, number: &str) -> [String; 2] {
        let printed = self.follow("notify", &[("ORDER", number)]).await;
        [0, 1].map(|index| id(&printed[index]).to_owned())
    }
}

#[track_caller]
fn id(printed: &Value) -> &str {
    printed["id"].as_str().unwrap_or_else(|| panic!("{printed}"))
}

/// The lines that the guide adds to NHN's table.
fn mended_rules() -> &'static str {
    GUIDE.blocks("toml").last().unwrap()
}

#[test]
fn the_guide_quotes_the_example() {
    let quotes = GUIDE.blocks("toml").filter(|block| *block != mended_rules());
    quotes.for_each(|block| assert!(EXAMPLE.contains(block), "{block}"));
}

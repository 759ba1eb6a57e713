//! A vendor may echo to one node the token that another fetched.

use serde_json::json;

use super::Pair;
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{Setup, call_back};
use crate::harness::{Mock, Reply};

#[tokio::test]
async fn both_nodes_hide_a_token_that_one_of_them_fetched() {
    let login = Mock::new();
    login.always(Reply::json(200, json!({"access_token": "fetched-by-one-node"})));
    let token = format!("token.base_url = '{}'\nheaders.Authorization = 'Bearer {{{{ token }}}}'", login.url());
    for turn in 0..2 {
        let pair = Pair::start(Setup { a: &format!("{token}{CALLS_BACK}"), ..Setup::default() }).await;
        let (world, node) = (&pair.world, pair.node(turn));
        let id = world.submit(1).await;
        world.app.await_state(&id, "waiting").await;
        let url = address(world, 0).await;
        let url = node.url() + &url[url.find("/cb/").unwrap()..];
        assert_eq!(call_back(&url, json!({"state": "done", "found": "Bearer fetched-by-one-node"})).await, 200);
        assert_eq!(node.await_state(&id, "succeeded").await["result"], "Bearer [secret]");
        assert_eq!(node.columns_with("fetched-by-one-node").await, [""; 0]);
    }
}

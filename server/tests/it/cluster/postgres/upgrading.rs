//! A node that cannot run beside a newer release stops, and says why.

use serde_json::json;

use super::Pair;
use crate::engine::Setup;
use crate::harness::administer;

/// As any write of another node does.
const NEXT_REVISION: &str =
    r#"UPDATE shared SET data = regexp_replace(data, '"revision":', '"revision":1') WHERE kind = 'ledger'"#;

#[tokio::test]
async fn a_newer_format_or_a_config_with_a_newer_key_stops_it_before_it_writes() {
    let newer_format = "UPDATE shared SET data = '3' WHERE kind = 'format'; UPDATE shared SET data = 'of format 3' WHERE kind = 'flow'";
    let newer_config = r#"INSERT INTO configs VALUES (2, 0, '', 'novelty = 1', '"return"', '[]');
                          UPDATE shared SET data = replace(data, '"config":1', '"config":2')"#;
    for (change, cause) in [(newer_format, "upgraded the database to format 3"), (newer_config, "cannot read config 2")]
    {
        let mut pair = Pair::start(Setup::default()).await;
        pair.world.published(&pair.world.submit(0).await).await;
        let under_lock = format!("BEGIN; SELECT pg_advisory_xact_lock(x'77616c6c'::bigint); {change}; {NEXT_REVISION}");
        let unharmed =
            "DO $$ BEGIN ASSERT NOT EXISTS (SELECT 1 FROM damaged) AND NOT EXISTS (SELECT 1 FROM nodes); END $$";
        administer(&pair.other.database_url(), under_lock + "; COMMIT").unwrap();
        for node in [&mut pair.world.app, &mut pair.other] {
            assert!(!node.exit_status().await.success());
            assert!(node.logs().contains(cause), "{}", node.logs());
        }
        administer(&pair.other.database_url(), unharmed.to_owned()).unwrap();
    }
}

#[tokio::test]
async fn a_node_of_format_1_can_commit_no_batch_after_the_upgrade() {
    let pair = Pair::start(Setup::default()).await;
    let as_format_1 = json!({"revision": 9, "last_id": 0, "wake_at": null, "lanes": {}});
    let refusal = administer(
        &pair.other.database_url(),
        format!("UPDATE shared SET data = '{as_format_1}' WHERE kind = 'ledger'"),
    );
    assert!(refusal.unwrap_err().to_string().contains("a newer release has upgraded the database: stop this node"));
}

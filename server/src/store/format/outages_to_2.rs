//! From format 1 to 2: a vendor's row learns of the outage that it is in, so that the outage can end.

use seawall_policy::Ms;
use serde_json::{Map, Value, json};

use crate::store::{Sql, Tx, to_json};

pub(super) async fn run(tx: &mut Tx) -> sqlx::Result<()> {
    // The breaker's latest opening is the last evidence that format 1 kept.
    let select = r#"SELECT s.name, s.data, coalesce((
                        SELECT max(at) FROM marks m WHERE m.vendor = o.vendor AND m.kind = '"opened"'), o.began_at)
                    FROM outages o JOIN shared s ON s.kind = 'vendor' AND s.name = o.vendor WHERE o.ended_at IS NULL"#;
    for row in tx.fetch(Sql::new(select)).await? {
        let Ok(mut vendor) = row.json::<Map<String, Value>>(1) else { continue };
        vendor.insert("outage".to_owned(), json!({"number": 1, "evidence_at": row.get::<Ms>(2)?}));
        let update = Sql::new("UPDATE shared SET data = $2 WHERE kind = 'vendor' AND name = $1");
        tx.execute(update.bind((row.lossy_text(0), to_json(&vendor)))).await?;
    }
    Ok(())
}

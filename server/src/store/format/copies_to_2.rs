//! From format 1 to 2: each send-again copy gets its row in `lineage`.

use crate::store::{Sql, Tx};

pub(super) async fn run(tx: &mut Tx) -> sqlx::Result<()> {
    let insert = "WITH RECURSIVE copies (process, origin) AS (
                      SELECT again, process FROM resends r WHERE NOT EXISTS (SELECT 1 FROM resends WHERE again = r.process)
                      UNION SELECT r.again, c.origin FROM copies c JOIN resends r ON r.process = c.process)
                  INSERT INTO lineage (process, origin) SELECT process, origin FROM copies WHERE true
                  ON CONFLICT DO NOTHING";
    tx.execute(Sql::new(insert)).await.map(drop)
}

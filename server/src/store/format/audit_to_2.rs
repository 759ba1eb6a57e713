//! From format 1 to 2: audit entries get the names that filters compare, and the references of processes still stored.

use crate::store::access::fold;
use crate::store::{Rows, Sql, Tx, audit};

const PAGE: i64 = 1_000;

pub(super) async fn run(tx: &mut Tx) -> sqlx::Result<()> {
    let mut after = i64::MIN;
    loop {
        let select = "SELECT id, actor, target_kind, target FROM audit WHERE id > $1 ORDER BY id LIMIT $2";
        let rows = tx.fetch(Sql::new(select).bind(after).bind(PAGE)).await?;
        let Some(last) = rows.last() else { return Ok(()) };
        after = last.get(0)?;
        let targets = Vec::from_iter(rows.iter().map(|row| (row.lossy_text(2), row.lossy_text(3))));
        let references = audit::references(tx, targets.iter().map(|(kind, target)| (&**kind, &**target))).await?;
        let mut named = Rows::default();
        for (row, (kind, target)) in rows.iter().zip(&targets) {
            let reference = references.get(target).filter(|_| kind == "process");
            named.push((row.get::<i64>(0)?, reference, fold(&row.lossy_text(1)), fold(reference.unwrap_or(target))));
        }
        // The `IN` keeps PostgreSQL from reading the whole table for each page.
        let update = "UPDATE audit
                      SET reference = given.reference, folded_actor = given.actor, folded_name = given.name
                      FROM given WHERE audit.id = given.id AND audit.id IN (SELECT id FROM given)";
        tx.write_rows("id BIGINT, reference TEXT, actor TEXT, name TEXT", named, update).await?;
    }
}

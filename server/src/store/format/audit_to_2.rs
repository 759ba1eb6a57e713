//! From format 1 to 2: audit entries get the names that filters compare, and the references of processes still stored.

use crate::ids::parse_process_id;
use crate::store::{Row, Rows, Sql, Tx, audit, fold};

const PAGE: i64 = 1_000;

pub(super) async fn run(tx: &mut Tx) -> sqlx::Result<()> {
    let mut after = i64::MIN;
    loop {
        let select = "SELECT id, actor, target_kind, target FROM audit WHERE id > $1 ORDER BY id LIMIT $2";
        let rows = tx.fetch(Sql::new(select).bind((after, PAGE))).await?;
        let Some(last) = rows.last() else { return Ok(()) };
        after = last.get(0)?;
        let process = |row: &Row| parse_process_id(&row.lossy_text(3)).filter(|_| row.lossy_text(2) == "process");
        let references = audit::references(tx, Vec::from_iter(rows.iter().filter_map(process))).await?;
        let mut named = Rows::default();
        for row in &rows {
            let (reference, target) = (process(row).and_then(|id| references.get(&id)), &row.lossy_text(3));
            named.push((row.get::<i64>(0)?, reference, fold(&row.lossy_text(1)), fold(reference.unwrap_or(target))));
        }
        // The second condition keeps PostgreSQL from reading the whole table for each page.
        let update = format!(
            "UPDATE audit SET reference = given.reference, folded_actor = given.actor, folded_name = given.name
             FROM given WHERE audit.id = given.id AND {}",
            tx.among("audit.id", "SELECT id FROM given")
        );
        tx.write_rows("id BIGINT, reference TEXT, actor TEXT, name TEXT", named, update).await?;
    }
}

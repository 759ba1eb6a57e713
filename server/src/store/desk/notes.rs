//! What colleagues write on a process. A note is never changed, and goes when its process does.

use seawall_api::Time;
use seawall_api::desk::Note;
use seawall_policy::ProcessId;

use crate::store::{Row, Sql, Tx};

/// Per process; its page reads them all.
pub const MAX_NOTES: i64 = 200;

/// False if the process has its fill of notes.
pub async fn add_if_room(tx: &mut Tx, process: ProcessId, note: &Note) -> sqlx::Result<bool> {
    let insert = "INSERT INTO notes (process, number, at, author, text)
                  SELECT $1, count(*), $2, $3, $4 FROM notes WHERE process = $1 HAVING count(*) < $5";
    let insert = Sql::new(insert).bind((process, note.at.0, &note.author, &note.text, MAX_NOTES));
    Ok(tx.execute(insert).await? == 1)
}

/// Oldest first.
pub async fn of(tx: &mut Tx, process: ProcessId) -> sqlx::Result<Vec<Note>> {
    let select = Sql::new("SELECT author, at, text FROM notes WHERE process = $1 ORDER BY number").bind(process);
    let note = |row: &Row| Ok(Note { author: row.lossy_text(0), at: Time(row.get(1)?), text: row.lossy_text(2) });
    tx.fetch_as(select, note).await
}

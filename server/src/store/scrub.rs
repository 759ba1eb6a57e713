//! Takes the last traces of erased rows out of SQLite's files.
//!
//! `secure_delete` zeroes a row when it is deleted, but two kinds of copy outlive that. The log has earlier versions of
//! the row's pages. And when SQLite moves rows between pages it leaves their old bytes in the unused gap in a page's
//! middle, which happens to about one row in a hundred. No statement clears those short of a `VACUUM`, which would stop
//! all work for minutes.
//!
//! So the gaps are zeroed in the file itself. That is safe because SQLite never reads a gap, and because it is done
//! under SQLite's write lock with an empty log, when nothing else can write to the file.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use sqlx::{ConnectOptions, Connection, Executor, SqliteConnection, SqlitePool};

use super::Sql;
use super::checkpoints::{copy, progress};
use super::sqlite_writer::{SqliteWriter, Turn};

/// The writer waits too.
const WAIT_FOR_READERS: Duration = Duration::from_millis(25);
/// A few milliseconds of work, which is all that a live request waits for.
const PAGES_PER_LOCK: usize = 512;
const PAGES_PER_READ: u64 = 256;
const FORGET_PAGES: &str = "PRAGMA shrink_memory";

/// False if a reader or another program was in the way.
pub async fn run(aside: &SqlitePool, writer: &SqliteWriter, file: &'static File) -> anyhow::Result<bool> {
    let mut beside = (*aside.connect_options()).clone().busy_timeout(WAIT_FOR_READERS).connect().await?;
    let is_done = scrub(&mut beside, aside, writer, file).await?;
    beside.close().await?;
    Ok(is_done)
}

async fn scrub(
    beside: &mut SqliteConnection,
    aside: &SqlitePool,
    writer: &SqliteWriter,
    file: &'static File,
) -> anyhow::Result<bool> {
    if empty_log(beside, writer).await?.is_none() {
        return Ok(false);
    }
    // Only live rows move, so a page that is clean now never gets an erased row's bytes.
    let unclean = tokio::task::spawn_blocking(|| Pages::of(file)?.unclean()).await??;
    for numbers in unclean.chunks(PAGES_PER_LOCK) {
        let Some(mut turn) = empty_log(beside, writer).await? else { return Ok(false) };
        // A connection would put a page back as it remembers it.
        let mut other = aside.acquire().await?;
        other.execute(FORGET_PAGES).await?;
        turn.execute(&Sql::new(FORGET_PAGES))?;
        let lock = beside.begin_with("BEGIN IMMEDIATE").await?;
        if progress(&mut other).await?.0 != 0 {
            return Ok(false);
        }
        // Nothing is awaited here, so the lock cannot be dropped before the last write.
        let pages = Pages::of(file)?;
        numbers.iter().try_for_each(|number| pages.clear_gap(*number))?;
        lock.rollback().await?;
    }
    tokio::task::spawn_blocking(|| file.sync_data()).await??;
    Ok(true)
}

/// Copies all of the log and cuts it to nothing. Returns the writer's turn, which keeps it so.
async fn empty_log(beside: &mut SqliteConnection, writer: &SqliteWriter) -> sqlx::Result<Option<Turn>> {
    copy(beside).await?;
    let turn = writer.turn().await;
    let truncate = sqlx::query_scalar::<_, i64>("PRAGMA wal_checkpoint(TRUNCATE)");
    let was_blocked = truncate.fetch_one(beside).await? != 0;
    Ok((!was_blocked).then_some(turn))
}

/// The database file, by the format in sqlite.org/fileformat.html.
struct Pages<'f> {
    file: &'f File,
    size: usize,
    count: u64,
}

impl<'f> Pages<'f> {
    fn of(file: &'f File) -> io::Result<Self> {
        let mut header = [0; 100];
        file.read_exact_at(&mut header, 0)?;
        let size = match u16::from_be_bytes([header[16], header[17]]) {
            1 => 1 << 16,
            size => size.into(),
        };
        // With `auto_vacuum`, which Seawall never sets, some pages would pass for b-tree pages and are none.
        let has_pointer_maps = header[52..56] != [0; 4];
        Ok(Self { file, size, count: if has_pointer_maps { 0 } else { file.metadata()?.len() / size as u64 } })
    }

    /// Numbered from 0. The first holds only the schema.
    fn unclean(&self) -> io::Result<Vec<u64>> {
        let (mut unclean, mut buffer) = (Vec::new(), Vec::new());
        for first in (1..self.count).step_by(PAGES_PER_READ as usize) {
            buffer.resize(PAGES_PER_READ.min(self.count - first) as usize * self.size, 0);
            self.file.read_exact_at(&mut buffer, first * self.size as u64)?;
            let has_traces = |page: &[u8]| self.gap(page).is_some_and(|gap| page[gap].iter().any(|byte| *byte != 0));
            unclean.extend(
                (first..).zip(buffer.chunks(self.size)).filter(|(_, page)| has_traces(page)).map(|(number, _)| number),
            );
        }
        Ok(unclean)
    }

    fn clear_gap(&self, number: u64) -> io::Result<()> {
        let (mut page, start) = (vec![0; self.size], number * self.size as u64);
        self.file.read_exact_at(&mut page, start)?;
        self.gap(&page).map_or(Ok(()), |gap| self.file.write_all_at(&vec![0; gap.len()], start + gap.start as u64))
    }

    /// Between a b-tree page's list of cells and the cells themselves. None for any other page.
    fn gap(&self, page: &[u8]) -> Option<Range<usize>> {
        let header_bytes = match page[0] {
            2 | 5 => 12,
            10 | 13 => 8,
            _ => return None,
        };
        // Every other page in use begins with the number of a page, or with 0.
        let could_be_other = u64::from(u32::from_be_bytes(*page.first_chunk()?)) <= self.count;
        let number_at = |at: usize| usize::from(u16::from_be_bytes([page[at], page[at + 1]]));
        let (start, end) = (header_bytes + 2 * number_at(3), if number_at(5) == 0 { 1 << 16 } else { number_at(5) });
        (!could_be_other && start < end && end <= self.size).then_some(start..end)
    }
}

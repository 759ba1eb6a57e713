//! CSV as spreadsheets want it: a byte order mark, so that they read UTF-8; CRLF; and no cell that could be a formula.

use std::ops::Range;

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, StreamExt, TryStreamExt};
use jiff::tz::TimeZone;
use seawall_policy::Ms;
use tokio::sync::Semaphore;

use crate::http::Result;
use crate::view::reports::local_time;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// All exports together read one page at a time, which leaves the other connections to the dashboard.
static PAGE_READS: Semaphore = Semaphore::const_new(1);

pub type Rows = Vec<Vec<String>>;

/// Streams the pages that `read` gives, from the cursor `first` until one has no next.
/// No transaction is held between pages, so a slow reader costs only its connection. A page that fails breaks the
/// connection, so a part of the file is never taken for the whole.
pub async fn respond<F>(
    file_name: &str,
    header: Vec<String>,
    first: i64,
    read: impl Fn(i64) -> F + Send + 'static,
) -> Result<Response>
where
    F: Future<Output = sqlx::Result<(Rows, Option<i64>)>> + Send + 'static,
{
    let (rows, next) = in_turn(read(first)).await?;
    let start = [BYTE_ORDER_MARK.into(), encode(&[header]), encode(&rows)].concat();
    let rest = stream::try_unfold(next, move |cursor| {
        let page = cursor.map(&read);
        async move {
            let Some(page) = page else { return Ok(None) };
            in_turn(page).await.map(|(rows, next)| Some((encode(&rows), next)))
        }
    });
    let rest = rest.inspect_err(|error: &sqlx::Error| tracing::error!(%error, "the database failed an export"));
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{file_name}.csv\"")),
    ];
    Ok((headers, Body::from_stream(stream::iter([Ok(start)]).chain(rest))).into_response())
}

/// In a task of its own: a stream is not polled while its reader is slow, and would keep its turn and its transaction.
async fn in_turn<T: Send + 'static>(page: impl Future<Output = T> + Send + 'static) -> T {
    let reading = tokio::spawn(async {
        let _turn = PAGE_READS.acquire().await;
        page.await
    });
    reading.await.expect("reading a page does not panic")
}

pub fn header(columns: &str) -> Vec<String> {
    columns.split(',').map(str::to_owned).collect()
}

/// A file's name, with the first and the last day of `range`.
pub fn dated(name: &str, range: &Range<Ms>, zone: &TimeZone) -> String {
    let day = |at: Ms| local_time(at, zone).split('T').next().unwrap_or_default().to_owned();
    match (day(range.start), day(range.start.max(range.end - 1))) {
        (first, last) if first == last => format!("seawall-{name}-{first}"),
        (first, last) => format!("seawall-{name}-{first}-to-{last}"),
    }
}

/// Empty for none.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn encode(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|text| inert(text))).expect("rows of one length, written to memory");
    }
    writer.into_inner().expect("written to memory")
}

/// Puts an apostrophe before whatever could begin a formula. A spreadsheet that is set to split at semicolons or tabs
/// ignores our quotes and begins cells inside the text, so those places count as beginnings too.
fn inert(text: &str) -> String {
    let mut safe = String::from(if text.starts_with(['\t', '\r', '\n']) { "'" } else { "" });
    let mut could_begin = true;
    for character in text.chars() {
        if could_begin && matches!(character, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            safe.push('\'');
        }
        safe.push(character);
        let is_skipped = character.is_whitespace() || character.is_control() || character == '"';
        could_begin = matches!(character, ';' | '\t' | '\r' | '\n') || (could_begin && is_skipped);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn only_what_could_begin_a_formula_is_changed() {
        for (text, safe) in [
            ("=1+1", "'=1+1"),
            ("  @SUM(A1)", "  '@SUM(A1)"),
            ("\t-2", "'\t'-2"),
            ("＝1", "'＝1"),
            ("a;\"=1", "a;\"'=1"),
            ("a\n+1", "a\n'+1"),
            ("2026-12-24T18:00:00+09:00", "2026-12-24T18:00:00+09:00"),
            ("주문 = 1; kim@x", "주문 = 1; kim@x"),
        ] {
            assert_eq!(inert(text), safe);
        }
    }
}

//! A statement over many rows, which it reads as the table `given`.

use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::{Arguments, AssertSqlSafe, Postgres};

use super::Sql;
use super::cells::Cell;
use super::rows::{Rows, names_and_kinds};

/// Each size is a prepared statement of its own, so a list is padded to the next of these few.
const LIST_SIZES: [usize; 9] = [1, 4, 16, 32, 64, 128, 192, 256, 384];

/// The rows may be taken in several parts, so the statement must treat each by itself.
pub struct Given {
    /// Their names and types, as in `"id BIGINT, flow TEXT"`.
    columns: String,
    rows: Rows,
    text: String,
}

type ForPostgres = Query<'static, Postgres, PgArguments>;

impl Given {
    pub fn new(columns: &str, rows: Rows, text: impl Into<String>) -> Self {
        Self { columns: columns.to_owned(), rows, text: text.into() }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn for_postgres(&self) -> ForPostgres {
        joined([self], |mut texts| texts.remove(0))
    }

    /// One statement that makes all these changes. None of them sees what another does.
    pub(super) fn changes_for_postgres<'g>(all: impl IntoIterator<Item = &'g Self>) -> ForPostgres {
        joined(all, |texts| {
            let named = texts.iter().enumerate().map(|(place, text)| format!("change{place} AS ({text})"));
            format!("WITH {} SELECT 1", Vec::from_iter(named).join(", "))
        })
    }

    /// One statement with a column for each of these, which give one value each.
    pub(super) fn values_for_postgres(all: &[Self]) -> ForPostgres {
        joined(all, |texts| format!("SELECT ({})", texts.join("), (")))
    }

    /// Over a `VALUES` list, as often as it takes. Unpacking JSON would cost SQLite half of all its work.
    pub(super) fn for_sqlite(self) -> Vec<Sql> {
        let Self { columns, rows, text } = self;
        let width = columns.split(", ").count();
        let cast = |(number, (name, kind))| format!("CAST(column{number} AS {kind}) AS {name}");
        let selected = Vec::from_iter((1..).zip(names_and_kinds(&columns)).map(cast)).join(", ");
        let slots = vec!["?"; width].join(",");
        let (mut cells, mut queries) = (rows.cells.into_iter(), Vec::new());
        while cells.len() > 0 {
            let count = (cells.len() / width).min(LIST_SIZES[LIST_SIZES.len() - 1]);
            let size = LIST_SIZES.into_iter().find(|size| *size >= count).unwrap_or(count);
            let list = format!(",({slots})").repeat(size);
            // A bare `LIMIT ?` would have SQLite compile the statement again for every value.
            let sql = format!("WITH given AS (SELECT {selected} FROM (VALUES {}) LIMIT ? + 0) {text}", &list[1..]);
            let padding = std::iter::repeat_n(Cell::Int(None), (size - count) * width);
            let args = cells.by_ref().take(count * width).chain(padding).chain([Cell::Int(Some(count as i64))]);
            queries.push(Sql { text: sql.into(), args: args.collect() });
        }
        queries
    }
}

/// Each column is one array, which spares PostgreSQL the parsing of JSON.
fn joined<'g>(all: impl IntoIterator<Item = &'g Given>, join: impl FnOnce(Vec<String>) -> String) -> ForPostgres {
    let (mut arguments, mut texts) = (PgArguments::default(), Vec::new());
    for Given { columns, rows, text } in all {
        let (names, kinds): (Vec<&str>, Vec<&str>) = names_and_kinds(columns).unzip();
        let mut arrays = Vec::new();
        for (index, kind) in kinds.iter().enumerate() {
            let column = rows.cells.iter().skip(index).step_by(kinds.len());
            let added = match *kind {
                "TEXT" => arguments.add(column.map(Cell::text).collect::<Vec<_>>()),
                "BYTEA" => arguments.add(column.map(Cell::bytes).collect::<Vec<_>>()),
                _ => arguments.add(column.map(Cell::integer).collect::<Vec<_>>()),
            };
            added.expect("no batch comes near the size of PostgreSQL's largest array");
            arrays.push(format!("${}::{kind}[]", arguments.len()));
        }
        texts.push(format!(
            "WITH given ({}) AS (SELECT * FROM unnest({})) {text}",
            names.join(", "),
            arrays.join(", ")
        ));
    }
    sqlx::query_with(AssertSqlSafe(join(texts)), arguments)
}

//! Many rows as the table `given`, so that one statement serves a whole batch.

use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Arguments, AssertSqlSafe, Postgres, Sqlite};

use super::cells::{Cell, Cells};

/// Each size is a prepared statement of its own, so a list is padded to the next of these few.
const LIST_SIZES: [usize; 9] = [1, 4, 16, 32, 64, 128, 192, 256, 384];

#[derive(Default)]
pub struct Rows {
    /// Row after row.
    cells: Vec<Cell>,
}

impl Rows {
    /// `row` is a tuple of integers, strings and options of them.
    pub fn push(&mut self, row: impl Cells) {
        row.append_to(&mut self.cells);
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// `text` over one array for each column, which spares PostgreSQL the parsing of JSON.
    pub(super) fn into_postgres_arrays(self, columns: &str, text: &str) -> Query<'static, Postgres, PgArguments> {
        let (names, kinds): (Vec<&str>, Vec<&str>) = names_and_kinds(columns).unzip();
        let arrays: Vec<String> = (1..).zip(&kinds).map(|(number, kind)| format!("${number}::{kind}[]")).collect();
        let sql = format!("WITH given ({}) AS (SELECT * FROM unnest({})) {text}", names.join(", "), arrays.join(", "));
        kinds.iter().enumerate().fold(sqlx::query(AssertSqlSafe(sql)), |query, (index, kind)| {
            let column = self.cells.iter().skip(index).step_by(kinds.len());
            match *kind {
                "TEXT" => query.bind(column.map(Cell::text).collect::<Vec<_>>()),
                "BYTEA" => query.bind(column.map(Cell::bytes).collect::<Vec<_>>()),
                _ => query.bind(column.map(Cell::integer).collect::<Vec<_>>()),
            }
        })
    }

    /// `text` over a `VALUES` list, as often as it takes. Unpacking JSON would cost SQLite half of all its work.
    pub(super) fn into_sqlite_lists(self, columns: &str, text: &str) -> Vec<Query<'static, Sqlite, SqliteArguments>> {
        let width = columns.split(", ").count();
        let cast = |(number, (name, kind))| format!("CAST(column{number} AS {kind}) AS {name}");
        let selected = Vec::from_iter((1..).zip(names_and_kinds(columns)).map(cast)).join(", ");
        let slots = vec!["?"; width].join(",");
        let (mut cells, mut queries) = (self.cells.into_iter(), Vec::new());
        while cells.len() > 0 {
            let count = (cells.len() / width).min(LIST_SIZES[LIST_SIZES.len() - 1]);
            let size = LIST_SIZES.into_iter().find(|size| *size >= count).unwrap_or(count);
            let list = format!(",({slots})").repeat(size);
            // A bare `LIMIT ?` would have SQLite compile the statement again for every value.
            let sql = format!("WITH given AS (SELECT {selected} FROM (VALUES {}) LIMIT ? + 0) {text}", &list[1..]);
            let padded =
                cells.by_ref().take(count * width).chain(std::iter::repeat(Cell::Int(None))).take(size * width);
            let mut arguments = SqliteArguments::default();
            arguments.reserve(size * width + 1, 0);
            for cell in padded.chain([Cell::Int(Some(count as i64))]) {
                let added = match cell {
                    Cell::Int(number) => arguments.add(number),
                    Cell::Text(text) => arguments.add(text),
                    Cell::Bytes(bytes) => arguments.add(bytes),
                };
                added.expect("SQLite takes any value");
            }
            queries.push(sqlx::query_with(AssertSqlSafe(sql), arguments));
        }
        queries
    }
}

impl<T: Cells> FromIterator<T> for Rows {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut rows = Self::default();
        items.into_iter().for_each(|row| rows.push(row));
        rows
    }
}

pub(super) fn names_and_kinds(columns: &str) -> impl Iterator<Item = (&str, &str)> {
    columns.split(", ").filter_map(|column| column.split_once(' '))
}

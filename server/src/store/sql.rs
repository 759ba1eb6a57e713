//! A statement with its arguments, and a row of its answer, for either database.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{AssertSqlSafe, Decode, Postgres, Row as _, Sqlite, Type, ValueRef as _};

use super::cells::{Cell, Cells};
use super::sqlite_row::{FromValue, Value, Values};

/// SQL with `$1`, `$2`… for its arguments. Users' text goes in arguments and never in the SQL.
pub struct Sql {
    pub(super) text: Cow<'static, str>,
    pub(super) args: Vec<Cell>,
}

impl Sql {
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), args: Vec::new() }
    }

    /// Takes the next argument, or a tuple of the next few.
    pub fn bind(mut self, arg: impl Cells) -> Self {
        arg.append_to(&mut self.args);
        self
    }

    /// Appends `clause`, with its `?` standing for `arg`.
    pub fn push(&mut self, clause: &str, arg: impl Cells) {
        arg.append_to(&mut self.args);
        let clause = clause.replace('?', &format!("${}", self.args.len()));
        self.push_text(&clause);
    }

    /// Appends `subject`, and that it equals `option` for one of `args`.
    pub fn push_any(&mut self, subject: &str, option: &str, args: impl IntoIterator<Item: Cells>) {
        self.push_text(&format!("{subject} IN (NULL"));
        args.into_iter().for_each(|arg| self.push(&format!(", {option}"), arg));
        self.push_text(")");
    }

    pub fn push_text(&mut self, text: &str) {
        self.text.to_mut().extend([" ", text]);
    }

    pub(super) fn for_sqlite(self) -> Query<'static, Sqlite, SqliteArguments> {
        let query = sqlx::query(AssertSqlSafe(self.text));
        self.args.into_iter().fold(query, |query, arg| match arg {
            Cell::Int(value) => query.bind(value),
            Cell::Text(value) => query.bind(value),
            Cell::Bytes(value) => query.bind(value),
        })
    }

    pub(super) fn for_postgres(self) -> Query<'static, Postgres, PgArguments> {
        let query = sqlx::query(AssertSqlSafe(self.text));
        self.args.into_iter().fold(query, |query, arg| match arg {
            Cell::Int(value) => query.bind(value),
            // PostgreSQL refuses NUL, and a filter that holds one should find nothing instead of failing.
            Cell::Text(Some(value)) if value.contains('\0') => query.bind(value.replace('\0', "\u{fffd}")),
            Cell::Text(value) => query.bind(value.as_deref()),
            Cell::Bytes(value) => query.bind(value),
        })
    }
}

pub enum Row {
    Sqlite(SqliteRow),
    SqliteWriter(Values),
    Postgres(PgRow),
}

impl Row {
    pub fn get<'r, T: Column<'r>>(&'r self, column: usize) -> sqlx::Result<T> {
        match self {
            Self::Sqlite(row) => row.try_get(column),
            Self::SqliteWriter(row) => row.get(column),
            Self::Postgres(row) => row.try_get(column),
        }
    }

    /// The first few columns, as a tuple.
    pub fn columns<'r, T: Columns<'r>>(&'r self) -> sqlx::Result<T> {
        T::of(self)
    }

    pub fn is_null(&self, column: usize) -> bool {
        match self {
            Self::Sqlite(row) => row.try_get_raw(column).is_ok_and(|value| value.is_null()),
            Self::SqliteWriter(row) => matches!(row.0.get(column), Some(Value::Null)),
            Self::Postgres(row) => row.try_get_raw(column).is_ok_and(|value| value.is_null()),
        }
    }

    /// Whatever a `TEXT` column holds, with U+FFFD for what is not UTF-8. Only SQLite lets that in.
    pub fn lossy_text(&self, column: usize) -> String {
        let bytes = || self.get(column).map(String::from_utf8_lossy);
        self.get(column).or_else(|_| bytes().map(Cow::into_owned)).unwrap_or_default()
    }

    pub fn lossy_text_or_null(&self, column: usize) -> Option<String> {
        (!self.is_null(column)).then(|| self.lossy_text(column))
    }

    /// A `TEXT` column that holds JSON.
    pub fn json<T: DeserializeOwned>(&self, column: usize) -> sqlx::Result<T> {
        super::from_json(self.get(column)?)
    }
}

pub trait Column<'r>:
    Decode<'r, Sqlite> + Type<Sqlite> + Decode<'r, Postgres> + Type<Postgres> + FromValue<'r>
{
}

impl<'r, T: Decode<'r, Sqlite> + Type<Sqlite> + Decode<'r, Postgres> + Type<Postgres> + FromValue<'r>> Column<'r>
    for T
{
}

pub trait Columns<'r>: Sized {
    fn of(row: &'r Row) -> sqlx::Result<Self>;
}

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident, $($rest:ident),+) => {
        impl<'r, $first: Column<'r>, $($rest: Column<'r>),+> Columns<'r> for ($first, $($rest),+) {
            fn of(row: &'r Row) -> sqlx::Result<Self> {
                let mut columns = 1..;
                Ok((row.get(0)?, $(row.get::<$rest>(columns.next().unwrap_or_default())?),+))
            }
        }
        tuples!($($rest),+);
    };
}

tuples!(A, B, C, D, E, F, G, H, I, J, K, L, M, N);

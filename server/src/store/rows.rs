//! Many rows, so that one statement serves a whole batch.

use super::cells::{Cell, Cells};

#[derive(Default)]
pub struct Rows {
    /// Row after row.
    pub(super) cells: Vec<Cell>,
}

impl Rows {
    /// `row` is a tuple of integers, strings and options of them.
    pub fn push(&mut self, row: impl Cells) {
        row.append_to(&mut self.cells);
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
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

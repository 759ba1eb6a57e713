//! The values of a row or of a statement's arguments, each copied once on its way to the database.

use std::sync::Arc;

/// Columns are `BIGINT` or `TEXT`, but for a file's bytes. A flag is 0 or 1.
#[derive(Clone)]
pub enum Cell {
    Int(Option<i64>),
    Text(Option<Arc<str>>),
    Bytes(Vec<u8>),
}

impl Cell {
    pub fn integer(&self) -> Option<i64> {
        if let Self::Int(number) = self { *number } else { None }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { text.as_deref() } else { None }
    }
}

/// One value, or a tuple of them.
pub trait Cells {
    /// PostgreSQL needs to know the type of a null.
    const NULL: Cell = Cell::Text(None);

    fn append_to(&self, cells: &mut Vec<Cell>);
}

impl Cells for Cell {
    fn append_to(&self, cells: &mut Vec<Cell>) {
        cells.push(self.clone());
    }
}

impl Cells for str {
    fn append_to(&self, cells: &mut Vec<Cell>) {
        cells.push(Cell::Text(Some(self.into())));
    }
}

impl Cells for [u8] {
    fn append_to(&self, cells: &mut Vec<Cell>) {
        cells.push(Cell::Bytes(self.to_vec()));
    }
}

impl Cells for String {
    fn append_to(&self, cells: &mut Vec<Cell>) {
        self.as_str().append_to(cells);
    }
}

impl<T: Cells> Cells for Option<T> {
    fn append_to(&self, cells: &mut Vec<Cell>) {
        match self {
            Some(value) => value.append_to(cells),
            None => cells.push(T::NULL),
        }
    }
}

impl<T: Cells + ?Sized> Cells for &T {
    const NULL: Cell = T::NULL;

    fn append_to(&self, cells: &mut Vec<Cell>) {
        (**self).append_to(cells);
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Cells for $integer {
            const NULL: Cell = Cell::Int(None);

            fn append_to(&self, cells: &mut Vec<Cell>) {
                cells.push(Cell::Int(Some(*self as i64)));
            }
        }
    )*};
}

integers!(i64, u64, u32, usize, bool);

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident, $($rest:ident),+) => {
        impl<$first: Cells, $($rest: Cells),+> Cells for ($first, $($rest),+) {
            #[allow(non_snake_case, reason = "each value is named after its type")]
            fn append_to(&self, cells: &mut Vec<Cell>) {
                let ($first, $($rest),+) = self;
                $first.append_to(cells);
                $($rest.append_to(cells);)+
            }
        }
        tuples!($($rest),+);
    };
}

tuples!(A, B, C, D, E, F, G, H, I, J, K, L, M, N);

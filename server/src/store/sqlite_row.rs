//! A row that SQLite's writer has read. It gives its values as sqlx's rows do.

use rusqlite::types::ValueRef;

pub struct Values(pub(super) Vec<Value>);

pub enum Value {
    Null,
    Integer(i64),
    /// SQLite does not see to it that this is UTF-8.
    Text(Vec<u8>),
    Blob(Vec<u8>),
    /// Only a damaged row has one.
    Real,
}

impl From<ValueRef<'_>> for Value {
    fn from(value: ValueRef) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(number) => Self::Integer(number),
            ValueRef::Text(bytes) => Self::Text(bytes.to_vec()),
            ValueRef::Blob(bytes) => Self::Blob(bytes.to_vec()),
            ValueRef::Real(_) => Self::Real,
        }
    }
}

impl Values {
    pub(super) fn get<'r, T: FromValue<'r>>(&'r self, column: usize) -> sqlx::Result<T> {
        let wrong = || sqlx::Error::ColumnDecode { index: column.to_string(), source: "it has the wrong type".into() };
        self.0.get(column).and_then(T::from_value).ok_or_else(wrong)
    }
}

pub trait FromValue<'r>: Sized {
    fn from_value(value: &'r Value) -> Option<Self>;
}

impl FromValue<'_> for i64 {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Integer(number) = value { Some(*number) } else { None }
    }
}

impl FromValue<'_> for bool {
    fn from_value(value: &Value) -> Option<Self> {
        i64::from_value(value).map(|number| number != 0)
    }
}

impl<'r> FromValue<'r> for &'r str {
    fn from_value(value: &'r Value) -> Option<Self> {
        if let Value::Text(bytes) = value { str::from_utf8(bytes).ok() } else { None }
    }
}

impl FromValue<'_> for String {
    fn from_value(value: &Value) -> Option<Self> {
        <&str>::from_value(value).map(str::to_owned)
    }
}

impl<'r> FromValue<'r> for &'r [u8] {
    fn from_value(value: &'r Value) -> Option<Self> {
        if let Value::Text(bytes) | Value::Blob(bytes) = value { Some(bytes) } else { None }
    }
}

impl FromValue<'_> for Vec<u8> {
    fn from_value(value: &Value) -> Option<Self> {
        <&[u8]>::from_value(value).map(<[u8]>::to_vec)
    }
}

impl<'r, T: FromValue<'r>> FromValue<'r> for Option<T> {
    fn from_value(value: &'r Value) -> Option<Self> {
        if let Value::Null = value { Some(None) } else { T::from_value(value).map(Some) }
    }
}

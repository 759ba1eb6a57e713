//! Reads the API's JSON in less code than `serde_json::from_str`, which puts a parser, a reader of structs as arrays and
//! the wording of errors into every type's code. Here all types share the handling of brackets and commas, serde_json
//! reads the single values, and a failure says nothing, since the page could not use the words.

use std::fmt;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

pub fn read<'de, T: Deserialize<'de>>(text: &'de str) -> Option<T> {
    let mut reader = Reader { rest: text };
    T::deserialize(&mut reader).ok().filter(|_| reader.peek().is_none())
}

#[derive(Debug)]
struct Unreadable;

type Result<T> = std::result::Result<T, Unreadable>;

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("unreadable JSON")
    }
}

impl std::error::Error for Unreadable {}

impl de::Error for Unreadable {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Reader<'de> {
    rest: &'de str,
}

impl<'de> Reader<'de> {
    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.bytes().next()
    }

    #[inline(never)]
    fn skip(&mut self, token: &str) -> bool {
        self.rest.trim_ascii_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    #[inline(never)]
    fn expect(&mut self, token: &str) -> Result<()> {
        self.skip(token).then_some(()).ok_or(Unreadable)
    }

    #[inline(never)]
    fn value<T: Deserialize<'de>>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        let value = values.next().and_then(|value| value.ok()).ok_or(Unreadable)?;
        self.rest = &self.rest[values.byte_offset()..];
        Ok(value)
    }

    fn items<'a>(&'a mut self, opening: &str) -> Result<Items<'a, 'de>> {
        self.expect(opening).map(|()| Items { reader: self, is_first: true })
    }
}

/// The inside of an array or an object.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    is_first: bool,
}

impl Items<'_, '_> {
    #[inline(never)]
    fn has_more(&mut self, closing: &str) -> Result<bool> {
        match std::mem::take(&mut self.is_first) {
            _ if self.reader.skip(closing) => Ok(false),
            true => Ok(true),
            false => self.reader.expect(",").map(|()| true),
        }
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Unreadable;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.has_more("]")?.then(|| seed.deserialize(&mut *self.reader)).transpose()
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Unreadable;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.has_more("}")?.then(|| seed.deserialize(&mut *self.reader)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.reader.expect(":")?;
        seed.deserialize(&mut *self.reader)
    }
}

macro_rules! single_values {
    ($($visit:ident: $($method:ident)+;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.value()?)
        }
    )+)+};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Unreadable;

    single_values! {
        visit_bool: deserialize_bool;
        visit_u64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        visit_i64: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64;
        visit_f64: deserialize_f32 deserialize_f64;
        visit_string: deserialize_str deserialize_string;
        visit_borrowed_str: deserialize_identifier;
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.skip("null") { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items("[")?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.items("{")?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    /// The API's enums are all plain words.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.value()?))
    }

    /// Raw JSON comes this way, and only serde_json knows it by its name.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        self.value::<&RawValue>()?.deserialize_newtype_struct(name, visitor).map_err(|_| Unreadable)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.value::<IgnoredAny>().and_then(|_| visitor.visit_unit())
    }

    /// No type of the API needs the rest.
    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Unreadable)
    }

    serde::forward_to_deserialize_any! { char bytes byte_buf unit unit_struct tuple tuple_struct }
}

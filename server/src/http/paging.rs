use seawall_api::{DEFAULT_PAGE_ITEMS, MAX_PAGE_ITEMS, Page};

use super::{ApiError, Result};

pub fn limit(asked: Option<u32>) -> Result<usize> {
    match asked.unwrap_or(DEFAULT_PAGE_ITEMS) {
        limit @ 1..=MAX_PAGE_ITEMS => Ok(limit as usize),
        _ => Err(ApiError::invalid(format!("`limit` must be from 1 to {MAX_PAGE_ITEMS}."))),
    }
}

pub fn cursor<T>(given: Option<&str>, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    given
        .map(|text| parse(text).ok_or_else(|| ApiError::invalid("`cursor` must be the `next` of an earlier page.")))
        .transpose()
}

/// `items` was read with one more than `limit`, to tell whether a page follows.
pub fn page<T>(mut items: Vec<T>, limit: usize, cursor_of: impl Fn(&T) -> String) -> Page<T> {
    let next = (items.len() > limit).then(|| cursor_of(&items[limit - 1]));
    items.truncate(limit);
    Page { items, next }
}

//! The same customer's other processes, found through the search index.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use seawall_api::ProcessQuery;
use seawall_policy::ProcessId;
use seawall_policy::process::Process;

use crate::store::list::{self, ListQuery};
use crate::store::search::{as_written, phone_terms};
use crate::store::{Tx, processes};

/// Enough for a call. The search box finds the rest.
const MAX_RELATED: usize = 8;
/// The newest this many with each value are weighed, since a common name has thousands.
const CANDIDATES_PER_VALUE: usize = 50;
/// Each takes a few lookups, at every refresh of the page.
const MAX_VALUES: usize = 32;

/// Only exact matches count. Those that share the most values come first, and among equals the newest.
pub async fn of(
    tx: &mut Tx,
    process: &Process,
    own_case: &[ProcessId],
    search_values: &[String],
) -> sqlx::Result<Vec<Process>> {
    let search_values = &search_values[..search_values.len().min(MAX_VALUES)];
    let values: BTreeSet<&String> = process.reference.iter().chain(&process.order_key).chain(search_values).collect();
    let query = ProcessQuery::default();
    let list_query = ListQuery::new(&query, CANDIDATES_PER_VALUE);
    let mut in_common = BTreeMap::<ProcessId, usize>::new();
    for value in values {
        let mut terms = as_written(value);
        // A reference is no phone number, even where the flow also lists it under `search`.
        if search_values.contains(value) && process.reference.as_ref() != Some(value) {
            terms.extend(phone_terms(value).0);
        }
        for id in list::cases_with(tx, terms, &list_query).await? {
            *in_common.entry(id).or_default() += 1;
        }
    }
    let rank = |id: &ProcessId| Reverse((in_common[id], *id));
    let mut ids = Vec::from_iter(in_common.keys().copied().filter(|id| !own_case.contains(id)));
    ids.sort_by_key(rank);
    let mut related = processes::get_many(tx, ids.into_iter().take(MAX_RELATED)).await?;
    related.sort_by_key(|process| rank(&process.id));
    Ok(related)
}

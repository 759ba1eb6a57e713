//! How many items of a bulk job are skipped for each reason. The job keeps the counts, so that following it reads one row.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use seawall_api::desk::SkipCount;
use serde::{Deserialize, Serialize};

/// A reason may name a person, a vendor or a damaged process, so there is no end of them.
const MAX_REASONS: usize = 50;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SkipReasons(BTreeMap<String, u64>);

impl SkipReasons {
    pub fn count(&mut self, reason: &str) {
        if let Some(count) = self.0.get_mut(reason) {
            *count += 1;
        } else if self.0.len() < MAX_REASONS {
            self.0.insert(reason.to_owned(), 1);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn commonest_first(self) -> Vec<SkipCount> {
        let mut counts: Vec<_> = self.0.into_iter().map(|(reason, count)| SkipCount { reason, count }).collect();
        counts.sort_by_key(|skips| Reverse(skips.count));
        counts
    }
}

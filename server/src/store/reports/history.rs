//! Tallies over any range, summed from the coarsest rollups that fit in it, with finer ones at its edges.

use std::ops::Range;

use seawall_policy::Ms;
use seawall_policy::tally::{Tallies, Tally, span_start};

use crate::store::rollups::{self, DAY, HISTORY, Of, QUARTER, SPANS};
use crate::store::{Rows, Tx};

/// The finest span that is still kept around `at`. The margin covers the finer rows just before an edge.
pub fn resolution(at: Ms, now: Ms) -> Ms {
    SPANS.into_iter().find(|(_, kept)| at > now - kept + QUARTER).map_or(QUARTER, |(span, _)| span)
}

/// The least range of whole rollups that holds what is kept of `range`.
pub fn covering(range: Range<Ms>, now: Ms) -> Range<Ms> {
    let oldest = span_start(now - HISTORY, DAY) + DAY;
    let (from, to) = (range.start.clamp(oldest, now + 1), range.end.clamp(oldest, now + 1));
    let (start, last_span) = (span_start(from, resolution(from, now)), resolution(to, now));
    if from < to { start..span_start(to - 1, last_span) + last_span } else { start..start }
}

/// Runs of rows, as their span and the range of their starts, that make up `range` exactly.
fn pieces(range: &Range<Ms>) -> Vec<(Ms, Range<Ms>)> {
    let mut pieces: Vec<(Ms, Range<Ms>)> = Vec::new();
    let mut at = range.start;
    while let Some((span, _)) = SPANS.into_iter().rfind(|(span, _)| at % span == 0 && at + span <= range.end) {
        match pieces.last_mut() {
            Some((same, run)) if *same == span => run.end += span,
            Some(_) | None => pieces.push((span, at..at + span)),
        }
        at += span;
    }
    pieces
}

/// One sum for each of `ranges`, which are of whole rollups. `pending` is the global state's, and must come from `tx`.
pub async fn sums(tx: &mut Tx, pending: &Tallies, of: Of<'_>, ranges: &[Range<Ms>]) -> sqlx::Result<Vec<Tally>> {
    let (kind, name, pending) = of.locate(pending);
    let mut sums = Vec::with_capacity(ranges.len());
    let mut runs = Rows::default();
    for (place, range) in ranges.iter().enumerate() {
        sums.push(Tally::sum(
            pending.into_iter().flat_map(|series| series.range(range.clone()).map(|(_, tally)| tally)),
        ));
        pieces(range).into_iter().for_each(|(span, run)| runs.push((place, kind, name, span, run.start, run.end)));
    }
    // Not a join, for which PostgreSQL may walk the whole series and hold each row against the runs.
    let select = "SELECT place, (SELECT '[' || coalesce(string_agg(tally, ','), '') || ']' FROM rollups r
                      WHERE r.kind = given.kind AND r.name = given.name
                      AND r.span = given.span AND r.at >= given.low AND r.at < given.high),
                      span, low, high
                  FROM given";
    let columns = "place BIGINT, kind TEXT, name TEXT, span BIGINT, low BIGINT, high BIGINT";
    for row in tx.read_rows(columns, runs, select).await? {
        let sum = &mut sums[row.get::<i64>(0)? as usize];
        let tallies = match row.json::<Vec<Tally>>(1) {
            Ok(tallies) => tallies,
            // Row by row, the damaged one is named and passed over.
            Err(_) => {
                let (span, run) = (row.get(2)?, row.get(3)?..row.get(4)?);
                rollups::read(tx, &Tallies::default(), of, span, run).await?.into_values().collect()
            }
        };
        tallies.iter().for_each(|tally| sum.merge(tally));
    }
    Ok(sums)
}

pub async fn sum(tx: &mut Tx, pending: &Tallies, of: Of<'_>, range: Range<Ms>) -> sqlx::Result<Tally> {
    Ok(sums(tx, pending, of, &[range]).await?.remove(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_is_tiled_exactly_by_a_few_rows_that_are_still_kept() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5_000 {
            let now = 1_800_000_000_000 + random.i64(0..DAY);
            let mut ago = || 2_f64.powf(random.f64() * 35.0) as Ms;
            let (one, other) = (now - ago(), now - ago());
            let range = covering(one.min(other)..one.max(other) + 1, now);
            assert!(range.start <= one.min(other) && range.end > one.max(other));
            let (mut at, mut fine_rows) = (range.start, 0);
            for (span, run) in pieces(&range) {
                let kept = SPANS.into_iter().find(|(each, _)| *each == span).unwrap().1;
                assert!(run.start == at && run.start > now - kept, "{range:?} at {now}");
                at = run.end;
                fine_rows += if span == DAY { 0 } else { (run.end - run.start) / span };
            }
            assert!(at == range.end && fine_rows <= 2 * (11 + 14 + 3 + 23), "{range:?} at {now}");
        }
    }
}

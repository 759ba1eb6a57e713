//! A vendor's record over a range.

use std::cmp::Reverse;
use std::ops::Range;

use seawall_api::reports::{MeasuredRate, Occurrences, Outage, Spell, VendorFigures, Verdict};
use seawall_api::{Mark, MarkKind, Outcome, Time, VendorPoint, spoken_duration};
use seawall_policy::Ms;
use seawall_policy::spot_check::Sample;
use seawall_policy::tally::Tally;

use super::Calendar;
use crate::store::reports::{history, outages};
use crate::view::vendor::{is_good, percent, point};

pub fn figures(name: &str, tally: &Tally, (outages, outage_ms): (u64, Ms)) -> VendorFigures {
    let (attempts, wrong) = (tally.attempts(), tally.wrong.values().sum::<i64>() as u64);
    let wrong_as = |label: &String| tally.wrong.get(label).map_or(0, |count| *count as u64);
    let mut verdicts: Vec<Verdict> = (tally.labels.iter())
        .map(|(label, &count)| Verdict { label: label.clone(), count, wrong: wrong_as(label) })
        .collect();
    verdicts.sort_by_key(|verdict| Reverse(verdict.count));
    VendorFigures {
        name: name.to_owned(),
        attempts,
        success_percent: percent(tally.attempts_that(is_good), attempts),
        error_percent: percent(tally.attempts_that(Outcome::is_error), attempts),
        retry_percent: percent(tally.retries, attempts),
        p50_ms: tally.latency.percentile(50),
        p95_ms: tally.latency.percentile(95),
        p99_ms: tally.latency.percentile(99),
        answer_p50_ms: tally.time_to_answer.percentile(50),
        answer_p95_ms: tally.time_to_answer.percentile(95),
        silent: tally.silent,
        processes: tally.taken,
        taken_over: tally.taken_over,
        moved_away: tally.moved_away(),
        // A process can leave in this range after being taken before it.
        moved_percent: percent(tally.moved_away(), (tally.taken + tally.passed_over).max(tally.moved_away())),
        results: tally.results,
        wrong,
        wrong_percent: percent(wrong, tally.results),
        spot_checks: (tally.checked > 0)
            .then(|| measured(Sample { checked: tally.checked, wrong: tally.checked_wrong as u64 })),
        verdicts,
        outages,
        outage_ms,
    }
}

fn measured(sample @ Sample { checked, wrong }: Sample) -> MeasuredRate {
    let (low, high) = sample.margin();
    MeasuredRate {
        checked,
        wrong,
        percent: 100.0 * sample.rate(),
        low_percent: 100.0 * low,
        high_percent: 100.0 * high,
    }
}

pub fn points(calendar: &Calendar, steps: &[Tally]) -> Vec<VendorPoint> {
    calendar.steps.iter().zip(steps).map(|(step, tally)| point(Time(step.start), tally)).collect()
}

pub fn outcomes(tally: &Tally) -> Vec<Occurrences> {
    commonest_first(tally.outcomes.iter().map(|(outcome, count)| (outcome.as_str(), *count)))
}

pub fn errors(tally: &Tally) -> Vec<Occurrences> {
    let mut errors = tally.errors.clone();
    if let Some(lapsed) = errors.remove(seawall_policy::tally::LAPSED) {
        *errors.entry("Seawall stopped during the call".to_owned()).or_default() += lapsed;
    }
    commonest_first(errors.iter().map(|(error, count)| (error.as_str(), *count)))
}

fn commonest_first<'n>(counts: impl Iterator<Item = (&'n str, u64)>) -> Vec<Occurrences> {
    let mut all: Vec<_> = counts.map(|(name, count)| Occurrences { name: name.to_owned(), count }).collect();
    all.sort_by_key(|each| Reverse(each.count));
    all
}

/// The failures that opened the breaker came in its `window` before the outage, and belong to it.
pub fn affected_range(outage: &outages::Stored, window: Ms, now: Ms) -> Range<Ms> {
    history::covering(outage.began_at - window..outage.ended_at.unwrap_or(now) + 1, now)
}

/// `vendor` and `flows` are the tallies over `affected`.
pub fn outage(stored: &outages::Stored, affected: &Range<Ms>, vendor: &Tally, flows: &Tally, now: Ms) -> Outage {
    Outage {
        began_at: Time(stored.began_at),
        ended_at: stored.ended_at.map(Time),
        length_ms: stored.ended_at.unwrap_or(now) - stored.began_at,
        trips: stored.trips,
        from: Time(affected.start),
        to: Time(affected.end),
        failures: vendor.attempts_that(Outcome::is_error) + vendor.silent,
        moved_away: vendor.moved_away(),
        accepted: flows.arrived,
        missed: flows.all_missed(),
    }
}

/// Cut to the range.
pub fn downtime(outages: &[outages::Stored], calendar: &Calendar) -> Vec<Spell> {
    let Range { start, end } = calendar.elapsed();
    let spell = |outage: &outages::Stored| Spell {
        from: Time(outage.began_at.max(start)),
        to: Time(outage.ended_at.unwrap_or(end).min(end)),
    };
    outages.iter().map(spell).collect()
}

/// People's marks, and the starts and ends of outages in place of the breaker's own.
pub fn sparse_marks(mut marks: Vec<Mark>, outages: &[Outage], range: &Range<Ms>) -> Vec<Mark> {
    for outage in outages {
        let text = "Breaker opened: an outage began".to_owned();
        marks.push(Mark { at: outage.began_at, kind: MarkKind::Opened, text });
        let text = format!("Breaker closed, after an outage of {}", spoken_duration(outage.length_ms));
        marks.extend(outage.ended_at.map(|at| Mark { at, kind: MarkKind::Closed, text }));
    }
    marks.retain(|mark| range.contains(&mark.at.0));
    marks.sort_by_key(|mark| mark.at);
    marks
}

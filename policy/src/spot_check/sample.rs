//! The statistics of spot checks.

use serde::{Deserialize, Serialize};

/// The normal distribution's bound for 95% confidence.
const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub checked: u64,
    pub wrong: u64,
}

/// The vendor's latest results are wrong more often than those before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worsening {
    pub before: Sample,
    pub lately: Sample,
}

impl Sample {
    pub(super) fn plus(self, other: Self) -> Self {
        Self { checked: self.checked + other.checked, wrong: self.wrong + other.wrong }
    }

    pub(super) fn minus(self, part: Self) -> Self {
        Self { checked: self.checked - part.checked, wrong: self.wrong - part.wrong }
    }

    fn right(self) -> u64 {
        self.checked - self.wrong
    }

    pub fn rate(self) -> f64 {
        self.wrong as f64 / self.checked as f64
    }

    /// Wilson's interval, which holds for small samples and for rates near zero too. Something must have been checked.
    pub fn margin(self) -> (f64, f64) {
        let (n, rate) = (self.checked as f64, self.rate());
        let (centre, spread) =
            (rate + Z * Z / (2.0 * n), Z * (rate * (1.0 - rate) / n + (Z / (2.0 * n)).powi(2)).sqrt());
        let bound = |edge: f64| (edge / (1.0 + Z * Z / n)).clamp(0.0, 1.0);
        (bound(centre - spread).min(rate), bound(centre + spread).max(rate))
    }

    /// How many times likelier it is to come from a vendor that is wrong at `rate` than from one wrong at `other`.
    pub(super) fn odds(self, rate: f64, other: f64) -> f64 {
        let log = self.wrong as f64 * (rate / other).ln() + self.right() as f64 * ((1.0 - rate) / (1.0 - other)).ln();
        log.exp()
    }
}

impl Worsening {
    /// Fisher's exact test: how often a random split would put at least this many of the wrong ones in `lately`.
    pub fn chance(self) -> f64 {
        let Self { before, lately } = self;
        1.0 / (1.0 + likelihood_of_more(before, lately) / (1.0 + likelihood_of_more(lately, before)))
    }
}

/// Of all the splits that give `one` more of the wrong results, as a multiple of this split's. Each is worked out from
/// the one before, since the numbers of splits overflow.
fn likelihood_of_more(one: Sample, other: Sample) -> f64 {
    let (mut likelihood, mut sum) = (1.0, 0.0);
    for swapped in 0..one.right().min(other.wrong) {
        likelihood *= ((one.right() - swapped) * (other.wrong - swapped)) as f64
            / ((one.wrong + swapped + 1) * (other.right() + swapped + 1)) as f64;
        sum += likelihood;
    }
    sum
}

//! One test for each rule that the simulation cannot pin, or that it once found broken.

mod alerts;
mod arithmetic;
mod bench;
mod breaker;
mod clock;
mod crowds;
mod doubt;
mod erasure;
mod fetch;
mod files;
mod flagged;
mod late_news;
mod line;
mod overrides;
mod polls;
mod pool;
mod prepare;
mod provisional;
mod publication;
mod retries;
mod rounds;
mod silence;
mod sla;
mod spot_checks;
mod steps;
mod wrong_results;

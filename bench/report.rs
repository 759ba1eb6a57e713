//! Rows of a Markdown table, each with its target and whether it was met.

use std::time::Duration;

use crate::rig::Comparison;

pub fn header() {
    println!("| Measure | Result | Target | |\n|---|---|---|---|");
}

pub fn note(measure: &str, result: &str) {
    println!("| {measure} | {result} | | |");
}

fn row(measure: &str, result: &str, target: &str, is_met: bool) {
    println!("| {measure} | {result} | {target} | {} |", if is_met { "met" } else { "**missed**" });
}

pub fn rate(measure: &str, Comparison { figure, yardstick, ratio }: &Comparison, name: &str, target: f64) {
    let result = format!("{figure:.0} a second, {ratio:.2} of {name}'s {yardstick:.0}");
    row(measure, &result, &target.to_string(), *ratio >= target);
}

pub fn latency(measure: &str, mut waits: Vec<Duration>, target_ms: f64) {
    waits.sort_unstable();
    let ms = |percent: usize| waits[(waits.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0;
    row(
        measure,
        &format!("p50 {:.1} ms, p99 {:.1} ms", ms(50), ms(99)),
        &format!("p99 under {target_ms} ms"),
        ms(99) < target_ms,
    );
}

pub fn at_most(measure: &str, figure: f64, target: f64, unit: &str) {
    let decimals = if figure < 10.0 && figure.fract() != 0.0 { 2 } else { 0 };
    row(measure, &format!("{figure:.decimals$} {unit}"), &format!("at most {target} {unit}"), figure <= target);
}

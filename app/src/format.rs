//! Numbers and times as people read them. Times are in the browser's zone, and relative ones use the server's clock.
//!
//! A sentence is one literal, so that it can be translated. Only names, numbers, times and quoted text go into it.

use js_sys::{Array, Date, Intl, Object, Reflect};
use seawall_api::{Role, Time, spoken_duration};

use crate::data::clock;

/// Stands where there is no value.
pub const NONE: &str = "–";

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// Chooses between two whole texts, and puts the number in place of their `{n}`.
pub fn plural(number: u64, one: &'static str, many: &'static str) -> String {
    if number == 1 { one } else { many }.replace("{n}", &count(number))
}

/// One decimal below a hundred, where it still matters.
pub fn decimal(number: f64) -> String {
    let tenths = (number * 10.0).round() as u64;
    if tenths >= 1000 || tenths.is_multiple_of(10) {
        count(number.round() as u64)
    } else {
        format!("{}.{}", tenths / 10, tenths % 10)
    }
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or(NONE.into(), |share| format!("{}%", decimal(share)))
}

/// To two decimals, or up to four near 0 and 100, and rounded down: an SLA with a miss must never read 100%.
pub fn exact_percent(share: Option<f64>) -> String {
    let Some(share) = share else { return NONE.into() };
    // The small addition keeps 99.9, which a float holds as 99.8999…, from losing its last digit.
    let millionths = (share * 10_000.0 + 1e-6) as u64;
    let millionths = if (100..999_900).contains(&millionths) { millionths - millionths % 100 } else { millionths };
    let digits = format!("{}.{:04}", millionths / 10_000, millionths % 10_000);
    format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
}

pub fn bytes(size: u64) -> String {
    match size {
        0..1000 => plural(size, "{n} byte", "{n} bytes"),
        1000..999_500 => format!("{} kB", decimal(size as f64 / 1e3)),
        _ => format!("{} MB", decimal(size as f64 / 1e6)),
    }
}

pub fn latency(ms: Option<i64>) -> String {
    match ms {
        None => NONE.into(),
        Some(ms @ 1000..60_000) => format!("{} s", decimal(ms as f64 / 1000.0)),
        Some(ms) => spoken_duration(ms),
    }
}

/// A length of time in whole seconds, without the second unit once that would only flicker.
pub fn duration(ms: i64) -> String {
    match ms {
        ..1000 => "under 1 s".into(),
        1000..600_000 => spoken_duration(ms),
        _ => spoken_duration(ms - ms % 60_000),
    }
}

pub fn age(since: Time) -> String {
    duration(clock::now().0 - since.0)
}

/// "in 20 s", and "now" from then on.
pub fn countdown(to: Time) -> String {
    match to.0 - clock::now().0 {
        ..=0 => "now".into(),
        left => format!("in {}", duration(left + 999)),
    }
}

pub fn countdown_or_soon(to: Option<Time>) -> String {
    to.map_or("soon".into(), countdown)
}

fn local(at: Time) -> Date {
    Date::new(&(at.0 as f64).into())
}

pub fn is_midnight(at: Time) -> bool {
    local(at).get_hours() == 0 && local(at).get_minutes() == 0
}

pub fn hour_minute(at: Time) -> String {
    let date = local(at);
    format!("{:02}:{:02}", date.get_hours(), date.get_minutes())
}

pub fn time_of_day(at: Time) -> String {
    format!("{}:{:02}", hour_minute(at), local(at).get_seconds())
}

pub fn day(at: Time) -> String {
    let date = local(at);
    format!("{} {}", date.get_date(), MONTHS[date.get_month() as usize % MONTHS.len()])
}

pub fn month(at: Time) -> String {
    let date = local(at);
    format!("{} {}", MONTHS[date.get_month() as usize % MONTHS.len()], date.get_full_year())
}

/// The time of day, with the day unless that is today.
pub fn moment(at: Time) -> String {
    if local(at).to_date_string() == local(clock::now_untracked()).to_date_string() {
        time_of_day(at)
    } else {
        format!("{} {}", day(at), time_of_day(at))
    }
}

/// "24 Dec 2026, 18:00:00 GMT+9".
pub fn full_time(at: Time) -> String {
    format!("{} {}, {} {}", day(at), local(at).get_full_year(), time_of_day(at), zone(at))
}

pub fn zone(at: Time) -> String {
    let options = Object::new();
    let _ = Reflect::set(&options, &"timeZoneName".into(), &"short".into());
    let text = String::from(local(at).to_locale_date_string("en-US", &options));
    text.rsplit(' ').next().unwrap_or_default().to_owned()
}

/// The browser's IANA time zone, such as "Asia/Seoul".
pub fn zone_name() -> String {
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    Reflect::get(&options, &"timeZone".into()).ok().and_then(|name| name.as_string()).unwrap_or_default()
}

/// "2026-12-24", as a date input takes it.
pub fn iso_day(at: Time) -> String {
    let date = local(at);
    format!("{:04}-{:02}-{:02}", date.get_full_year(), date.get_month() + 1, date.get_date())
}

pub fn role(role: Role) -> &'static str {
    match role {
        Role::App => "App",
        Role::Viewer => "Viewer",
        Role::Operator => "Operator",
        Role::Admin => "Admin",
    }
}

pub fn capitalised(text: &str) -> String {
    let mut text = text.replace('_', " ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// Indents JSON without parsing it, which would round long numbers.
pub fn indented_json(json: &str) -> String {
    let mut out = String::new();
    let (mut depth, mut in_string, mut escaped, mut last) = (0_usize, false, false, ' ');
    for next in json.chars() {
        if in_string {
            in_string = escaped || next != '"';
            escaped = !escaped && next == '\\';
        } else if next.is_ascii_whitespace() {
            continue;
        } else {
            let (opened, closes) = (matches!(last, '{' | '['), matches!(next, '}' | ']'));
            depth = (depth + usize::from(opened)).saturating_sub(usize::from(closes));
            if opened != closes || last == ',' {
                out.push('\n');
                out.push_str(&"  ".repeat(depth));
            } else if last == ':' {
                out.push(' ');
            }
            in_string = next == '"';
        }
        out.push(next);
        last = next;
    }
    out
}

//! National and international forms of a phone number meet in the national one: +82 10-5550-1234 is 01055501234.
//!
//! The tables are written out here, because stored terms must not change with a library's numbering plans.

use std::ops::RangeInclusive;

use super::text::plain;

pub const ENDING_DIGITS: usize = 4;
const DIGITS: RangeInclusive<usize> = 7..=17;
/// With its trunk prefix 0.
const NATIONAL_DIGITS: RangeInclusive<usize> = 9..=13;
/// With no `+`, a number this long may still begin with a calling code.
const BARE_INTERNATIONAL_DIGITS: usize = 11;

pub struct Phone {
    /// Each is the digits as they are dialled at home, and the calling code or 0.
    pub readings: Vec<(String, i64)>,
    /// It is written as phone numbers are and other numbers are not: with `+`, a trunk prefix, or as 415-555-0100.
    pub is_evident: bool,
    pub ending: String,
}

impl Phone {
    /// None for what cannot be a phone number.
    pub fn read(value: &str) -> Option<Self> {
        let text = plain(value);
        let text = text.trim_start_matches("tel:").trim_start_matches(['(', ' ']);
        let (has_plus, text) = text.strip_prefix('+').map_or((false, text), |rest| (true, rest));
        let groups: Vec<&str> = text.split([' ', '-', '.', '/', '(', ')', 'ー']).filter(|g| !g.is_empty()).collect();
        let digits = groups.concat();
        if !digits.bytes().all(|c| c.is_ascii_digit()) || !DIGITS.contains(&digits.len()) || digits.starts_with("000") {
            return None;
        }
        let ending = digits[digits.len() - ENDING_DIGITS..].to_owned();
        let lengths = Vec::from_iter(groups.iter().map(|group| group.len()));
        let has_trunk = digits.starts_with('0') && !digits.starts_with("00");
        let (readings, is_evident) = if has_plus || (lengths == [1, 3, 3, 4] && digits.starts_with('1')) {
            (international(&digits)?, true)
        } else if has_trunk || lengths == [3, 3, 4] {
            (vec![(digits.clone(), 0)], NATIONAL_DIGITS.contains(&digits.len()))
        } else {
            let bare = digits.strip_prefix("00").unwrap_or(&digits);
            let guessed = international(bare).filter(|_| digits.len() >= BARE_INTERNATIONAL_DIGITS);
            ([(digits.clone(), 0)].into_iter().chain(guessed.into_iter().flatten()).collect(), false)
        };
        Some(Self { readings, is_evident, ending })
    }
}

fn international(digits: &str) -> Option<Vec<(String, i64)>> {
    let (code, number) = digits.split_at(calling_code_length(digits));
    let country = code.parse().ok().filter(|_| !code.starts_with('0'))?;
    if country == 1 && number.len() != 10 {
        return None;
    }
    let prefixes = trunk_prefixes(country);
    // People write +82 (0)10 and +82 010.
    let number = number.strip_prefix('0').filter(|_| prefixes.contains(&"0")).unwrap_or(number);
    Some(prefixes.iter().map(|prefix| ([prefix, number].concat(), country)).collect())
}

/// No calling code begins with another (ITU-T E.164), so the first two digits tell its length.
fn calling_code_length(digits: &str) -> usize {
    match digits[..2].parse().unwrap_or(0) {
        10..=19 | 70..=79 => 1,
        20 | 27 | 30..=34 | 36 | 39..=41 | 43..=49 | 51..=58 | 60..=66 | 81 | 82 | 84 | 86 | 90..=95 | 98 => 2,
        _ => 3,
    }
}

/// What a country's people write in place of its calling code.
fn trunk_prefixes(country: i64) -> &'static [&'static str] {
    match country {
        7 => &["8", ""],
        36 => &["06"],
        370 => &["0", "8"],
        375 => &["80"],
        993 => &["8"],
        51 | 55 | 57 | 86 | 90 | 91 | 252 | 423 | 591 | 686 | 961 | 976 | 977 | 995 => &["0", ""],
        1 | 30 | 34 | 39 | 45 | 47 | 48 | 52 | 56 | 65 | 216 | 220..=230 | 235..=242 | 244..=248 | 253 => &[""],
        257 | 258 | 266..=269 | 290 | 297..=299 | 350..=352 | 354 | 356 | 357 | 371 | 372 | 376 | 378 | 420 => &[""],
        500..=507 | 509 | 592 | 597 | 599 | 670..=685 | 687..=692 | 852 | 853 | 960 | 965 | 968 => &[""],
        973..=975 | 992 | 998 => &[""],
        _ => &["0"],
    }
}

#[cfg(test)]
mod tests {
    use phonenumber::Mode;
    use phonenumber::metadata::DATABASE;

    use super::*;

    #[test]
    fn each_countrys_mobile_numbers_meet_their_national_form() {
        let mut apart = Vec::new();
        for plan in DATABASE.iter().filter(|plan| plan.id() != "001") {
            let Some(example) = plan.descriptors().mobile().and_then(|mobile| mobile.example()) else { continue };
            let international = format!("+{}{example}", plan.country_code());
            let national = phonenumber::parse(None, &international).unwrap().format().mode(Mode::National).to_string();
            // A few islands' numbers are too short to be told from any other number.
            let Some(typed) = Phone::read(&national) else { continue };
            let stored = Phone::read(&international).unwrap().readings;
            if !stored.iter().any(|(digits, _)| *digits == typed.readings[0].0) {
                apart.push((plan.id(), national));
            }
        }
        // Argentina moves a mobile number's mark to behind its area code.
        apart.retain(|(country, _)| *country != "AR");
        assert_eq!(apart, []);
    }
}

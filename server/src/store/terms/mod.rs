//! The index behind the search box. A term's first letter tells its kind, so that no kind is taken for another.
//!
//! | Letter | Holds |
//! |---|---|
//! | `t` | a reference, an order key, a vendor's ref, or a `search` value that cannot be a phone number |
//! | `v` | a `search` value that can be one, as it was written |
//! | `p` | the same as it is dialled in its own country, where it is written as only phone numbers are |
//! | `n` | the same, where it may as well be an order's number |
//! | `e` | its last four digits |
//! | `l` | a digest of the label with which it finished |
//! | `r` | a digest of the reason with which it finished, as that is stored |
//!
//! Terms are stored, and retention computes them again to delete them. So a change here takes an upgrade.

pub mod phone;
pub mod text;

use seawall_policy::ProcessId;
use seawall_policy::entry::Reason;
use seawall_policy::process::Process;
use sha2::{Digest, Sha256};

use self::phone::Phone;
use self::text::Spelling;
use super::{Given, Rows, Tx, payloads, to_json};

/// For each process. A value is up to five rows of the index.
pub const MAX_SEARCH_VALUES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub text: String,
    /// A phone number's calling code, or 0 where it is not known, which matches any.
    pub country: i64,
}

impl Term {
    pub(super) fn new(kind: char, text: &str) -> Self {
        Self { text: format!("{kind}{text}"), country: 0 }
    }

    /// For a text of any length that is only ever matched whole.
    pub(super) fn digest(kind: char, text: &str) -> Self {
        Self::new(kind, &hex::encode(&Sha256::digest(text)[..12]))
    }

    pub(super) fn dialled(kind: char, (digits, country): &(String, i64)) -> Self {
        Self { country: *country, ..Self::new(kind, digits) }
    }
}

/// For a reference, an order key or a vendor's ref, which is never read as a phone number.
pub fn of_name(name: &str) -> Option<Term> {
    Spelling::of(name).map(|spelling| Term::new('t', &spelling.key()))
}

pub fn of_search_value(value: &str) -> Vec<Term> {
    let Some(phone) = Phone::read(value) else { return Vec::from_iter(of_name(value)) };
    let written = Spelling::of(value).map(|spelling| Term::new('v', &spelling.key()));
    let dialled = phone.readings.iter().map(|reading| Term::dialled(if phone.is_evident { 'p' } else { 'n' }, reading));
    written.into_iter().chain(dialled).chain([Term::new('e', &phone.ending)]).collect()
}

pub fn of_values<'v>(names: impl IntoIterator<Item = &'v str>, search_values: &[String]) -> Vec<Term> {
    let values = search_values.iter().flat_map(|value| of_search_value(value));
    let mut terms: Vec<Term> = names.into_iter().filter_map(of_name).chain(values).collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

pub fn of_label(label: &str) -> Term {
    Term::digest('l', label)
}

pub fn of_reason(reason: &Reason) -> Term {
    Term::digest('r', &to_json(reason))
}

/// None until it is final, so that these are written once.
pub fn of_outcome(process: &Process) -> Vec<Term> {
    let (label, reason) = (process.label.as_deref().map(of_label), process.reason.as_ref());
    if process.is_open() { Vec::new() } else { label.into_iter().chain(reason.map(of_reason)).collect() }
}

/// Every term by which a process is found.
pub fn of_process(process: &Process, search_values: &[String]) -> Vec<Term> {
    let refs = process.calls.iter().flat_map(|call| &call.refs);
    let names = process.reference.iter().chain(&process.order_key).chain(refs).map(String::as_str);
    [of_values(names, search_values), of_outcome(process)].concat()
}

pub async fn save(tx: &mut Tx, terms: &[(ProcessId, impl AsRef<[Term]>)]) -> sqlx::Result<()> {
    let rows: Rows = terms
        .iter()
        .flat_map(|(process, terms)| terms.as_ref().iter().map(move |term| (&term.text, process, term.country)))
        .collect();
    let insert = "INSERT INTO terms (term, process, country) SELECT * FROM given WHERE true ON CONFLICT DO NOTHING";
    tx.change("terms", [Given::new("term TEXT, process BIGINT, country BIGINT", rows, insert)]).await
}

/// Indexes the `search` values that these processes have stored, less any that cannot be read.
pub async fn save_stored_values(tx: &mut Tx, ids: impl IntoIterator<Item = ProcessId>) -> sqlx::Result<()> {
    let values = payloads::search_values(tx, Vec::from_iter(ids)).await?;
    let terms = Vec::from_iter(values.iter().map(|(id, values)| (*id, of_values([], values))));
    save(tx, &terms).await
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;
    use crate::store::search::as_written;

    const SEED: u64 = 7;

    /// Digits come first, so that the short alphabets make phone numbers.
    fn any_texts() -> impl Iterator<Item = String> {
        let alphabet = Vec::from_iter("0123456789+-() ./#aZßİéゴ김\0\u{301}\u{fdfa}😀".chars());
        let mut random = fastrand::Rng::with_seed(SEED);
        (0..3_000).map(move |round| {
            let (length, letters) =
                (random.usize(1..if round % 20 == 0 { 600 } else { 20 }), random.usize(1..=alphabet.len()));
            (0..length).map(|_| alphabet[random.usize(..letters)]).collect()
        })
    }

    #[test]
    fn any_text_fits_the_index_and_finds_itself_however_it_is_composed() {
        for text in any_texts() {
            let (name, value) = (Vec::from_iter(of_name(&text)), of_search_value(&text));
            let fits = |term: &Term| term.text.len() <= 150 && !term.text.contains('\0');
            assert!(name.iter().chain(&value).all(fits), "seed {SEED}: {text:?}");
            let typed = as_written(&format!(" {}\n", String::from_iter(text.nfd())));
            for stored in [name, value] {
                let is_found = stored.iter().any(|term| typed.contains(term));
                assert_eq!(is_found, !text::plain(&text).is_empty(), "seed {SEED}: {text:?}");
            }
        }
    }

    #[test]
    fn a_reference_with_one_more_digit_or_parted_elsewhere_is_not_even_a_loose_match() {
        let mut random = fastrand::Rng::with_seed(SEED);
        let stem = |text: &str| Spelling::of(text).map(|spelling| spelling.stem());
        for text in any_texts() {
            let chars = Vec::from_iter(text.chars());
            let (head, tail) = chars.split_at(random.usize(..=chars.len()));
            let with = |middle: &str| stem(&[&String::from_iter(head), middle, &String::from_iter(tail)].concat());
            assert_ne!(with("0"), stem(&text), "seed {SEED}: {head:?} {tail:?}");
            assert_ne!(with("1-23"), with("12-3"), "seed {SEED}: {head:?} {tail:?}");
            assert_ne!(with("1 2"), with("12"), "seed {SEED}: {head:?} {tail:?}");
        }
    }
}

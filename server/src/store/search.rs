//! What a typed text finds. An exact match is a whole value, or the same phone number in another form. A loose match
//! may be a stranger's: it is listed only in place of exact ones or on request, and nothing acts on it.
//!
//! Which of the two a text gives never depends on a list's other filters, or on its page.

use std::collections::BTreeSet;

use seawall_api::{Match, Searched};
use seawall_policy::ProcessId;

use super::lineage::IS_LATEST_STEP;
use super::terms::phone::{ENDING_DIGITS, Phone};
use super::terms::text::{Spelling, is_name, plain, word_orders};
use super::terms::{self, Term};
use super::{Rows, Sql, Tx};
use crate::ids::process_id;

/// Ways to write one name or reference. Each is a lookup.
const MAX_SPELLINGS: usize = 100;
/// For each term, the newest loose matches among which one is sought that is not exact too.
const LOOSE_SAMPLE: i64 = 50;

pub struct Search {
    pub exact: Vec<Term>,
    /// The process that the text names by its id.
    pub id: Option<ProcessId>,
    loose: Vec<Term>,
    /// Those of the loose terms that the text is as likely to mean as an exact match.
    rivals: Vec<Term>,
}

impl Search {
    pub async fn exact(tx: &mut Tx, text: &str, id: Option<ProcessId>) -> sqlx::Result<Self> {
        let (same_phone, like_phone) = phone_terms(text);
        let mut search = Self { exact: as_written(text), id, loose: like_phone, rivals: Vec::new() };
        // Bare digits that are somebody's reference are that first, and a phone number only perhaps.
        let reference = terms::of_name(text).filter(|_| !same_phone.is_empty() && is_digits(&plain(text)));
        if newest(tx, reference.as_slice(), 1).await?.is_empty() {
            search.exact.extend(same_phone);
        } else {
            search.loose.extend_from_slice(&same_phone);
            search.rivals = same_phone;
        }
        Ok(search)
    }

    pub async fn with_loose(tx: &mut Tx, text: &str, id: Option<ProcessId>) -> sqlx::Result<Self> {
        let (mut search, text) = (Self::exact(tx, text, id).await?, plain(text));
        let is_ending = text.len() == ENDING_DIGITS && is_digits(&text);
        search.loose.extend(is_ending.then(|| Term::new('e', &text)));
        for spelling in word_orders(&text).iter().filter_map(|order| Spelling::of(order)) {
            search.loose.extend(spellings(tx, &spelling.stem()).await?);
        }
        search.loose.retain(|term| !search.exact.contains(term));
        if is_ending || is_name(&text) {
            search.rivals = search.loose.clone();
        }
        Ok(search)
    }

    pub async fn judge(&self, tx: &mut Tx) -> sqlx::Result<Searched> {
        let mut exact = newest(tx, &self.exact, 2).await?;
        if let Some(id) = self.id {
            let is_stored = tx.fetch_optional(Sql::new("SELECT 1 FROM processes WHERE id = $1").bind(id)).await?;
            exact.extend(is_stored.map(|_| id));
        }
        let has_loose = self.finds_others(tx, &self.loose).await?;
        let is_sure = exact.len() == 1 && !(has_loose && self.finds_others(tx, &self.rivals).await?);
        let opens = exact.first().filter(|_| is_sure).copied().map(process_id);
        Ok(Searched { has_exact: !exact.is_empty(), has_loose, opens })
    }

    /// Whether these terms find a process that is no exact match.
    async fn finds_others(&self, tx: &mut Tx, terms: &[Term]) -> sqlx::Result<bool> {
        let sample = Vec::from_iter(newest(tx, terms, LOOSE_SAMPLE).await?);
        Ok(self.matches(tx, &sample).await?.contains(&Match::Loose))
    }

    pub fn terms(&self, with_loose: bool) -> Vec<Term> {
        self.exact.iter().chain(self.loose.iter().filter(|_| with_loose)).cloned().collect()
    }

    /// How each of these processes, which the search found, matches it.
    pub async fn matches(&self, tx: &mut Tx, ids: &[ProcessId]) -> sqlx::Result<Vec<Match>> {
        let pairs: Rows =
            self.exact.iter().flat_map(|term| ids.iter().map(move |id| (&term.text, id, term.country))).collect();
        let terms = tx.join("terms", "t", "t.term = given.term AND t.process = given.process");
        let select =
            format!("SELECT t.process FROM given {terms} WHERE given.country = 0 OR t.country IN (0, given.country)");
        let mut exact = BTreeSet::from_iter(self.id);
        for row in tx.read_rows("term TEXT, process BIGINT, country BIGINT", pairs, select).await? {
            exact.insert(row.get(0)?);
        }
        Ok(ids.iter().map(|id| if exact.contains(id) { Match::Exact } else { Match::Loose }).collect())
    }
}

/// The terms of every value that is spelled like this, whatever it is a value of.
pub fn as_written(text: &str) -> Vec<Term> {
    Spelling::of(text)
        .into_iter()
        .flat_map(|spelling| ['t', 'v'].map(|kind| Term::new(kind, &spelling.key())))
        .collect()
}

/// The exact terms and the loose ones. Two numbers are one phone only if at least one of them is evidently a phone's.
pub fn phone_terms(text: &str) -> (Vec<Term>, Vec<Term>) {
    let Some(Phone { readings, is_evident, .. }) = Phone::read(text) else { return Default::default() };
    let [evident, possible] = ['p', 'n'].map(|kind| readings.iter().map(move |reading| Term::dialled(kind, reading)));
    if is_evident {
        return (evident.chain(possible).collect(), Vec::new());
    }
    let with_trunk_prefix = Term::new('p', &format!("0{}", readings[0].0));
    (evident.collect(), possible.chain([with_trunk_prefix]).collect())
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|c| c.is_ascii_digit())
}

/// The stored terms with this stem. Each step skips all the processes of one, however many they are.
async fn spellings(tx: &mut Tx, stem: &str) -> sqlx::Result<Vec<Term>> {
    let (start, mut found) = (Term::new('t', stem).text, Vec::<Term>::new());
    while !stem.is_empty() && found.len() < MAX_SPELLINGS {
        // A space follows the stem, and `!` is the next character.
        let select = Sql::new("SELECT term FROM terms WHERE term > $1 AND term < $2 ORDER BY term LIMIT 1");
        let after = found.last().map_or(&start, |last| &last.text);
        let Some(row) = tx.fetch_optional(select.bind((after, format!("{start}!")))).await? else { break };
        found.push(Term { text: row.lossy_text(0), country: 0 });
    }
    Ok(found)
}

/// A case counts once. A process that is set aside counts, so that a stranger's does not take its place.
async fn newest(tx: &mut Tx, terms: &[Term], each: i64) -> sqlx::Result<BTreeSet<ProcessId>> {
    let mut ids = BTreeSet::new();
    for Term { text, country } in terms {
        let select = format!(
            "SELECT process FROM terms t WHERE term = $1 AND ($2 = 0 OR country IN (0, $2)) AND {IS_LATEST_STEP}
             ORDER BY process DESC LIMIT $3"
        );
        ids.extend(tx.fetch_as(Sql::new(select).bind((text, country, each)), |row| row.get::<ProcessId>(0)).await?);
    }
    Ok(ids)
}

//! Text has an exact form and a loose one. Its key is the loose form, a space, and a digest of the exact form.
//! So one row of the index serves both: the whole key is an exact match, and the other spellings lie beside it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// PostgreSQL refuses long index keys, so a longer loose form is stored as its digest.
const MAX_LOOSE_BYTES: usize = 128;
/// The longest name whose words are tried in another order.
const MAX_NAME_WORDS: usize = 5;

pub struct Spelling {
    /// Blind to case, width, a leading `#`, and spaces that part neither two digits nor two words.
    exact: String,
    /// Also blind to accents and punctuation. Whatever parts two digits is a hyphen.
    loose: String,
}

impl Spelling {
    pub fn of(value: &str) -> Option<Self> {
        let plain = plain(value);
        // People write an order's number with a # or without.
        let plain = plain.strip_prefix('#').filter(|rest| !rest.is_empty()).unwrap_or(&plain);
        // Upper case first, so that ß meets SS.
        let lower = plain.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
        let exact =
            squeeze(lower.nfc(), char::is_whitespace, |a, b| (are_digits(a, b) || are_cased(a, b)).then_some(' '));
        let letters = exact.nfd().filter(|c| !is_accent(*c)).nfc().flat_map(base_letters);
        let loose =
            squeeze(letters, |c| !c.is_alphanumeric() && !is_combining_mark(c), |a, b| are_digits(a, b).then_some('-'));
        (!exact.is_empty()).then_some(Self { exact, loose })
    }

    pub fn key(&self) -> String {
        format!("{} {}", self.stem(), if self.exact == self.loose { String::new() } else { digest(&self.exact) })
    }

    /// What the keys of all loosely equal spellings begin with. Empty for text with no letter or digit.
    pub fn stem(&self) -> String {
        if self.loose.len() > MAX_LOOSE_BYTES { format!("={}", digest(&self.loose)) } else { self.loose.clone() }
    }
}

/// Whether it may be a person's name, which is heard and not read out letter by letter.
pub fn is_name(value: &str) -> bool {
    !value.contains(char::is_numeric)
}

/// The text, and for a name each way to move words from its front to its end: the family name may come first or last.
pub fn word_orders(value: &str) -> Vec<String> {
    let words: Vec<&str> = value.split(|c: char| c.is_whitespace() || c == ',').filter(|w| !w.is_empty()).collect();
    if !is_name(value) || words.len() > MAX_NAME_WORDS {
        return vec![value.to_owned()];
    }
    (0..words.len()).map(|moved| [&words[moved..], &words[..moved]].concat().join(" ")).collect()
}

/// Without the differences that nobody sees: width, composition, the kind of dash, and outer spaces.
pub fn plain(value: &str) -> String {
    let visible = value.chars().filter(|c| !is_invisible(*c)).nfkc();
    let plain: String =
        visible.map(|c| if matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}') { '-' } else { c }).collect();
    plain.trim().to_owned()
}

/// Marks of direction and width come along when text is copied from a phone or a chat.
fn is_invisible(c: char) -> bool {
    matches!(c, '\0' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Those of Latin, Greek and Cyrillic. The marks of kana, Thai or Devanagari make another name.
fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}')
}

/// For the letters that Unicode does not take apart.
fn base_letters(c: char) -> impl Iterator<Item = char> {
    let (first, second) = match c {
        'æ' => ('a', Some('e')),
        'œ' => ('o', Some('e')),
        'þ' => ('t', Some('h')),
        'ß' => ('s', Some('s')),
        'đ' | 'ð' => ('d', None),
        'ħ' => ('h', None),
        'ł' => ('l', None),
        'ø' => ('o', None),
        // Unicode counts these apostrophes as letters.
        'ʻ' | 'ʼ' => ('\'', None),
        // Katakana meets hiragana.
        'ァ'..='ヶ' => (char::from_u32(u32::from(c) - 0x60).unwrap_or(c), None),
        _ => (c, None),
    };
    std::iter::once(first).chain(second)
}

/// 12-345 is not 123-45.
fn are_digits(before: char, after: char) -> bool {
    before.is_numeric() && after.is_numeric()
}

/// Li Nan is not Lin An. In scripts without case, such as Hangul, a name is written with a space or without.
fn are_cased(before: char, after: char) -> bool {
    before.is_lowercase() && after.is_lowercase()
}

/// Drops the separators, but leaves a mark where `mark_between` gives one for the characters on both sides.
fn squeeze(
    text: impl Iterator<Item = char>,
    is_separator: fn(char) -> bool,
    mark_between: fn(char, char) -> Option<char>,
) -> String {
    let (mut squeezed, mut is_parted) = (String::new(), false);
    for c in text {
        if is_separator(c) {
            is_parted = true;
            continue;
        }
        if std::mem::take(&mut is_parted) {
            squeezed.extend(squeezed.chars().next_back().and_then(|before| mark_between(before, c)));
        }
        squeezed.push(c);
    }
    squeezed
}

/// 72 bits tell apart what is under one stem, and leave the index small.
fn digest(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(&Sha256::digest(text)[..9])
}

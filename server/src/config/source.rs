//! The file's text, and places in it. Messages never quote a line, which could hold a secret.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use anyhow::anyhow;
use toml::de::{DeTable, DeValue};
use typed_arena::Arena;

use super::stored::Replacements;

/// What is wrong, where, and how to mend it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Mistake(pub String);

impl Mistake {
    /// Several as one, a line each.
    pub fn all(mistakes: Vec<Self>) -> Result<(), Self> {
        let lines: Vec<String> = mistakes.into_iter().map(|mistake| mistake.0).collect();
        if lines.is_empty() { Ok(()) } else { Err(Self(lines.join("\nerror: "))) }
    }
}

pub struct Warning {
    pub text: String,
    /// The vendor's work could hardly finish, so `seawall check` fails.
    pub is_serious: bool,
}

pub fn read(path: &Path) -> anyhow::Result<String> {
    let file = path.display();
    std::fs::read_to_string(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            anyhow!("{file} does not exist; write it with `seawall init`, or pass --config FILE")
        }
        io::ErrorKind::InvalidData => anyhow!("{file} is in UTF-16 or another encoding; save it as UTF-8"),
        _ => anyhow!("cannot read {file}: {error}"),
    })
}

/// Which of the secrets that are kept outside the text are looked up.
#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    All,
    None,
    /// The text is the config in force. What this node cannot find is noted, and is no mistake. The map has the secrets of
    /// the node's own file, by key.
    Available(&'a Secrets),
    /// The text is the config in force, and none is looked up.
    Withheld,
}

/// By key, such as `vendors.sms.secrets.token`.
pub type Secrets = BTreeMap<String, String>;

pub struct Source<'a> {
    text: &'a str,
    pub path: &'a Path,
    pub lookup: Lookup<'a>,
    /// Each secret met so far, and what is made from one.
    pub secrets: RefCell<Vec<String>>,
    /// Every secret, key and certificate that has been found.
    pub found: RefCell<Secrets>,
    /// Why each of the others was not, by key.
    pub lacking: RefCell<BTreeMap<String, String>>,
    pub replacements: RefCell<Replacements>,
    pub warnings: RefCell<Vec<Warning>>,
    /// The strings that references have given.
    pub resolved: Arena<DeValue<'static>>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, path: &'a Path, lookup: Lookup<'a>) -> Self {
        Self {
            text,
            path,
            lookup,
            secrets: RefCell::default(),
            found: RefCell::default(),
            lacking: RefCell::default(),
            replacements: RefCell::default(),
            warnings: RefCell::default(),
            resolved: Arena::new(),
        }
    }

    pub fn beside(&self, file: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(file)
    }

    pub fn mistake(&self, offset: usize, key: &str, problem: impl fmt::Display) -> Mistake {
        let separator = if key.is_empty() { "" } else { ": " };
        if let Lookup::Available(_) | Lookup::Withheld = self.lookup {
            return Mistake(format!("{key}{separator}{problem}"));
        }
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        Mistake(format!("{}:{line}: {key}{separator}{problem}", self.path.display()))
    }

    pub fn parse(&self) -> Result<DeValue<'a>, Mistake> {
        let (table, errors) = DeTable::parse_recoverable(self.text);
        let start_of = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
        // The first that the parser reports can be a consequence of one on an earlier line.
        let Some(error) = errors.into_iter().min_by_key(start_of) else {
            return Ok(DeValue::Table(table.into_inner()));
        };
        let offset = self.text.floor_char_boundary(start_of(&error));
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let key = line.split_once('=').map_or("", |(key, _)| key.trim());
        let is_key = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let column = self.text[start..offset].chars().count() + 1;
        let problem = format!("not valid TOML at column {column}: {}", error.message().trim());
        Err(self.mistake(offset, if is_key { key } else { "" }, problem + remedy(line, error.message())))
    }
}

/// What text copied from a web page or a chat has in place of a space.
pub fn has_odd_space(text: &str) -> bool {
    text.contains(|c: char| (c.is_whitespace() && !c.is_ascii()) || matches!(c, '\u{200b}' | '\u{feff}'))
}

fn remedy(line: &str, message: &str) -> &'static str {
    if line.contains('\0') {
        "; the file seems to be UTF-16, so save it as UTF-8"
    } else if message.contains("duplicate") && line.trim_end().ends_with(".prepare]") {
        "; write each request under [[…prepare]], with two brackets"
    } else if message.contains("duplicate") {
        "; keep only one of the two"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; replace the curly quotes with straight ones (\")"
    } else if has_odd_space(line) {
        "; the line has a no-break or invisible space, so type its spaces again"
    } else if line.starts_with("```") {
        "; remove the Markdown fence"
    } else if line.contains('\r') {
        "; save the file with LF or CRLF line ends"
    } else if message.contains("escape") || message.contains("unicode value") {
        "; double each backslash, or put the text in 'single quotes'"
    } else {
        "; write each setting as key = value, with text and durations in \"quotes\""
    }
}

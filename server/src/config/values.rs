//! The kinds of single value. Each is bounded, so that no arithmetic on a setting can overflow.

use std::net::SocketAddr;
use std::ops::RangeInclusive;

use reqwest::header::HeaderName;
use seawall_policy::Ms;
use toml::de::DeValue;
use url::Url;

use super::node::{Node, suggest};
use super::secret::STAND_IN_URL;
use super::source::Mistake;

pub const DAY: Ms = 86_400_000;
/// As long as any history is kept.
const MAX_DURATION: Ms = 400 * DAY;
/// Names stand in URLs, metrics and indexes.
const MAX_NAME_BYTES: usize = 64;
const UNITS: [(&str, Ms); 5] = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("d", DAY)];

/// Reads `30s`, and also `1h30m` and `1.5 s`.
pub fn parse_duration(text: &str) -> Result<Ms, String> {
    let malformed = || format!("\"{text}\" is not a duration; write a number and a unit: 250ms, 30s, 10m, 2h or 30d");
    let mut rest = text.trim();
    let mut total = 0.0;
    loop {
        let (number, after) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').ok_or_else(malformed)?);
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let (_, ms) = UNITS.iter().find(|(name, _)| *name == unit).ok_or_else(malformed)?;
        total += number.parse::<f64>().map_err(|_| malformed())? * *ms as f64;
        rest = after.trim_start();
        if rest.is_empty() {
            break;
        }
    }
    match total.round() as Ms {
        total @ 1..=MAX_DURATION => Ok(total),
        _ => Err(format!("\"{text}\" is out of range; write a duration from 1ms to {}d", MAX_DURATION / DAY)),
    }
}

impl<'a> Node<'a> {
    pub fn text(&self) -> Result<&'a str, Mistake> {
        self.resolved()?.value.as_str().ok_or_else(|| self.expected("text in \"quotes\""))
    }

    pub fn boolean(&self) -> Result<bool, Mistake> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false, without quotes"))
    }

    pub fn integer(&self) -> Option<i64> {
        self.value.as_integer().and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok())
    }

    pub fn count(&self, range: RangeInclusive<u32>) -> Result<u32, Mistake> {
        let count = self.integer().and_then(|count| u32::try_from(count).ok()).filter(|count| range.contains(count));
        let (least, most) = range.into_inner();
        count.ok_or_else(|| self.mistake(format_args!("write a whole number from {least} to {most}, without quotes")))
    }

    pub fn percent(&self) -> Result<f64, Mistake> {
        let number = match self.value {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.integer().map(|integer| integer as f64),
        };
        number
            .filter(|percent| *percent > 0.0 && *percent <= 100.0)
            .ok_or_else(|| self.mistake("write a number above 0 and up to 100, such as 99.9, without quotes"))
    }

    pub fn duration(&self) -> Result<Ms, Mistake> {
        let text = self
            .resolved_or("1m")?
            .value
            .as_str()
            .ok_or_else(|| self.expected("a duration with its unit, such as \"30s\""))?;
        parse_duration(text).map_err(|problem| self.mistake(problem))
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Mistake> {
        let word = self.text()?;
        choices.iter().find(|(name, _)| *name == word).map(|(_, choice)| *choice).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            self.mistake(format_args!("\"{word}\" is not allowed here; {}", suggest(word, &names)))
        })
    }

    /// One of an enum's variants, by the name that `strum` gives it.
    pub fn variant<T: Copy + Into<&'static str>>(&self, variants: &[T]) -> Result<T, Mistake> {
        self.choice(&Vec::from_iter(variants.iter().map(|&variant| (variant.into(), variant))))
    }

    pub fn socket_address(&self) -> Result<SocketAddr, Mistake> {
        let address = self
            .resolved_or("127.0.0.1:8080")?
            .value
            .as_str()
            .and_then(|text| text.trim().replace("localhost", "127.0.0.1").parse().ok());
        address.ok_or_else(|| self.mistake("write an IP address and a port, such as \"127.0.0.1:8080\""))
    }

    /// The message leaves the URL out, as it may hold a secret.
    pub fn parse_url(&self, text: &str) -> Result<Url, Mistake> {
        if text.contains("{{") {
            return Err(self.mistake("this URL is never templated; write it out in full"));
        }
        match Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
            Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
                Err(self.mistake("start the URL with https:// or http://"))
            }
            Err(error) => Err(self.mistake(format_args!("{error}; write a URL such as \"https://api.example.com\""))),
        }
    }

    /// A URL that paths are added to, with no slash at the end.
    pub fn base_url(&self) -> Result<String, Mistake> {
        self.as_base_url(self.resolved_or(STAND_IN_URL)?.text()?)
    }

    pub fn as_base_url(&self, text: &str) -> Result<String, Mistake> {
        let url = self.parse_url(text)?;
        if url.query().is_some() || url.fragment().is_some() {
            return Err(self.mistake("paths are added to this URL, so remove its `?…` or `#…`"));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(self.mistake("remove the user and password; credentials go in `secrets` and `headers`"));
        }
        Ok(url.as_str().trim_end_matches('/').to_owned())
    }

    pub fn header_name(&self, name: &str) -> Result<HeaderName, Mistake> {
        name.parse().map_err(|_| self.mistake("a header's name has no spaces or colons; write it like X-Api-Key"))
    }

    pub fn check_name(&self, name: &str) -> Result<(), Mistake> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
        if is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()) {
            return Ok(());
        }
        Err(self.mistake(format_args!("rename it with up to {MAX_NAME_BYTES} ASCII letters, digits, `-` and `_`")))
    }
}

//! Secrets. Each node looks them up for itself, and the database gets only their names.

use std::sync::LazyLock;

use base64::prelude::*;
use minijinja::Value;

use super::expression::suggest_field;
use super::node::Node;
use super::reference::FORMS;
use super::source::{Lookup, Mistake};
use super::stored::{OWN, Replacement};
use crate::ids::random_bytes;
use crate::vendor::mac::WebhookKey;
use crate::vendor::output::texts_in;
use crate::vendor::public_key::pem_text;

/// It takes the place of a secret that is not at hand. Nobody can guess it, so it verifies no callback.
pub static STAND_IN: LazyLock<String> =
    LazyLock::new(|| format!("whsec_{}", BASE64_STANDARD.encode(random_bytes::<24>())));
pub const STAND_IN_URL: &str = "https://not-looked-up.invalid";
/// No key is shorter, and a path seldom has this many characters without a dot.
const SHORTEST_BARE_KEY: usize = 43;
/// Each costs a signature, and a rotation needs two.
const MAX_IN_LIST: usize = 4;

pub fn has_stand_in(secrets: &Value) -> bool {
    texts_in(secrets).contains(&STAND_IN)
}

impl<'a> Node<'a> {
    /// A string or a reference that stays with this node. None if it is not at hand.
    pub fn private_text(&self) -> Result<Option<String>, Mistake> {
        match (self.value.as_str(), self.source.lookup) {
            (Some(text), _) if text.starts_with("${") => {
                Err(self.mistake("variables are not expanded in text; write { env = \"NAME\" }"))
            }
            (Some(text), _) => {
                self.replace_when_stored(Replacement::Own(self.key.clone()));
                let text = self.trimmed(text, "the value")?;
                self.source.found.borrow_mut().insert(self.key.clone(), text.clone());
                Ok(Some(text))
            }
            (None, Lookup::Available(own)) if self.value.get(OWN).is_some() => self.if_at_hand(|| {
                let key = self.value.get(OWN).and_then(|key| key.get_ref().as_str()).unwrap_or_default();
                let problem = "another node's file spells this out, and this node's lacks it; add it here, and reload";
                own.get(key).cloned().ok_or_else(|| self.mistake(problem))
            }),
            (None, Lookup::Withheld) => Ok(None),
            (None, _) if self.is_reference() => self.if_at_hand(|| self.look_up()),
            (None, _) if self.value.is_table() => self.look_up().map(Some),
            (None, _) => Err(self.expected(FORMS)),
        }
    }

    fn if_at_hand(&self, look_up: impl FnOnce() -> Result<String, Mistake>) -> Result<Option<String>, Mistake> {
        if let Lookup::None | Lookup::Withheld = self.source.lookup {
            return Ok(None);
        }
        match (look_up(), self.source.lookup) {
            (Err(Mistake(why)), Lookup::Available(_)) => {
                self.source.lacking.borrow_mut().insert(self.key.clone(), why);
                Ok(None)
            }
            (found, _) => found
                .inspect(|text| _ = self.source.found.borrow_mut().insert(self.key.clone(), text.clone()))
                .map(Some),
        }
    }

    /// The same, and blanked from now on wherever it turns up.
    pub fn secret(&self) -> Result<Option<String>, Mistake> {
        let Some(secret) = self.private_text()? else { return Ok(None) };
        let mut known = self.source.secrets.borrow_mut();
        known.push(secret.clone());
        known.extend(secret.strip_prefix("whsec_").map(str::to_owned));
        Ok(Some(secret))
    }

    pub fn secret_or_stand_in(&self) -> Result<String, Mistake> {
        Ok(self.secret()?.unwrap_or_else(|| STAND_IN.clone()))
    }

    /// One, or a list of them with the newest first.
    pub fn rotating(&self) -> Result<Vec<Node<'a>>, Mistake> {
        let all = if self.value.is_array() { self.items()? } else { vec![self.clone()] };
        match all.len() {
            1..=MAX_IN_LIST => Ok(all),
            _ => Err(self.mistake(format_args!("list 1 to {MAX_IN_LIST} secrets, the newest first"))),
        }
    }

    /// The value of the vendor's secret that this names.
    pub fn named_secret(&self, secrets: &Value) -> Result<String, Mistake> {
        let name = self.value.as_str().ok_or_else(|| self.expected("the name of one of the vendor's `secrets`"))?;
        // The name is not quoted, in case it is the secret itself.
        secrets.get_attr(name).ok().and_then(|secret| secret.as_str().map(str::to_owned)).ok_or_else(|| {
            self.mistake(format_args!("this must name one of the vendor's `secrets`; {}", suggest_field(name, secrets)))
        })
    }

    /// A key or certificate: by reference, by a secret's name, written out or by its path. None if it is not at hand.
    pub fn pem(&self, secrets: &Value) -> Result<Option<String>, Mistake> {
        let is_written_out =
            |text: &str| text.contains("-----") || (text.len() >= SHORTEST_BARE_KEY && !text.contains('.'));
        let text = match (self.value.as_str(), self.named_secret(secrets)) {
            (_, Ok(secret)) => Some(secret).filter(|secret| *secret != *STAND_IN),
            (Some(path), _) if !is_written_out(path) || self.source.beside(path).is_file() => {
                self.if_at_hand(|| self.file(path))?
            }
            (Some(public), _) if !public.contains("PRIVATE KEY") => Some(self.trimmed(public, "the value")?),
            _ => self.private_text()?,
        };
        Ok(text.map(|text| pem_text(text.trim_start_matches('\u{feff}'))))
    }

    pub fn webhook_key(&self, secret: &str) -> Result<WebhookKey, Mistake> {
        let problem = "the secret must be whsec_ and then base64; make one with: echo whsec_$(openssl rand -base64 32)";
        WebhookKey::parse(secret).ok_or_else(|| self.mistake(problem))
    }
}

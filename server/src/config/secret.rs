//! Values that are kept outside the file.

use std::env::VarError;

use super::node::Node;
use super::source::Mistake;
use crate::vendor::mac::WebhookKey;

/// Takes the place of a secret that is not looked up. Every scheme accepts its form.
const STAND_IN: &str = "whsec_bm90IGxvb2tlZCB1cA==";

impl Node<'_> {
    /// `"text"`, `{ env = "NAME" }` or `{ file = "path" }`.
    pub fn text_or_reference(&self) -> Result<String, Mistake> {
        const FORMS: &str = "{ env = \"NAME\" } or { file = \"path\" }";
        let (text, origin) = match self.value.as_str() {
            Some(text) if text.starts_with("${") => {
                return Err(self.mistake("variables are not expanded in text; write { env = \"NAME\" }"));
            }
            Some(text) => (text.to_owned(), "the value".to_owned()),
            None if !self.value.is_table() => return Err(self.expected(FORMS)),
            None => {
                let table = self.table(&["env", "file"])?;
                match (table.read("env", Node::text)?, table.read("file", Node::text)?) {
                    (Some(_), None) | (None, Some(_)) if !self.source.needs_secrets => return Ok(STAND_IN.to_owned()),
                    (Some(name), None) => (self.variable(name)?, format!("the environment variable {name}")),
                    (None, Some(file)) => (self.file(file)?, format!("the file {file}")),
                    _ => return Err(self.mistake(format_args!("write either {FORMS}"))),
                }
            }
        };
        // Editors and `echo` add line ends and byte order marks that are no part of the value.
        match text.trim_start_matches('\u{feff}').trim() {
            "" => Err(self.mistake(format_args!("{origin} is empty; put the value in it"))),
            text => Ok(text.to_owned()),
        }
    }

    /// The same, and blanked from now on wherever it turns up.
    pub fn secret(&self) -> Result<String, Mistake> {
        let secret = self.text_or_reference()?;
        let mut known = self.source.secrets.borrow_mut();
        known.push(secret.clone());
        known.extend(secret.strip_prefix("whsec_").map(str::to_owned));
        Ok(secret)
    }

    pub fn webhook_key(&self, secret: &str) -> Result<WebhookKey, Mistake> {
        let problem = "the secret must be whsec_ and then base64; make one with: echo whsec_$(openssl rand -base64 32)";
        WebhookKey::parse(secret).ok_or_else(|| self.mistake(problem))
    }

    fn variable(&self, name: &str) -> Result<String, Mistake> {
        std::env::var(name).map_err(|error| {
            self.mistake(match error {
                VarError::NotPresent => format!("the environment variable {name} is not set; run: export {name}=…"),
                VarError::NotUnicode(_) => format!("the environment variable {name} is not UTF-8; set it again"),
            })
        })
    }

    fn file(&self, file: &str) -> Result<String, Mistake> {
        let path = self.source.beside(file);
        std::fs::read_to_string(&path).map_err(|error| {
            self.mistake(format_args!("cannot read {}: {error}; save the value there as UTF-8 text", path.display()))
        })
    }
}

//! `{ env = "NAME" }` and `{ file = "path" }`, which may stand wherever a string does, but in data that is sent as it is.

use std::env::VarError;

use toml::de::DeValue;

use super::node::Node;
use super::source::{Lookup, Mistake};
use super::stored::Replacement;

pub const FORMS: &str = "{ env = \"NAME\" } or { file = \"path\" }";

impl<'a> Node<'a> {
    pub fn is_reference(&self) -> bool {
        let is_one = |name| self.value.get(name).is_some_and(|value| value.get_ref().is_str());
        self.value.as_table().is_some_and(|table| table.len() == 1) && (is_one("env") || is_one("file"))
    }

    /// With the string in the place of a reference. It is no secret, so every node gets this node's value.
    pub fn resolved(&self) -> Result<Self, Mistake> {
        if !self.is_reference() {
            return Ok(self.clone());
        }
        let text = self.look_up()?;
        self.replace_when_stored(Replacement::Text(text.clone()));
        Ok(self.with_text(text))
    }

    /// The same, but a check that needs no secrets may also lack this value.
    pub fn resolved_or(&self, stand_in: &str) -> Result<Self, Mistake> {
        match self.resolved() {
            Err(_) if matches!(self.source.lookup, Lookup::None) => Ok(self.with_text(stand_in.to_owned())),
            resolved => resolved,
        }
    }

    fn with_text(&self, text: String) -> Self {
        Self { value: self.source.resolved.alloc(DeValue::String(text.into())), ..self.clone() }
    }

    /// What a reference names.
    pub(super) fn look_up(&self) -> Result<String, Mistake> {
        let table = self.table(&["env", "file"])?;
        match (table.read("env", Node::text)?, table.read("file", Node::text)?) {
            (Some(name), None) => self.trimmed(&self.variable(name)?, &format!("the environment variable {name}")),
            (None, Some(file)) => self.trimmed(&self.file(file)?, &format!("the file {file}")),
            _ => Err(self.mistake(format_args!("write either {FORMS}"))),
        }
    }

    /// Editors and `echo` add line ends and byte order marks that are no part of the value.
    pub(super) fn trimmed(&self, text: &str, origin: &str) -> Result<String, Mistake> {
        match text.trim_start_matches('\u{feff}').trim() {
            "" => Err(self.mistake(format_args!("{origin} is empty; put the value in it"))),
            text => Ok(text.to_owned()),
        }
    }

    fn variable(&self, name: &str) -> Result<String, Mistake> {
        std::env::var(name).map_err(|error| {
            self.mistake(match error {
                VarError::NotPresent => format!("the environment variable {name} is not set; run: export {name}=…"),
                VarError::NotUnicode(_) => format!("the environment variable {name} is not UTF-8; set it again"),
            })
        })
    }

    pub(super) fn file(&self, file: &str) -> Result<String, Mistake> {
        let path = self.source.beside(file);
        std::fs::read_to_string(&path).map_err(|error| {
            let is_binary_key = path
                .extension()
                .is_some_and(|end| ["der", "p12", "pfx", "cer", "crt"].iter().any(|known| end == *known));
            let remedy = match error.kind() == std::io::ErrorKind::InvalidData && is_binary_key {
                true => "convert it to PEM with openssl",
                false => "save the value there as UTF-8 text",
            };
            self.mistake(format_args!("cannot read {}: {error}; {remedy}", path.display()))
        })
    }
}

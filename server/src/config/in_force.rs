//! The config in force, as one node runs it: the stored text, with that node's own secrets and addresses.

use std::net::SocketAddr;

use seawall_policy::settings::Settings;
use toml::Table;

use super::node::Node;
use super::source::{Lookup, Source};
use super::{Config, KEYS};

impl Config {
    /// `self` is the node's own file. It fails only where this release cannot read the text at all.
    pub fn in_force(&self, number: i64, text: &str, bound: SocketAddr) -> anyhow::Result<Self> {
        let mut config = self.read_stored(text, bound, Lookup::Available(&self.secrets)).or_else(|error| {
            // A secret is at hand, but is not what it should be.
            let config = self.read_stored(text, bound, Lookup::Withheld)?;
            anyhow::Ok(Self { lacks: vec![error.to_string()], ..config })
        })?;
        // Port 0 leaves the choice to the system.
        if let Some(host) = config.public_url.strip_suffix(":0") {
            config.public_url = format!("{host}:{}", bound.port());
        }
        Ok(Self { number, stored_text: text.to_owned(), ..config })
    }

    pub fn settings_of(&self, text: &str) -> anyhow::Result<Settings> {
        Ok(self.read_stored(text, self.listen, Lookup::Withheld)?.settings)
    }

    fn read_stored(&self, text: &str, bound: SocketAddr, lookup: Lookup) -> anyhow::Result<Self> {
        let source = Source::new(text, &self.path, lookup);
        let document = source.parse()?;
        Self::read_shared(&Node::root(&source, &document).table(&KEYS)?, bound, self.database.clone())
    }

    /// Takes over each vendor that has not changed, with its token and its connections. Some vendors give few tokens.
    pub fn keep_vendors_of(&mut self, earlier: &Self) {
        let [was, is] = [&earlier.stored_text, &self.stored_text].map(|text| text.parse::<Table>().unwrap_or_default());
        for (name, vendor) in self.vendors.iter_mut().filter(|_| self.lacks.is_empty() && earlier.lacks.is_empty()) {
            let prefix = format!("vendors.{name}.");
            let [old_secrets, new_secrets] = [&earlier.secrets, &self.secrets]
                .map(|all| Vec::from_iter(all.iter().filter(|(key, _)| key.starts_with(&prefix))));
            // As text, in which the order of a body's fields counts.
            let [old, new] = [&was, &is].map(|all| Some(format!("{:?}", all.get("vendors")?.get(name)?)));
            if old == new && old_secrets == new_secrets {
                *vendor = earlier.vendors[name].clone();
            }
        }
    }
}

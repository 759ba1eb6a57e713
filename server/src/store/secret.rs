//! The installation's secret. Call ids, callback tokens and idempotency hashes all follow from it, so a changed one
//! would have work done twice. It is therefore stored a second time, with a digest.

use sha2::{Digest, Sha256};

use super::damage::{Damage, WANT_RECORD, register, shared};
use super::{Sql, Tx};

pub struct Secret {
    pub text: String,
    /// Both copies were gone, and stored work depends on the old one.
    pub replaces_lost: bool,
}

/// The one that the first node to start chose. Either copy mends the other.
pub async fn load_or_choose(tx: &mut Tx, proposed: String) -> sqlx::Result<Secret> {
    let rows = tx.fetch(Sql::new("SELECT name, data FROM shared WHERE kind = 'secret'")).await?;
    let stored = |name: &str| rows.iter().find(|row| row.lossy_text(0) == name).map(|row| row.lossy_text(1));
    let (first, copy) = (stored("").unwrap_or_default(), stored("copy").unwrap_or_default());
    let proven = copy.split_once('/').map(|(text, _)| text).filter(|text| with_digest(text) == copy);
    let is_well_formed = first.len() == proposed.len() && hex::decode(&first).is_ok();
    let kept = proven.or(is_well_formed.then_some(&first));
    let replaces_lost = kept.is_none() && shared::last_id(tx).await? > 0;
    let text = kept.map_or(proposed, str::to_owned);

    if replaces_lost || (proven.is_some() && text != first) {
        let why = match replaces_lost {
            true => "it is lost and was replaced, so earlier idempotency keys and callback addresses no longer work",
            false => "it was changed or missing, and was restored from its copy",
        };
        let damage = Damage { name: "shared/secret".into(), process: None, why: why.into(), kept: Some(String::new()) };
        register::add(tx, &[damage]).await?;
        WANT_RECORD.raise();
    }
    let write = "INSERT INTO shared (kind, name, data) VALUES ('secret', '', $1), ('secret', 'copy', $2)
                 ON CONFLICT (kind, name) DO UPDATE SET data = excluded.data";
    tx.execute(Sql::new(write).bind((text.clone(), with_digest(&text)))).await?;
    Ok(Secret { text, replaces_lost })
}

fn with_digest(text: &str) -> String {
    format!("{text}/{}", hex::encode(Sha256::digest(text)))
}

//! Users and keys share one set of names, so that an actor in the audit log is one of them and no other.

use seawall_policy::overrides::AUTOMATION;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::AccessError;
use crate::store::{Sql, Tx, fold};

/// Room for an email address.
const MAX_NAME_CHARS: usize = 64;

pub(super) fn checked(name: &str) -> Result<String, AccessError> {
    let name: String = name.trim().nfc().collect();
    if name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) && name.chars().count() <= MAX_NAME_CHARS
    {
        return Ok(name);
    }
    Err(AccessError::Invalid(format!(
        "{name:?} cannot be a name: use up to {MAX_NAME_CHARS} letters, digits and . _ - @ +, \
         beginning with a letter or digit"
    )))
}

fn is_allowed(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c) || "._-@+".contains(c)
}

/// The nearest to this text that `checked` takes, with room for a suffix.
pub(super) fn fitted(text: &str) -> String {
    let chars = text.trim().nfc().skip_while(|c| !c.is_alphanumeric()).take(MAX_NAME_CHARS - 10);
    let name: String = chars.map(|c| if is_allowed(c) { c } else { '_' }).collect();
    if name.is_empty() { "user".to_owned() } else { name }
}

/// Also in wide letters, or with a dot after it, which a reader of the audit log would not notice.
fn reads_as_automation(name: &str) -> bool {
    name.nfkc().filter(|c| c.is_alphanumeric()).collect::<String>().eq_ignore_ascii_case(AUTOMATION)
}

/// A revoked key's name may go to the key that replaces it, and never to a user.
pub(super) async fn ensure_free(tx: &mut Tx, name: &str, for_key: bool) -> Result<(), AccessError> {
    if reads_as_automation(name) {
        return Err(AccessError::Invalid(format!(
            "{name:?} cannot be a name: the audit log says {AUTOMATION} for what the service does by itself"
        )));
    }
    let holder = Sql::new(
        "SELECT 'user', name FROM users WHERE folded = $1
         UNION ALL SELECT 'key', name FROM api_keys WHERE folded = $1 AND (revoked = 0 OR $2 = 0)",
    );
    let Some(row) = tx.fetch_optional(holder.bind((fold(name), for_key))).await? else {
        return Ok(());
    };
    let (kind, taken): (String, String) = (row.get(0)?, row.get(1)?);
    Err(AccessError::Conflict(format!("a {kind} named {taken} already exists; choose another name")))
}

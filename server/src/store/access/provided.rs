//! Users who come from an identity provider. One is known by the provider's id for them, and never by a name.

use seawall_api::{AuditAction, Role};
use seawall_policy::overrides::AUTOMATION;

use super::users::{self, SELECT, User};
use super::{AccessError, name};
use crate::store::audit::{Audited, By, Target};
use crate::store::{Sql, Tx, fold};

/// What a provider says of someone.
pub struct Person {
    /// The provider, a space, and its id for them.
    pub subject: String,
    pub name: String,
    /// None if they are in none of the groups.
    pub role: Option<Role>,
}

/// Brings their user up to date. Returns it unless they are in no group, and what the audit log must get.
pub async fn follow(tx: &mut Tx, person: &Person) -> sqlx::Result<(Option<User>, Option<Audited>)> {
    let by = By { actor: AUTOMATION.to_owned(), reason: "Their groups at the identity provider".to_owned() };
    let row = tx.fetch_optional(Sql::new(format!("{SELECT} WHERE subject = $1")).bind(&person.subject)).await?;
    match (row.as_ref().and_then(User::readable), person.role) {
        (None, None) => Ok((None, None)),
        (None, Some(role)) => {
            let (name, now) = (free_name(tx, &person.name).await?, tx.now().await?);
            let insert = "INSERT INTO users (folded, name, role, password_hash, disabled, epoch, created_at, subject)
                          VALUES ($1, $2, $3, '', 0, 0, $4, $5)";
            tx.execute(Sql::new(insert).bind((fold(&name), &name, role.as_str(), now, &person.subject))).await?;
            let user = users::find(tx, &name).await?.ok_or(sqlx::Error::RowNotFound)?;
            let entry = Audited::new(&by, AuditAction::AddUser, Target::User(name)).change(None, user.fact());
            Ok((Some(user), Some(entry)))
        }
        (Some(user), Some(role)) if user.role == role => Ok((Some(user), None)),
        // Either way their other sessions end.
        (Some(was), role) => {
            let user = User { role: role.unwrap_or(was.role), epoch: was.epoch + 1, ..was.clone() };
            let update = Sql::new("UPDATE users SET role = $2, epoch = $3 WHERE subject = $1");
            tx.execute(update.bind((&person.subject, user.role.as_str(), user.epoch))).await?;
            let entry = Audited::new(&by, AuditAction::ChangeRole, Target::User(was.name.clone()))
                .change(was.fact(), user.fact());
            Ok(role.map(|_| (user, entry)).unzip())
        }
    }
}

/// Where another user or a key has the name, `+sso` is added to it.
async fn free_name(tx: &mut Tx, wanted: &str) -> sqlx::Result<String> {
    let fitted = name::fitted(wanted);
    for number in 0.. {
        let name = match number {
            0 => fitted.clone(),
            1 => format!("{fitted}+sso"),
            number => format!("{fitted}+sso{number}"),
        };
        match users::free_name(tx, &name).await {
            Ok(name) => return Ok(name),
            Err(AccessError::Database(error)) => return Err(error),
            Err(AccessError::Invalid(_) | AccessError::Unknown(_) | AccessError::Conflict(_)) => {}
        }
    }
    unreachable!("only so many names are taken")
}

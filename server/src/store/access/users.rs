//! People who sign in. Every change to one ends their sessions, and the last enabled admin stays one.

use seawall_api::{AuditAction, Role};
use seawall_policy::Ms;

use super::{AccessError, name, role_in};
use crate::config::Config;
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::{Row, Sql, Tx, damage, fold};

pub(super) const SELECT: &str =
    "SELECT name, password_hash, epoch, created_at, role, disabled, subject, rescued_until FROM users";
/// Time to see to an incident, or to mend the provider's settings.
const RESCUE_FOR: Ms = 3_600_000;

#[derive(Clone, PartialEq)]
pub struct User {
    pub name: String,
    pub role: Role,
    pub password_hash: String,
    pub disabled: bool,
    /// A session begun in an earlier epoch is over.
    pub epoch: i64,
    pub created_at: Ms,
    /// For someone who comes through single sign-on: the provider, a space, and its id for them.
    pub subject: Option<String>,
    /// Until then their password works even while passwords are turned off.
    pub rescued_until: Option<Ms>,
}

impl User {
    fn from_row(row: &Row) -> sqlx::Result<Self> {
        let (name, password_hash, epoch, created_at) = row.columns()?;
        let (role, disabled) = (role_in(row, 4)?, row.get::<i64>(5)? != 0);
        Ok(Self {
            name,
            password_hash,
            epoch,
            created_at,
            role,
            disabled,
            subject: row.get(6)?,
            rescued_until: row.get(7)?,
        })
    }

    pub(super) fn readable(row: &Row) -> Option<Self> {
        damage::readable(row, "users", &[0], Self::from_row)
    }

    fn is_enabled_admin(&self) -> bool {
        self.role == Role::Admin && !self.disabled
    }

    pub(super) fn fact(&self) -> Fact {
        Fact::Account { role: self.role, is_disabled: self.disabled }
    }
}

pub async fn list(tx: &mut Tx) -> sqlx::Result<Vec<User>> {
    Ok(tx.fetch(Sql::new(format!("{SELECT} ORDER BY folded"))).await?.iter().filter_map(User::readable).collect())
}

pub async fn find(tx: &mut Tx, name: &str) -> sqlx::Result<Option<User>> {
    let Ok(name) = name::checked(name) else {
        return Ok(None);
    };
    let row = tx.fetch_optional(Sql::new(format!("{SELECT} WHERE folded = $1")).bind(fold(&name))).await?;
    Ok(row.as_ref().and_then(User::readable))
}

/// The user, if they are enabled and their way of signing in is on.
pub async fn admitted(tx: &mut Tx, config: &Config, name: &str) -> sqlx::Result<Option<User>> {
    let Some(user) = find(tx, name).await?.filter(|user| !user.disabled) else { return Ok(None) };
    let is_on = match (&user.subject, &config.oidc) {
        (Some(subject), oidc) => oidc.as_ref().is_some_and(|oidc| subject.starts_with(&format!("{} ", oidc.issuer))),
        (None, _) => config.takes_passwords() || user.rescued_until > Some(tx.now().await?),
    };
    Ok(is_on.then_some(user))
}

pub async fn is_any_rescued(tx: &mut Tx) -> sqlx::Result<bool> {
    let select = Sql::new("SELECT 1 FROM users WHERE rescued_until > $1").bind(tx.now().await?);
    Ok(tx.fetch_optional(select).await?.is_some())
}

pub(super) async fn rescue(tx: &mut Tx, by: &By, name: &str) -> Result<Audited, AccessError> {
    let user = existing(tx, name).await?;
    if user.subject.is_some() || !user.is_enabled_admin() {
        let why = format!(
            "{} is not an enabled admin with a password; add one with `seawall user add NAME --role admin`",
            user.name
        );
        return Err(AccessError::Conflict(why));
    }
    let until = tx.now().await? + RESCUE_FOR;
    tx.execute(Sql::new("UPDATE users SET rescued_until = $2 WHERE folded = $1").bind((fold(&user.name), until)))
        .await?;
    Ok(Audited::new(by, AuditAction::Rescue, Target::User(user.name)).change(None, Fact::RescuedUntil(until)))
}

pub async fn existing(tx: &mut Tx, name: &str) -> Result<User, AccessError> {
    find(tx, name).await?.ok_or_else(|| AccessError::Unknown(format!("there is no user named {name:?}")))
}

/// The name as it would be stored, if a new user may have it.
pub async fn free_name(tx: &mut Tx, name: &str) -> Result<String, AccessError> {
    let name = name::checked(name)?;
    name::ensure_free(tx, &name, false).await?;
    Ok(name)
}

pub(super) async fn add(tx: &mut Tx, by: &By, name: &str, role: Role, hash: String) -> Result<Audited, AccessError> {
    check_role(role)?;
    let name = free_name(tx, name).await?;
    let now = tx.now().await?;
    let insert = "INSERT INTO users (folded, name, role, password_hash, disabled, epoch, created_at)
                  VALUES ($1, $2, $3, $4, 0, 0, $5)";
    tx.execute(Sql::new(insert).bind((fold(&name), &name, role.as_str(), hash, now))).await?;
    Ok(Audited::new(by, AuditAction::AddUser, Target::User(name))
        .change(None, Fact::Account { role, is_disabled: false }))
}

pub(super) async fn change(
    tx: &mut Tx,
    by: &By,
    name: &str,
    action: AuditAction,
    edit: impl FnOnce(&mut User),
) -> Result<Option<Audited>, AccessError> {
    let was = existing(tx, name).await?;
    let mut user = was.clone();
    edit(&mut user);
    check_role(user.role)?;
    if user == was {
        return Ok(None);
    }
    if was.subject.is_some() && user.disabled == was.disabled {
        let why = format!(
            "{} comes through single sign-on, so the provider has their password and their groups decide their role",
            was.name
        );
        return Err(AccessError::Conflict(why));
    }
    if was.is_enabled_admin() && !user.is_enabled_admin() {
        let admins = list(tx).await?.into_iter().filter(User::is_enabled_admin).count();
        if admins == 1 {
            let why = format!("{} is the last enabled admin; add or enable another admin first", was.name);
            return Err(AccessError::Conflict(why));
        }
    }
    let update = "UPDATE users SET role = $2, password_hash = $3, disabled = $4, epoch = epoch + 1 WHERE folded = $1";
    tx.execute(Sql::new(update).bind((fold(&user.name), user.role.as_str(), &user.password_hash, user.disabled)))
        .await?;
    let entry = Audited::new(by, action, Target::User(user.name.clone()));
    Ok(Some(if was.fact() == user.fact() { entry } else { entry.change(was.fact(), user.fact()) }))
}

fn check_role(role: Role) -> Result<(), AccessError> {
    match role {
        Role::Viewer | Role::Operator | Role::Admin => Ok(()),
        Role::App => Err(AccessError::Invalid("a user is a viewer, operator or admin; app is for keys".into())),
    }
}

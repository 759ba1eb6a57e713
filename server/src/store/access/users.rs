//! People who sign in. Every change to one ends their sessions, and the last enabled admin stays one.

use seawall_api::{AuditAction, Role};
use seawall_policy::Ms;

use super::{AccessError, name, role_in};
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::{Row, Sql, Tx, damage, fold};

const SELECT: &str = "SELECT name, password_hash, epoch, created_at, role, disabled FROM users";

#[derive(Clone, PartialEq)]
pub struct User {
    pub name: String,
    pub role: Role,
    pub password_hash: String,
    pub disabled: bool,
    /// A session begun in an earlier epoch is over.
    pub epoch: i64,
    pub created_at: Ms,
}

impl User {
    fn from_row(row: &Row) -> sqlx::Result<Self> {
        let (name, password_hash, epoch, created_at) = row.columns()?;
        Ok(Self { name, password_hash, epoch, created_at, role: role_in(row, 4)?, disabled: row.get::<i64>(5)? != 0 })
    }

    fn readable(row: &Row) -> Option<Self> {
        damage::readable(row, "users", &[0], Self::from_row)
    }

    fn is_enabled_admin(&self) -> bool {
        self.role == Role::Admin && !self.disabled
    }

    fn fact(&self) -> Fact {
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

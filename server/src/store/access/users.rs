//! People who sign in. Every change to one ends their sessions, and the last enabled admin stays one.

use seawall_api::Role;
use seawall_policy::Ms;

use super::{AccessError, By, begin, fold, name, password, role_in, role_name};
use crate::store::audit::Audited;
use crate::store::{Db, Row, Sql, Tx, damage};

const SELECT: &str = "SELECT name, role, password_hash, disabled, epoch, created_at FROM users";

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
        Ok(Self {
            name: row.get(0)?,
            role: role_in(row, 1)?,
            password_hash: row.get(2)?,
            disabled: row.get::<i64>(3)? != 0,
            epoch: row.get(4)?,
            created_at: row.get(5)?,
        })
    }

    fn readable(row: &Row) -> Option<Self> {
        damage::readable(row, "users", &[0], Self::from_row)
    }

    fn is_enabled_admin(&self) -> bool {
        self.role == Role::Admin && !self.disabled
    }

    fn standing(&self) -> String {
        format!("{}{}", role_name(self.role), if self.disabled { ", disabled" } else { "" })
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

pub async fn add(db: &Db, by: By<'_>, name: &str, role: Role, password: &str) -> Result<(), AccessError> {
    check_role(role)?;
    let hash = password::checked_hash(password).await?;
    let mut tx = begin(db).await?;
    let name = free_name(&mut tx, name).await?;
    let now = tx.now().await?;
    let insert = Sql::new(
        "INSERT INTO users (folded, name, role, password_hash, disabled, epoch, created_at)
         VALUES ($1, $2, $3, $4, 0, 0, $5)",
    );
    tx.execute(insert.bind(fold(&name)).bind(name.as_str()).bind(role_name(role)).bind(hash).bind(now)).await?;
    let after = Some(role_name(role).to_owned());
    Ok(by.commit(tx, Audited { after, ..audited("add_user", name) }).await?)
}

pub async fn set_password(db: &Db, by: By<'_>, name: &str, password: &str) -> Result<(), AccessError> {
    let hash = password::checked_hash(password).await?;
    change(db, by, name, "change_password", |user| user.password_hash = hash).await.map(drop)
}

/// Answers false, and records nothing, if it is so already.
pub async fn set_disabled(db: &Db, by: By<'_>, name: &str, disabled: bool) -> Result<bool, AccessError> {
    let action = if disabled { "disable_user" } else { "enable_user" };
    change(db, by, name, action, |user| user.disabled = disabled).await
}

/// Answers false, and records nothing, if they have it already.
pub async fn set_role(db: &Db, by: By<'_>, name: &str, role: Role) -> Result<bool, AccessError> {
    check_role(role)?;
    change(db, by, name, "change_role", |user| user.role = role).await
}

async fn change(
    db: &Db,
    by: By<'_>,
    name: &str,
    action: &'static str,
    edit: impl FnOnce(&mut User),
) -> Result<bool, AccessError> {
    let mut tx = begin(db).await?;
    let was = existing(&mut tx, name).await?;
    let mut user = was.clone();
    edit(&mut user);
    if user == was {
        return Ok(false);
    }
    if was.is_enabled_admin() && !user.is_enabled_admin() {
        let admins = list(&mut tx).await?.into_iter().filter(User::is_enabled_admin).count();
        if admins == 1 {
            let why = format!("{} is the last enabled admin; add or enable another admin first", was.name);
            return Err(AccessError::Conflict(why));
        }
    }
    let update =
        Sql::new("UPDATE users SET role = $2, password_hash = $3, disabled = $4, epoch = epoch + 1 WHERE folded = $1")
            .bind(fold(&user.name))
            .bind(role_name(user.role))
            .bind(user.password_hash.as_str())
            .bind(user.disabled);
    tx.execute(update).await?;
    let (before, after) = Some((was.standing(), user.standing())).filter(|(before, after)| before != after).unzip();
    by.commit(tx, Audited { before, after, ..audited(action, user.name) }).await?;
    Ok(true)
}

fn check_role(role: Role) -> Result<(), AccessError> {
    match role {
        Role::Viewer | Role::Operator | Role::Admin => Ok(()),
        Role::App => Err(AccessError::Invalid("a user is a viewer, operator or admin; app is for keys".into())),
    }
}

fn audited(action: &'static str, target: String) -> Audited {
    Audited { action, target_kind: "user", target, ..Audited::default() }
}

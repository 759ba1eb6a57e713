use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Role, Time};

/// A user or an API key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Account {
    pub name: String,
    pub role: Role,
    /// False for a disabled user and for a revoked key.
    pub active: bool,
    /// The flows that an `app` key is limited to. Null for every flow.
    pub flows: Option<Vec<String>>,
    pub created_at: Time,
    /// The user comes from the identity provider, whose groups decide the role.
    pub single_sign_on: bool,
}

/// The body of `POST /users`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AddUser {
    pub reason: String,
    pub name: String,
    pub role: Role,
    pub password: String,
}

/// The body of `PUT /users/{name}/role`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SetRole {
    pub reason: String,
    pub role: Role,
}

/// The body of `PUT /users/{name}/password`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResetPassword {
    pub reason: String,
    pub password: String,
}

/// The body of `PUT /session/password`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangePassword {
    pub current: String,
    pub password: String,
}

/// The body of `POST /keys`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AddKey {
    pub reason: String,
    pub name: String,
    pub role: Role,
    /// Limits an `app` key to these flows.
    #[serde(default)]
    pub flows: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewKey {
    /// It is never shown again.
    pub key: String,
}

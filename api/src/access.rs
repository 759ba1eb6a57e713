use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// `app` belongs to keys alone and `admin` to users alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    App,
    Viewer,
    Operator,
    Admin,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The body of `POST /session`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    pub username: String,
    pub password: String,
}

/// Who is signed in: the answer of `POST /session` and `GET /session`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Identity {
    pub name: String,
    pub role: Role,
    /// False for a key, and for someone who came through single sign-on.
    pub has_password: bool,
}

/// The answer of `GET /session/methods`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SignInMethods {
    pub passwords: bool,
    pub single_sign_on: bool,
}

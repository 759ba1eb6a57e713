//! One extractor for each check. Only they give a handler its `Caller`, so naming the caller is making the check.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use seawall_api::Role;

use super::Caller;
use crate::http::{ApiError, AppState, Result};

macro_rules! role_extractors {
    ($($name:ident admits $roles:pat, else $needed:literal;)*) => {$(
        #[doc = concat!("The caller is ", $needed, ".")]
        pub struct $name(pub Caller);

        impl From<$name> for Caller {
            fn from(checked: $name) -> Self {
                checked.0
            }
        }

        impl FromRequestParts<AppState> for $name {
            type Rejection = ApiError;

            async fn from_request_parts(parts: &mut Parts, state: &AppState) -> Result<Self> {
                let caller = Caller::identify(&parts.headers, state).await?;
                if matches!(caller.role, $roles) { Ok(Self(caller)) } else { Err(wrong_role(&caller, $needed)) }
            }
        }
    )*};
}

role_extractors! {
    App admits Role::App, else "an app key";
    AppOrViewer admits Role::App | Role::Viewer | Role::Operator | Role::Admin, else "a key or a user";
    AppOrOperator admits Role::App | Role::Operator | Role::Admin, else "an app key, an operator or an admin";
    Viewer admits Role::Viewer | Role::Operator | Role::Admin, else "a viewer, an operator or an admin";
    Operator admits Role::Operator | Role::Admin, else "an operator or an admin";
    Admin admits Role::Admin, else "an admin";
}

fn wrong_role(caller: &Caller, needed: &str) -> ApiError {
    ApiError::forbidden(format!("This needs {needed}, and {} has the role {}.", caller.name, caller.role.as_str()))
}

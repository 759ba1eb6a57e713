use std::sync::Arc;

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use seawall_api::Role;
use tower_sessions::session::Id;

use crate::http::{ApiError, AppState, Result};
use crate::store::access::keys::{self, Digest, Key};
use crate::store::access::users;

/// A user or a key that has proved itself. A handler gets one only inside a role's extractor.
#[derive(Clone)]
pub struct Caller {
    pub name: Arc<str>,
    pub role: Role,
    /// The flows that an `app` key is limited to.
    pub flows: Option<Arc<[String]>>,
    pub is_session: bool,
    pub has_password: bool,
    proof: Proof,
}

#[derive(Clone, Copy)]
enum Proof {
    Key(Digest),
    Session(Id),
}

impl Caller {
    pub fn may_use_flow(&self, flow: &str) -> bool {
        self.flows.as_ref().is_none_or(|flows| flows.iter().any(|allowed| allowed == flow))
    }

    /// False after sign-out, expiry, revocation or any change to the user, and while the database cannot tell.
    pub async fn still_valid(&self, state: &AppState) -> bool {
        matches!(self.proof.holder(state).await, Ok(Some(_)))
    }

    pub(super) fn of_key(key: Key) -> Self {
        let Key { name, role, flows, digest, .. } = key;
        Self {
            name: name.into(),
            role,
            flows: flows.map(Arc::from),
            is_session: false,
            has_password: false,
            proof: Proof::Key(digest),
        }
    }

    pub(in crate::http) async fn identify(headers: &HeaderMap, state: &AppState) -> Result<Self> {
        let (proof, refusal) = if let Some(key) = bearer_key(headers) {
            (Proof::Key(keys::digest(key)), "This API key is unknown or has been revoked.")
        } else if let Some(token) = state.current().cookie().read(headers) {
            (Proof::Session(token.session_id()), "Your session has ended. Sign in again.")
        } else {
            return Err(ApiError::unauthenticated("Sign in, or send an API key as `Authorization: Bearer KEY`."));
        };
        proof.holder(state).await?.ok_or_else(|| ApiError::unauthenticated(refusal))
    }
}

impl Proof {
    async fn holder(self, state: &AppState) -> Result<Option<Caller>> {
        match self {
            Self::Key(digest) => state.auth.keyring.holder(&state.db, &digest).await,
            // Boxed, so that a request with a key does not carry this larger future.
            Self::Session(id) => Box::pin(session_holder(state, id)).await,
        }
    }
}

async fn session_holder(state: &AppState, id: Id) -> Result<Option<Caller>> {
    let Some(owner) = state.auth.sessions.owner(id).await? else {
        return Ok(None);
    };
    let user = users::admitted(&mut state.db.read().await?, &state.current().config, &owner.name).await?;
    Ok(user.filter(|user| user.epoch == owner.epoch).map(|user| Caller {
        has_password: user.subject.is_none(),
        name: user.name.into(),
        role: user.role,
        flows: None,
        is_session: true,
        proof: Proof::Session(id),
    }))
}

/// Other schemes are passed over: a proxy's Basic sign-in may come along with a session.
fn bearer_key(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}

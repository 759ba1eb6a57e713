//! The identity provider: OpenID Connect's code flow, with PKCE. Its description and keys are read anew each time, so
//! nothing is kept that could be out of date, and a provider that is down keeps no node from starting.

use std::error::Error;

use futures_util::future::BoxFuture;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim, CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm, CoreProviderMetadata,
};
use openidconnect::{
    AdditionalClaims, AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IdToken, IssuerUrl, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use crate::config::Oidc;
use crate::ids::random_bytes;
use crate::store::access::provided::Person;
use crate::vendor::Client;

/// Anyone may begin a sign-in, and each asks the provider.
const MAX_AT_ONCE: usize = 16;

type Registered =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;
type Token = IdToken<Others, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>;

/// The claims that the standard does not name, among which are the groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Others(Map<String, Value>);

impl AdditionalClaims for Others {}

pub struct Provider {
    client: Client,
    places: Semaphore,
}

/// Each holds the cause, for the log.
pub enum Failure {
    Unreachable(String),
    Refused(String),
}

/// A sign-in's state, nonce and PKCE verifier all follow from one secret, which only its browser holds.
pub struct Attempt(pub String);

impl Attempt {
    pub fn new() -> Self {
        Self(hex::encode(random_bytes::<32>()))
    }

    pub fn state(&self) -> String {
        self.derive("state")
    }

    fn derive(&self, purpose: &str) -> String {
        hex::encode(Sha256::digest(format!("{purpose} {}", self.0)))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoReply(String);

impl<'c> AsyncHttpClient<'c> for Provider {
    type Error = NoReply;
    type Future = BoxFuture<'c, Result<HttpResponse, NoReply>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let _place =
                self.places.try_acquire().map_err(|_| NoReply("too many people are signing in at once".to_owned()))?;
            self.client.fetch(request).await.map_err(NoReply)
        })
    }
}

impl Provider {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self { client: Client::new()?, places: Semaphore::new(MAX_AT_ONCE) })
    }

    /// Where the browser goes to sign in.
    pub async fn address(&self, oidc: &Oidc, back_to: String, attempt: &Attempt) -> Result<String, Failure> {
        let (client, offers_groups) = self.register(oidc, back_to).await?;
        let (state, nonce) = (CsrfToken::new(attempt.state()), Nonce::new(attempt.derive("nonce")));
        let challenge =
            PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(attempt.derive("verifier")));
        // Some providers refuse a scope that they do not know.
        let scopes = ["profile", "email"].into_iter().chain(offers_groups.then_some("groups"));
        let request = client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce);
        let (url, ..) =
            request.add_scopes(scopes.map(|scope| Scope::new(scope.to_owned()))).set_pkce_challenge(challenge).url();
        Ok(url.into())
    }

    /// Redeems the code, and verifies the token's signature, issuer, audience, expiry and nonce.
    pub async fn identify(
        &self,
        oidc: &Oidc,
        back_to: String,
        attempt: &Attempt,
        code: String,
    ) -> Result<Person, Failure> {
        let (client, _) = self.register(oidc, back_to).await?;
        let request = client.exchange_code(AuthorizationCode::new(code)).map_err(refused)?;
        let request = request.set_pkce_verifier(PkceCodeVerifier::new(attempt.derive("verifier")));
        let tokens = request.request_async(self).await.map_err(refused)?;
        let token = tokens.id_token().ok_or_else(|| Failure::Refused("the provider sent no ID token".to_owned()))?;
        let token: Token = token.to_string().parse().map_err(refused)?;
        let claims =
            token.claims(&client.id_token_verifier(), &Nonce::new(attempt.derive("nonce"))).map_err(refused)?;
        let mut known = serde_json::to_value(claims).map_err(refused)?;
        // Many providers give all but the subject only when asked.
        if (claim(&known, &oidc.groups_claim).is_none() || name(&known).is_none())
            && let Ok(request) = client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))
        {
            let more = request.request_async::<Others, _, CoreGenderClaim>(self).await.map_err(refused)?;
            if let (Some(known), Ok(Value::Object(more))) = (known.as_object_mut(), serde_json::to_value(more)) {
                more.into_iter().for_each(|(name, value)| _ = known.entry(name).or_insert(value));
            }
        }
        let groups = match claim(&known, &oidc.groups_claim) {
            Some(Value::Array(groups)) => groups.iter().filter_map(Value::as_str).collect(),
            other => Vec::from_iter(other.and_then(Value::as_str)),
        };
        let subject = claims.subject().as_str();
        Ok(Person {
            subject: format!("{} {subject}", oidc.issuer),
            name: name(&known).unwrap_or(subject).to_owned(),
            role: oidc.role_of(&groups),
        })
    }

    /// Also returns whether the provider has a scope for groups.
    async fn register(&self, oidc: &Oidc, back_to: String) -> Result<(Registered, bool), Failure> {
        let lacking = || Failure::Unreachable("this node cannot read `client_secret`".to_owned());
        let secret = ClientSecret::new(oidc.client_secret.clone().ok_or_else(lacking)?);
        let issuer = IssuerUrl::new(oidc.issuer.clone()).map_err(refused)?;
        let about = CoreProviderMetadata::discover_async(issuer, self)
            .await
            .map_err(|error| Failure::Unreachable(causes(&error)))?;
        let offers_groups = about.scopes_supported().into_iter().flatten().any(|scope| scope.as_str() == "groups");
        let methods = about.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let client = CoreClient::from_provider_metadata(about, ClientId::new(oidc.client_id.clone()), Some(secret))
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(RedirectUrl::new(back_to).map_err(refused)?);
        Ok((client, offers_groups))
    }
}

/// By its whole name, or else as a path such as Keycloak's `realm_access.roles`.
fn claim<'v>(claims: &'v Value, name: &str) -> Option<&'v Value> {
    claims.get(name).or_else(|| name.split('.').try_fold(claims, |value, part| value.get(part)))
}

/// An address that the provider has not verified could be anyone's.
fn name(claims: &Value) -> Option<&str> {
    let email = claims["email"].as_str().filter(|_| claims["email_verified"] != false);
    email.or(claims["preferred_username"].as_str())
}

fn refused(error: impl Error + 'static) -> Failure {
    Failure::Refused(causes(&error))
}

fn causes(error: &(dyn Error + 'static)) -> String {
    Vec::from_iter(anyhow::Chain::new(error).map(ToString::to_string)).join(": ")
}

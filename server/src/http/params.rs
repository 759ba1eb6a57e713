//! Query strings. An empty value, which is what a blank form field sends, counts as absent.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use url::form_urlencoded;

use super::{ApiError, Result};

/// `T` must deny unknown fields: a mistyped filter would otherwise match everything.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> Params<T> {
    pub fn parse(query: &str) -> Result<Self> {
        let refusal = |why: String| ApiError::invalid(format!("The query does not fit this request: {why}."));
        let mut given = form_urlencoded::Serializer::new(String::new());
        for pair in query.split('&') {
            let Some((name, value)) = form_urlencoded::parse(pair.as_bytes()).next() else { continue };
            if value.contains('\0') {
                return Err(refusal(format!("{name}: holds a NUL character")));
            }
            if !value.is_empty() {
                given.append_pair(&name, &value);
            } else if let Err(why) = deserialize::<T>(pair)
                && why.contains("unknown field")
            {
                return Err(refusal(why));
            }
        }
        deserialize(&given.finish()).map(Self).map_err(refusal)
    }
}

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Self::parse(parts.uri.query().unwrap_or_default())
    }
}

fn deserialize<T: DeserializeOwned>(query: &str) -> Result<T, String> {
    let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(pairs).map_err(|error| error.to_string())
}

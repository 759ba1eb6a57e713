//! A client of Seawall's API, with one key.

use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;

use super::REQUEST_TIMEOUT;

#[derive(Clone)]
pub struct Api {
    pub client: reqwest::Client,
    pub seawall_url: String,
    pub key: String,
}

impl Api {
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}/api/v1{path}", self.seawall_url);
        self.client.request(method, url).bearer_auth(&self.key).timeout(REQUEST_TIMEOUT)
    }

    /// None if it cannot be read just now.
    pub async fn read<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        self.request(Method::GET, path).send().await.ok()?.json().await.ok()
    }
}

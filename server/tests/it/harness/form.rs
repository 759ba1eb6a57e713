//! A submission with files, written by hand so that a test can also get it wrong or break it off.

use reqwest::Method;
use serde_json::Value;

use super::{Answer, Client};

const BOUNDARY: &str = "------------------------d74496d66958873e";

#[derive(Clone, Default)]
pub struct Form(Vec<u8>);

impl Form {
    pub fn media_type() -> String {
        format!("multipart/form-data; boundary={BOUNDARY}")
    }

    pub fn process(self, submit: Value) -> Self {
        self.part("name=\"process\"", submit.to_string())
    }

    /// It is called `NAME.jpg`, and declared as a JPEG.
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.part(&format!("name=\"{name}\"; filename=\"{name}.jpg\"\r\nContent-Type: image/jpeg"), content)
    }

    /// `head` is all of the part's headers after `form-data; `.
    pub fn part(mut self, head: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.extend(format!("--{BOUNDARY}\r\nContent-Disposition: form-data; {head}\r\n\r\n").bytes());
        self.0.extend_from_slice(content.as_ref());
        self.0.extend(b"\r\n");
        self
    }

    pub fn body(mut self) -> Vec<u8> {
        self.0.extend(format!("--{BOUNDARY}--\r\n").bytes());
        self.0
    }
}

impl Client {
    pub async fn upload(&self, form: Form) -> Answer {
        let request = self.request(Method::POST, "/processes").header("content-type", Form::media_type());
        Answer::to(request.body(form.body())).await
    }
}

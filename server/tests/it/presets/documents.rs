//! The files that the document presets take, all under the same names.

use std::convert::Infallible;

use serde_json::{Value, json};

use super::azure::AZURE;
use super::mindee::MINDEE;
use super::served::{SAFE, Served};
use super::sumsub::SUMSUB;
use super::textract::TEXTRACT;
use crate::harness::{Answer, Form, Received, TestApp};

#[derive(Clone, Copy)]
pub struct Part {
    pub name: &'static str,
    filename: &'static str,
    media_type: &'static str,
    /// Not UTF-8.
    content: &'static [u8],
}

pub const FRONT: Part =
    Part {
        name: "front", filename: "앞면.jpg", media_type: "image/jpeg", content: b"\xff\xd8\xff\xe0\x00\r\n\x80--"
    };
pub const BACK: Part =
    Part { name: "back", filename: "back.png", media_type: "image/png", content: b"\x89PNG\r\n\x1a\n" };
pub const SELFIE: Part = Part { name: "selfie", filename: "me.jpg", content: b"\xff\xd8\xff\xe1me", ..FRONT };

impl Part {
    /// It is the request's only file, in the part `name`. Returns the other parts.
    pub async fn assert_sent_as(self, name: &str, request: &Received) -> Value {
        let boundary = multer::parse_boundary(request.header("content-type")).unwrap();
        let body = futures_util::stream::iter([Ok::<_, Infallible>(request.body.clone())]);
        let (mut parts, mut fields, mut files) = (multer::Multipart::new(body, boundary), json!({}), 0);
        while let Some(part) = parts.next_field().await.unwrap() {
            let found = part.name().unwrap().to_owned();
            let Some(filename) = part.file_name() else {
                fields[found] = part.text().await.unwrap().into();
                continue;
            };
            assert_eq!(
                [&found, filename, part.content_type().unwrap().as_ref()],
                [name, self.filename, self.media_type]
            );
            assert_eq!(part.bytes().await.unwrap(), self.content);
            files += 1;
        }
        assert_eq!(files, 1);
        fields
    }
}

async fn post(app: &TestApp, flow: &str, input: &Value, files: &[Part]) -> Answer {
    let mut form = Form::default().process(json!({"flow": flow, "input": input}));
    for Part { name, filename, media_type, content } in files {
        form = form.part(&format!("name=\"{name}\"; filename=\"{filename}\"\r\nContent-Type: {media_type}"), content);
    }
    app.app.upload(form).await
}

/// Returns the new process's id.
pub async fn submit(app: &TestApp, flow: &str, input: &Value, files: &[Part]) -> String {
    post(app, flow, input, files).await.expect(202).body["id"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_submission_with_no_front_is_refused() {
    let input = json!({"document_type": "passport", "country": "GBR"});
    let either = "the file `front`, or input.document_url";
    for (preset, naming) in [(AZURE, either), (MINDEE, either), (TEXTRACT, "files.front"), (SUMSUB, "files.front")] {
        let served = Served::start(&preset, SAFE, "").await;
        post(&served.app, "work", &input, &[BACK]).await.assert_problem(422, naming);
    }
}

//! A process's files, from the upload to the vendor, and to their deletion.

mod addresses;
mod broken;
mod config;
mod crowds;
mod keeping;
mod looking;
mod parts;
mod sending;

use bytes::Bytes;
use reqwest::Method;
use serde_json::json;

use crate::engine::{Setup, World, id_of};
use crate::harness::{Client, Form, within_patience};

const PIECE: usize = 256 << 10;
const MIB: usize = 1 << 20;
pub const AS_BODY: &str = "submit.body = '{{ files.front }}'";

/// Bytes of every value, with no two pieces alike.
pub fn noise(size: usize) -> Vec<u8> {
    let mut block = [0; 4093];
    fastrand::fill(&mut block);
    let mut bytes = block.repeat(size.div_ceil(block.len()));
    bytes.truncate(size);
    bytes
}

fn form(flow: &str) -> Form {
    Form::default().process(json!({"flow": flow, "input": {"n": 1}}))
}

async fn start(a: &str) -> World {
    Setup { a, ..Setup::default() }.start().await
}

impl World {
    /// Submits one file, `front`, and returns the process's id.
    pub async fn upload(&self, flow: &str, front: &[u8]) -> String {
        id_of(&self.app.app.upload(form(flow).file("front", front)).await.expect(202).body)
    }
}

/// The error is the status.
pub async fn download(client: &Client, path: &str) -> Result<Bytes, u16> {
    let response = within_patience("a file", client.request(Method::GET, path).send()).await.unwrap();
    if response.status() == 200 { Ok(response.bytes().await.unwrap()) } else { Err(response.status().as_u16()) }
}

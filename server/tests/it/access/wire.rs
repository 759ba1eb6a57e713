//! A bare connection, for requests that an HTTP client would not send.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::harness::{Client, TestApp, within_patience};

pub struct Wire(TcpStream);

impl Wire {
    pub async fn open(app: &TestApp) -> Self {
        Self(TcpStream::connect(app.address()).await.unwrap())
    }

    /// Sends the head of a POST as `client`. `framing` holds the headers that announce its body.
    pub async fn post(app: &TestApp, client: &Client, path: &str, framing: &str) -> Self {
        let credentials: String =
            client.headers().iter().map(|(name, value)| format!("{name}: {}\r\n", value.to_str().unwrap())).collect();
        let mut wire = Self::open(app).await;
        wire.send(format!("POST /api/v1{path} HTTP/1.1\r\nhost: seawall\r\n{credentials}{framing}\r\n\r\n")).await;
        wire
    }

    pub async fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.write_all(bytes.as_ref()).await.unwrap();
    }

    /// Reads the head of the next answer.
    pub async fn status(&mut self) -> u16 {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            head.push(within_patience("an answer", self.0.read_u8()).await.unwrap());
        }
        String::from_utf8(head).unwrap().split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Returns what came before the end.
    pub async fn await_close(mut self) -> Vec<u8> {
        let mut rest = Vec::new();
        within_patience("the server to hang up", self.0.read_to_end(&mut rest)).await.unwrap();
        rest
    }
}

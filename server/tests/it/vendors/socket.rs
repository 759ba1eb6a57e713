//! A server that writes whatever bytes a test gives it, valid HTTP or not, in the clear or over TLS.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::harness::Folder;

pub struct Socket {
    pub address: SocketAddr,
    record: Arc<Mutex<Record>>,
}

#[derive(Default)]
struct Record {
    reply: Vec<u8>,
    requests: usize,
    has_ended: bool,
}

impl Socket {
    pub fn new() -> Self {
        Self::through(|stream| stream)
    }

    /// Each connection is wrapped by `wrap`, gets one reply, and is closed.
    pub fn through<S: Read + Write>(wrap: impl Fn(TcpStream) -> S + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let socket = Self { address: listener.local_addr().unwrap(), record: Arc::default() };
        let record = socket.record.clone();
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !record.lock().unwrap().has_ended) {
                _ = respond(wrap(stream.unwrap()), &record);
            }
        });
        socket
    }

    pub fn always(&self, reply: impl Into<Vec<u8>>) {
        self.record.lock().unwrap().reply = reply.into();
    }

    /// The requests that it has read whole.
    pub fn count(&self) -> usize {
        self.record.lock().unwrap().requests
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.record.lock().unwrap().has_ended = true;
        // This wakes the thread.
        _ = TcpStream::connect(self.address);
    }
}

fn respond(stream: impl Read + Write, record: &Mutex<Record>) -> io::Result<()> {
    let (mut stream, mut length) = (BufReader::new(stream), 0);
    loop {
        let mut line = String::new();
        stream.read_line(&mut line)?;
        match line.as_str() {
            "" => return Ok(()),
            "\r\n" => break,
            _ => length = line.strip_prefix("content-length:").map_or(length, |text| text.trim().parse().unwrap()),
        }
    }
    stream.read_exact(&mut vec![0; length])?;
    let reply = {
        let mut record = record.lock().unwrap();
        record.requests += 1;
        record.reply.clone()
    };
    stream.get_mut().write_all(&reply)?;
    stream.get_mut().flush()
}

/// A whole reply. Each of `headers` ends its own line.
pub fn reply(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status} X\r\n{headers}connection: close\r\ncontent-length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

/// An installation with the one vendor `v`, for `tried`.
pub fn vendor_at(base_url: &str, rules: &str) -> Folder {
    Folder::new(&format!("[vendors.v]\nbase_url = '{base_url}'\nsubmit.rules = [{rules}]")).file("in.json", "{}")
}

/// Sends one request with the binary, and returns its outcome and reason.
pub async fn tried(folder: &Folder) -> (String, String) {
    let output = folder.cli(&["try", "v", "--input", "in.json", "--send"]).await;
    let line = |name| output.stdout.lines().find_map(|line| line.strip_prefix(name));
    let outcome = line("Outcome: ").and_then(|text| text.split(' ').next()).unwrap_or_else(|| panic!("{output:?}"));
    (outcome.to_owned(), line("Reason: ").unwrap_or_default().to_owned())
}

//! Events wait here while a batch commits. The next batch takes whatever has gathered, with no timer.

use tokio::sync::mpsc;

use super::outgoing::Returned;
use super::writer::Message;

/// Beyond this, callers wait to be let in.
const MAX_WAITING_MESSAGES: usize = 4096;
/// Of messages, and of answers: enough to spread a commit thin, few enough to keep a batch in tens of milliseconds.
const MAX_BATCH_EVENTS: usize = 1024;
const MAX_BATCH_BYTES: usize = 4 << 20;

pub(super) struct Inbox {
    messages: mpsc::Receiver<Message>,
    /// The pools bound it: there is one answer for each request in flight.
    returned: mpsc::UnboundedReceiver<Returned>,
}

#[derive(Default)]
pub(super) struct Gathered {
    pub messages: Vec<Message>,
    pub returned: Vec<Returned>,
}

pub(super) fn channels() -> (mpsc::Sender<Message>, mpsc::UnboundedSender<Returned>, Inbox) {
    let (message_sender, messages) = mpsc::channel(MAX_WAITING_MESSAGES);
    let (return_sender, returned) = mpsc::unbounded_channel();
    (message_sender, return_sender, Inbox { messages, returned })
}

impl Inbox {
    /// Waits for one event.
    pub async fn receive(&mut self, gathered: &mut Gathered) {
        tokio::select! {
            Some(answer) = self.returned.recv() => gathered.returned.push(answer),
            Some(message) = self.messages.recv() => gathered.messages.push(message),
        }
    }

    pub fn top_up(&mut self, gathered: &mut Gathered) {
        fill(&mut gathered.returned, Returned::bytes, || self.returned.try_recv().ok());
        fill(&mut gathered.messages, Message::bytes, || self.messages.try_recv().ok());
    }

    /// Drops the messages that are waiting, so that their callers hear at once that the database is failing.
    pub fn turn_away(&mut self) {
        while self.messages.try_recv().is_ok() {}
    }
}

fn fill<T>(batch: &mut Vec<T>, bytes_of: impl Fn(&T) -> usize, mut next: impl FnMut() -> Option<T>) {
    let mut bytes: usize = batch.iter().map(&bytes_of).sum();
    while batch.len() < MAX_BATCH_EVENTS && bytes < MAX_BATCH_BYTES {
        let Some(event) = next() else { break };
        bytes += bytes_of(&event);
        batch.push(event);
    }
}

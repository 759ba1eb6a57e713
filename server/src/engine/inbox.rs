//! Events wait here while a batch commits. The next batch takes whatever has gathered, with no timer.

use tokio::sync::mpsc;

use super::outgoing::Returned;
use super::writer::Message;
use crate::large::LARGE;

/// Beyond this, callers wait to be let in.
const MAX_WAITING_MESSAGES: usize = 4096;
/// Of messages, and of answers: enough to spread a commit thin, few enough to keep a batch in tens of milliseconds.
const MAX_BATCH_EVENTS: usize = 1024;
const MAX_BATCH_BYTES: usize = 4 << 20;
/// Fewer than this would not pay for a commit of their own.
const MIN_HALF: usize = 128;

pub(super) struct Inbox {
    messages: mpsc::Receiver<Message>,
    /// The pools bound it: there is one answer for each request in flight.
    returned: mpsc::UnboundedReceiver<Returned>,
    /// A batch takes only half of a crowd, so that the other cores serve that half's sockets during the next batch.
    takes_half: bool,
    had_large_answers: bool,
}

#[derive(Default)]
pub(super) struct Gathered {
    pub messages: Vec<Message>,
    pub returned: Vec<Returned>,
}

/// `is_local` if a commit needs no round trips.
pub(super) fn channels(is_local: bool) -> (mpsc::Sender<Message>, mpsc::UnboundedSender<Returned>, Inbox) {
    let (message_sender, messages) = mpsc::channel(MAX_WAITING_MESSAGES);
    let (return_sender, returned) = mpsc::unbounded_channel();
    (message_sender, return_sender, Inbox { messages, returned, takes_half: is_local, had_large_answers: false })
}

impl Inbox {
    /// Waits for one event.
    pub async fn receive(&mut self, gathered: &mut Gathered) {
        tokio::select! {
            biased;
            Some(message) = self.messages.recv() => gathered.messages.push(message),
            Some(answer) = self.returned.recv() => gathered.returned.push(answer),
        }
    }

    pub fn top_up(&mut self, gathered: &mut Gathered) {
        let limit = |waiting: usize| if self.takes_half { (waiting / 2).max(MIN_HALF) } else { usize::MAX };
        let (messages, answers) = (limit(self.messages.len()), limit(self.returned.len()));
        fill(&mut gathered.messages, messages, Message::bytes, || self.messages.try_recv().ok());
        // Callers who have waited out one large batch do not wait for another.
        if !self.had_large_answers || gathered.messages.is_empty() {
            fill(&mut gathered.returned, answers, |returned| returned.bytes, || self.returned.try_recv().ok());
        }
        self.had_large_answers = gathered.returned.iter().any(|returned| returned.bytes >= LARGE);
    }

    /// Drops the messages that are waiting, so that their callers hear at once that the database is failing.
    pub fn turn_away(&mut self) {
        while self.messages.try_recv().is_ok() {}
    }
}

fn fill<T>(batch: &mut Vec<T>, limit: usize, bytes_of: impl Fn(&T) -> usize, mut next: impl FnMut() -> Option<T>) {
    let mut bytes: usize = batch.iter().map(&bytes_of).sum();
    while batch.len() < limit.min(MAX_BATCH_EVENTS) && bytes < MAX_BATCH_BYTES {
        let Some(event) = next() else { break };
        bytes += bytes_of(&event);
        batch.push(event);
    }
}

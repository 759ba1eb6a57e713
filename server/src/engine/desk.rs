//! Notes, claims, reveals and sending again. Batches run one at a time on all nodes, so none of these can race.

use seawall_api::desk::{Claim, Note};
use seawall_api::{State, Time};
use seawall_policy::Ms;
use seawall_policy::process::ProcessId;

use super::turn::Turn;
use super::{Engine, NewWork, Unavailable};
use crate::ids::process_id;
use crate::store::audit::Audited;
use crate::store::damage::Damage;
use crate::store::desk::notes;
use crate::store::desk::resends::{self, Resend};
use crate::store::desk::reviews::{self, Queue};
use crate::store::receipts::Receipt;

/// An open page renews it. Short, so that an item comes back soon when its holder has walked away.
const CLAIM_LASTS: Ms = 5 * 60_000;
/// For a program that sends no `Idempotency-Key`: the same request again within this time has lost its answer.
const SAME_REQUEST_WITHIN: Ms = 30_000;

/// Why the desk did not do what was asked.
pub enum Declined {
    NoSuchProcess,
    Damaged(Damage),
    TooManyNotes,
    NotInReview,
    Claimed(Claim),
    NotHeld,
    AlreadySentAgain(Resend),
    QueueFull,
}

type Answer<T> = Result<Result<T, Declined>, Unavailable>;

/// A finished process, which the caller has checked, and the work that repeats it.
pub struct Repeat {
    pub process: ProcessId,
    pub state: State,
    pub work: NewWork,
    pub actor: String,
    pub reason: String,
    pub forced: bool,
}

impl Engine {
    pub async fn audit(&self, entry: Audited) -> Result<(), Unavailable> {
        self.errand(|turn| {
            turn.audited.push(entry);
            Box::pin(async { Ok(()) })
        })
        .await
    }

    /// Has open pages read again, after a change that was committed apart. That change stands even if this fails.
    pub async fn note_change(&self) {
        let _ = self.errand(|_| Box::pin(async { Ok(()) })).await;
    }

    pub async fn add_note(&self, id: ProcessId, author: String, text: String, receipt: Receipt) -> Answer<Note> {
        self.errand(move |turn| Box::pin(turn.add_note(id, author, text, receipt))).await
    }

    /// Takes or renews a claim, and gives up the person's other one.
    pub async fn claim(&self, id: ProcessId, actor: String, force: bool) -> Answer<Claim> {
        self.errand(move |turn| Box::pin(turn.claim(id, actor, force))).await
    }

    /// Never takes anything, so a renewal that arrives late cannot undo a skip or a release.
    pub async fn renew_claim(&self, id: ProcessId, actor: String) -> Answer<Claim> {
        self.errand(move |turn| Box::pin(turn.renew_claim(id, actor))).await
    }

    pub async fn release(&self, id: ProcessId, actor: String) -> Result<(), Unavailable> {
        self.errand(move |turn| Box::pin(async move { reviews::release(turn.tx, &actor, Some(id)).await })).await
    }

    /// Claims the most urgent item that no colleague has.
    pub async fn take_next(
        &self,
        actor: String,
        flow: Option<String>,
        skip: Vec<ProcessId>,
    ) -> Result<Option<ProcessId>, Unavailable> {
        self.errand(move |turn| Box::pin(turn.take_next(actor, flow, skip))).await
    }

    /// Answers the new process, and whether this request made it.
    pub async fn send_again(&self, repeat: Repeat, receipt: Receipt) -> Answer<(ProcessId, bool)> {
        self.errand(move |turn| Box::pin(turn.send_again(repeat, receipt))).await
    }
}

impl Turn<'_> {
    async fn add_note(
        &mut self,
        id: ProcessId,
        author: String,
        text: String,
        receipt: Receipt,
    ) -> sqlx::Result<Result<Note, Declined>> {
        if let Err(why) = self.existing(id).await? {
            return Ok(Err(why));
        }
        let added_at = receipt.done_at(self.tx).await?;
        let note = Note { author, at: Time(added_at.unwrap_or(self.batch.now)), text };
        if added_at.is_none() && !notes::add_if_room(self.tx, id, &note).await? {
            return Ok(Err(Declined::TooManyNotes));
        }
        receipt.record(self.tx, note.at.0).await.map(|()| Ok(note))
    }

    async fn claim(&mut self, id: ProcessId, actor: String, force: bool) -> sqlx::Result<Result<Claim, Declined>> {
        match self.existing(id).await? {
            Err(why) => return Ok(Err(why)),
            Ok(process) if process.state != State::Review => return Ok(Err(Declined::NotInReview)),
            Ok(_) => {}
        }
        match reviews::claims(self.tx, self.batch.now).await?.remove(&id) {
            Some(held) if held.by != actor && !force => Ok(Err(Declined::Claimed(held))),
            Some(_) | None => self.grant_claim(id, actor).await.map(Ok),
        }
    }

    async fn renew_claim(&mut self, id: ProcessId, actor: String) -> sqlx::Result<Result<Claim, Declined>> {
        match reviews::was_last_with(self.tx, id, &actor).await? {
            true => self.claim(id, actor, false).await,
            false => Ok(Err(Declined::NotHeld)),
        }
    }

    async fn grant_claim(&mut self, id: ProcessId, by: String) -> sqlx::Result<Claim> {
        let claim = Claim { by, until: Time(self.batch.now + CLAIM_LASTS) };
        reviews::claim(self.tx, id, &claim).await.map(|()| claim)
    }

    async fn take_next(
        &mut self,
        actor: String,
        flow: Option<String>,
        mut skip: Vec<ProcessId>,
    ) -> sqlx::Result<Option<ProcessId>> {
        reviews::release(self.tx, &actor, None).await?;
        skip.extend(reviews::claims(self.tx, self.batch.now).await?.into_keys());
        loop {
            let queue = Queue { settings: self.batch.settings, shared: self.batch.shared, flow: flow.as_deref() };
            let front = queue.read(self.tx, None, skip.len() + 1).await?;
            let Some(id) = front.into_iter().map(|place| place.process).find(|id| !skip.contains(id)) else {
                return Ok(None);
            };
            if self.existing(id).await?.is_ok() {
                return self.grant_claim(id, actor).await.map(|_| Some(id));
            }
            skip.push(id);
        }
    }

    async fn send_again(
        &mut self,
        repeat: Repeat,
        receipt: Receipt,
    ) -> sqlx::Result<Result<(ProcessId, bool), Declined>> {
        let (Repeat { process, state, work, actor, reason, forced }, now) = (repeat, self.batch.now);
        if let Err(why) = self.existing(process).await? {
            return Ok(Err(why));
        }
        if let Some(earlier) = resends::of(self.tx, process).await? {
            let is_same = earlier.actor == actor && earlier.reason == reason && now - earlier.at < SAME_REQUEST_WITHIN;
            let is_same = is_same || receipt.done_at(self.tx).await?.is_some();
            return Ok(if is_same { Ok((earlier.again, false)) } else { Err(Declined::AlreadySentAgain(earlier)) });
        }
        let Some(again) = self.batch.accept(work.submission.clone()) else { return Ok(Err(Declined::QueueFull)) };
        self.accepted.insert(again, Box::new(work));
        self.audited.push(Audited {
            actor: actor.clone(),
            action: "send_again",
            target_kind: "process",
            target: process_id(process),
            reason: reason.clone(),
            forced,
            before: Some(state.as_str().to_owned()),
            after: Some(format!("sent again as {}", process_id(again))),
        });
        resends::add(self.tx, Resend { process, again, at: now, actor, reason }).await?;
        receipt.record(self.tx, now).await?;
        Ok(Ok((again, true)))
    }
}

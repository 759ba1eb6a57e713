//! Notes, and claims on reviews. Batches run one at a time on all nodes, so none can race.

use seawall_api::Time;
use seawall_api::desk::{Claim, Note};
use seawall_policy::{Ms, ProcessId};

use super::{Declined, Writer};
use crate::store::desk::notes;
use crate::store::desk::reviews::{self, Queue};
use crate::store::receipts::Receipt;

/// An open page renews it. Short, so that an item comes back soon when its holder has walked away.
const CLAIM_LASTS: Ms = 5 * 60_000;

impl Writer<'_> {
    pub async fn add_note(
        &mut self,
        id: ProcessId,
        author: String,
        text: String,
        receipt: Receipt,
    ) -> Result<Note, Declined> {
        if self.process(id).await?.erased.is_some() {
            return Err(Declined::Erased);
        }
        let added_at = receipt.done_at(self.tx).await?;
        let note = Note { author, at: Time(added_at.unwrap_or(self.batch.now)), text };
        if added_at.is_none() && !notes::add_if_room(self.tx, id, &note).await? {
            return Err(Declined::TooManyNotes);
        }
        receipt.record(self.tx, note.at.0).await?;
        Ok(note)
    }

    /// Takes or renews a claim, and gives up the person's other one.
    pub async fn claim(&mut self, id: ProcessId, actor: String, force: bool) -> Result<Claim, Declined> {
        if !self.process(id).await?.awaits_person() {
            return Err(Declined::NotInReview);
        }
        match reviews::claims(self.tx, self.batch.now).await?.remove(&id) {
            Some(held) if held.by != actor && !force => Err(Declined::Claimed { by: held.by }),
            Some(_) | None => self.grant_claim(id, actor).await,
        }
    }

    /// Never takes anything, so a renewal that arrives late cannot undo a skip or a release.
    pub async fn renew_claim(&mut self, id: ProcessId, actor: String) -> Result<Claim, Declined> {
        match reviews::was_last_with(self.tx, id, &actor).await? {
            true => self.claim(id, actor, false).await,
            false => Err(Declined::NotHeld),
        }
    }

    pub async fn release_claim(&mut self, id: ProcessId, actor: String) -> Result<(), Declined> {
        Ok(reviews::release(self.tx, &actor, Some(id)).await?)
    }

    async fn grant_claim(&mut self, id: ProcessId, by: String) -> Result<Claim, Declined> {
        let claim = Claim { by, until: Time(self.batch.now + CLAIM_LASTS) };
        reviews::claim(self.tx, id, &claim).await?;
        Ok(claim)
    }

    /// Claims the most urgent item that no colleague has.
    pub async fn take_next(
        &mut self,
        actor: String,
        flow: Option<String>,
        mut skip: Vec<ProcessId>,
    ) -> Result<Option<ProcessId>, Declined> {
        reviews::release(self.tx, &actor, None).await?;
        skip.extend(reviews::claims(self.tx, self.batch.now).await?.into_keys());
        loop {
            let queue = Queue { settings: self.batch.settings, shared: self.batch.shared, flow: flow.as_deref() };
            let front = queue.read(self.tx, None, skip.len() + 1).await?;
            let Some(id) = front.into_iter().map(|place| place.process).find(|id| !skip.contains(id)) else {
                return Ok(None);
            };
            match self.process(id).await {
                // The stored queue does not know what this batch has decided.
                Ok(process) if !process.awaits_person() => skip.push(id),
                Ok(_) => return self.grant_claim(id, actor).await.map(|_| Some(id)),
                Err(error @ Declined::Database(_)) => return Err(error),
                Err(_) => skip.push(id),
            }
        }
    }
}

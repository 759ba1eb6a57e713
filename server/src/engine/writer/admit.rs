//! Submissions: idempotency keys, and the bound on a flow's queue.

use std::collections::{BTreeMap, HashMap};

use seawall_policy::{ProcessId, schedule};
use tokio::sync::oneshot;

use super::Writer;
use crate::engine::submission::{NewWork, Submitted};
use crate::ids::process_id;
use crate::store::payloads::{self, Earlier, NewInput};
use crate::store::terms::MAX_SEARCH_VALUES;
use crate::store::{lines, uploads};

/// A submitter who is told of its process as the batch leaves it.
pub(super) struct Admitted {
    ack: oneshot::Sender<Submitted>,
    id: ProcessId,
    is_new: bool,
}

impl Writer<'_> {
    pub(super) fn admit_submitters(&mut self) {
        let earlier = std::mem::take(&mut self.earlier);
        let mut accepted_by_hash: HashMap<i64, ProcessId> = HashMap::new();
        for submitter in std::mem::take(&mut self.submitters) {
            let work = &submitter.work;
            if let Some(damage) = self.damaged_with_key(work, &earlier) {
                self.acknowledge(submitter.ack, Submitted::Damaged(damage));
                continue;
            }
            if let Some((id, is_same)) = self.first_with_key(work, &earlier, &accepted_by_hash) {
                match is_same {
                    true => self.admitted.push(Admitted { ack: submitter.ack, id, is_new: false }),
                    false => self.acknowledge(submitter.ack, Submitted::KeyReused),
                }
                continue;
            }
            // After the key, so that a late repeat still learns what became of the first.
            if let Err(why) = schedule::check(work.submission.not_before, work.submission.expires_at, self.batch.now) {
                self.acknowledge(submitter.ack, Submitted::Untimely(why));
                continue;
            }
            if !self.config.flows.contains_key(&work.submission.flow) {
                self.acknowledge(submitter.ack, Submitted::FlowGone);
                continue;
            }
            let would_jump_the_line =
                submitter.held_until.is_none() && self.waiting_room.has_line(&work.submission.flow);
            match (!would_jump_the_line).then(|| self.batch.accept(work.submission.clone())).flatten() {
                None => self.waiting_room.hold(submitter),
                Some(id) => {
                    accepted_by_hash.extend(work.idempotency.as_ref().map(|(_, hash)| (*hash, id)));
                    self.accepted.insert(id, submitter.work);
                    self.admitted.push(Admitted { ack: submitter.ack, id, is_new: true });
                }
            }
        }
    }

    /// The process that first came with this idempotency key in this flow, and whether it asked for the same.
    fn first_with_key(
        &self,
        work: &NewWork,
        earlier: &[Earlier],
        accepted: &HashMap<i64, ProcessId>,
    ) -> Option<(ProcessId, bool)> {
        let (key, hash) = work.idempotency.as_ref()?;
        let files_of = |id| self.earlier_files.get(&self.batch.get(id)?.upload?.id).map(Vec::as_slice);
        let stored = earlier.iter().filter(|earlier| earlier.key.as_ref() == Some(key)).filter_map(|earlier| {
            Some((earlier.process, earlier.input.as_deref()?, files_of(earlier.process).unwrap_or_default()))
        });
        let in_this_batch = accepted.get(hash).map(|id| (*id, &self.accepted[id]));
        let in_this_batch = in_this_batch
            .filter(|(_, first)| first.idempotency == work.idempotency)
            .map(|(id, first)| (id, first.input.json(), &first.files[..]));
        stored.chain(in_this_batch).find_map(|(id, input, files)| {
            let (first, again) = (self.batch.get(id)?, &work.submission);
            // Nothing is left of an erased one to compare, and a repeat must not do the work again.
            let has_same_data =
                || first.erased.is_some() || (work.input.is_same_as(input) && uploads::are_same(files, &work.files));
            let is_same = || {
                (&first.reference, &first.order_key) == (&again.reference, &again.order_key)
                    && (first.not_before, first.expires_at) == (again.not_before, again.expires_at)
                    && has_same_data()
            };
            (first.flow == again.flow).then(|| (id, is_same()))
        })
    }

    pub(super) async fn write_inputs(&mut self) -> sqlx::Result<()> {
        let mut inputs = Vec::new();
        for (id, work) in &self.accepted {
            if work.values_left_out > 0 {
                tracing::warn!(
                    process = process_id(*id),
                    flow = work.submission.flow,
                    left_out = work.values_left_out,
                    "it has over {MAX_SEARCH_VALUES} `search` values, so the end of its longest list cannot be searched for"
                );
            }
            let idempotency = work.idempotency.as_ref().map(|(key, hash)| (key.as_str(), *hash));
            inputs.push(NewInput {
                process: *id,
                idempotency,
                search_values: &work.search_values,
                input: work.input.json(),
            });
        }
        payloads::save_inputs(self.tx, &inputs).await
    }

    pub(super) async fn tell_submitters(&mut self, heads: &BTreeMap<String, ProcessId>) -> sqlx::Result<()> {
        for Admitted { ack, id, is_new } in std::mem::take(&mut self.admitted) {
            let Some(process) = self.batch.get(id).cloned().map(Box::new) else { continue };
            let blocked_by = match process.blocked_key() {
                None => None,
                Some(key) if is_new => heads.get(key).copied(),
                Some(key) => lines::heads(self.tx, vec![key]).await?.remove(key),
            };
            self.acknowledge(ack, Submitted::Stored { process, blocked_by, is_new });
        }
        Ok(())
    }
}

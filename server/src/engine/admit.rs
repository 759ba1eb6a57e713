//! Submissions: idempotency keys, and the bound on a flow's queue.

use std::collections::HashMap;

use seawall_policy::process::ProcessId;

use super::events::{Ack, NewWork, Submitted};
use super::turn::Turn;
use super::waiting_room::{Applicant, WaitingRoom};
use crate::ids::process_id;
use crate::store::lines;
use crate::store::payloads::{self, Earlier, NewInput};
use crate::store::terms::MAX_SEARCH_VALUES;

/// A submitter who is told of its process as the batch leaves it.
pub(super) struct Admitted {
    ack: Ack<Submitted>,
    id: ProcessId,
    is_new: bool,
}

impl Turn<'_> {
    pub(super) async fn admit(
        &mut self,
        newcomers: Vec<Applicant>,
        waiting_room: &mut WaitingRoom,
    ) -> sqlx::Result<()> {
        let mut applicants = waiting_room.call_next(self.batch.shared, self.batch.settings);
        applicants.extend(newcomers);
        let hashes: Vec<i64> =
            applicants.iter().filter_map(|applicant| Some(applicant.work.idempotency.as_ref()?.1)).collect();
        let earlier = payloads::earlier(self.tx, hashes).await?;
        self.load(earlier.iter().map(|earlier| earlier.process).collect()).await?;

        let mut accepted_by_hash: HashMap<i64, ProcessId> = HashMap::new();
        for applicant in applicants {
            let work = &applicant.work;
            if let Some(damage) = self.damaged_with_key(work, &earlier) {
                self.acknowledge(applicant.ack, Submitted::Damaged(damage));
                continue;
            }
            if let Some((id, is_same)) = self.first_with_key(work, &earlier, &accepted_by_hash) {
                match is_same {
                    true => self.admitted.push(Admitted { ack: applicant.ack, id, is_new: false }),
                    false => self.acknowledge(applicant.ack, Submitted::KeyReused),
                }
                continue;
            }
            let would_jump_the_line = applicant.held_until.is_none() && waiting_room.has_line(&work.submission.flow);
            match (!would_jump_the_line).then(|| self.batch.accept(work.submission.clone())).flatten() {
                None => waiting_room.hold(applicant),
                Some(id) => {
                    if let Some(loaded) = self.batch.processes.get_mut(&id) {
                        loaded.process.traceparent = work.traceparent.clone();
                        loaded.process.tracestate = work.tracestate.clone();
                    }
                    accepted_by_hash.extend(work.idempotency.as_ref().map(|(_, hash)| (*hash, id)));
                    self.accepted.insert(id, applicant.work);
                    self.admitted.push(Admitted { ack: applicant.ack, id, is_new: true });
                }
            }
        }
        Ok(())
    }

    /// The process that first came with this idempotency key in this flow, and whether it asked for the same.
    fn first_with_key(
        &self,
        work: &NewWork,
        earlier: &[Earlier],
        accepted: &HashMap<i64, ProcessId>,
    ) -> Option<(ProcessId, bool)> {
        let (key, hash) = work.idempotency.as_ref()?;
        let stored = earlier
            .iter()
            .filter(|earlier| earlier.key.as_ref() == Some(key))
            .filter_map(|earlier| Some((earlier.process, earlier.input.as_deref()?)));
        let in_this_batch = accepted.get(hash).map(|id| (*id, &self.accepted[id]));
        let in_this_batch = in_this_batch
            .filter(|(_, first)| first.idempotency == work.idempotency)
            .map(|(id, first)| (id, first.input.json()));
        stored.chain(in_this_batch).find_map(|(id, input)| {
            let (first, again) = (self.batch.get(id)?, &work.submission);
            let is_same = || {
                first.reference == again.reference && first.order_key == again.order_key && work.input.is_same_as(input)
            };
            (first.flow == again.flow).then(|| (id, is_same()))
        })
    }

    pub(super) async fn write_accepted(&mut self) -> sqlx::Result<()> {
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

    pub(super) async fn answer_submitters(&mut self) -> sqlx::Result<()> {
        for Admitted { ack, id, is_new } in std::mem::take(&mut self.admitted) {
            let Some(process) = self.batch.get(id).cloned().map(Box::new) else { continue };
            let blocked_by = match process.blocked_key() {
                None => None,
                Some(key) if is_new => self.keys.heads.get(key).copied(),
                Some(key) => lines::heads(self.tx, vec![key]).await?.remove(key),
            };
            self.acknowledge(ack, Submitted::Stored { process, blocked_by, is_new });
        }
        Ok(())
    }
}

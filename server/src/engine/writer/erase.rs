//! Erasing a case together with its copies.

use std::collections::BTreeMap;

use seawall_api::AuditAction;
use seawall_policy::process::Process;
use seawall_policy::{ProcessId, batch, erasure};

use super::{Declined, Writer};
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::receipts::Receipt;
use crate::store::{self, lineage, terms};

impl Writer<'_> {
    /// Erasing what is erased already does nothing, and is no error.
    pub async fn erase(
        &mut self,
        id: ProcessId,
        by: By,
        version: Option<u32>,
        receipt: Receipt,
    ) -> Result<(), Declined> {
        self.process(id).await?;
        let relatives = self.load_relatives(&[id]).await?.remove(&id).unwrap_or_default();
        if let Some(damage) = relatives.iter().find_map(|other| self.damaged.processes.get(other)) {
            return Err(Declined::Damaged(damage.clone()));
        }
        let process = &self.batch.processes[&id].process;
        erasure::permits(process, self.loaded(&relatives)).map_err(Declined::NotErased)?;
        if process.erased.is_none() && version.is_some_and(|seen| seen != process.version) {
            return Err(Declined::Stale);
        }
        self.erase_all(&relatives, &by);
        Ok(receipt.record(self.tx, self.batch.now).await?)
    }

    /// For each of `ids`, the steps of its case and of its copies.
    pub(super) async fn load_relatives(
        &mut self,
        ids: &[ProcessId],
    ) -> sqlx::Result<BTreeMap<ProcessId, Vec<ProcessId>>> {
        // A case whose next step is about to start must not look finished.
        batch::start_steps(self).await?;
        let relatives = lineage::relatives(self.tx, ids).await?;
        self.load_processes(relatives.values().flatten().copied().collect()).await?;
        Ok(relatives)
    }

    pub(super) fn loaded(&self, ids: &[ProcessId]) -> Vec<&Process> {
        ids.iter().filter_map(|id| self.batch.get(*id)).collect()
    }

    pub(super) fn erase_all(&mut self, ids: &[ProcessId], by: &By) {
        for id in ids {
            if let Some(process) = self.batch.get(*id).filter(|process| process.erased.is_none()) {
                self.erased_reasons.extend(process.reason.as_ref().map(|reason| (terms::of_reason(reason).text, *id)));
                self.batch.step(*id, |step| step.erase(&by.actor, &by.reason));
                self.audited
                    .push(Audited::new(by, AuditAction::Erase, Target::Process(*id)).change(None, Fact::Erased));
            }
        }
    }

    pub(in crate::engine) async fn note_scrubbed(&mut self, mark: String) -> Result<(), Declined> {
        Ok(store::erasure::note_scrubbed(self.tx, &mark).await?)
    }

    pub(super) async fn write_erasures(&mut self) -> sqlx::Result<()> {
        let erased = &self.batch.effects.erased;
        if erased.is_empty() {
            return Ok(());
        }
        erased.iter().for_each(|id| drop(self.cache.take_input(*id)));
        let processes = Vec::from_iter(erased.iter().filter_map(|id| self.batch.get(*id)));
        for vendor in store::erasure::erase(self.tx, &processes, &self.erased_reasons).await? {
            self.batch.shared.vendor_mut(&vendor).forget_early_callback();
        }
        Ok(())
    }
}

//! Repeats a finished process as a new one, singly or for a bulk job.

use std::collections::BTreeMap;

use seawall_api::AuditAction;
use seawall_policy::ProcessId;
use seawall_policy::lifecycle::Position;
use seawall_policy::process::Process;
use seawall_policy::send_again::{self, SendAgain, SentAgain};

use super::{Declined, Writer};
use crate::engine::submission::NewWork;
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::desk::resends;
use crate::store::receipts::Receipt;
use crate::store::{lineage, payloads};
use crate::vendor::Input;

impl Writer<'_> {
    /// `work` is the finished process's copy. Returns the new process, and whether this request made it.
    pub async fn send_again(
        &mut self,
        id: ProcessId,
        work: NewWork,
        request: SendAgain,
        receipt: Receipt,
    ) -> Result<(ProcessId, bool), Declined> {
        let (now, settings) = (self.batch.now, self.batch.settings);
        let request = SendAgain { is_repeat: receipt.done_at(self.tx).await?.is_some(), ..request };
        let earlier = resends::of(self.tx, id).await?;
        let process = self.process(id).await?;
        if let Some(again) = request.check(process, settings, earlier, now).map_err(Declined::NotSentAgain)? {
            return Ok((again, false));
        }
        let by = By { actor: request.actor, reason: request.reason };
        let again = self.accept_copy(id, work, by).await?.ok_or(Declined::QueueFull)?;
        receipt.record(self.tx, now).await?;
        Ok((again, true))
    }

    /// The copies of those of these loaded processes whose input and files fit today's config.
    pub(super) async fn copies(&mut self, ids: Vec<ProcessId>) -> sqlx::Result<BTreeMap<ProcessId, NewWork>> {
        let files = self.stand_ins_of(&ids).await?;
        let (inputs, config) = (payloads::inputs(self.tx, ids).await?, self.config);
        let copy = |process: &Process, json: &str| {
            let input = Input::parse(json).ok().filter(|_| config.flows.contains_key(&process.flow))?;
            config.check_input(&process.flow, &input, &files[&process.id]).ok()?;
            Some(NewWork::new(config, send_again::copy(process, &config.settings), input, &[]))
        };
        Ok(inputs.iter().filter_map(|(id, json)| Some((*id, copy(self.batch.get(*id)?, json)?))).collect())
    }

    /// `id` must be loaded. None when the flow's queue is full.
    pub(super) async fn accept_copy(
        &mut self,
        id: ProcessId,
        work: NewWork,
        by: By,
    ) -> sqlx::Result<Option<ProcessId>> {
        let Some(again) = self.batch.accept(work.submission.clone()) else { return Ok(None) };
        self.accepted.insert(again, Box::new(work));
        let original = &self.batch.processes[&id].process;
        let entry = Audited::new(&by, AuditAction::SendAgain, Target::Process(id))
            .forced(send_again::needs_force(original, self.batch.settings))
            .change(Fact::Process(Position::State(original.state)), Fact::SentAgainAs(again));
        self.audited.push(entry);
        lineage::add_copy(self.tx, again, id).await?;
        let link = SentAgain { process: id, again, at: self.batch.now, actor: by.actor, reason: by.reason };
        resends::add(self.tx, link).await.map(|()| Some(again))
    }
}

//! A person's action on a process, a flow or a vendor. It commits with its audit entry and its receipt.

use seawall_policy::lifecycle::{Intervention, Request};
use seawall_policy::overrides::{Command, Conflict};
use seawall_policy::process::ProcessId;

use super::Intervened;
use super::turn::Turn;
use crate::ids::process_id;
use crate::store::audit::Audited;
use crate::store::receipts::Receipt;

impl Turn<'_> {
    pub async fn command_once(&mut self, command: &Command, receipt: &Receipt) -> sqlx::Result<Result<(), Conflict>> {
        if receipt.done_at(self.tx).await?.is_none() {
            match self.batch.command(command) {
                Ok(change) => self.audited.push(Audited::change(change, &command.actor, &command.reason)),
                Err(conflict) => return Ok(Err(conflict)),
            }
            receipt.record(self.tx, self.batch.now).await?;
        }
        Ok(Ok(()))
    }

    pub async fn intervene_once(
        &mut self,
        id: ProcessId,
        intervention: &Intervention,
        receipt: &Receipt,
    ) -> sqlx::Result<Intervened> {
        if receipt.done_at(self.tx).await?.is_some() {
            return Ok(Intervened::Done);
        }
        let intervened = self.intervene(id, intervention);
        if matches!(intervened, Intervened::Done) {
            receipt.record(self.tx, self.batch.now).await?;
        }
        Ok(intervened)
    }

    pub fn intervene(&mut self, id: ProcessId, intervention: &Intervention) -> Intervened {
        if let Some(damage) = self.damaged.processes.get(&id) {
            return Intervened::Damaged(damage.clone());
        }
        let before = self.batch.get(id).map(|process| process.state);
        let outcome = self.batch.step(id, |step| step.intervene(intervention));
        let Some((outcome, process)) = outcome.zip(self.batch.get(id)) else { return Intervened::NoSuchProcess };
        match outcome {
            Err(refusal) => Intervened::Refused(Box::new(process.clone()), refusal),
            Ok(forced) => {
                let after = match &intervention.request {
                    Request::Resolve { label: Some(verdict), .. } => format!("verdict “{verdict}”"),
                    _ => process.state.as_str().to_owned(),
                };
                self.audited.push(Audited {
                    actor: intervention.actor.clone(),
                    action: intervention.request.action().as_str(),
                    target_kind: "process",
                    target: process_id(id),
                    reason: intervention.reason.clone(),
                    forced,
                    before: before.map(|state| state.as_str().to_owned()),
                    after: Some(after),
                });
                Intervened::Done
            }
        }
    }
}

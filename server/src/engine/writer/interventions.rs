//! A person's action on a process, a flow, a vendor or an account. A receipt makes a repeat of the request harmless.

use seawall_api::{Action, AuditAction, State};
use seawall_policy::lifecycle::{ActionRequest, Intervention, Position, Refusal};
use seawall_policy::overrides::Command;
use seawall_policy::{Ms, ProcessId};

use super::{Declined, Writer};
use crate::store::access::provided::{self, Person};
use crate::store::access::users::User;
use crate::store::access::{AccessChange, AccessError};
use crate::store::audit::{self, Audited, By, Fact, Target};
use crate::store::receipts::Receipt;

const ONE_LOOK_LASTS: Ms = 3_600_000;

impl Writer<'_> {
    /// For what changes nothing but is recorded, such as a test of the alerts.
    pub async fn audit(&mut self, entry: Audited) -> Result<(), Declined> {
        self.audited.push(entry);
        Ok(())
    }

    /// Records a look at personal data. One page shows the input and several files, and may be loaded again.
    pub async fn record_look(&mut self, id: ProcessId, by: By) -> Result<(), Declined> {
        let is_recorded = self.audited.iter().any(|entry| entry.is_look_by(&by.actor, id))
            || audit::has_look(self.tx, &by.actor, id, self.batch.now - ONE_LOOK_LASTS).await?;
        self.audited.extend((!is_recorded).then(|| Audited::new(&by, AuditAction::Reveal, Target::Process(id))));
        Ok(())
    }

    pub async fn command(&mut self, command: Command, receipt: Receipt) -> Result<(), Declined> {
        if receipt.done_at(self.tx).await?.is_none() {
            let changed = self.batch.command(&command).map_err(Declined::Conflict)?;
            self.audited.push(Audited::of_override(changed, &command.reason));
        }
        Ok(receipt.record(self.tx, self.batch.now).await?)
    }

    pub async fn intervene(
        &mut self,
        id: ProcessId,
        intervention: Intervention,
        receipt: Receipt,
    ) -> Result<(), Declined> {
        if receipt.done_at(self.tx).await?.is_none() {
            self.process(id).await?;
            self.apply(id, &intervention)
                .map_err(|refusal| Declined::Refused(intervention.request.action(), refusal))?;
        }
        Ok(receipt.record(self.tx, self.batch.now).await?)
    }

    /// What is in review, or may have been done, is a person's to decide.
    pub async fn cancel_for_application(
        &mut self,
        id: ProcessId,
        cancel: Intervention,
        receipt: Receipt,
    ) -> Result<(), Declined> {
        if self.process(id).await?.state == State::Review {
            return Err(Declined::NeedsPerson);
        }
        self.intervene(id, Intervention { force: false, ..cancel }, receipt).await.map_err(|why| match why {
            Declined::Refused(_, Refusal::NeedsForce { .. }) => Declined::NeedsPersonsForce,
            why => why,
        })
    }

    /// The process must be loaded.
    pub(super) fn apply(&mut self, id: ProcessId, intervention: &Intervention) -> Result<(), Refusal> {
        let state = |writer: &Self| Position::State(writer.batch.processes[&id].process.state);
        let (before, Intervention { request, actor, reason, .. }) = (state(self), intervention);
        let forced = self.batch.step(id, |step| step.intervene(intervention)).expect("it is loaded")?;
        let after = match request {
            ActionRequest::Confirm | ActionRequest::Resolve { .. } => Position::of(&self.batch.processes[&id].process),
            _ => state(self),
        };
        let action = match request.action() {
            Action::Cancel => AuditAction::Cancel,
            Action::Confirm => AuditAction::Confirm,
            Action::Republish => AuditAction::Republish,
            Action::Retry => AuditAction::Retry,
            Action::Resolve => AuditAction::Resolve,
        };
        let entry = Audited::new(&By { actor: actor.clone(), reason: reason.clone() }, action, Target::Process(id));
        self.audited.push(entry.forced(forced).change(Fact::Process(before), Fact::Process(after)));
        Ok(())
    }

    /// Their user, unless they are in no group.
    pub async fn follow_provider(&mut self, person: Person) -> Result<Option<User>, Declined> {
        let (user, entry) = provided::follow(self.tx, &person).await?;
        self.audited.extend(entry);
        Ok(user)
    }

    pub async fn change_access(&mut self, name: String, change: AccessChange, by: By) -> Result<(), Declined> {
        match change.apply(self.tx, &name, &by).await {
            Ok(entry) => self.audited.extend(entry),
            Err(AccessError::Database(error)) => return Err(error.into()),
            Err(refusal) => return Err(Declined::Access(refusal)),
        }
        Ok(())
    }
}

//! What people say of a vendor's result afterwards: spot checks, and marks on wrong ones. The final state stays.
//! A spot check that has been answered follows the mark, so the two never disagree.

use seawall_api::AuditAction;
use seawall_api::reports::ResultCheck;
use seawall_policy::ProcessId;
use seawall_policy::process::Process;
use seawall_policy::sla::answered_by;
use seawall_policy::spot_check::SpotCheck;

use super::{Declined, Writer};
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::receipts::Receipt;
use crate::store::reports::wrong::{self, VendorResult};

impl Writer<'_> {
    pub async fn mark_result(
        &mut self,
        id: ProcessId,
        is_wrong: bool,
        by: By,
        receipt: Receipt,
    ) -> Result<ResultCheck, Declined> {
        let (process, now) = (self.process(id).await?.clone(), self.batch.now);
        let result = result_of(&process)?;
        if receipt.done_at(self.tx).await?.is_none() {
            let (action, is_changed) = match is_wrong {
                true => (AuditAction::MarkWrong, wrong::mark_once(self.tx, &result, &by, now).await?),
                false => (AuditAction::UnmarkWrong, wrong::unmark_once(self.tx, &result, now).await?),
            };
            if !is_changed {
                let mark = wrong::get(self.tx, id).await?;
                return Err(mark.map_or(Declined::NotMarked, |mark| Declined::MarkedAlready { by: mark.by }));
            }
            // An open one stays open: checks that complaints had closed would be no random sample.
            if matches!(process.spot_check, Some(SpotCheck::Answered { .. })) {
                self.batch.step(id, |step| step.answer_spot_check(!is_wrong, &by.actor));
            }
            let fact = |is_wrong| Fact::Result { vendor: result.vendor.to_owned(), is_wrong };
            self.audited.push(Audited::new(&by, action, Target::Process(id)).change(fact(!is_wrong), fact(is_wrong)));
            receipt.record(self.tx, now).await?;
        }
        Ok(ResultCheck { vendor: Some(result.vendor.to_owned()), wrong: wrong::get(self.tx, id).await? })
    }

    pub async fn answer_spot_check(
        &mut self,
        id: ProcessId,
        agrees: bool,
        by: By,
        receipt: Receipt,
    ) -> Result<(), Declined> {
        let (process, now) = (self.process(id).await?.clone(), self.batch.now);
        match &process.spot_check {
            _ if receipt.done_at(self.tx).await?.is_some() => return Ok(()),
            None => return Err(Declined::NoSpotCheck),
            Some(SpotCheck::Answered { by, .. }) => return Err(Declined::CheckedAlready { by: by.clone() }),
            Some(SpotCheck::Open) => {}
        }
        let result = result_of(&process)?;
        if !agrees {
            wrong::mark_once(self.tx, &result, &by, now).await?;
        } else if let Some(mark) = wrong::get(self.tx, id).await? {
            return Err(Declined::MarkedAlready { by: mark.by });
        }
        self.batch.step(id, |step| step.answer_spot_check(agrees, &by.actor));
        let fact = Fact::SpotCheck { vendor: result.vendor.to_owned(), agrees };
        self.audited.push(Audited::new(&by, AuditAction::SpotCheck, Target::Process(id)).change(None, fact));
        Ok(receipt.record(self.tx, now).await?)
    }
}

fn result_of(process: &Process) -> Result<VendorResult<'_>, Declined> {
    let (vendor, at) = answered_by(process).ok_or(Declined::NoResult)?;
    Ok(VendorResult { process: process.id, vendor, label: process.label.as_deref(), at })
}

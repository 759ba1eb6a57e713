//! Works out the step that follows each success.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::call::CallName;
use seawall_policy::effects::BodyKind;
use seawall_policy::lifecycle::Submission;
use seawall_policy::step::{Hindrance, InputFault};

use super::Writer;
use crate::config::next::{self, NextStep};
use crate::engine::submission::NewWork;
use crate::store::{call_bodies, lineage, payloads};
use crate::vendor::Input;

impl Writer<'_> {
    /// The processes have succeeded in this batch.
    pub(super) async fn accept_steps(&mut self, succeeded: Vec<ProcessId>) -> sqlx::Result<()> {
        let inputs = payloads::inputs(self.tx, succeeded.clone()).await?;
        let search_values = payloads::search_values(self.tx, succeeded.clone()).await?;
        let results = self.new_results(&succeeded).await?;
        let files = self.stand_ins_of(&succeeded).await?;

        let (config, mut steps) = (self.config, Vec::new());
        for previous in succeeded {
            let process = &self.batch.processes[&previous].process;
            let input = inputs.get(&previous).and_then(|json| Input::parse(json).ok());
            let (rules, result) = (&config.flows[&process.flow].next, results.get(&previous).map(String::as_str));
            let Some(NextStep { flow, unjudged, input }) =
                next::choose(rules, input.as_ref(), result, process.label.as_deref())
            else {
                continue;
            };
            let input = match input {
                Ok(input) if process.lacks_input() && input.json() == Input::null().json() => {
                    Err("the step before has no input to hand on".to_owned())
                }
                made => made,
            };
            let fault = match &input {
                Ok(input) => config
                    .check_input(flow, input, &files[&process.id])
                    .err()
                    .map(|why| InputFault::DoesNotFit(why.to_string())),
                Err(why) => Some(InputFault::NotMade(why.clone())),
            };
            let hindrance = (unjudged.is_some() || fault.is_some()).then_some(Hindrance { unjudged, fault });
            let submission =
                Submission { flow: flow.to_owned(), reference: process.reference.clone(), ..Submission::default() };
            let found_by = search_values.get(&previous).map_or(&[][..], Vec::as_slice);
            let work = NewWork::new(config, submission, input.unwrap_or_else(|_| Input::null()), found_by);
            let step = self.batch.accept_step(previous, flow, work.submission.input_bytes, hindrance);
            self.accepted.insert(step, Box::new(work));
            steps.push((step, previous));
        }
        lineage::add_steps(self.tx, &steps).await
    }

    /// They are not written yet. A confirmed one is with its call, from this batch or an earlier one.
    async fn new_results(&mut self, ids: &[ProcessId]) -> sqlx::Result<BTreeMap<ProcessId, String>> {
        let effects = &self.batch.effects;
        let confirmed = Vec::from_iter(effects.confirmed.iter().copied().filter(|call| ids.contains(&call.process)));
        let mut results = call_bodies::flagged(self.tx, &confirmed).await?;
        let is_confirmed = |call: &CallName, kind: BodyKind| kind == BodyKind::Flagged && confirmed.contains(call);
        let just_flagged = effects.bodies.iter().filter(|(call, kind, _)| is_confirmed(call, *kind));
        results.extend(just_flagged.map(|(call, _, result)| (call.process, result.clone())));
        results.extend(effects.results.iter().filter(|(id, _)| ids.contains(id)).cloned());
        Ok(results)
    }
}

//! Processes as lists show them, with what tells two customers apart.

use std::collections::HashMap;
use std::sync::Mutex;

use seawall_api::Process;
use seawall_api::desk::Shown;
use seawall_policy::ProcessId;
use seawall_policy::process;
use seawall_policy::settings::Settings;

use super::AppState;
use crate::config::Config;
use crate::ids::process_id;
use crate::store::desk::resends;
use crate::store::{self, Tx, lines, payloads};
use crate::vendor::Input;
use crate::view;

/// A row has one line for all its fields.
const MAX_FIELD_BYTES: usize = 200;
/// Each input and each result may be a megabyte.
const PAYLOADS_PER_READ: usize = 16;
const MAX_REMEMBERED: usize = 2_000;

/// The `show` fields of rows, by config, process and version. An open list is read again at every change anywhere, and would
/// otherwise parse all its inputs each time.
#[derive(Default)]
pub struct ShownFields(Mutex<HashMap<(i64, ProcessId, u32), Vec<Shown>>>);

impl ShownFields {
    fn get(&self, config: &Config, process: &process::Process) -> Option<Vec<Shown>> {
        self.0
            .lock()
            .expect("nothing panics under this lock")
            .get(&(config.number, process.id, process.version))
            .cloned()
    }

    fn keep(&self, config: &Config, process: &process::Process, fields: Vec<Shown>) {
        let mut remembered = self.0.lock().expect("nothing panics under this lock");
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert((config.number, process.id, process.version), fields);
    }
}

/// For viewers and above, who may see `show` fields.
pub(super) async fn summaries(tx: &mut Tx, state: &AppState, found: &[process::Process]) -> sqlx::Result<Vec<Process>> {
    let originals = resends::originals(tx, found.iter().map(|process| process.id)).await?;
    let mut shown = shown(tx, state, found).await?;
    let mut summaries = plain_summaries(tx, state, found, view::staff_summary).await?;
    for (summary, process) in summaries.iter_mut().zip(found) {
        summary.shown = shown.remove(&process.id).unwrap_or_default();
        summary.sent_again_from = originals.get(&process.id).copied().map(process_id);
    }
    Ok(summaries)
}

pub(super) async fn plain_summaries(
    tx: &mut Tx,
    state: &AppState,
    found: &[process::Process],
    summarize: fn(&Settings, &process::Process, Option<ProcessId>) -> Process,
) -> sqlx::Result<Vec<Process>> {
    let heads = lines::heads(tx, found.iter().filter_map(process::Process::blocked_key).collect()).await?;
    let clock_steps = store::shared::global(tx).await?.clock_steps;
    let summary = |mut process: process::Process| {
        process.follow_clock(clock_steps);
        summarize(&state.config.settings, &process, process.blocked_key().and_then(|key| heads.get(key).copied()))
    };
    Ok(found.iter().cloned().map(summary).collect())
}

async fn shown(
    tx: &mut Tx,
    state: &AppState,
    found: &[process::Process],
) -> sqlx::Result<HashMap<ProcessId, Vec<Shown>>> {
    let (mut shown, mut unread) = (HashMap::new(), Vec::new());
    for process in found.iter().filter(|process| process.erased.is_none()) {
        let Some(flow) = state.config.flows.get(&process.flow).filter(|flow| flow.desk.has_shown()) else { continue };
        match state.shown_fields.get(&state.config, process) {
            Some(fields) => drop(shown.insert(process.id, fields)),
            None => unread.push((process, &flow.desk)),
        }
    }
    for some in unread.chunks(PAYLOADS_PER_READ) {
        let processes = Vec::from_iter(some.iter().map(|(process, _)| *process));
        let inputs = payloads::inputs(tx, Vec::from_iter(processes.iter().map(|process| process.id))).await?;
        let results = payloads::results_for_staff(tx, &processes).await?;
        for (process, desk) in some {
            let [input, result] = [&inputs, &results].map(|texts| Input::parse(texts.get(&process.id)?).ok());
            let Some(input) = input else { continue };
            let fields = fit_to_show(&state.config, desk.render(process, &input, result.as_ref()).0, MAX_FIELD_BYTES);
            state.shown_fields.keep(&state.config, process, fields.clone());
            shown.insert(process.id, fields);
        }
    }
    Ok(shown)
}

/// Secrets are blanked before the cut, which could leave half of one.
pub(super) fn fit_to_show(config: &Config, fields: Vec<Shown>, max_bytes: usize) -> Vec<Shown> {
    let fit = |Shown { label, value }| {
        let mut value = config.blank(&value);
        if value.len() > max_bytes {
            value.replace_range(value.floor_char_boundary(max_bytes).., "…");
            value.shrink_to_fit();
        }
        Shown { label, value }
    };
    fields.into_iter().map(fit).collect()
}

//! What the desk knows of one process. Of its input and result, only what the flow's author chose leaves here.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use seawall_api::desk::{AddNote, Case, Note, SentAgain, Shown, Verdict};
use seawall_api::{MAX_NOTE_BYTES, Time};
use seawall_policy::{ProcessId, erasure, send_again};

use crate::http::processes::{existing, id_in_path};
use crate::http::summaries::{fit_to_show, summaries};
use crate::http::{ApiError, AppState, OperatorRequest, Result, Viewer, text};
use crate::ids::process_id;
use crate::store::desk::{notes, related, resends, reviews};
use crate::store::{lineage, payloads, processes};
use crate::vendor::Input;
use crate::view;

/// A `show` field is read at a glance.
const MAX_SHOWN_BYTES: usize = 1000;

/// Read a process's steps, shown fields, notes, claim and related processes
#[utoipa::path(get, path = "/processes/{id}/case", operation_id = "get_case", tag = "desk", params(("id" = String, Path)),
    responses((status = 200, description = "What the desk knows of it", body = Case)))]
pub async fn get(state: AppState, _: Viewer, Path(id): Path<String>) -> Result<Json<Case>> {
    let (id, config) = (id_in_path(&id)?, &state.config);
    let tx = &mut state.db.read().await?;
    let process = existing(tx, id).await?;
    let parsed = |json: Option<String>| Input::parse(&json?).ok();
    let input = parsed(payloads::inputs(tx, [id]).await?.remove(&id));
    let result = parsed(payloads::results_for_staff(tx, &[&process]).await?.remove(&id));
    // A finished process may belong to a flow that the config no longer has.
    let flow = config.flows.get(&process.flow);
    let with_input = flow.zip(input.as_ref()).filter(|_| process.erased.is_none());
    let (shown, link) =
        with_input.map(|(flow, input)| flow.desk.render(&process, input, result.as_ref())).unwrap_or_default();
    let search_values = with_input.map(|(flow, input)| flow.search_values(input)).unwrap_or_default();
    let blanked = |Shown { label, value }| Shown { label, value: config.blank(&value) };

    let now = tx.now().await?;
    let relatives = lineage::relatives(tx, &[id]).await?.remove(&id).unwrap_or_default();
    let mut relatives = processes::get_many(tx, relatives).await?;
    relatives.sort_by_key(|relative| relative.id);
    let steps = Vec::from_iter(relatives.iter().filter(|relative| relative.case() == process.case()));
    let own_case = Vec::from_iter(steps.iter().map(|step| step.id));
    let related = related::of(tx, &process, &own_case, &search_values).await?;
    let may_erase = process.erased.is_none() && erasure::permits(&process, &relatives).is_ok();
    let (from, again) = (resends::behind(tx, id).await?, resends::of(tx, id).await?);
    let may_send_again =
        flow.is_some() && again.is_none() && send_again::permits(&process, &config.settings, now).is_ok();
    let verdicts = flow.iter().flat_map(|flow| &flow.desk.verdicts);
    Ok(Json(Case {
        shown: fit_to_show(config, shown, MAX_SHOWN_BYTES),
        link: link.map(blanked),
        notes: notes::of(tx, id).await?,
        claim: reviews::claims(tx, now).await?.remove(&id).filter(|_| process.awaits_person()),
        steps: view::steps(&steps, now),
        verdicts: verdicts.map(|verdict| Verdict { label: verdict.label.clone(), state: verdict.state }).collect(),
        send_again: may_send_again.then(|| view::send_again_offer(&process, &config.settings)),
        erase: may_erase.then(|| view::erase_offer(&process, &relatives)),
        sent_again_from: from.map(|resend| sent_again(resend.process, resend)),
        sent_again_as: again.map(|resend| sent_again(resend.again, resend)),
        related: summaries(tx, &state, &related).await?,
    }))
}

fn sent_again(other: ProcessId, link: send_again::SentAgain) -> SentAgain {
    SentAgain { id: process_id(other), by: link.actor, at: Time(link.at), reason: link.reason }
}

/// Leave a note for colleagues
#[utoipa::path(post, path = "/processes/{id}/notes", tag = "desk", params(("id" = String, Path)), request_body = AddNote,
    responses((status = 201, description = "The note", body = Note)))]
pub async fn add_note(state: AppState, request: OperatorRequest<AddNote>) -> Result<(StatusCode, Json<Note>)> {
    let OperatorRequest { caller, target, body, receipt, .. } = request;
    let id = id_in_path(&target)?;
    let note = text::written("note", body.text.trim().to_owned(), MAX_NOTE_BYTES)?;
    if note.is_empty() {
        return Err(ApiError::invalid("The note is empty. Write its text first."));
    }
    let (author, note) = (caller.name.to_string(), state.config.blank(&note));
    let added = state.engine.write(move |writer| Box::pin(writer.add_note(id, author, note, receipt))).await?;
    Ok((StatusCode::CREATED, Json(added)))
}

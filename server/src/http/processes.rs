//! Reading processes.

use axum::Json;
use axum::extract::Path;
use axum::http::HeaderMap;
use seawall_api::{Page, Process, ProcessPage, ProcessQuery, Role, State};
use seawall_policy::{ProcessId, process};
use serde::de::IgnoredAny;

use super::summaries::{plain_summaries, summaries};
use super::wait::Wait;
use super::{ApiError, AppOrViewer, AppState, Caller, Operator, Params, Result, paging};
use crate::ids::{parse_process_id, process_id};
use crate::store::damage::examine;
use crate::store::list::{self, ListQuery};
use crate::store::search::Search;
use crate::store::{self, Tx, lines, payloads, processes};
use crate::view::{self, Detail};

/// List and search processes; an `app` key may list by `reference` in its own flows
#[utoipa::path(get, path = "/processes", tag = "processes", params(ProcessQuery),
    responses((status = 200, description = "A page, without inputs or results", body = ProcessPage)))]
pub async fn list(
    state: AppState,
    AppOrViewer(caller): AppOrViewer,
    Params(mut query): Params<ProcessQuery>,
) -> Result<Json<ProcessPage>> {
    query.q.take_if(|text| text.trim().is_empty());
    if caller.role == Role::App && (query.reference.is_none() || query.q.is_some()) {
        return Err(ApiError::forbidden("An app key may list only by `reference`, and may not search with `q`."));
    }
    let limit = paging::limit(query.limit)?;
    let after = paging::cursor(query.cursor.as_deref(), parse_process_id)?;
    let list_query = ListQuery { after, flows: caller.flows.as_deref(), ..list_query(&query, limit + 1) };

    let tx = &mut state.db.read().await?;
    let (ids, search) = match &query.q {
        Some(text) => {
            let search = Search::with_loose(tx, text, list_query.q_as_id).await?;
            let searched = search.judge(tx).await?;
            let terms = search.terms(query.loose.unwrap_or(!searched.has_exact));
            (list::cases_with(tx, terms, &list_query).await?, Some((search, searched)))
        }
        None => {
            let shared = store::shared::load(tx).await?;
            (list::ids(tx, &shared, &list_query).await?, None)
        }
    };
    // The ids make the page, since a process that turns out to be damaged leaves it short.
    let Page { items: ids, next } = paging::page(ids, limit, |last| process_id(*last));
    let mut found = processes::get_many(tx, ids.iter().copied()).await?;
    found.sort_by_cached_key(|process| ids.iter().position(|id| *id == process.id));
    let mut items = match caller.role {
        Role::App => plain_summaries(tx, &state, &found, view::summary).await?,
        Role::Viewer | Role::Operator | Role::Admin => summaries(tx, &state, &found).await?,
    };
    if let Some((search, _)) = &search {
        let matches = search.matches(tx, &Vec::from_iter(found.iter().map(|process| process.id))).await?;
        items.iter_mut().zip(matches).for_each(|(item, matched)| item.matched = Some(matched));
    }
    Ok(Json(ProcessPage { items, next, search: search.map(|(_, searched)| searched) }))
}

/// Read a process and its timeline
#[utoipa::path(get, path = "/processes/{id}", tag = "processes", params(("id" = String, Path),
        ("Prefer" = Option<String>, Header, description = "`wait=N` answers once it is final or in review, or after N seconds, 60 at most")),
    responses((status = 200, description = "With input, result and vendors' bodies for `app` and `operator` keys", body = Process)))]
pub async fn get(
    state: AppState,
    AppOrViewer(caller): AppOrViewer,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<(Option<Wait>, Json<Process>)> {
    let (id, wait) = (id_in_path(&id)?, Wait::preferred(&headers)?);
    let process = read_as(&state, &caller, id).await?;
    match wait.filter(|_| !process.state.is_final() && process.state != State::Review) {
        Some(wait) => {
            drop(process);
            read_after(&state, &caller, id, wait).await
        }
        None => Ok((wait, process)),
    }
}

/// Waits for the outcome, and gives the wait back if there was room for it.
pub(super) async fn read_after(
    state: &AppState,
    caller: &Caller,
    id: ProcessId,
    wait: Wait,
) -> Result<(Option<Wait>, Json<Process>)> {
    let waited = wait.for_outcome(state, id).await;
    let process = read_as(state, caller, id).await?;
    match caller.still_valid(state).await {
        true => Ok((waited, process)),
        false => Err(ApiError::unauthenticated("This key or session ended during the wait.")),
    }
}

/// Read a process with its personal data; a person's reveal is audited
#[utoipa::path(post, path = "/processes/{id}/reveal", tag = "processes", params(("id" = String, Path)),
    responses((status = 200, description = "With input, result and vendors' bodies", body = Process)))]
pub async fn reveal(state: AppState, Operator(caller): Operator, Path(id): Path<String>) -> Result<Json<Process>> {
    let id = id_in_path(&id)?;
    let (stored, process) = (existing(&mut state.db.read().await?, id).await?, read(&state, &caller, id, true).await?);
    record_look(&state, &caller, &stored).await?;
    Ok(Json(process))
}

/// One entry covers the input, the result and the files, since one page shows them all.
pub(super) async fn record_look(state: &AppState, caller: &Caller, process: &process::Process) -> Result<()> {
    if caller.is_session && process.erased.is_none() {
        let with_files = process.upload.map(|_| "Looked at the files, the input and the result");
        let (id, by) = (process.id, state.by(caller, with_files.unwrap_or("Looked at the input and the result"))?);
        state.engine.write(move |writer| Box::pin(writer.record_look(id, by))).await?;
    }
    Ok(())
}

pub(super) fn id_in_path(text: &str) -> Result<ProcessId> {
    parse_process_id(text)
        .ok_or_else(|| ApiError::not_found("That is not a process's id, which is p_ and 11 more characters."))
}

pub(super) fn ids_in_field(field: &str, texts: &[String], most: usize) -> Result<Vec<ProcessId>> {
    if texts.len() > most {
        return Err(ApiError::invalid(format!("`{field}` has {} ids, and the limit is {most}.", texts.len())));
    }
    let not_an_id = |text| ApiError::invalid(format!("`{field}` holds {text:?}, which is not a process's id."));
    texts.iter().map(|text| parse_process_id(text).ok_or_else(|| not_an_id(text))).collect()
}

pub(super) fn list_query(query: &ProcessQuery, limit: usize) -> ListQuery<'_> {
    let reasons = query.reason.as_deref().map(view::reasons_worded).unwrap_or_default();
    ListQuery { q_as_id: id_in_search(query), reasons, ..ListQuery::new(query, limit) }
}

/// A vendor quotes the call's id, which is the process's followed by two more parts.
fn id_in_search(query: &ProcessQuery) -> Option<ProcessId> {
    match query.q.as_deref()?.split('-').collect::<Vec<_>>()[..] {
        [id] | [id, _, _] => parse_process_id(id),
        _ => None,
    }
}

pub(super) async fn existing(tx: &mut Tx, id: ProcessId) -> Result<process::Process> {
    processes::get(tx, id).await?.ok_or_else(|| no_such_process(id))
}

pub(super) fn no_such_process(id: ProcessId) -> ApiError {
    let id = process_id(id);
    ApiError::not_found(format!("There is no process {id}. Finished ones are deleted after the retention period."))
}

/// A person sees personal data only through `reveal`, so that every look is on record.
pub(super) async fn read_as(state: &AppState, caller: &Caller, id: ProcessId) -> Result<Json<Process>> {
    let process = read(state, caller, id, !caller.is_session && caller.role != Role::Viewer).await?;
    if caller.may_use_flow(&process.flow) { Ok(Json(process)) } else { Err(no_such_process(id)) }
}

async fn read(state: &AppState, caller: &Caller, id: ProcessId, with_personal_data: bool) -> Result<Process> {
    let tx = &mut state.db.read().await?;
    let process = existing(tx, id).await?;
    let shared = store::shared::load(tx).await?;
    let may_be_flagged = state.config.review_rule(&process.flow).is_some() || process.had_flagged_result();
    // Cancelling passes no result, and the application can cancel by itself.
    let is_undecided = process.is_open() || process.state == State::Cancelled;
    let withholds_verdict = caller.role == Role::App && is_undecided && may_be_flagged;
    let with_result = Vec::from_iter((with_personal_data && !withholds_verdict).then_some(&process));
    let detail = Detail {
        queue_wait: super::queue_wait::estimate(tx, &state.config.settings, &shared, &process).await?,
        blocked_by: lines::heads(tx, Vec::from_iter(process.blocked_key())).await?.into_values().next(),
        entries: payloads::timeline(tx, id).await?,
        input: payloads::inputs(tx, with_personal_data.then_some(id)).await?.remove(&id),
        result: payloads::results_for_staff(tx, &with_result).await?.remove(&id),
        files: super::files::files_of(tx, &process).await?.1,
        is_for_staff: caller.role != Role::App,
        withholds_verdict,
        process,
    };
    let is_json = |text: &String| serde_json::from_str::<IgnoredAny>(text).is_ok();
    if with_personal_data && !(detail.input.as_ref().is_some_and(is_json) && detail.result.iter().all(is_json)) {
        examine::explain(tx, id).await?;
    }
    Ok(view::detail(&state.config.settings, &shared, state.engine.ids(), detail))
}

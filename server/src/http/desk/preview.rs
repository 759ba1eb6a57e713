//! Freezing the set of a bulk job. It is chosen in one read and stored in small writes, so live traffic goes on.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use axum::Json;
use axum::http::StatusCode;
use seawall_api::desk::{Bulk, BulkAction, PreviewBulk};
use seawall_api::{ProcessQuery, RawJson};
use seawall_policy::ProcessId;
use seawall_policy::bulk::{Candidate, Item, Job};
use seawall_policy::process::Process;
use serde_json::Value;
use url::form_urlencoded;

use crate::http::processes::{ids_in_field, list_query};
use crate::http::{ApiError, AppState, Body, Operator, Params, Result, text};
use crate::store::desk::{resends, reviews};
use crate::store::{self, Tx, lineage, list, processes};
use crate::view::{self, counted};

/// A flow's whole queue, by default. The ids are held in memory, 8 bytes each.
const MAX_ITEMS: usize = 1_000_000;
/// Far more than anyone picks by hand.
const MAX_IDS: usize = 10_000;
/// The job keeps its filter.
const MAX_FILTER_BYTES: usize = 4096;
const IDS_PER_READ: usize = 5_000;
/// A live request waits for one such write at most.
const ITEMS_PER_WRITE: usize = 1_000;

/// Freeze a set of processes, and count what an action would do to it
#[utoipa::path(post, path = "/bulk", operation_id = "preview_bulk", tag = "bulk", request_body = PreviewBulk,
    responses((status = 200, description = "The preview. Nothing happens until it is confirmed", body = Bulk)))]
pub async fn preview(state: AppState, Operator(caller): Operator, Body(body): Body<PreviewBulk>) -> Result<Json<Bulk>> {
    let mut tx = state.db.read().await?;
    let mut job = Job::preview(body.action, None, caller.name.to_string(), tx.now().await?);
    let mut ids = match (body.filter, body.ids) {
        (Some(filter), None) => matching(&mut tx, job.query.insert(query_string(&filter)?)).await?,
        (None, Some(ids)) => ids_in_field("ids", &ids, MAX_IDS)?,
        _ => return Err(ApiError::invalid("Give either `filter` or `ids`.")),
    };
    drop(tx);
    // What was typed to find a customer must not outlast the erasure in the job.
    let may_name_customer = |pair: &str| pair.starts_with("q=") || pair.starts_with("reason=");
    job.query.take_if(|query| body.action == BulkAction::Erase && query.split('&').any(may_name_customer));
    ids.sort_unstable_by_key(|id| job.place_of(*id));
    ids.dedup();

    let mut job = state.engine.write(|writer| Box::pin(writer.reserve_preview(job))).await?;
    for ids in ids.chunks(ITEMS_PER_WRITE) {
        let (id, items) = (job.id, assess(&state, &mut job, ids).await?);
        state.engine.write(move |writer| Box::pin(writer.add_to_preview(id, items))).await?;
    }
    Ok(Json(view::bulk(state.engine.write(|writer| Box::pin(writer.finish_preview(job))).await?)))
}

/// The list reads the same query string, so a filter means the same in both. What would widen it silently is refused.
fn query_string(filter: &RawJson) -> Result<String> {
    let fields: BTreeMap<String, RawJson> = serde_json::from_str(filter.as_str())
        .map_err(|_| ApiError::invalid("`filter` must be an object, such as {\"state\": \"review\"}."))?;
    let mut query = form_urlencoded::Serializer::new(String::new());
    for (name, written) in fields {
        let refusal = |why: &str| Err(ApiError::invalid(format!("`filter.{name}` {why}.")));
        let Ok(value) = serde_json::from_str(written.as_str()) else { return refusal("cannot be read") };
        let value = match value {
            Value::Null => String::new(),
            _ if name == "limit" || name == "cursor" => return refusal("is for pages, and a job takes every match"),
            _ if name == "loose" && value != false && value != "false" => {
                return refusal("is for looking, and a job takes only exact matches");
            }
            Value::String(text) if text.trim().is_empty() => return refusal("is empty; leave it out to match any"),
            Value::String(text) => text,
            // A long number would lose digits as a float.
            Value::Bool(_) | Value::Number(_) => written.as_str().to_owned(),
            Value::Array(_) | Value::Object(_) => return refusal("must be a single value"),
        };
        query.append_pair(&name, &value);
    }
    text::written("filter", query.finish(), MAX_FILTER_BYTES)
}

async fn matching(tx: &mut Tx, query: &str) -> Result<Vec<ProcessId>> {
    let Params::<ProcessQuery>(query) = Params::parse(query)?;
    let shared = store::shared::load(tx).await?;
    let mut list_query = list_query(&query, IDS_PER_READ);
    let mut ids = Vec::new();
    loop {
        let page = list::ids(tx, &shared, &list_query).await?;
        list_query.after = page.last().copied();
        ids.extend(&page);
        if ids.len() > MAX_ITEMS {
            let most = counted(MAX_ITEMS as u64, "process", "processes");
            let detail = format!("The filter matches over {most}. Narrow it, for example to a span of time.");
            return Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "too_many", detail));
        }
        if page.len() < IDS_PER_READ {
            return Ok(ids);
        }
    }
}

/// Counts these processes into the job.
async fn assess(state: &AppState, job: &mut Job, ids: &[ProcessId]) -> sqlx::Result<Vec<Item>> {
    let tx = &mut state.db.read().await?;
    let now = tx.now().await?;
    let relatives = if job.action == BulkAction::Erase { lineage::relatives(tx, ids).await? } else { BTreeMap::new() };
    let with_copies = resends::with_copies(
        tx,
        ids.iter().copied().filter(|_| job.action == BulkAction::SendAgain).collect::<Vec<_>>(),
    )
    .await?;
    let all = BTreeSet::from_iter(ids.iter().chain(relatives.values().flatten()).copied());
    let (found, claims) = (processes::get_many(tx, all).await?, reviews::claims(tx, now).await?);
    let found: HashMap<ProcessId, &Process> = found.iter().map(|process| (process.id, process)).collect();
    let add = |id: &ProcessId| {
        let relatives =
            Vec::from_iter(relatives.get(id).into_iter().flatten().filter_map(|other| found.get(other).copied()));
        let (claim, has_copy) = (claims.get(id), with_copies.contains(id));
        let candidate = found.get(id).map(|process| Candidate { process, claim, relatives: &relatives, has_copy, now });
        job.add(*id, candidate, &state.config.settings)
    };
    Ok(ids.iter().map(add).collect())
}

use axum::Json;
use seawall_api::{AuditEntry, AuditQuery, Page};

use super::{AppState, Params, Result, Viewer, paging};
use crate::store::audit;
use crate::view;

/// Read the audit log
#[utoipa::path(get, path = "/audit", tag = "audit", params(AuditQuery),
    responses((status = 200, description = "A page, newest first", body = Page<AuditEntry>)))]
pub async fn list(state: AppState, _: Viewer, Params(query): Params<AuditQuery>) -> Result<Json<Page<AuditEntry>>> {
    let limit = paging::limit(query.limit)?;
    let before = paging::cursor(query.cursor.as_deref(), |text| text.parse().ok())?;
    let entries = audit::list(&mut state.db.read().await?, &query, before, limit as u32 + 1).await?;
    Ok(Json(paging::page(entries.into_iter().map(view::audit_entry).collect(), limit, |last| last.id.clone())))
}

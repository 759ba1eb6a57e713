use axum::Json;
use seawall_api::System;

use super::{Admin, AppState, Result};
use crate::store::{configs, nodes};
use crate::view;

/// The audit log has the rest.
const MAX_CONFIGS: i64 = 20;

/// The config in force, those before it, and the nodes
#[utoipa::path(get, path = "/system", operation_id = "system", tag = "admin",
    responses((status = 200, description = "It holds no secrets", body = System)))]
pub async fn get(state: AppState, _: Admin) -> Result<Json<System>> {
    let tx = &mut state.db.read().await?;
    let (in_force, now) = (configs::in_force(tx).await?, tx.now().await?);
    let text = in_force.map(|in_force| in_force.text).unwrap_or_default();
    Ok(Json(view::system::system(configs::latest(tx, MAX_CONFIGS).await?, &text, nodes::all(tx, now).await?)))
}

use axum::Json;
use seawall_api::{Intervene, Process};

use crate::http::processes::{id_in_path, read_as};
use crate::http::{AppState, OperatorRequest, Result};

/// Erase the personal data of a finished case and of its send-again copies
#[utoipa::path(post, path = "/processes/{id}/erase", tag = "interventions", params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards. Erasing it again changes nothing", body = Process)))]
pub async fn erase(state: AppState, request: OperatorRequest<Intervene>) -> Result<Json<Process>> {
    let OperatorRequest { caller, target, body, receipt, .. } = request;
    let (id, by) = (id_in_path(&target)?, state.by(&caller, &body.reason)?);
    state.engine.write(move |writer| Box::pin(writer.erase(id, by, body.version, receipt))).await?;
    state.engine.finish_erasing().await;
    read_as(&state, &caller, id).await
}

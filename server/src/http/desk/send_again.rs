use axum::Json;
use axum::http::StatusCode;
use seawall_api::{Intervene, Process};
use seawall_policy::lifecycle::Submission;
use seawall_policy::send_again::SendAgain;

use crate::http::processes::{id_in_path, no_such_process, read_as};
use crate::http::submit::new_work;
use crate::http::{AppState, OperatorRequest, Result};
use crate::store::audit::By;
use crate::store::damage::examine;
use crate::store::{payloads, processes};

/// Start a new, linked process with a finished one's input
#[utoipa::path(post, path = "/processes/{id}/send-again", tag = "desk", params(("id" = String, Path)), request_body = Intervene,
    responses(
        (status = 202, description = "The new process", body = Process),
        (status = 200, description = "The process that the same request has made already", body = Process)))]
pub async fn send_again(state: AppState, request: OperatorRequest<Intervene>) -> Result<(StatusCode, Json<Process>)> {
    let OperatorRequest { caller, target, body, receipt } = request;
    let (id, By { actor, reason }) = (id_in_path(&target)?, state.by(&caller, &body.reason)?);
    let mut tx = state.db.read().await?;
    let found = processes::get(&mut tx, id).await?.zip(payloads::inputs(&mut tx, [id]).await?.remove(&id));
    examine::explain(&mut tx, id).await?;
    drop(tx);
    let (process, input) = found.ok_or_else(|| no_such_process(id))?;
    let (flow, reference, order_key) = (process.flow, process.reference, process.order_key);
    let work = new_work(&state, Submission { flow, reference, order_key, ..Submission::default() }, &input, None)?;
    let request = SendAgain { actor, reason, version: body.version, force: body.force, is_repeat: false };
    let (again, is_new) =
        state.engine.write(move |writer| Box::pin(writer.send_again(id, work, request, receipt))).await?;
    Ok((if is_new { StatusCode::ACCEPTED } else { StatusCode::OK }, read_as(&state, &caller, again).await?))
}

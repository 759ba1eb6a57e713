use axum::Json;
use axum::http::StatusCode;
use seawall_api::{Intervene, Process};
use seawall_policy::send_again::{self, Barred, Obstacle, SendAgain};

use crate::engine::Declined;
use crate::http::files::files_of;
use crate::http::processes::{id_in_path, no_such_process, read_as};
use crate::http::submit::new_work;
use crate::http::{AppState, OperatorRequest, Result};
use crate::store::audit::By;
use crate::store::damage::examine;
use crate::store::{payloads, processes};

/// Start a new, linked process with a finished one's input and files
#[utoipa::path(post, path = "/processes/{id}/send-again", tag = "desk", params(("id" = String, Path)), request_body = Intervene,
    responses(
        (status = 202, description = "The new process", body = Process),
        (status = 200, description = "The process that the same request has made already", body = Process)))]
pub async fn send_again(state: AppState, request: OperatorRequest<Intervene>) -> Result<(StatusCode, Json<Process>)> {
    let OperatorRequest { caller, target, body, receipt, .. } = request;
    let (id, By { actor, reason }) = (id_in_path(&target)?, state.by(&caller, &body.reason)?);
    let mut tx = state.db.read().await?;
    let found = processes::get(&mut tx, id).await?.zip(payloads::inputs(&mut tx, [id]).await?.remove(&id));
    examine::explain(&mut tx, id).await?;
    let (process, input) = found.ok_or_else(|| no_such_process(id))?;
    let ((_, files), now) = (files_of(&mut tx, &process).await?, tx.now().await?);
    drop(tx);
    // Otherwise it would be refused for its input, which is not the cause.
    if let Err(why @ (Barred::Erased | Barred::NoInput)) = send_again::permits(&process, &state.config.settings, now) {
        return Err(Declined::NotSentAgain(Obstacle::Barred(why)).into());
    }
    let work = new_work(&state, send_again::copy(&process, &state.config.settings), &input, &files)?;
    let request = SendAgain { actor, reason, version: body.version, force: body.force, is_repeat: false };
    let (again, is_new) =
        state.engine.write(move |writer| Box::pin(writer.send_again(id, work, request, receipt))).await?;
    Ok((if is_new { StatusCode::ACCEPTED } else { StatusCode::OK }, read_as(&state, &caller, again).await?))
}

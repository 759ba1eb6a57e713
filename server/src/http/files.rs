//! Gives out a process's files: to operators, and to a vendor that fetches them. No response can run as a page.

use axum::body::Body;
use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use seawall_api::FileFormat;
use seawall_policy::process::Process;

use super::processes::{existing, id_in_path, record_look};
use super::{ApiError, AppState, Operator, Result};
use crate::store::uploads::{self, StoredFile, UploadId};
use crate::store::{self, Tx, damage, processes};

const POLICY: &str = "sandbox; default-src 'none'; frame-ancestors 'self'";
const UNKNOWN_TYPE: &str = "application/octet-stream";

/// Read one of a process's files; a person's look is audited
#[utoipa::path(get, path = "/processes/{id}/files/{name}", operation_id = "get_file", tag = "processes",
    params(("id" = String, Path), ("name" = String, Path)),
    responses((status = 200, description = "JPEG, PNG, WebP and PDF inline, and anything else as a download", content_type = "*/*")))]
pub async fn get(
    state: AppState,
    Operator(caller): Operator,
    Path((id, name)): Path<(String, String)>,
) -> Result<Response> {
    let mut tx = state.db.read().await?;
    let process = existing(&mut tx, id_in_path(&id)?).await?;
    let (upload, files) = files_of(&mut tx, &process).await?;
    drop(tx);
    let file = files.iter().find(|file| file.name == name).ok_or_else(|| match process.erased {
        Some(_) => ApiError::not_found("Its files have been erased."),
        None => ApiError::not_found(format!("It has no file called {name:?}.")),
    })?;
    record_look(&state, &caller, &process).await?;
    let (disposition, media_type) = match file.format {
        Some(FileFormat::Jpeg) => ("inline", "image/jpeg"),
        Some(FileFormat::Png) => ("inline", "image/png"),
        Some(FileFormat::Webp) => ("inline", "image/webp"),
        Some(FileFormat::Pdf) => ("inline", "application/pdf"),
        None => ("attachment", UNKNOWN_TYPE),
    };
    Ok(respond(&state, upload, file, disposition, media_type))
}

/// The token is the only proof. A wrong one, and one whose call is over, get the same answer.
pub async fn for_vendor(state: AppState, Path(token): Path<String>) -> Result<Response> {
    let unknown = || ApiError::not_found("There is no file at this address, or its call is over.");
    let (call, place) = state.engine.ids().read_file_token(&token).ok_or_else(unknown)?;
    let tx = &mut state.db.read().await?;
    let mut process = match processes::get(tx, call.process).await {
        Err(error) if damage::of(&error).is_some() => return Err(unknown()),
        found => found?.ok_or_else(unknown)?,
    };
    process.follow_clock(store::shared::global(tx).await?.clock_steps);
    let is_open = process.lends_files_to(call.call, tx.now().await?);
    let (upload, files) = files_of(tx, &process).await?;
    let file = files.get(place).filter(|_| is_open).ok_or_else(unknown)?;
    // A vendor goes by the type, so it gets the declared one, unless that is one which a browser would run.
    let declared = file.media_type.to_ascii_lowercase();
    let could_run =
        ["html", "script", "/xml", "+xml", "xsl", "css", "multipart"].iter().any(|word| declared.contains(word));
    Ok(respond(&state, upload, file, "attachment", if could_run { UNKNOWN_TYPE } else { &file.media_type }))
}

pub(super) async fn files_of(tx: &mut Tx, process: &Process) -> sqlx::Result<(UploadId, Vec<StoredFile>)> {
    Ok(uploads::files(tx, process.upload.map(|upload| upload.id)).await?.pop_first().unwrap_or_default())
}

fn respond(state: &AppState, upload: UploadId, file: &StoredFile, disposition: &str, media_type: &str) -> Response {
    let filename = utf8_percent_encode(&file.filename, NON_ALPHANUMERIC).to_string().replace("%2E", ".");
    let headers = [
        (CONTENT_TYPE, media_type.to_owned()),
        (CONTENT_LENGTH, file.size.to_string()),
        (CONTENT_DISPOSITION, format!("{disposition}; filename*=UTF-8''{filename}")),
        (CONTENT_SECURITY_POLICY, POLICY.to_owned()),
        (CACHE_CONTROL, "no-store".to_owned()),
    ];
    (headers, Body::from_stream(uploads::content(state.db.clone(), upload, file))).into_response()
}

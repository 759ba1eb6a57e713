//! A submission as `multipart/form-data`. Its files are stored piece by piece as they arrive, so none is held whole.

use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use futures_util::StreamExt;
use multer::{Field, Multipart};
use ring::digest;
use seawall_api::{FileFormat, Submit};
use seawall_policy::upload::{MAX_UPLOAD_BYTES, Upload};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::{ApiError, MAX_BODY_BYTES, Result, body};
use crate::engine::{Engine, PIECE_TIMEOUT, Uploader};
use crate::store::uploads::{PIECE_BYTES, StoredFile};

const MAX_FILES: usize = 10;
const MAX_FILE_BYTES: u64 = 25 << 20;
const MAX_PART_NAME_BYTES: usize = 64;
/// Of a file's name, and of its type.
const MAX_FACT_BYTES: usize = 255;
/// What the parser may hold without giving any of it out, such as a part's headers.
const MAX_UNPARSED_BYTES: usize = 2 << 20;
const PROCESS_PART: &str = "process";

/// Each holds up to a megabyte. Further ones wait, with their bytes unread.
static UPLOADS_AT_ONCE: Semaphore = Semaphore::const_new(128);

/// The files that have been stored so far. Dropping it deletes them, unless their submission has been accepted.
#[derive(Default)]
pub struct Received {
    pub uploader: Option<Uploader>,
    pub files: Vec<StoredFile>,
}

impl Received {
    pub fn upload(&self) -> Option<Upload> {
        Some(Upload { id: self.uploader.as_ref().filter(|_| !self.files.is_empty())?.id, bytes: self.bytes() })
    }

    fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }
}

/// `check` sees the part `process` as soon as it is there, so that no file is stored for a request that it refuses.
pub async fn read(
    engine: &Engine,
    media_type: &str,
    body: Body,
    check: impl Fn(&Submit) -> Result<()>,
) -> Result<(Submit, Received)> {
    if body.size_hint().lower() > MAX_UPLOAD_BYTES + (MAX_BODY_BYTES + MAX_UNPARSED_BYTES) as u64 {
        return Err(all_too_large());
    }
    let no_boundary = "The Content-Type has no boundary. Let your HTTP client set that header.";
    let boundary = multer::parse_boundary(media_type).map_err(|_| ApiError::malformed(no_boundary))?;
    let _turn = UPLOADS_AT_ONCE.acquire().await;
    let unparsed = &AtomicUsize::new(0);
    let chunks = body.into_data_stream().map(|chunk| match chunk {
        Ok(chunk) if unparsed.fetch_add(chunk.len(), Ordering::Relaxed) < MAX_UNPARSED_BYTES => Ok(chunk),
        Ok(_) => Err("its boundary or a part's headers cannot be found"),
        Err(_) => Err("it broke off before its end"),
    });
    let mut reader = Reader { engine, unparsed, due: Instant::now() + PIECE_TIMEOUT, received: Received::default() };
    let (mut parts, mut submit) = (Multipart::new(chunks, boundary), None);
    let mut count = 0;
    while let Some(part) = reader.within_time(parts.next_field()).await? {
        count += 1;
        match part.name() {
            _ if count > 2 * MAX_FILES => return Err(too_many_files()),
            Some(PROCESS_PART) if submit.is_some() => {
                return Err(ApiError::invalid("There are two parts called `process`."));
            }
            Some(PROCESS_PART) => check(submit.insert(reader.read_process(part).await?))?,
            _ => reader.read_file(part).await?,
        }
    }
    let missing = "There is no part called `process`. It holds the JSON with `flow` and `input`.";
    Ok((submit.ok_or_else(|| ApiError::invalid(missing))?, reader.received))
}

struct Reader<'a> {
    engine: &'a Engine,
    unparsed: &'a AtomicUsize,
    /// When the piece that is arriving must be whole.
    due: Instant,
    received: Received,
}

impl Reader<'_> {
    async fn within_time<T>(&self, reading: impl Future<Output = multer::Result<T>>) -> Result<T> {
        let too_slow = |_| {
            let detail =
                format!("The upload has stalled: {} kB took over {} s.", PIECE_BYTES >> 10, PIECE_TIMEOUT.as_secs());
            ApiError::new(StatusCode::REQUEST_TIMEOUT, "too_slow", detail)
        };
        let read = timeout_at(self.due, reading).await.map_err(too_slow)?;
        self.unparsed.store(0, Ordering::Relaxed);
        read.map_err(|error| {
            let cause = match error {
                multer::Error::StreamReadFailed(cause) => cause.to_string(),
                multer::Error::IncompleteStream | multer::Error::IncompleteFieldData { .. } => {
                    "it ends without its last boundary".to_owned()
                }
                other => other.to_string(),
            };
            ApiError::malformed(format!("The body is not whole multipart/form-data: {cause}."))
        })
    }

    async fn read_process(&self, mut part: Field<'_>) -> Result<Submit> {
        let mut json = Vec::new();
        while let Some(chunk) = self.within_time(part.chunk()).await? {
            json.extend_from_slice(&chunk);
            if json.len() > MAX_BODY_BYTES {
                return Err(too_large(format!("The part `process` is over {} MiB.", MAX_BODY_BYTES >> 20)));
            }
        }
        body::parse(&json)
    }

    async fn read_file(&mut self, mut part: Field<'_>) -> Result<()> {
        let mut file = describe(&part)?;
        let (mut digest, mut piece) = (digest::Context::new(&digest::SHA256), Vec::new());
        let mut chunk = self.within_time(part.chunk()).await?;
        // A form sends this for a field in which no file was chosen.
        if chunk.as_ref().is_none_or(|chunk| chunk.is_empty()) && part.file_name() == Some("") {
            return Ok(());
        }
        self.check_room_for(&file)?;
        file.first_piece = self.uploader().await?.pieces;
        while let Some(mut bytes) = chunk {
            file.size += bytes.len() as u64;
            self.check_room_for(&file)?;
            digest.update(&bytes);
            while !bytes.is_empty() {
                piece.reserve_exact(PIECE_BYTES - piece.len());
                piece.extend_from_slice(&bytes.split_to(bytes.len().min(PIECE_BYTES - piece.len())));
                if piece.len() == PIECE_BYTES {
                    self.store(&mut file, std::mem::take(&mut piece)).await?;
                }
            }
            chunk = self.within_time(part.chunk()).await?;
        }
        if !piece.is_empty() {
            self.store(&mut file, piece).await?;
        }
        self.received.files.push(StoredFile { sha256: hex::encode(digest.finish()), ..file });
        Ok(())
    }

    fn check_room_for(&self, StoredFile { name, size, .. }: &StoredFile) -> Result<()> {
        let files = &self.received.files;
        if files.iter().any(|other| other.name == *name) {
            Err(ApiError::invalid(format!("There are two parts called `{name}`. Give each file a name of its own.")))
        } else if files.len() >= MAX_FILES {
            Err(too_many_files())
        } else if *size > MAX_FILE_BYTES {
            Err(too_large(format!("The file `{name}` is over {} MiB.", MAX_FILE_BYTES >> 20)))
        } else if self.received.bytes() + size > MAX_UPLOAD_BYTES {
            Err(all_too_large())
        } else {
            Ok(())
        }
    }

    async fn uploader(&mut self) -> Result<&mut Uploader> {
        let uploader = match self.received.uploader.take() {
            Some(begun) => begun,
            None => Uploader::begin(self.engine).await?,
        };
        Ok(self.received.uploader.insert(uploader))
    }

    async fn store(&mut self, file: &mut StoredFile, piece: Vec<u8>) -> Result<()> {
        let uploader = self.uploader().await?;
        if uploader.pieces == file.first_piece {
            file.format = format_of(&piece);
        }
        uploader.add(piece).await?;
        self.due = Instant::now() + PIECE_TIMEOUT;
        Ok(())
    }
}

/// What a part's headers say. None of it is believed about the content.
fn describe(part: &Field) -> Result<StoredFile> {
    let is_word = |name: &&str| {
        name.starts_with(char::is_alphanumeric)
            && name.len() <= MAX_PART_NAME_BYTES
            && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    let name = part.name().filter(is_word).ok_or_else(|| {
        let name = part.name().unwrap_or_default();
        ApiError::invalid(format!("A part is called {name:?}. Use up to {MAX_PART_NAME_BYTES} bytes of letters, digits, `_`, `-` and `.`, such as front."))
    })?;
    let filename = part.file_name().filter(|filename| !filename.is_empty()).unwrap_or(name);
    let media_type = part.headers().get(CONTENT_TYPE).filter(|declared| !declared.is_empty());
    let media_type = media_type.map_or(Ok("application/octet-stream"), |declared| declared.to_str());
    let media_type =
        media_type.map_err(|_| ApiError::invalid(format!("The Content-Type of `{name}` is not ASCII.")))?;
    if filename.len().max(media_type.len()) > MAX_FACT_BYTES {
        return Err(ApiError::invalid(format!(
            "The filename or the Content-Type of `{name}` is over {MAX_FACT_BYTES} bytes long."
        )));
    }
    let (name, filename, media_type) = (name.to_owned(), filename.to_owned(), media_type.to_owned());
    Ok(StoredFile { name, filename, media_type, size: 0, sha256: String::new(), format: None, first_piece: 0 })
}

/// By the bytes that a browser goes by too.
fn format_of(start: &[u8]) -> Option<FileFormat> {
    match start {
        [0xff, 0xd8, 0xff, ..] => Some(FileFormat::Jpeg),
        _ if start.starts_with(b"\x89PNG\r\n\x1a\n") => Some(FileFormat::Png),
        _ if start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP") => Some(FileFormat::Webp),
        _ if start.starts_with(b"%PDF-") => Some(FileFormat::Pdf),
        _ => None,
    }
}

fn too_large(detail: String) -> ApiError {
    ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", detail + " Nothing was stored.")
}

fn all_too_large() -> ApiError {
    too_large(format!("The files are over {} MiB in all.", MAX_UPLOAD_BYTES >> 20))
}

fn too_many_files() -> ApiError {
    too_large(format!("There are over {MAX_FILES} files."))
}

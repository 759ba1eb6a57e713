use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A file that came with a process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct File {
    /// The name of its part, as in `files.NAME` and `GET /processes/{id}/files/NAME`.
    pub name: String,
    /// What the submitter called it. Absent where the process's `input` is, since it may name a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
    /// The media type that the submitter declared.
    #[serde(rename = "type")]
    pub media_type: String,
    /// In bytes.
    pub size: u64,
    /// What its content shows it to be. Null for a file that is only offered as a download.
    pub format: Option<FileFormat>,
}

/// The formats that a page may show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileFormat {
    Jpeg,
    Png,
    Webp,
    Pdf,
}

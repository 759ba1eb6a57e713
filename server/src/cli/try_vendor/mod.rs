//! `seawall try`: a vendor's config at work, with nothing stored.

mod report;
mod saved;
mod send;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::config::{CALLBACK_TOKEN_CHARS, Config, suggest};
use crate::vendor::{CallContext, File, Files, Input};

#[derive(clap::Args)]
pub struct Args {
    /// A vendor in the config
    vendor: String,
    /// A JSON file with a process's input
    #[arg(long, value_name = "FILE", required_unless_present = "reply")]
    input: Option<PathBuf>,
    /// A file that comes with the input, such as front=id.jpg; repeat it for more
    #[arg(long = "file", value_name = "NAME=PATH", conflicts_with = "reply")]
    files: Vec<String>,
    /// Really send the requests, once, and show the reply and its outcome
    #[arg(long, conflicts_with = "reply")]
    send: bool,
    #[command(flatten)]
    saved: saved::Args,
    #[command(flatten)]
    config: super::ConfigFile,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let path = &args.config.path;
    let config = if args.saved.reply.is_some() { Config::load_without_secrets(path) } else { Config::load(path) }?;
    let vendor = config.vendors.get(&args.vendor).ok_or_else(|| {
        let names: Vec<&str> = config.vendors.keys().map(String::as_str).collect();
        anyhow!("{} has no vendor `{}`; {}", path.display(), args.vendor, suggest(&args.vendor, &names))
    })?;
    let input = args.input.as_deref().map_or_else(|| Ok(Input::parse("{}")?), read_input)?;
    if let Some(file) = &args.saved.reply {
        return saved::judge(vendor, file, &args.saved, &input);
    }
    let file = args.input.unwrap_or_default();
    let files =
        args.files.iter().map(|given| read_file(given, &config.public_url)).collect::<anyhow::Result<Files>>()?;
    vendor.check_input(&input, &files).with_context(|| format!("{} does not fit this vendor", file.display()))?;
    let needs_server = args.send && !args.files.is_empty() && vendor.uses_files(|used| used.url);
    ensure!(!needs_server, "this vendor fetches files from a running Seawall, so submit a process to try it");

    // A new id each time, or a vendor that deduplicates would replay its first answer.
    let call_id = format!("try-{:016x}", fastrand::u64(..));
    let callback_url = format!("{}/cb/{}", config.public_url, "0".repeat(CALLBACK_TOKEN_CHARS));
    let call = CallContext { files: &files, ..CallContext::new(&input, &call_id, &callback_url) };
    if args.send {
        return send::once(vendor, call).await;
    }
    println!("{}\nNothing was sent. Add --send to send it.", vendor.preview(&call)?);
    Ok(())
}

fn read_input(path: &Path) -> anyhow::Result<Input> {
    let file = path.display();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {file} as UTF-8 text"))?;
    Input::parse(text.trim_start_matches('\u{feff}').trim_end()).with_context(|| file.to_string())
}

fn read_file(given: &str, public_url: &str) -> anyhow::Result<(String, File)> {
    let (part, path) =
        given.split_once('=').with_context(|| format!("write --file NAME=PATH, such as --file front={given}"))?;
    let content = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    let file = File {
        name: Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        media_type: mime_guess::from_path(path).first_or_octet_stream().as_ref().parse()?,
        size: content.len() as u64,
        content: content.into(),
        url: Some(format!("{public_url}/cb/file/TOKEN")),
    };
    Ok((part.to_owned(), file))
}

//! An installation that is not running: a config, its database, and the commands.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use seawall::config::Config;
use seawall::store::Db;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;

use super::database::TestDatabase;
use super::port::Port;
use super::within_patience;

/// Of every user that `add_user` makes.
pub const PASSWORD: &str = "correct horse battery";

pub struct Folder {
    dir: TempDir,
    port: Port,
    pub database: Arc<TestDatabase>,
    env: Vec<(String, String)>,
    open_files: Option<u32>,
}

#[derive(Debug)]
pub struct Output {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Standard output, of a command that must have worked.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.success, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn assert_refused(&self, naming: &str) {
        assert!(!self.success && self.stderr.contains(naming), "expected a refusal naming {naming:?}: {self:?}");
    }
}

impl Folder {
    /// `config` is all of the file but `listen` and `database`.
    pub fn new(config: &str) -> Self {
        Self::on(TestDatabase::of_this_run(), config)
    }

    /// For a test of something that only SQLite has.
    pub fn on_sqlite(config: &str) -> Self {
        Self::on(TestDatabase::Sqlite, config)
    }

    pub fn on(database: impl Into<Arc<TestDatabase>>, config: &str) -> Self {
        let folder = Self {
            dir: TempDir::new().unwrap(),
            port: Port::reserve(),
            database: database.into(),
            env: Vec::new(),
            open_files: None,
        };
        folder.write_config(config);
        folder
    }

    /// Another node's folder: the same database, config and variables, and a port of its own.
    pub fn sibling(&self) -> Self {
        self.sibling_on(self.database.clone())
    }

    pub fn sibling_on(&self, database: impl Into<Arc<TestDatabase>>) -> Self {
        Self { env: self.env.clone(), ..Self::on(database, &self.read_config()) }
    }

    /// Sets a variable for every command, `serve` included.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Sets the hard limit on open files for every command.
    pub fn open_files(self, limit: u32) -> Self {
        Self { open_files: Some(limit), ..self }
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn write_config(&self, config: &str) {
        let text = format!("listen = \"{}\"\ndatabase = \"{}\"\n{config}", self.address(), self.database_url());
        std::fs::write(self.path("seawall.toml"), text).unwrap();
    }

    /// All of the file but `listen` and `database`.
    pub fn read_config(&self) -> String {
        std::fs::read_to_string(self.path("seawall.toml")).unwrap().splitn(3, '\n').last().unwrap().to_owned()
    }

    pub fn edit_config(&self, from: &str, to: &str) {
        let config = self.read_config();
        assert!(config.contains(from), "the config has no {from}");
        self.write_config(&config.replace(from, to));
    }

    pub fn database_url(&self) -> String {
        self.database.url()
    }

    /// For what no command or request can set up or see.
    pub async fn db(&self) -> Db {
        Db::open(&Config::database_of(&self.path("seawall.toml")).unwrap()).await.unwrap()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn address(&self) -> SocketAddr {
        self.port.address
    }

    /// With no slash at the end.
    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let program = std::env::var("SEAWALL_BIN").unwrap_or(env!("CARGO_BIN_EXE_seawall").into());
        let mut command = Command::new(if self.open_files.is_some() { "sh" } else { &program });
        if let Some(limit) = self.open_files {
            command.args(["-c", &format!(r#"ulimit -n {limit} && exec "$0" "$@""#), &program]);
        }
        command.args(args).current_dir(&self.dir).env_remove("RUST_LOG").env("NO_PROXY", "127.0.0.1,localhost");
        command.envs(self.env.iter().cloned());
        command
    }

    pub async fn cli(&self, args: &[&str]) -> Output {
        self.cli_with_input(args, "").await
    }

    pub async fn cli_with_input(&self, args: &[&str], input: &str) -> Output {
        let mut command = tokio::process::Command::from(self.command(args));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().unwrap();
        // A command that refuses its arguments ends without reading.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes()).await;
        let output = within_patience(&format!("seawall {args:?} to end"), child.wait_with_output()).await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { success: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub async fn add_user(&self, name: &str, role: &str) {
        self.cli_with_input(&["user", "add", name, "--role", role, "--password-stdin"], PASSWORD).await.ok();
    }
}

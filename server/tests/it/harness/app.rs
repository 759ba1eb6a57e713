//! `seawall serve`, running.

use std::fs::{self, File};
use std::ops::Deref;
use std::process::{Child, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Client, Folder, PASSWORD, PATIENCE, eventually};

/// Start one with `TestApp::start(config)`, or with `Folder::new(config).env(…).file(…).serve()`.
/// It is killed when dropped, and prints its log if the test failed.
pub struct TestApp {
    /// With keys named `app`, `viewer` and `operator`.
    pub app: Client,
    pub viewer: Client,
    pub operator: Client,
    server: Option<Child>,
    folder: Folder,
}

impl Folder {
    pub async fn serve(self) -> TestApp {
        // The binary makes the database, since an earlier release in `SEAWALL_BIN` would refuse today's.
        let key = async |role| self.cli(&["key", "add", role, "--role", role]).await.ok();
        let keys = [key("app").await, key("viewer").await, key("operator").await];
        self.serve_with_keys(keys.each_ref().map(|key| key.trim())).await
    }

    /// For a database that has an app's, a viewer's and an operator's key already.
    pub async fn serve_with_keys(self, keys: [&str; 3]) -> TestApp {
        let [app, viewer, operator] = keys.map(|key| Client::new(&self.url()).with_key(key));
        let mut app = TestApp { app, viewer, operator, server: None, folder: self };
        app.restart().await;
        app
    }
}

impl TestApp {
    /// `config` is all of the file but `listen` and `database`.
    pub async fn start(config: &str) -> Self {
        Folder::new(config).serve().await
    }

    /// One more node on the same PostgreSQL database, with the same keys.
    pub async fn another_node(&self) -> Self {
        let folder = self.sibling();
        let [app, viewer, operator] = [&self.app, &self.viewer, &self.operator].map(|client| client.at(&folder.url()));
        let mut node = Self { app, viewer, operator, server: None, folder };
        node.restart().await;
        node
    }

    /// Kills the server if it runs, and starts it on the same port and database.
    pub async fn restart(&mut self) {
        self.kill();
        let stdout = self.path("serve.out");
        let log = File::options().append(true).create(true).open(self.path("serve.log")).unwrap();
        let mut serve = self.command(&["serve"]);
        serve.stdin(Stdio::null()).stdout(File::create(&stdout).unwrap()).stderr(log);
        let server = self.server.insert(serve.spawn().unwrap());
        eventually("the server to listen", async || {
            assert_eq!(server.try_wait().unwrap(), None, "the server ended");
            fs::read_to_string(&stdout).unwrap().contains("listening on").then_some(())
        })
        .await;
        // The clients' pools must see their connections to the last server close.
        tokio::task::yield_now().await;
    }

    pub async fn restart_with(&mut self, config: &str) {
        self.write_config(config);
        self.restart().await;
    }

    /// SIGHUP. Returns whether the file was taken.
    pub async fn reload(&self) -> bool {
        let counts =
            || ["reloaded the config", "the config file was refused"].map(|words| self.logs().matches(words).count());
        let before = counts();
        self.signal(Signal::HUP);
        eventually("the reload", async || Some(counts()).filter(|after| *after != before)).await[0] > before[0]
    }

    pub async fn reload_with(&self, config: &str) {
        self.write_config(config);
        assert!(self.reload().await, "the file was refused");
    }

    /// SIGKILL.
    pub fn kill(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.kill().unwrap();
            server.wait().unwrap();
        }
    }

    /// SIGTERM, and waits for the end.
    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        self.exit_status().await
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(self.server.as_ref().expect("the server runs"))
    }

    pub async fn exit_status(&mut self) -> ExitStatus {
        let server = self.server.as_mut().expect("the server was started");
        eventually("the server to end", async || server.try_wait().unwrap()).await
    }

    /// Standard error, of every start so far.
    pub fn logs(&self) -> String {
        fs::read_to_string(self.path("serve.log")).unwrap_or_default()
    }

    pub fn anonymous(&self) -> Client {
        Client::new(&self.url())
    }

    /// A client with a new key; `args` follow `seawall key add`.
    pub async fn key(&self, args: &[&str]) -> Client {
        self.anonymous().with_key(self.cli(&[&["key", "add"], args].concat()).await.ok().trim())
    }

    /// A client signed in as a new user.
    pub async fn user(&self, name: &str, role: &str) -> Client {
        self.add_user(name, role).await;
        self.sign_in(name).await
    }

    pub async fn sign_in(&self, name: &str) -> Client {
        let answer = self.anonymous().sign_in(name, PASSWORD).await;
        self.anonymous().with_header("cookie", answer.expect(200).cookie())
    }

    /// Returns the new process's id.
    pub async fn submit(&self, flow: &str, input: Value) -> String {
        let answer = self.app.post("/processes", json!({"flow": flow, "input": input})).await;
        answer.expect(202).body["id"].as_str().unwrap().to_owned()
    }

    /// The process as its application sees it.
    pub async fn process(&self, id: &str) -> Value {
        self.app.get(&format!("/processes/{id}")).await.expect(200).body
    }

    pub async fn await_state(&self, id: &str, state: &str) -> Value {
        self.await_process(id, state, |process| process["state"] == state).await
    }

    pub async fn await_process(&self, id: &str, what: &str, reached: impl Fn(&Value) -> bool) -> Value {
        // Gives up before `eventually` does, so as to show the process.
        let limit = Instant::now() + PATIENCE * 3 / 4;
        eventually(what, async || {
            let process = self.process(id).await;
            assert!(Instant::now() < limit, "gave up waiting for {what}: {process:#}");
            reached(&process).then_some(process)
        })
        .await
    }
}

impl Deref for TestApp {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl Drop for TestApp {
    fn drop(&mut self) {
        self.kill();
        let logs = self.logs();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{logs}");
        } else {
            assert!(!logs.contains("panicked at"), "the server panicked:\n{logs}");
        }
    }
}

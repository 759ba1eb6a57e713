//! `seawall demo`, as a visitor meets it.

mod cinema;
mod command;
mod documents;
mod panel;
mod script;

use std::fs::{self, File};
use std::process::{Child, ExitStatus};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::harness::{Client, Folder, eventually};

struct Demo {
    admin: Client,
    process: Running,
    /// Holds the demo's output, and under `tmp` its own folder.
    folder: Folder,
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Demo {
    async fn start() -> Self {
        let folder = Folder::new("");
        fs::create_dir(folder.path("tmp")).unwrap();
        let output = File::create(folder.path("output")).unwrap();
        let mut command = folder.command(&["demo", "--listen", "127.0.0.1:0"]);
        command.env("TMPDIR", folder.path("tmp")).stdout(output.try_clone().unwrap()).stderr(output);
        let mut demo = Self { admin: Client::new(""), process: Running(command.spawn().unwrap()), folder };
        eventually("the demo to start", async || {
            assert_eq!(demo.process.0.try_wait().unwrap(), None, "{}", demo.output());
            demo.output().contains("Ctrl-C").then_some(())
        })
        .await;
        let answer = demo.anonymous().sign_in(&demo.printed("User"), &demo.printed("Password")).await;
        demo.admin = demo.anonymous().with_header("cookie", answer.expect(200).cookie());
        demo
    }

    fn output(&self) -> String {
        fs::read_to_string(self.folder.path("output")).unwrap()
    }

    fn printed(&self, label: &str) -> String {
        let output = self.output();
        output.lines().find_map(|line| line.trim().strip_prefix(&format!("{label}:"))).unwrap().trim().to_owned()
    }

    fn anonymous(&self) -> Client {
        Client::new(&self.printed("Address"))
    }

    async fn get(&self, path: &str) -> Value {
        self.admin.get(path).await.expect(200).body
    }

    /// An item of the overview's `flows` or `vendors`.
    async fn overview(&self, list: &str, name: &str) -> Value {
        self.get("/overview").await[list].as_array().unwrap().iter().find(|item| item["name"] == name).unwrap().clone()
    }

    async fn set_mode(&self, vendor: &str, mode: &str) -> Value {
        self.admin.put(&format!("/demo/vendors/{vendor}"), json!({"mode": mode})).await.expect(200).body
    }

    async fn interrupt(&mut self) -> ExitStatus {
        kill_process(Pid::from_child(&self.process.0), Signal::INT).unwrap();
        eventually("the demo to end", async || self.process.0.try_wait().unwrap()).await
    }
}

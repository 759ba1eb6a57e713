//! A `seawall serve` that is started again for as long as it fails to, as a service manager would.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tokio::time::sleep;

use crate::harness::Folder;

/// Longer than a lease, so that the others take its work over.
const FREEZE: Duration = Duration::from_secs(8);

pub struct Node {
    folder: Arc<Folder>,
    process: Child,
}

impl Node {
    pub async fn start(folder: Arc<Folder>) -> Self {
        let mut node = Self { process: spawn(&folder), folder };
        node.await_listening().await;
        node
    }

    pub async fn kill_and_restart(&mut self) {
        assert_eq!(self.process.try_wait().unwrap(), None, "a node ended by itself");
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.process = spawn(&self.folder);
        self.await_listening().await;
    }

    pub fn reload_with(&self, config: &str) {
        self.folder.write_config(config);
        kill_process(Pid::from_child(&self.process), Signal::HUP).unwrap();
    }

    pub async fn restart_with(&mut self, config: &str) {
        kill_process(Pid::from_child(&self.process), Signal::TERM).unwrap();
        while self.process.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(50)).await;
        }
        self.folder.write_config(config);
        self.process = spawn(&self.folder);
        self.await_listening().await;
    }

    pub async fn freeze_and_thaw(&self) {
        kill_process(Pid::from_child(&self.process), Signal::STOP).unwrap();
        sleep(FREEZE).await;
        kill_process(Pid::from_child(&self.process), Signal::CONT).unwrap();
    }

    async fn await_listening(&mut self) {
        while !fs::read_to_string(self.folder.path("serve.out")).unwrap().contains("listening on") {
            sleep(Duration::from_millis(50)).await;
            if self.process.try_wait().unwrap().is_some() {
                sleep(Duration::from_millis(250)).await;
                self.process = spawn(&self.folder);
            }
        }
    }
}

fn spawn(folder: &Folder) -> Child {
    let log = File::options().append(true).create(true).open(folder.path("serve.log")).unwrap();
    let out = File::create(folder.path("serve.out")).unwrap();
    folder.command(&["serve"]).stdin(Stdio::null()).stdout(out).stderr(log).spawn().unwrap()
}

impl Drop for Node {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        let log = fs::read_to_string(self.folder.path("serve.log")).unwrap();
        if std::thread::panicking() {
            eprintln!("a node's log:\n{log}");
        } else {
            assert!(!log.contains("panicked at"), "a node panicked:\n{log}");
        }
    }
}

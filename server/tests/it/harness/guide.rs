//! A page of the manual, whose code blocks a test runs as they are written.

use std::path::PathBuf;

use serde_json::Value;

use super::TestApp;

pub struct Guide(pub &'static str);

impl Guide {
    pub fn blocks(&self, language: &'static str) -> impl Iterator<Item = &'static str> + use<> {
        self.0.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
    }

    /// Runs the first block that has `words`, in a shell that remembers the keys. Returns the JSON that it printed.
    pub async fn follow(&self, app: &TestApp, words: &str, variables: &[(&str, &str)]) -> Vec<Value> {
        let block = self.blocks("sh").find(|block| block.contains(words)).unwrap();
        let block = block.replace("http://127.0.0.1:8080", &app.url());
        let script = format!("touch keys; . ./keys\n{block}echo \"APP=$APP STAFF=$STAFF API=$API\" > keys");
        let seawall = app.command(&[]);
        let folder = PathBuf::from(seawall.get_program()).parent().unwrap().display().to_string();
        let mut shell = tokio::process::Command::new("sh");
        shell.args(["-ec", &script]).current_dir(app.path("")).envs(variables.iter().copied());
        shell.envs(seawall.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let output = shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap())).output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map_while(Result::ok).collect()
    }
}

//! "Add a vendor", followed as it is written.

use std::process::Command;

use crate::harness::{Folder, Guide};

const GUIDE: Guide = Guide(include_str!("../../../../docs/learn/add-a-vendor.md"));

fn follow(config: &str) -> std::process::Output {
    let folder = Folder::new(config);
    let binary = std::path::PathBuf::from(folder.command(&[]).get_program());
    // The vendor is made up, so the one command that would contact it is left out.
    let script = String::from_iter(GUIDE.blocks("sh").filter(|block| !block.contains("--send")));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    Command::new("sh").args(["-ec", &script]).current_dir(folder.path("")).env("PATH", path).output().unwrap()
}

#[test]
fn its_commands_pass_and_notice_a_broken_rule() {
    let config = format!("public_url = 'https://seawall.example'\n{}", String::from_iter(GUIDE.blocks("toml")));
    let output = follow(&config);
    let shown = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{shown}{}", String::from_utf8_lossy(&output.stderr));
    GUIDE.blocks("text").flat_map(str::lines).for_each(|line| assert!(shown.contains(line), "{line} in {shown}"));
    assert!(!follow(&config.replace("'recipient_opted_out'", "'opted_out'")).status.success());
}

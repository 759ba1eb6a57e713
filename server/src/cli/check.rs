use anyhow::bail;

use super::ConfigFile;
use crate::config::Config;

pub fn run(file: &ConfigFile) -> anyhow::Result<()> {
    let config = Config::load(&file.path)?;
    let mut errors = Vec::new();
    for warning in &config.warnings {
        match warning.is_serious {
            true => errors.push(warning.text.as_str()),
            false => eprintln!("warning: {}", warning.text),
        }
    }
    if !errors.is_empty() {
        bail!("{}", errors.join("\nerror: "));
    }
    println!("{} is valid.", file.path.display());
    if config.flows.is_empty() {
        println!("  it has no flows, so no work can be submitted");
    }
    for (name, flow) in &config.settings.flows {
        println!("  flow {name}: {}", flow.vendors.join(", then "));
    }
    for (name, vendor) in &config.vendors {
        if !config.settings.flows.values().any(|flow| flow.vendors.contains(name)) {
            println!("  vendor {name} is in no flow, so it gets no new work");
        }
        if vendor.needs_account_callback() {
            println!("  vendor {name} must be told to send its callbacks to {}/cb/vendor/{name}", config.public_url);
        }
    }
    Ok(())
}

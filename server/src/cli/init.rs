use std::fs::File;
use std::io::{ErrorKind, Write};

use anyhow::{Context, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::config::preset::{PLACEHOLDER, PRESETS, Preset, flows_for};

macro_rules! example {
    ($name:literal) => {
        include_str!(concat!("../../../examples/", $name, ".toml"))
    };
}

#[derive(clap::Args)]
pub struct Args {
    /// A preset to include; repeat it for more, in priority order, though AlimTalk always goes before SMS
    #[arg(long = "vendor", value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    #[arg(value_parser = preset_parser())]
    vendors: Vec<&'static Preset>,
    #[command(flatten)]
    config: super::ConfigFile,
}

fn preset_parser() -> impl TypedValueParser<Value = &'static Preset> {
    let names = PRESETS.iter().map(|preset| PossibleValue::new(preset.name).aliases(preset.aliases).help(preset.about));
    PossibleValuesParser::new(names).map(|word| {
        let word = word.to_lowercase();
        let is_meant = |preset: &&Preset| preset.name == word || preset.aliases.contains(&word.as_str());
        PRESETS.iter().find(is_meant).expect("clap has checked the name")
    })
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let path = &args.config.path;
    let text = config_text(&args.vendors);
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists and was left as it is; pass --config FILE to write another", path.display())
        }
        created => (created.and_then(|mut file| file.write_all(text.as_bytes())))
            .with_context(|| format!("cannot write {}", path.display()))?,
    }
    println!("Wrote {}. Next:\n", path.display());
    for (index, step) in next_steps(args, &text).iter().enumerate() {
        println!("  {}. {step}", index + 1);
    }
    Ok(())
}

fn config_text(vendors: &[&Preset]) -> String {
    if vendors.is_empty() {
        return [example!("service"), example!("flows/example"), example!("vendors/example")].join("\n");
    }
    let vendors = without_repeats(vendors.iter().copied());
    let mut sections = vec![example!("service").to_owned()];
    sections.extend(flows_for(&vendors));
    sections.extend(vendors.iter().map(|vendor| vendor_section(vendor)));
    sections.join("\n")
}

fn vendor_section(preset: &Preset) -> String {
    let name = preset.name;
    let mut text = preset.introduction().replace("/cb/vendor/NAME", &format!("/cb/vendor/{name}"));
    text += &format!("\n# `seawall show {name}` prints all its settings. What you write here replaces the preset's.\n");
    text += &format!("[vendors.{name}]\npreset = \"{name}\"\n");
    let mut vars = Vec::new();
    for placeholder in preset.placeholders() {
        let setting = format!("{} = \"{}\"", placeholder.name, placeholder.value);
        text += &format!("# {}: {}\n", placeholder.name, placeholder.hint);
        match placeholder.is_var {
            true => vars.push(setting),
            false => text += &format!("{setting}\n"),
        }
    }
    if !vars.is_empty() {
        text += &format!("vars = {{ {} }}\n", vars.join(", "));
    }
    text + &format!("# Its secrets come from the environment: {}\n", preset.variables().join(", "))
}

fn without_repeats<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

fn next_steps(args: &Args, text: &str) -> Vec<String> {
    let mut steps = Vec::new();
    if args.vendors.is_empty() {
        steps.push("Point [vendors.example] at the service that you want to call.".to_owned());
    } else {
        let variables = without_repeats(args.vendors.iter().flat_map(|preset| preset.variables()));
        steps.push(format!("Set these environment variables: {}", variables.join(", ")));
    }
    if text.contains(PLACEHOLDER) {
        steps.push("Fill in each YOUR_… in the file.".to_owned());
    }
    if args.vendors.iter().any(|preset| preset.takes_callbacks()) {
        steps.push("Set public_url to an address that vendors can reach with their callbacks.".to_owned());
    }
    let option = match args.config.path.to_string_lossy() {
        path if path == "seawall.toml" => String::new(),
        path => format!(" --config '{}'", path.replace('\'', r"'\''")),
    };
    let commands = ["check", "user add admin --role admin", "key add my-app --role app", "serve"];
    steps.extend(commands.map(|command| format!("seawall {command}{option}")));
    steps
}

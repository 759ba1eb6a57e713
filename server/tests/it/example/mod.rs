//! The configs in `examples/`, against mock vendors.

mod alimtalk_then_sms;
mod cinema;
mod document_check;

use serde_json::Value;

use crate::harness::{Folder, Mock};

const SECRET: &str = "whsec_c2Vhd2FsbA==";

/// Sets the variables that the config's comments name.
fn with_named_variables(config: &str) -> Folder {
    let named = config.split("nvironment:").skip(1).map(|rest| rest.split("\n\n").next().unwrap());
    let variables = named.flat_map(|list| list.split([' ', ',', '.', '\n'])).filter(|word| word.contains('_'));
    variables.fold(Folder::new(config), |folder, name| folder.env(name, SECRET))
}

/// Fills in the accounts, and points every preset at its mock, which is polled at once.
fn at_mocks(config: &str, mocks: &[(&str, &Mock)]) -> String {
    assert_eq!(config.matches("\npreset = ").count(), mocks.len());
    mocks.iter().fold(config.replace("YOUR_", "my-"), |config, (preset, mock)| {
        let line = format!("\npreset = \"{preset}\"\n");
        assert!(config.contains(&line), "{preset}");
        let settings = format!("base_url = \"{}\"\npoll.after = \"10ms\"\npoll.every = \"50ms\"\n", mock.url());
        config.replace(&line, &format!("{line}{settings}"))
    })
}

/// That part of each submit's body, as a JSON pointer.
fn sent(vendor: &Mock, pointer: &str) -> Vec<Value> {
    let submits = vendor.requests().into_iter().filter(|request| request.method == "POST");
    submits.map(|request| request.json().pointer(pointer).unwrap().clone()).collect()
}

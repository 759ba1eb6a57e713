//! Each format's `types.json` has examples of every stored type, with every field and variant among them.

use seawall::store::audit::Fact;
use seawall::store::configs::Origin;
use seawall::store::damage::held::Held;
use seawall::store::format::{FORMAT, process_of_format_1};
use seawall::store::nodes::Report;
use seawall::store::uploads::StoredFile;
use seawall::vendor::Notice;
use seawall_api::desk::{BulkAction, BulkState};
use seawall_api::reports::AlertKind;
use seawall_api::{Action, Cause, FileFormat, MarkKind, Outcome, Role, State};
use seawall_policy::alert::Watch;
use seawall_policy::bulk::Job;
use seawall_policy::effects::Marked;
use seawall_policy::entry::Entry;
use seawall_policy::process::Process;
use seawall_policy::shared::{FlowState, GlobalState, VendorState};
use seawall_policy::tally::Tally;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::frozen;
use super::names::Names;
use super::read::holds;

/// Fields of an earlier format that are dropped or have another shape now, by the type whose examples hold them.
/// `meanings` has a test of what each still means.
const RETIRED: [(&str, &str); 15] = [
    ("Process", "/grace_until"),
    ("Process", "/renewed_at"),
    ("Process", "/only"),
    ("Process", "/chosen"),
    ("Process", "/forced"),
    ("Process", "/resend_until"),
    ("Process", "/moved_on"),
    ("Process", "/holds_key"),
    ("Process", "/blocked"),
    ("Process", "/calls/0/ruled_out"),
    ("Process", "/calls/0/doubt"),
    ("Process", "/calls/0/permit"),
    ("Process", "/calls/0/poll_again"),
    ("Process", "/calls/0/last_poll"),
    ("Process", "/calls/2/poll"),
];
/// Variants that are defaults, which a field holds by being absent.
const NEVER_WRITTEN: [&str; 8] = [
    "Course.staying",
    "Doubt.none",
    "Eligibility.eligible",
    "KeyHold.none",
    "Poll.none",
    "Prepared.no",
    "Relevance.counted",
    "Sla.open",
];

pub fn examples(format: u32, name: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(&frozen(format, "types.json")).unwrap();
    // A type may be newer than the format.
    all[name].as_array().cloned().unwrap_or_default()
}

pub fn read<T: DeserializeOwned>(example: &Value) -> T {
    serde_json::from_str(&example.to_string()).unwrap_or_else(|error| panic!("{error} in {example}"))
}

pub fn process_of_1(example: &Value) -> Process {
    process_of_format_1(read(example)).unwrap_or_else(|| panic!("{example} cannot be read"))
}

fn check<T: Serialize + DeserializeOwned>(name: &str, names: &Names) {
    let rewritten = |example: &Value| serde_json::to_value(read::<T>(example)).unwrap();
    for format in 1..FORMAT {
        for mut example in examples(format, name) {
            let written = if name == "Process" { json!(process_of_1(&example)) } else { rewritten(&example) };
            for (_, pointer) in RETIRED.iter().filter(|(owner, _)| *owner == name) {
                let (parent, field) = pointer.rsplit_once('/').unwrap();
                example.pointer_mut(parent).and_then(|parent| parent.as_object_mut()?.remove(field));
            }
            assert!(holds(&written, &example), "a {name} of format {format}\nwas {example}\nand is read as {written}");
        }
    }
    let todays = examples(FORMAT, name);
    assert!(!todays.is_empty(), "format {FORMAT} has no example of {name}");
    for example in todays {
        let written = rewritten(&example);
        assert!(written == example, "a {name} of today's format\nwas {example}\nand is written as {written}");
        names.trace::<T>(&example);
    }
}

#[test]
fn every_stored_field_and_variant_has_an_example_that_reads_back_whole() {
    let names = Names::default();
    macro_rules! check {
        ($($stored:ident),*) => { $(check::<$stored>(stringify!($stored), &names);)* };
    }
    check::<GlobalState>("Ledger", &names);
    check!(Process, Entry, VendorState, FlowState, Tally, Watch, Job, Notice, Held, Fact, Marked, StoredFile);
    check!(Origin, Report);
    check!(State, Cause, Outcome, Action, MarkKind, AlertKind, BulkAction, BulkState, FileFormat, Role);
    assert_eq!(names.unmet(), NEVER_WRITTEN, "the others need an example in tests/stores/format-{FORMAT}/types.json");
}

#[test]
fn columns_spell_names_as_the_json_does() {
    fn check<T: DeserializeOwned>(name: &str, in_column: fn(T) -> &'static str) {
        examples(FORMAT, name).iter().for_each(|example| assert_eq!(example, in_column(read(example))));
    }
    check("State", State::as_str);
    check("Cause", Cause::as_str);
    check("Outcome", Outcome::as_str);
    check("Action", Action::as_str);
    check("Role", Role::as_str);
}

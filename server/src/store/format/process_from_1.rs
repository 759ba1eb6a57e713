//! Format 1 kept some of a process's state in loose flags. A row that has one is converted whenever it is read, and is
//! stored in today's shape when it next changes. That also covers a row that is repaired from an old backup.

use seawall_policy::process::Process;
use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

pub fn process_of_format_1(mut process: Object) -> Option<Process> {
    let [at, only, chosen, forced, until, moved_on, holds_key, blocked, _] = take(
        &mut process,
        ["renewed_at", "only", "chosen", "forced", "resend_until", "moved_on", "holds_key", "blocked", "grace_until"],
    );
    // During a resend, `only` named the vendor in doubt whether or not a person had chosen it.
    let vendor = only.filter(|_| chosen.is_some() || until.is_none());
    let at = at.or_else(|| vendor.as_ref().and(process.get("created_at").cloned()));
    put(&mut process, "renewal", at.map(|at| json!({"at": at, "vendor": vendor, "forced": forced.is_some()})));
    let resending = until.map(|until| json!({"resending": {"until": until}}));
    put(&mut process, "course", resending.or(moved_on.map(|_| "moved_on".into())));
    put(&mut process, "key_hold", blocked.map(|_| "blocked".into()).or(holds_key.map(|_| "first".into())));
    for call in process.get_mut("calls").and_then(Value::as_array_mut).into_iter().flatten() {
        convert_call(call.as_object_mut()?);
    }
    serde_json::from_value(process.into()).ok()
}

fn convert_call(call: &mut Object) {
    let [ruled_out, again] = take(call, ["ruled_out", "poll_again"]);
    put(call, "eligibility", ruled_out.map(|_| "ruled_out".into()));
    for (name, value) in call.iter_mut() {
        match (name.as_str(), &mut *value) {
            ("doubt", Value::Bool(true)) => *value = "unknown".into(),
            ("last_poll", Value::Bool(true)) => *value = json!({"failures": 0}),
            ("permit", Value::Number(id)) => *value = json!({"id": id}),
            ("poll", Value::String(due)) if due == "due" => *value = json!({"due": "routine"}),
            ("poll", Value::Object(poll)) => poll
                .get_mut("out")
                .and_then(Value::as_object_mut)
                .into_iter()
                .for_each(|out| put(out, "again", again.clone())),
            _ => {}
        }
    }
}

/// Format 1 wrote a flag only when it was set.
fn take<const N: usize>(object: &mut Object, names: [&str; N]) -> [Option<Value>; N] {
    names.map(|name| object.remove(name).filter(|value| *value != false))
}

fn put(object: &mut Object, name: &str, value: Option<Value>) {
    object.extend(value.map(|value| (name.to_owned(), value)));
}

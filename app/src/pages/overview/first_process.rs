use leptos::prelude::*;

use crate::components::layout::Panel;
use crate::data::snapshot;

/// What an installation with no processes shows.
#[component]
pub fn FirstProcess() -> AnyView {
    let commands = snapshot::overview().pick(|overview| {
        let flow = overview.flows.first().map_or("FLOW", |flow| &flow.name);
        let url = overview.public_url.trim_end_matches('/');
        [
            "KEY=$(seawall key add first-app --role app)".to_owned(),
            format!("curl {url}/api/v1/processes \\"),
            r#"  -H "Authorization: Bearer $KEY" -H "Content-Type: application/json" \"#.to_owned(),
            format!(r#"  -d '{{"flow": "{flow}", "reference": "first", "input": {{}}}}'"#),
        ]
        .join("\n")
    });
    view! {
        <Panel
            title="Submit your first process"
            about="Run this beside seawall.toml, with the fields that your vendor's request uses in “input”."
        >
            <pre>{commands}</pre>
        </Panel>
    }
    .into_any()
}

//! Why a person is asked to look at a vendor's result.

use leptos::prelude::*;
use seawall_api::Process;

use crate::components::layout::Fact;
use crate::components::text::Text;
use crate::reactive::{Live, when_some};

/// What the vendor says of a flagged process, and why that is not taken as it is.
pub fn flag(process: Live<Process>) -> AnyView {
    when_some(process.pick(|process| process.flag.clone()), move |flag| {
        view! {
            <section class="panel shown grounds" aria-label="Why it is flagged">
                <dl>
                    {vendors_verdict(process)}
                    <Fact label="Why it is flagged"><Text text=flag.pick(|flag| flag.explanation.clone()) /></Fact>
                    <Fact label="The rule"><code>{flag.pick(|flag| flag.rule.clone())}</code></Fact>
                </dl>
            </section>
        }
        .into_any()
    })
}

pub fn spot_check(process: Live<Process>) -> AnyView {
    let why = "Drawn at random, to measure how often the vendor is wrong. It holds nothing up.";
    view! {
        <Show when=move || process.read().awaits_spot_check()>
            <section class="panel shown grounds" aria-label="Spot check">
                <dl>{vendors_verdict(process)}<Fact label="Spot check"><Text text=why /></Fact></dl>
            </section>
        </Show>
    }
    .into_any()
}

fn vendors_verdict(process: Live<Process>) -> AnyView {
    when_some(process.pick(|process| process.label.clone()), |label| {
        view! { <Fact label="The vendor's verdict"><Text text=label /></Fact> }.into_any()
    })
}

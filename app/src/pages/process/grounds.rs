//! Why a person is asked to look at a vendor's result.

use leptos::prelude::*;
use seawall_api::Process;

use crate::components::icon::Icon;
use crate::components::layout::Fact;
use crate::components::status::{Notice, Status, Tone};
use crate::components::text::Text;
use crate::reactive::{Live, when_some};

/// What the vendor says of a flagged process, and why that is not taken as it is.
pub fn flag(process: Live<Process>) -> AnyView {
    when_some(process.pick(|process| process.flag.clone()), move |flag| {
        let said = when_some(process.pick(|process| process.label.clone()), |label| {
            view! { <Fact label="The vendor's verdict"><Text text=label /></Fact> }.into_any()
        });
        view! {
            <section class="panel shown grounds" aria-label="Why it is flagged">
                <dl>
                    {said}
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
            <Notice status=Status::new(Tone::Calm, Icon::SEARCH, "Spot check")><Text text=why /></Notice>
        </Show>
    }
    .into_any()
}

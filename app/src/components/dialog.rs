//! The dialog of every intervention: it says what will happen, asks why, and sends the version that the person saw.
//!
//! A dialog belongs to the shell and not to its button, which a live update may remove while the person types.

use std::sync::LazyLock;

use leptos::ev::SubmitEvent;
use leptos::html::Dialog;
use leptos::prelude::*;
use leptos_router::hooks::use_location;
use seawall_api::Problem;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::button::Button;
use super::confirm_button::{ConfirmButton, HINT};
use super::fields::Input;
use super::hold;
use super::sending::Sending;
use super::states::Failure;
use super::text::Text;
use super::toast::toast;
use crate::data::client::ApiCall;
use crate::reactive::{Live, memo};

static OPEN: LazyLock<ArcRwSignal<Option<ViewFn>>> = LazyLock::new(ArcRwSignal::default);

pub fn open(dialog: impl Fn() -> AnyView + Send + Sync + 'static) {
    OPEN.set(Some(dialog.into()));
}

#[component]
pub fn DialogHost() -> AnyView {
    let path = use_location().pathname;
    Effect::new(move || {
        path.with(|_| ());
        OPEN.set(None);
    });
    on_cleanup(|| OPEN.set(None));
    (|| OPEN.get().map(|dialog| untrack(|| dialog.run()))).into_any()
}

/// What the person confirmed.
pub struct Confirmed {
    pub reason: String,
    pub version: Option<u32>,
}

/// The request and what to say once it has worked, or what is wrong with the form.
pub type Prepared = Result<(ApiCall, String), String>;

#[component]
pub fn ReasonDialog(
    #[prop(into)] title: Live<String>,
    /// The label of the confirming button.
    #[prop(into)]
    confirm: Live<String>,
    /// The live version of what is being changed. Without one, a conflict is a refusal like any other.
    #[prop(optional)]
    version: Option<Live<u32>>,
    #[prop(into)] prepare: Callback<(Confirmed,), Prepared>,
    /// How things stand now, shown after a conflict.
    #[prop(optional)]
    now: Live<String>,
    /// Whether the action still makes sense. It is asked only after a conflict, which says who acted first.
    #[prop(into, default = true.into())]
    possible: Live<bool>,
    #[prop(optional)] danger: bool,
    #[prop(optional)] suggested_reason: String,
    /// Given the answer once it has worked, unless the person has dismissed the dialog.
    #[prop(optional_no_strip)]
    then: Option<Callback<String>>,
    children: Children,
) -> AnyView {
    let dialog = NodeRef::<Dialog>::new();
    dialog.on_load(|dialog| {
        request_animation_frame(move || {
            _ = dialog.show_modal();
            // Typing replaces a suggested reason instead of running on from it.
            if let Some(Ok(input)) = document().active_element().map(JsCast::dyn_into::<HtmlInputElement>) {
                input.select();
            }
        })
    });
    let close = move || {
        if let Some(dialog) = dialog.try_get_untracked().flatten() {
            dialog.close();
        }
    };

    let reason = RwSignal::new(suggested_reason);
    let failure = RwSignal::new(String::new());
    let conflict = RwSignal::new(String::new());
    let (sending, said_when_done) = (Sending::default(), RwSignal::new(String::new()));
    // Until Seawall answers, the only thing to send is the request that it may have done.
    let is_unanswered = memo(move || sending.unanswered().is_some());
    let is_busy = memo(move || sending.is_busy());
    let live_version = move || version.map(Live::get_untracked);
    let opened_at_version = live_version();
    let conflicted = memo(move || !conflict.read().is_empty());

    let submit = Callback::new(move |()| {
        let reason = reason.read_untracked().trim().to_owned();
        if untrack(|| sending.is_busy()) {
            return;
        } else if reason.is_empty() {
            return failure.set("Give a reason. Your colleagues will read it in the audit log.".into());
        }
        // After a conflict the dialog shows how things stand, so the live version is the one that the person sees.
        let version = if conflicted.get_untracked() { live_version() } else { opened_at_version };
        let prepared = untrack(|| match sending.unanswered() {
            Some(request) => Ok((request, said_when_done.get())),
            None => prepare.run((Confirmed { reason, version },)),
        });
        let (request, done) = match prepared {
            Ok(prepared) => prepared,
            Err(mistake) => return failure.set(mistake),
        };
        failure.set(String::new());
        said_when_done.set(done.clone());
        let settled = move |answer: Result<String, Problem>| match answer {
            Ok(answer) => {
                close();
                hold::release();
                toast(done);
                then.and_then(|then| then.try_run(answer));
            }
            Err(problem) if failure.is_disposed() => toast(format!("Not done. {}", problem.detail)),
            Err(problem) if problem.status == 409 && version.is_some() => conflict.set(problem.detail),
            Err(problem) => failure.set(problem.detail),
        };
        sending.send(request, Box::new(settled));
    });
    let conflict_text = memo(move || {
        let advice =
            if possible.get() { "Confirm again if you still want this." } else { "This is no longer possible." };
        if conflicted.get() && !sending.is_in_doubt() {
            format!("{}\n{} {advice}", conflict.read(), now.read())
        } else {
            String::new()
        }
    });

    // Enter in a field submits the form, through its hidden button. That only says how to confirm.
    let needs_hint = RwSignal::new(false);
    let explain = move |event: SubmitEvent| {
        event.prevent_default();
        needs_hint.set(true);
    };
    let hint = memo(move || if needs_hint.get() { HINT } else { "" }.to_owned());

    view! {
        <dialog node_ref=dialog aria-labelledby="dialog-title" on:close=|_: leptos::ev::Event| OPEN.set(None)>
            <form on:submit=explain>
                <h2 id="dialog-title">{title}</h2>
                <fieldset disabled=is_unanswered>
                    {children()}
                    <Input label="Reason" value=reason placeholder="Why? It goes in the audit log." autofocus=true />
                </fieldset>
                <Failure word="Nothing was changed" detail=conflict_text />
                <Failure word="Not done" detail=failure.into() />
                {sending.doubt("Confirm again to make sure.")}
                <div class="dialog-actions">
                    <Button label="Go back" press=close />
                    <Show when=move || possible.get() || !conflicted.get() || is_unanswered.get()>
                        <ConfirmButton label=confirm danger=danger is_busy=is_busy press=submit needs_hint=needs_hint />
                    </Show>
                </div>
                <p class="confirm-hint" role="status"><Text text=hint /></p>
                <button hidden=true />
            </form>
        </dialog>
    }
    .into_any()
}

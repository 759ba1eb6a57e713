use leptos::prelude::*;
use seawall_api::desk::Note;

use super::draft::Draft;
use crate::components::fields::Input;
use crate::components::form::Form;
use crate::components::layout::Panel;
use crate::components::text::Text;
use crate::data::session;
use crate::format;
use crate::reactive::{Live, by_position, each, memo};

const READERS: &str = "Everyone who signs in can read these.";

pub fn panel(draft: Draft, notes: Live<Vec<Note>>, is_erased: Live<bool>) -> AnyView {
    let about = notes.pick(|notes| if notes.is_empty() { "None yet." } else { READERS }.to_owned());
    let note = |note: Live<Note>| {
        let signature = note.pick(|note| format!("{} · {}", note.author, format::moment(note.at)));
        view! { <Text class="small" text=signature /><Text class="note" text=note.pick(|note| note.text.clone()) /> }
            .into_any()
    };
    let form = untrack(session::may_act).then(|| form(draft));
    view! {
        <div hidden=is_erased>
            <Panel class="panel notes" title="Notes" about=about>{each(notes, by_position, note)} {form}</Panel>
        </div>
    }
    .into_any()
}

fn form(draft: Draft) -> AnyView {
    let mistake = memo(move || draft.mistake());
    let prepare = Callback::new(move |()| {
        if draft.note().is_empty() {
            Err("Write the note first.".to_owned())
        } else if !mistake.read().is_empty() {
            Err("Change the note first.".to_owned())
        } else {
            Ok(draft.request())
        }
    });
    view! {
        <Form submit="Add note" prepare=prepare done=Callback::new(move |()| draft.clear())>
            <Input label="New note" value=draft.text placeholder="For all colleagues" />
            <p class="mistake" role="status"><Text text=mistake /></p>
        </Form>
    }
    .into_any()
}

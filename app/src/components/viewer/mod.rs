//! Shows a process's files, one at a time. Only a format that the server has recognised is put in the page.

pub mod pictures;
mod pose;

use leptos::ev::{self, KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use seawall_api::{File, FileFormat};

use self::pose::Pose;
use super::button::Button;
use super::icon::{Glyph, Icon};
use super::shortcuts;
use super::states::Empty;
use super::text::Text;
use crate::data::links;
use crate::format;
use crate::reactive::{Live, memo};

/// How far an arrow key moves the document.
const PAN_PX: f64 = 80.0;

/// "id.jpg · image/jpeg · 2.9 MB".
pub fn facts(file: &File) -> String {
    let facts = [file.filename.clone(), Some(file.media_type.clone()), Some(format::bytes(file.size))];
    Vec::from_iter(facts.into_iter().flatten()).join(" · ")
}

/// Making it reads the files, which the audit log records.
pub fn view(id: &str, files: &[File]) -> AnyView {
    let first = files.iter().position(|file| file.format.is_some()).unwrap_or_default();
    let (chosen, count) = (RwSignal::new(first), files.len());
    let is_chosen = move |place: usize| memo(move || chosen.get() == place);
    let tab = |(place, file): (usize, &File)| {
        // The key belongs to the file that follows the one on show.
        let key = memo(move || (count > 1 && (chosen.get() + 1) % count == place).then_some("F"));
        view! {
            <button
                type="button"
                class="button file-tab"
                aria-pressed=is_chosen(place).pick(bool::to_string)
                aria-keyshortcuts=key
                on:click=move |_| chosen.set(place)
            >
                <Text text=file.name.clone() />
            </button>
        }
        .into_any()
    };
    let tabs: Vec<_> = files.iter().enumerate().map(tab).collect();
    let sheets: Vec<_> = files.iter().enumerate().map(|(place, file)| one(id, file, is_chosen(place))).collect();
    view! { <div class="viewer"><div class="file-tabs">{tabs}</div>{sheets}</div> }.into_any()
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Loading,
    Shown,
    Broken,
    Download,
    NoReader,
}

/// Every file stays in the page, so that switching reads nothing again and keeps its zoom.
fn one(id: &str, file: &File, is_chosen: Live<bool>) -> AnyView {
    let (url, pose) = (links::file(id, &file.name), Pose::new());
    let content = RwSignal::new(if file.format.is_some() { Content::Shown } else { Content::Download });
    let is = move |state: Content| memo(move || content.get() == state);
    let (is_shown, is_loading) = (is(Content::Shown), is(Content::Loading));
    let (sheet, label) = (NodeRef::<Div>::new(), format!("The file {}", file.name));
    let (source, alt) = (url.clone(), label.clone());
    match file.format {
        None => {}
        Some(FileFormat::Pdf) if !pictures::has_pdf_reader() => content.set(Content::NoReader),
        Some(FileFormat::Pdf) => {
            sheet.on_load(move |sheet| _ = sheet.append_child(&pictures::pdf(&source, &alt)));
            let outside = window_event_listener_untyped("pointermove", move |_| take_keys_back(pose));
            on_cleanup(|| outside.remove());
        }
        Some(FileFormat::Jpeg | FileFormat::Png | FileFormat::Webp) => {
            content.set(Content::Loading);
            let picture = pictures::take(&source, &alt, move |ratio| {
                pose.ratio.try_set(ratio);
                content.try_set(if ratio.is_some() { Content::Shown } else { Content::Broken });
            });
            sheet.on_load(move |sheet| _ = sheet.append_child(&picture));
        }
    }
    let is_in_use = memo(move || is_chosen.get() && is_shown.get());
    let arrows = window_event_listener(ev::keydown, move |event| {
        if is_in_use.get_untracked() {
            pan_by_key(pose, &event);
        }
    });
    on_cleanup(|| arrows.remove());
    let drag = move |event: PointerEvent| {
        if event.buttons() == 1 && event.pointer_type() == "mouse" {
            pose.pan(-f64::from(event.movement_x()), -f64::from(event.movement_y()));
        }
    };
    let instead = move |state: Content, icon: Icon, title: &'static str, text: &'static str| {
        view! { <div class="instead" hidden=is(state).pick(|is| !is)><Empty icon=icon title=title text=text /></div> }
            .into_any()
    };
    let states = vec![
        instead(Content::Loading, Icon::HOURGLASS, "Loading the picture", ""),
        instead(
            Content::Broken,
            Icon::WARNING,
            "This picture cannot be shown",
            "It is damaged, or it did not arrive. Reload the page, or download it.",
        ),
        instead(
            Content::Download,
            Icon::FILE,
            "This file is not shown here",
            "Its content is not JPEG, PNG, WebP or PDF. Download it only if you trust its sender.",
        ),
        instead(Content::NoReader, Icon::FILE, "This browser does not show PDFs", "Download it to read it."),
    ];
    view! {
        <div class="file" hidden=is_chosen.pick(|is| !is)>
            <Show when=move || is_in_use.get()>{controls(pose)}</Show>
            <div
                class="stage"
                role="group"
                tabindex="0"
                aria-label=label
                aria-busy=is_loading.pick(bool::to_string)
                node_ref=pose.stage
                on:pointermove=drag
            >
                <div
                    class=memo(move || pose.class())
                    hidden=is_shown.pick(|is| !is)
                    style:--zoom=memo(move || pose.zoom().to_string())
                    style:--ratio=memo(move || pose.ratio.get().unwrap_or(1.0).to_string())
                    node_ref=sheet
                />
                {states}
            </div>
            <div class="file-foot">
                <Text class="muted" text=facts(file) />
                <a href=url download=""><Glyph icon=Icon::DOWNLOAD />"Download"</a>
            </div>
        </div>
    }
    .into_any()
}

fn controls(pose: Pose) -> AnyView {
    let button = |label: &'static str, icon: Icon, key: &'static str, press: Callback<()>| {
        view! { <Button class="button tool" terse=true label=label icon=icon key=key press=press /> }.into_any()
    };
    let buttons = vec![
        button("Zoom out", Icon::ZOOM_OUT, "-", Callback::new(move |()| pose.zoom_by(-1))),
        button("Zoom in", Icon::ZOOM_IN, "Plus", Callback::new(move |()| pose.zoom_by(1))),
        button("Fit", Icon::FIT, "0", Callback::new(move |()| pose.zoom_by(i8::MIN))),
        button("Rotate left", Icon::ROTATE, "L", Callback::new(move |()| pose.turn())),
    ];
    let zoom =
        memo(move || if pose.is_zoomed() { format!("{}×", format::decimal(pose.zoom())) } else { String::new() });
    view! { <div class="tools"><Text class="muted" text=zoom />{buttons}</div> }.into_any()
}

/// A click in a PDF gives the keyboard to the browser's reader, where the verdicts' keys do nothing. The page
/// hears of the pointer again once it has left the PDF.
fn take_keys_back(pose: Pose) {
    if document().active_element().is_some_and(|focused| focused.tag_name() == "IFRAME") {
        pose.stage.get_untracked().inspect(|stage| _ = stage.focus());
    }
}

/// While the whole document is in view, the arrows scroll the page as usual.
fn pan_by_key(pose: Pose, event: &KeyboardEvent) {
    let (right, down) = match event.key().as_str() {
        "ArrowLeft" => (-PAN_PX, 0.0),
        "ArrowRight" => (PAN_PX, 0.0),
        "ArrowUp" => (0.0, -PAN_PX),
        "ArrowDown" => (0.0, PAN_PX),
        _ => return,
    };
    if untrack(|| pose.is_zoomed()) && shortcuts::is_command(event) {
        event.prevent_default();
        pose.pan(right, down);
    }
}

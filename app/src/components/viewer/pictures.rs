//! The elements that show a file. A file is never cached, so a picture that is loaded ahead is kept as its element,
//! and that very element goes into the page.

use std::cell::RefCell;

use leptos::prelude::*;
use seawall_api::{FileFormat, Process};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{Element, HtmlImageElement};

use crate::data::links;

thread_local! {
    /// Those of one process at most, by their address.
    static AHEAD: RefCell<Vec<(String, HtmlImageElement)>> = RefCell::default();
}

fn element(tag: &str, attributes: &[(&str, &str)]) -> Element {
    let element = document().create_element(tag).unwrap_throw();
    attributes.iter().for_each(|(name, value)| _ = element.set_attribute(name, value));
    element
}

/// The one that was loaded ahead, unless that failed.
fn picture(url: &str) -> HtmlImageElement {
    let ahead = AHEAD.with_borrow_mut(|all| Some(all.remove(all.iter().position(|(own, _)| own == url)?).1));
    let usable = ahead.filter(|picture| !picture.complete() || picture.natural_width() > 0);
    usable.unwrap_or_else(|| element("img", &[("src", url), ("draggable", "false")]).unchecked_into())
}

pub fn load_ahead(process: &Process) {
    let pictures = process.files.iter().filter(|file| file.format.is_some_and(|format| format != FileFormat::Pdf));
    let urls = pictures.map(|file| links::file(&process.id, &file.name));
    AHEAD.set(urls.map(|url| (url.clone(), picture(&url))).collect());
}

/// `loaded` is given the picture's width over its height, or nothing if it cannot be shown.
pub(super) fn take(url: &str, alt: &str, loaded: impl FnOnce(Option<f64>) + 'static) -> HtmlImageElement {
    let picture = picture(url);
    picture.set_alt(alt);
    let own = picture.clone();
    let report = move || {
        own.set_onload(None);
        own.set_onerror(None);
        let (width, height) = (own.natural_width(), own.natural_height());
        loaded((width > 0 && height > 0).then(|| f64::from(width) / f64::from(height)));
    };
    if picture.complete() {
        report();
    } else {
        let report = Closure::once_into_js(report);
        picture.set_onload(Some(report.unchecked_ref()));
        picture.set_onerror(Some(report.unchecked_ref()));
    }
    picture
}

/// Without one, a frame would save the file unasked.
pub(super) fn has_pdf_reader() -> bool {
    let property = |of: &JsValue, name: &str| js_sys::Reflect::get(of, &name.into()).unwrap_or_default();
    property(&property(&window(), "navigator"), "pdfViewerEnabled").is_truthy()
}

/// The browser's own reader shows it, at the width of the frame.
pub(super) fn pdf(url: &str, title: &str) -> Element {
    element("iframe", &[("src", &format!("{url}#toolbar=0&navpanes=0&view=FitH")), ("title", title)])
}

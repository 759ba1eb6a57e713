//! Line icons on a 16-unit grid. They always stand beside a word, so screen readers skip them.

use leptos::prelude::*;

use crate::reactive::Live;

#[derive(Clone, Copy, PartialEq)]
pub struct Icon(&'static str);

macro_rules! ringed {
    ($inside:literal) => {
        Self(concat!("M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5", $inside))
    };
}

impl Icon {
    pub const CHECK: Self = ringed!("M5.3 8.2l1.9 1.9 3.5-3.9");
    pub const CROSS: Self = ringed!("M5.9 5.9l4.2 4.2m0-4.2l-4.2 4.2");
    pub const CLOCK: Self = ringed!("M8 4.7V8l2.2 1.4");
    pub const BARRED: Self = ringed!("M3.7 12.3l8.6-8.6");
    pub const PAUSE: Self = ringed!("M6.5 5.8v4.4m3-4.4v4.4");
    pub const INFO: Self = ringed!("M8 7.5V11m0-5.9v.1");
    pub const QUESTION: Self = ringed!("M6.3 6.5a1.7 1.7 0 1 1 2.5 1.5q-.8.4-.8 1.1m0 2v.1");
    pub const THEME: Self = ringed!("v12.5M8 5h5M8 8h6M8 11h5");
    pub const STOP: Self = Self("M5.4 1.8h5.2l3.6 3.6v5.2l-3.6 3.6H5.4l-3.6-3.6V5.4zM5.3 8h5.4");
    pub const WARNING: Self = Self("M8 2l6.5 11.5h-13zM8 6.6v3m0 1.9v.1");
    pub const PERSON: Self = Self("M8 2.2a2.7 2.7 0 1 0 0 5.4a2.7 2.7 0 1 0 0-5.4M2.8 14c.3-5.2 10.1-5.2 10.4 0");
    pub const RETRY: Self = Self("M13.5 8.5A5.5 5.5 0 1 1 12.4 4.7M13 1.8v3.4H9.6");
    pub const HOURGLASS: Self = Self("M3.5 2h9m-9 12h9M5 2v2.5l6 7V14M11 2v2.5l-6 7V14");
    pub const CALENDAR: Self = Self("M2.5 3.5h11v10h-11zM2.5 7h11M5.5 1.8v3M10.5 1.8v3");
    pub const FLASK: Self = Self("M5.5 2h5m-4 0v4.5L2.8 13q-.4 1 .7 1h9q1.1 0 .7-1L9.5 6.5V2M4.5 10.5h7");
    pub const OUT: Self = Self("M2.5 8h11m-4-4l4 4-4 4");
    pub const IN: Self = Self("M13.5 8h-11m4-4l-4 4 4 4");
    pub const UP: Self = Self("M8 13V3M4 7l4-4 4 4");
    pub const SWAP: Self = Self("M5 13V3M2.5 5.5L5 3l2.5 2.5M11 3v10m-2.5-2.5L11 13l2.5-2.5");
    pub const CLOSE: Self = Self("M4 4l8 8m0-8l-8 8");
    pub const SEARCH: Self = Self("M7 2.2a4.8 4.8 0 1 0 0 9.6a4.8 4.8 0 1 0 0-9.6M10.5 10.5L14 14");
    pub const TAG: Self = Self("M2 2h5.6L14 8.4 8.4 14 2 7.6zM5.2 5.2h.1");
    pub const LOCK: Self = Self("M3.5 7h9v7h-9zM5.5 7V4.7a2.5 2.5 0 0 1 5 0V7");
    pub const DOTS: Self = Self("M3.5 8h.1M8 8h.1m4.4 0h.1");
    pub const GRID: Self = Self("M2 2h5v5H2zM9.5 2H14v5H9.5zM2 9.5h5V14H2zM9.5 9.5H14V14H9.5z");
    pub const LIST: Self = Self("M5.5 4H14M5.5 8H14m-8.5 4H14M2.3 4h.1m-.1 4h.1m-.1 4h.1");
    pub const PLUG: Self = Self("M6 1.8V5m4-3.2V5M3.7 5h8.6v2.5a4.3 4 0 0 1-8.6 0zM8 11.5v2.7");
    pub const FLOW: Self = Self("M1.8 8H6c2 0 1.5-4 4-4h4M6 8c2 0 1.5 4 4 4h4");
    pub const BOOK: Self = Self("M3.2 1.8h9.6v12.4H3.2zM5.8 5h4.4M5.8 8h4.4m-4.4 3h2");
    pub const STACK: Self = Self("M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3");
    pub const SERVER: Self = Self("M2 2.5h12V7H2zM2 9h12v4.5H2zM4.7 4.8h.1m-.1 6.5h.1");
    pub const BELL: Self = Self("M2.5 12h11L12 9.5V6a4 4 0 0 0-8 0v3.5zM6.7 14.2h2.6");
    pub const DOWNLOAD: Self = Self("M8 2v8M4.7 7L8 10.3 11.3 7M2.5 13.5h11");
    pub const FILE: Self = Self("M3.2 1.8h6l3.6 3.6v8.8H3.2zM9 1.8v3.8h3.8");
    pub const ZOOM_IN: Self = Self("M7 2.2a4.8 4.8 0 1 0 0 9.6a4.8 4.8 0 1 0 0-9.6M10.5 10.5L14 14M5 7h4M7 5v4");
    pub const ZOOM_OUT: Self = Self("M7 2.2a4.8 4.8 0 1 0 0 9.6a4.8 4.8 0 1 0 0-9.6M10.5 10.5L14 14M5 7h4");
    pub const ROTATE: Self = Self("M2.5 8.5A5.5 5.5 0 1 0 3.6 4.7M3 1.8v3.4h3.4");
    pub const FIT: Self = Self("M2 6V2h4m4 0h4v4m0 4v4h-4m-4 0H2v-4");
    pub const LEAVE: Self = Self("M6.5 2.5H2.5v11h4M6.5 8H14m-3-3l3 3-3 3");
}

#[component]
pub fn Glyph(#[prop(into)] icon: Live<Icon>) -> AnyView {
    let path = icon.pick(|icon| icon.0.to_owned());
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }.into_any()
}

//! Every status is an icon, a word and a colour. What is healthy is grey, so that colour means "look here".

use leptos::prelude::*;
use seawall_api::{FlowHealth, Level, State, VendorHealth};

use super::icon::{Glyph, Icon};
use crate::reactive::{Live, memo};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Calm,
    Progress,
    Good,
    Warn,
    Bad,
    Person,
}

impl Tone {
    /// `base` with the class that sets the CSS variable `--tone`.
    pub fn class(self, base: &str) -> String {
        let tone = match self {
            Self::Calm => "calm",
            Self::Progress => "progress",
            Self::Good => "good",
            Self::Warn => "warn",
            Self::Bad => "bad",
            Self::Person => "person",
        };
        format!("{base} {tone}")
    }

    pub fn only_if(self, notable: bool) -> Self {
        if notable { self } else { Self::Calm }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Status {
    pub tone: Tone,
    pub icon: Icon,
    pub word: &'static str,
}

impl Status {
    pub const SCHEDULED: Self = Self::new(Tone::Calm, Icon::CALENDAR, "Scheduled");
    pub const EXPIRED: Self = Self::new(Tone::Warn, Icon::HOURGLASS, "Expired");

    pub const fn new(tone: Tone, icon: Icon, word: &'static str) -> Self {
        Self { tone, icon, word }
    }

    pub fn of_state(state: State) -> Self {
        match state {
            State::Queued => Self::new(Tone::Calm, Icon::CLOCK, "Queued"),
            State::Calling => Self::new(Tone::Progress, Icon::OUT, "Calling"),
            State::Retrying => Self::new(Tone::Warn, Icon::RETRY, "Retrying"),
            State::Waiting => Self::new(Tone::Progress, Icon::HOURGLASS, "Waiting"),
            State::Review => Self::new(Tone::Person, Icon::PERSON, "In review"),
            State::Succeeded => Self::new(Tone::Good, Icon::CHECK, "Succeeded"),
            State::Failed => Self::new(Tone::Bad, Icon::CROSS, "Failed"),
            State::Cancelled => Self::new(Tone::Calm, Icon::BARRED, "Cancelled"),
        }
    }

    pub fn of_flow(health: FlowHealth) -> Self {
        match health {
            FlowHealth::Down => Self::new(Tone::Bad, Icon::STOP, "Down"),
            FlowHealth::Failing => Self::new(Tone::Bad, Icon::CROSS, "Failing"),
            FlowHealth::BackedUp => Self::new(Tone::Warn, Icon::CLOCK, "Backed up"),
            FlowHealth::Degraded => Self::new(Tone::Warn, Icon::WARNING, "Degraded"),
            FlowHealth::Ok => Self::new(Tone::Calm, Icon::CHECK, "OK"),
        }
    }

    pub fn of_vendor(health: VendorHealth) -> Self {
        match health {
            VendorHealth::Stopped => Self::new(Tone::Bad, Icon::STOP, "Stopped"),
            VendorHealth::Failing => Self::new(Tone::Bad, Icon::CROSS, "Failing"),
            VendorHealth::Testing => Self::new(Tone::Warn, Icon::FLASK, "Testing"),
            VendorHealth::Degraded => Self::new(Tone::Warn, Icon::WARNING, "Degraded"),
            VendorHealth::BackedUp => Self::new(Tone::Warn, Icon::CLOCK, "Backed up"),
            VendorHealth::Paused => Self::new(Tone::Warn, Icon::PAUSE, "Paused"),
            VendorHealth::Healthy => Self::new(Tone::Calm, Icon::CHECK, "Healthy"),
            VendorHealth::Untested => Self::new(Tone::Calm, Icon::QUESTION, "Untested"),
            VendorHealth::Retired => Self::new(Tone::Calm, Icon::BARRED, "Retired"),
        }
    }

    pub fn of_level(level: Level) -> Self {
        match level {
            Level::Ok => Self::new(Tone::Calm, Icon::CHECK, "All well"),
            Level::Degraded => Self::new(Tone::Warn, Icon::WARNING, "Degraded"),
            Level::NeedsPerson => Self::new(Tone::Person, Icon::PERSON, "Needs a person"),
            Level::Down => Self::new(Tone::Bad, Icon::STOP, "Down"),
        }
    }
}

#[component]
pub fn Badge(#[prop(into)] status: Live<Status>) -> AnyView {
    view! {
        <span class=status.pick(|status| status.tone.class("badge"))>
            <Glyph icon=status.pick(|status| status.icon) />
            {status.pick(|status| status.word.to_owned())}
        </span>
    }
    .into_any()
}

/// A boxed message. `look` is `notice`, or `headline` for the one that opens a page.
#[component]
pub fn Notice(
    #[prop(into)] status: Live<Status>,
    #[prop(default = "notice")] look: &'static str,
    /// In place of the status's own.
    #[prop(optional)]
    word: Option<Live<String>>,
    children: Children,
) -> AnyView {
    let word = word.unwrap_or_else(|| status.pick(|status| status.word.to_owned()));
    view! {
        <div class=memo(move || status.get().tone.class(look))>
            <Glyph icon=status.pick(|status| status.icon) />
            <div class="notice-body">
                <strong class="notice-word">{word}</strong>
                {children()}
            </div>
        </div>
    }
    .into_any()
}

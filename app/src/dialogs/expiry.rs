//! How long an override lasts.

use leptos::prelude::*;
use seawall_api::{Override, Time};

use crate::components::fields::{Options, Select};
use crate::data::clock;

const CHOICES: [(&str, &str); 6] = [
    ("", "Until someone undoes it"),
    ("15", "For 15 minutes"),
    ("60", "For 1 hour"),
    ("240", "For 4 hours"),
    ("1440", "For 1 day"),
    ("10080", "For 1 week"),
];

#[derive(Clone, Copy, Default)]
pub struct Expiry {
    minutes: RwSignal<String>,
}

impl Expiry {
    pub fn until(self) -> Option<Time> {
        let minutes: i64 = self.minutes.read().parse().ok()?;
        Some(Time(clock::now_untracked().0 + minutes * 60_000))
    }

    /// Whether what is chosen would end before an earlier override does.
    pub fn ends_before(self, earlier: &Override) -> bool {
        self.until().is_some_and(|until| earlier.until.is_none_or(|end| until < end))
    }

    pub fn view(self) -> AnyView {
        let options: Options = CHOICES.map(|(minutes, label)| (minutes.to_owned(), label.to_owned())).into();
        let change = move |minutes: String| self.minutes.set(minutes);
        view! { <Select label="How long" options=options value=self.minutes change=change /> }.into_any()
    }
}

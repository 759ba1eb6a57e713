//! How large a document is shown, and which way up. Panning is the stage's own scrolling, so touch and wheel work too.

use leptos::html::Div;
use leptos::prelude::*;

/// Times the size at which the whole document fits.
const ZOOMS: [f64; 6] = [1.0, 1.5, 2.0, 3.0, 5.0, 8.0];

#[derive(Clone, Copy)]
pub struct Pose {
    pub stage: NodeRef<Div>,
    /// A picture's width over its height. A PDF has none, and fills the stage.
    pub ratio: RwSignal<Option<f64>>,
    /// The place in `ZOOMS`, and the quarter turns to the left.
    steps: RwSignal<(u8, u8)>,
    /// The point to which the next frame scrolls. Until then the stage's own scrolling is out of date.
    next_middle: StoredValue<Option<(f64, f64)>>,
}

impl Pose {
    pub fn new() -> Self {
        Self {
            stage: NodeRef::new(),
            ratio: RwSignal::default(),
            steps: RwSignal::default(),
            next_middle: StoredValue::default(),
        }
    }

    pub fn zoom(self) -> f64 {
        ZOOMS[usize::from(self.steps.get().0)]
    }

    pub fn is_zoomed(self) -> bool {
        self.steps.get().0 > 0
    }

    pub fn class(self) -> String {
        let kind = if self.ratio.get().is_some() { "picture" } else { "pages" };
        let zoomed = if self.is_zoomed() { "zoomed" } else { "" };
        format!("sheet {kind} {zoomed} turn-{}", self.steps.get().1)
    }

    pub fn zoom_by(self, steps: i8) {
        let (zoom, turns) = self.steps.get_untracked();
        self.set((zoom.saturating_add_signed(steps).min(ZOOMS.len() as u8 - 1), turns));
    }

    pub fn turn(self) {
        let (zoom, turns) = self.steps.get_untracked();
        self.set((zoom, (turns + 1) % 4));
    }

    pub fn pan(self, right: f64, down: f64) {
        self.stage.get_untracked().inspect(|stage| stage.scroll_by_with_x_and_y(right, down));
    }

    /// What was in the middle of the stage stays there.
    fn set(self, steps: (u8, u8)) {
        let Some(stage) = self.stage.get_untracked() else { return };
        let middle = |start: i32, seen: i32, all: i32| (f64::from(start) + f64::from(seen) / 2.0) / f64::from(all);
        let x = middle(stage.scroll_left(), stage.client_width(), stage.scroll_width());
        let y = middle(stage.scroll_top(), stage.client_height(), stage.scroll_height());
        let (x, y) = self.next_middle.get_value().unwrap_or((x, y));
        let middle = if steps.1 == self.steps.get_untracked().1 { (x, y) } else { (y, 1.0 - x) };
        self.steps.set(steps);
        self.next_middle.set_value(Some(middle));
        request_animation_frame(move || {
            let Some((x, y)) = self.next_middle.try_update_value(Option::take).flatten() else { return };
            let start = |middle: f64, seen: i32, all: i32| middle * f64::from(all) - f64::from(seen) / 2.0;
            stage.scroll_to_with_x_and_y(
                start(x, stage.client_width(), stage.scroll_width()),
                start(y, stage.client_height(), stage.scroll_height()),
            );
        });
    }
}

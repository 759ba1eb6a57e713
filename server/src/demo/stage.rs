//! How the simulated world behaves at this moment. Once a visitor has changed anything, the script changes nothing.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use seawall_api::{Demo, DemoVendor};

use super::cast::{CAST, Mode};

#[derive(Clone, Copy)]
pub enum Change {
    Mode(&'static str, Mode),
    Rush(bool),
}

pub struct Stage(Mutex<Scene>);

struct Scene {
    modes: HashMap<&'static str, Mode>,
    /// How many requests each member has had.
    requests: HashMap<String, u64>,
    rush: bool,
    scripted: bool,
}

impl Scene {
    fn apply(&mut self, change: Change) {
        match change {
            Change::Mode(name, mode) => drop(self.modes.insert(name, mode)),
            Change::Rush(rush) => self.rush = rush,
        }
    }
}

impl Stage {
    pub fn new() -> Self {
        let modes = CAST.iter().map(|member| (member.name, Mode::Healthy)).collect();
        Self(Mutex::new(Scene { modes, requests: HashMap::new(), rush: false, scripted: true }))
    }

    fn scene(&self) -> MutexGuard<'_, Scene> {
        self.0.lock().expect("nothing panics under this lock")
    }

    pub fn change_by_visitor(&self, change: Change) {
        let mut scene = self.scene();
        scene.scripted = false;
        scene.apply(change);
    }

    /// False if a visitor has taken over.
    pub fn change_by_script(&self, change: Change) -> bool {
        let mut scene = self.scene();
        if scene.scripted {
            scene.apply(change);
        }
        scene.scripted
    }

    pub fn mode(&self, name: &str) -> Option<Mode> {
        self.scene().modes.get(name).copied()
    }

    /// Returns the request's number at that member.
    pub fn count_request(&self, name: &str) -> u64 {
        *self.scene().requests.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(1)
    }

    pub fn is_rush(&self) -> bool {
        self.scene().rush
    }

    pub fn passes_forgeries(&self) -> bool {
        self.scene().modes.values().any(|mode| *mode == Mode::PassesBad)
    }

    pub fn is_calm(&self) -> bool {
        let scene = self.scene();
        !scene.rush && scene.modes.values().all(|mode| *mode == Mode::Healthy)
    }

    pub fn describe(&self) -> Demo {
        let scene = self.scene();
        let vendors = CAST.iter().map(|member| DemoVendor {
            name: member.name.into(),
            description: member.description.into(),
            mode: scene.modes[member.name].describe().id,
            modes: member.modes.iter().map(|mode| mode.describe()).collect(),
        });
        Demo { vendors: vendors.collect(), scripted: scene.scripted, rush: scene.rush }
    }
}

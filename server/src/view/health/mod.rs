//! The judgement of `policy::health` in plain words. Nothing here decides how anything stands.

mod attention;
mod headline;
mod reasons;
mod sentences;

use seawall_policy::Ms;
use seawall_policy::health::Health;
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;

pub(super) use self::sentences::stopped;
use crate::store::damage::Damage;
use crate::store::health::Situation;

#[derive(Clone, Copy)]
pub struct Judged<'a> {
    pub settings: &'a Settings,
    pub shared: &'a Shared,
    pub health: &'a Health,
    pub now: Ms,
    damaged: (u64, &'a [Damage]),
}

impl<'a> Judged<'a> {
    pub fn new(settings: &'a Settings, situation: &'a Situation, health: &'a Health) -> Self {
        let Situation { shared, facts, first_damaged } = situation;
        Self { settings, shared, health, now: facts.now, damaged: (facts.damaged_rows, first_damaged) }
    }
}

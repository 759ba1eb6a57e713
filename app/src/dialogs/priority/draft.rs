//! An order and shares that are being chosen, and the choices that the dialog offers ready-made.

use seawall_api::{Flow, Overview, RemedyAction, Split, VendorHealth, first_without_share};

/// Enough to judge a vendor by, and little enough to risk.
const TRIAL_PERCENT: u32 = 10;

/// The vendors in order, each with its share as it was typed.
#[derive(Clone, PartialEq)]
pub struct Draft(pub Vec<(String, String)>);

impl Draft {
    pub fn in_force(flow: &Flow) -> Self {
        let share = |vendor: &String| flow.split.get(vendor).map(u32::to_string).unwrap_or_default();
        Self(flow.vendors.iter().map(|vendor| (vendor.clone(), share(vendor))).collect())
    }

    /// Takes new work away from vendors in trouble, and leaves the others their shares. With no trouble and no shares,
    /// it puts the next vendor first.
    pub fn proposed(flow: &Flow, overview: &Overview) -> Self {
        let mut draft = Self::in_force(flow);
        let is_bad = |vendor: &str| is_in_trouble(overview, vendor);
        let is_good = |vendor: &&String| !is_bad(vendor) && is_usable(overview, vendor);
        let good = Vec::from_iter(flow.vendors.iter().filter(is_good));
        if good.is_empty() {
            return draft;
        }
        draft.0.iter_mut().filter(|(vendor, _)| is_bad(vendor)).for_each(|(_, share)| share.clear());
        let main = draft.main();
        if flow.split.is_empty() || is_bad(&main) {
            let others = || good.iter().filter(|vendor| ***vendor != main);
            if let Some(next) = others().find(|vendor| !flow.split.contains_key(**vendor)).or(others().next()) {
                draft.give_rest_to(next);
            }
        }
        draft
    }

    /// Each with its label.
    pub fn choices(flow: &Flow) -> Vec<(String, Self)> {
        let now = Self::in_force(flow);
        let mut choices = vec![("As it is now".to_owned(), now.clone())];
        for (place, vendor) in flow.vendors.iter().enumerate() {
            let (mut all, mut trial) = (now.clone(), now.clone());
            all.0.iter_mut().for_each(|(_, share)| share.clear());
            all.give_rest_to(vendor);
            trial.0[place].1 = TRIAL_PERCENT.to_string();
            choices.extend((all != now).then(|| (format!("All to {vendor}"), all)));
            let is_new = *vendor != now.main() && trial != now && trial.split().is_ok();
            choices.extend(is_new.then(|| (format!("{TRIAL_PERCENT}% to {vendor}"), trial)));
        }
        choices
    }

    fn give_rest_to(&mut self, vendor: &str) {
        self.0.retain(|(other, _)| other != vendor);
        self.0.insert(0, (vendor.to_owned(), String::new()));
    }

    pub fn order(&self) -> Vec<String> {
        self.0.iter().map(|(vendor, _)| vendor.clone()).collect()
    }

    /// The vendor that gets what the shares leave.
    pub fn main(&self) -> String {
        let order = self.0.iter().map(|(vendor, _)| vendor.as_str());
        self.split().ok().and_then(|split| first_without_share(order, &split)).unwrap_or_default().to_owned()
    }

    /// Or what is wrong with the shares.
    pub fn split(&self) -> Result<Split, String> {
        let mut split = Split::new();
        for (vendor, typed) in self.0.iter().filter(|(_, typed)| !typed.trim().is_empty()) {
            let percent = typed.trim().trim_end_matches('%').parse::<u16>();
            let percent =
                percent.map_err(|_| format!("The share of {vendor} must be a whole number from 0 to 100."))?;
            split.insert(vendor.clone(), percent.into());
        }
        match split.values().sum::<u32>() {
            total @ 101.. => Err(format!("The shares add up to {total}%, and 100% is the most.")),
            _ => Ok(split),
        }
    }
}

/// It does not work, or the overview advises switching away from it.
pub fn is_in_trouble(overview: &Overview, vendor: &str) -> bool {
    let mut items = overview.attention.iter().filter(|item| item.vendor.as_deref() == Some(vendor));
    matches!(health(overview, vendor), Some(VendorHealth::Stopped | VendorHealth::Failing))
        || items.any(|item| item.remedies.iter().any(|remedy| remedy.action == RemedyAction::SwitchPriority))
}

pub fn is_usable(overview: &Overview, vendor: &str) -> bool {
    !matches!(health(overview, vendor), Some(VendorHealth::Stopped | VendorHealth::Paused))
}

fn health(overview: &Overview, name: &str) -> Option<VendorHealth> {
    overview.vendors.iter().find(|vendor| vendor.name == name).map(|vendor| vendor.health)
}

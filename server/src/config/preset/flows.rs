//! The flows that `init` writes: one for each job, so that the presets that do it fail over to each other.
//!
//! Stripe and Toss do different jobs. One charges a saved card, and the other confirms a payment that began at Toss.

use super::Preset;

const ALIMTALK: &str = include_str!("../../../../examples/flows/alimtalk.toml");
const SMS: &str = include_str!("../../../../examples/flows/sms.toml");
const ALIMTALK_THEN_SMS: &str = include_str!("../../../../examples/flows/alimtalk-then-sms.toml");

/// Each flow's text. Its vendors are in the order given, except that SMS is always AlimTalk's fallback.
pub fn flows_for(presets: &[&Preset]) -> Vec<String> {
    let has_both = [ALIMTALK, SMS].iter().all(|flow| presets.iter().any(|preset| preset.flow == *flow));
    let mut flows: Vec<(&str, Vec<&Preset>)> = Vec::new();
    for &preset in presets {
        let flow = if has_both && [ALIMTALK, SMS].contains(&preset.flow) { ALIMTALK_THEN_SMS } else { preset.flow };
        match flows.iter_mut().find(|(same, _)| *same == flow) {
            Some((_, vendors)) => vendors.push(preset),
            None => flows.push((flow, vec![preset])),
        }
    }
    flows.into_iter().map(|(flow, vendors)| listing(flow, vendors)).collect()
}

fn listing(flow: &str, mut vendors: Vec<&Preset>) -> String {
    vendors.sort_by_key(|vendor| vendor.flow == SMS);
    let names: Vec<&str> = vendors.iter().map(|vendor| vendor.name).collect();
    let listed = flow.lines().find(|line| line.starts_with("vendors = ")).expect("a flow lists its vendors");
    flow.replace(listed, &format!("vendors = {names:?}  # in priority order"))
}

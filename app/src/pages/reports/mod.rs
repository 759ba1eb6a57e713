//! The lead's pages, and the parts of other pages that show a range of time.

mod alerts;
pub mod comparison;
pub mod former_vendor;
pub mod history;
mod history_rows;
pub mod parts;
pub mod range;
mod sla;
pub mod spot_checks;
pub mod wrong;

use super::{NavItem, Page};
use crate::components::icon::Icon;

pub const PAGES: &[Page] = &[
    Page::listed("/sla", sla::page, NavItem::new("SLA", Icon::CLOCK)),
    Page::listed("/alerts", alerts::page, NavItem { count: Some(alerts::count), ..NavItem::new("Alerts", Icon::BELL) }),
];

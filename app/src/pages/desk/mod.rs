//! The support desk's pages.

mod accounts;
mod jobs;
mod password;
pub mod queue;
pub mod reviews;
pub mod selection;
mod skips;

use seawall_api::Role;

use super::{NavItem, Page};
use crate::components::icon::Icon;

pub const PAGES: &[Page] = &[
    Page::listed("/bulk", jobs::page, NavItem { role: Role::Operator, ..NavItem::new("Bulk jobs", Icon::STACK) }),
    Page::listed("/admin", accounts::page, NavItem { role: Role::Admin, ..NavItem::new("Admin", Icon::LOCK) }),
    Page::unlisted("/password", password::page),
];

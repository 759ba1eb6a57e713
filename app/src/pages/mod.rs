//! One module for each address, and the table from which the routes and the navigation are made.

mod audit;
pub mod desk;
mod flow;
mod line;
pub mod not_found;
mod overview;
mod process;
mod processes;
mod reports;
mod shared;
pub mod sign_in;
mod stuck;
mod system;
mod vendor;
mod vendor_shares;
mod vendors;

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use seawall_api::Role;

use crate::components::icon::Icon;
use crate::reactive::{Live, memo};

pub struct Page {
    /// The first part of its path, such as `/vendors`.
    pub path: &'static str,
    /// Whether a second part names one thing. The page reads it with [`named`].
    pub takes_name: bool,
    pub view: fn() -> AnyView,
    pub nav: Option<NavItem>,
}

#[derive(Clone, Copy)]
pub struct NavItem {
    pub label: &'static str,
    pub icon: Icon,
    /// The least role that is offered the page.
    pub role: Role,
    /// A number that asks for attention, shown unless it is zero.
    pub count: Option<fn() -> Live<u64>>,
}

impl NavItem {
    pub const fn new(label: &'static str, icon: Icon) -> Self {
        Self { label, icon, role: Role::Viewer, count: None }
    }
}

impl Page {
    pub const fn listed(path: &'static str, view: fn() -> AnyView, nav: NavItem) -> Self {
        Self { path, takes_name: false, view, nav: Some(nav) }
    }

    pub const fn unlisted(path: &'static str, view: fn() -> AnyView) -> Self {
        Self { path, takes_name: false, view, nav: None }
    }

    pub const fn detail(path: &'static str, view: fn() -> AnyView) -> Self {
        Self { path, takes_name: true, view, nav: None }
    }
}

const PAGES: &[Page] = &[
    Page::listed("/", overview::page, NavItem { count: Some(overview::count), ..NavItem::new("Overview", Icon::GRID) }),
    Page::listed("/stuck", stuck::page, NavItem { count: Some(stuck::count), ..NavItem::new("Stuck", Icon::WARNING) }),
    Page::listed(
        "/reviews",
        desk::reviews::page,
        NavItem { count: Some(desk::reviews::count), ..NavItem::new("Reviews", Icon::PERSON) },
    ),
    Page::listed("/processes", processes::page, NavItem::new("Processes", Icon::LIST)),
    Page::detail("/processes", process::page),
    Page::unlisted("/line", line::page),
    Page::listed("/vendors", vendors::page, NavItem::new("Vendors", Icon::PLUG)),
    Page::detail("/vendors", vendor::page),
    Page::detail("/flows", flow::page),
];
const AUDIT: &[Page] = &[Page::listed("/audit", audit::page, NavItem::new("Audit log", Icon::BOOK))];
const SYSTEM: &[Page] =
    &[Page::listed("/system", system::page, NavItem { role: Role::Admin, ..NavItem::new("System", Icon::SERVER) })];

/// In the order of the navigation.
pub fn all() -> impl Iterator<Item = &'static Page> {
    [PAGES, reports::PAGES, AUDIT, desk::PAGES, SYSTEM].into_iter().flatten()
}

pub const NAME_PARAMETER: &str = "name";

/// The name or id in the page's path.
fn named() -> Live<String> {
    let parts = use_params_map();
    memo(move || parts.read().get(NAME_PARAMETER).unwrap_or_default())
}

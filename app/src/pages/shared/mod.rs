//! Sections that several pages show. They open dialogs, which a component may not.

pub mod attention;
pub mod health_table;

//! The building blocks that pages share.

pub mod button;
pub mod chart;
pub mod confirm_button;
pub mod copy;
pub mod dialog;
pub mod fields;
pub mod filters;
pub mod flow;
pub mod form;
pub mod hold;
pub mod icon;
pub mod layout;
pub mod list;
pub mod process_columns;
pub mod readable;
pub mod sending;
pub mod shortcuts;
pub mod states;
pub mod status;
pub mod table;
pub mod text;
mod time_filter;
pub mod toast;
pub mod vendor;
pub mod verdict;
pub mod viewer;

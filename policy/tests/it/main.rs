//! The real decision code over an in-memory store and a clock that the tests own.

mod layout;
mod rules;
mod simulation;
mod support;

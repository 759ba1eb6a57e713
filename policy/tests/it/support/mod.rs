//! Stand-ins for the server's store and batch loop. They decide nothing.

pub mod next;
pub mod node;
pub mod store;

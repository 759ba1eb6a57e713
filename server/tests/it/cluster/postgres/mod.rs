//! What only PostgreSQL has.

mod clients;
mod configs;
mod connecting;
mod copying;
mod files;
mod hosts;
mod plans;
mod pooler;
mod restoring;
mod sharing;
mod takeover;
mod tls;
mod tokens;
mod upgrading;

use super::server::Server;
use crate::engine::{Setup, World};
use crate::harness::{Folder, TestApp, TestDatabase};

/// `world.app` is one node, and `other` is its equal.
struct Pair {
    world: World,
    other: TestApp,
    _server: Option<Server>,
}

impl Pair {
    async fn start(setup: Setup<'_>) -> Self {
        let server = if TestDatabase::is_postgres_run() { None } else { Some(Server::running().await) };
        let world = world_on(server.as_ref().map_or_else(TestDatabase::of_this_run, Server::new_database), setup).await;
        Self { other: world.app.another_node().await, world, _server: server }
    }

    /// They take turns.
    fn node(&self, turn: usize) -> &TestApp {
        [&self.world.app, &self.other][turn % 2]
    }
}

async fn world_on(database: TestDatabase, setup: Setup<'_>) -> World {
    setup.start_in(|config| Folder::on(database, config)).await
}

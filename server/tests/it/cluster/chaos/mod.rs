//! Real binaries under load while everything around them fails. docs/internals/chaos.md describes the run and its variables.

mod documents;
mod faults;
mod load;
mod node;
mod outside;
mod verdict;

use std::sync::Arc;
use std::time::{Duration, Instant};

use seawall::store::Sql;
use seawall::store::access::keys;
use seawall_api::Role;

use super::server::Server;
use crate::harness::{Client, Folder, TestDatabase};
use faults::Stage;
use load::Load;
use outside::Outside;

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_repeated_or_out_of_order() {
    let seed = setting("SEAWALL_CHAOS_SEED", fastrand::u32(..).into());
    let (processes, kills) = (setting("SEAWALL_CHAOS_PROCESSES", 800), setting("SEAWALL_CHAOS_KILLS", 4));
    println!("SEAWALL_CHAOS_SEED={seed}");

    let server = if TestDatabase::is_postgres_run() { Some(Server::running().await) } else { None };
    let outside = Arc::new(Outside::new(seed));
    let first = Folder::on(server.as_ref().map_or(TestDatabase::Sqlite, Server::new_database), &outside.config());
    let others = if server.is_some() { setting("SEAWALL_CHAOS_NODES", 3) - 1 } else { 0 };
    let mut folders: Vec<Folder> = (0..others).map(|_| first.sibling()).collect();
    folders.push(first);
    let db = folders[0].db().await;
    let clients = async |name, role| {
        let (key, add) = keys::generate(role, Vec::new());
        add.by_command(&db, name).await.unwrap();
        Vec::from_iter(folders.iter().map(|folder| Client::new(&folder.url()).with_key(&key)))
    };
    let (apps, operators) = (clients("shop", Role::App).await, clients("clerk", Role::Operator).await);
    outside.open(folders.iter().map(Folder::url).collect());
    let load = Arc::new(Load::new(seed, processes, apps, folders.iter().map(Folder::address).collect()));
    let stage = Stage::start(folders, server, outside.clone()).await;

    let began = Instant::now();
    let run = async {
        let (faults, ()) = tokio::join!(stage.play(seed, kills, &load), load.clone().run());
        futures_util::future::join_all(operators.iter().map(verdict::await_calm)).await;
        faults
    };
    // Several times what a busy machine needs.
    let limit = Duration::from_secs(180 + kills as u64 * 5 + processes as u64 / 200);
    let faults = tokio::select! {
        faults = run => faults,
        never = outside.attend(&operators) => never,
        () = tokio::time::sleep(limit) => {
            let overview = operators[0].get("/overview").await.body;
            panic!("not finished after {limit:?}: {} acknowledged, {}", load.acknowledged(), overview["flows"])
        }
    };
    println!("{processes} processes on {} nodes in {:.0?}\nfaults: {faults:?}", operators.len(), began.elapsed());
    let configs = db
        .read()
        .await
        .unwrap()
        .fetch_one(Sql::new("SELECT count(*) FROM configs"))
        .await
        .unwrap()
        .get::<i64>(0)
        .unwrap();
    println!("configs in force, one after another: {configs}");
    assert!(configs > 1);
    verdict::judge(&load.ids(), &outside, &operators[0], &db).await;
}

use std::fs::Permissions;
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, anyhow};
use seawall_api::Role;

use crate::config::Config;
use crate::demo::World;
use crate::ids::random_bytes;
use crate::service::{self, Service};
use crate::store::access::password::checked_hash;
use crate::store::access::{AccessChange, keys};

const USER: &str = "admin";

#[derive(clap::Args)]
pub struct Args {
    /// Where to serve the dashboard; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let listener = service::listen(args.listen).map_err(|error| {
        anyhow!(
            "cannot listen on {}: {}. Choose another address, as in `seawall demo --listen 127.0.0.1:8090` or \
             `make demo LISTEN=127.0.0.1:8090`",
            args.listen,
            error.root_cause()
        )
    })?;
    // The folder holds secrets and sessions.
    let folder = tempfile::Builder::new()
        .prefix("seawall-demo-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
        .context("cannot create the demo's temporary folder")?;
    let mut world = World::prepare(folder.path(), listener.local_addr()?).await?;
    let service = Service::start(Config::load(&world.config)?, listener, Some(world.routes())).await?;

    let state = service.state();
    // One word, so that a double click selects it.
    let password = hex::encode(random_bytes::<10>());
    let password_hash = checked_hash(&password).await?;
    AccessChange::AddUser { role: Role::Admin, password_hash }.by_command(&state.db, USER).await?;
    let [(app_key, add_app), (viewer_key, add_viewer), (operator_key, add_operator)] =
        [Role::App, Role::Viewer, Role::Operator].map(|role| keys::generate(role, Vec::new()));
    add_app.by_command(&state.db, "demo-application").await?;
    add_viewer.by_command(&state.db, "demo-script").await?;
    add_operator.by_command(&state.db, "simulated-colleague").await?;
    println!(
        "\nThe Seawall demo is running, with simulated vendors, customers and a colleague.\n\n  \
         Address:  {}\n  User:     {USER}\n  Password: {password}\n\n  Config:   {}\n  API key:  {app_key}\n\n\
         Ctrl-C stops it and deletes its data.",
        state.config.public_url,
        world.config.display(),
    );
    world.begin(app_key, viewer_key, operator_key);
    service.run_until_signal().await
}

use super::ConfigFile;
use crate::config::Config;
use crate::service::{self, Service};
use crate::store::ServeLock;
use crate::store::access::users;

pub async fn run(file: &ConfigFile) -> anyhow::Result<()> {
    let config = Config::load(&file.path)?;
    // A second server with the same config would otherwise be told only that its port is taken.
    let listener = service::listen(config.listen).or_else(|error| ServeLock::take(&config.database).and(Err(error)))?;
    let service = Service::start(config, listener, None).await?;
    let state = service.state();
    println!("listening on http://{}", state.config.listen);
    for warning in &state.node.own_config().warnings {
        tracing::warn!("{}", warning.text);
    }
    if state.config.oidc.is_none() && users::list(&mut state.db.read().await?).await?.is_empty() {
        tracing::warn!("nobody can sign in yet; add the first user with `seawall user add NAME --role admin`");
    }
    service.run_until_signal().await
}

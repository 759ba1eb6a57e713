//! The world around `seawall demo`: vendors, an application, a colleague and a script of mishaps.
//! All of it reaches the service over HTTP, as the real ones would, so the service runs no demo code of its own.

mod api;
mod application;
mod cast;
mod cinema;
mod colleague;
mod config;
mod documents;
mod routes;
mod script;
mod simulator;
mod specimens;
mod stage;
mod traffic;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::task::JoinSet;

use self::api::Api;
use self::application::Application;
use self::documents::Documents;
use self::stage::Stage;
use crate::http::AppState;
use crate::vendor;

/// Well over the second for which a full queue holds a submit.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);

/// Stops when dropped.
pub struct World {
    stage: Arc<Stage>,
    client: reqwest::Client,
    seawall_url: String,
    pub config: PathBuf,
    tasks: JoinSet<()>,
}

impl World {
    /// Starts the vendors, and writes in `folder` the config of a service that listens on `listen`.
    pub async fn prepare(folder: &Path, listen: SocketAddr) -> anyhow::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let simulator = listener.local_addr()?;
        let written = config::write(folder, listen, simulator)?;
        // The simulator's address selects the client that uses no proxy.
        let client = vendor::Client::new()?.route(&format!("http://{simulator}").parse()?).clone();
        let stage = Arc::new(Stage::new());
        let documents = Documents::new(stage.clone(), client.clone(), &written.public_url, written.callback_token);
        let mut tasks = JoinSet::new();
        tasks.spawn(simulator::serve(listener, stage.clone(), documents));
        Ok(Self { stage, client, seawall_url: written.public_url, config: written.path, tasks })
    }

    pub fn routes(&self) -> axum::Router<AppState> {
        routes::router(self.stage.clone())
    }

    /// Starts the traffic, the colleague and the script, once the service is up.
    pub fn begin(&mut self, app_key: String, viewer_key: String, operator_key: String) {
        let api = |key| Api { client: self.client.clone(), seawall_url: self.seawall_url.clone(), key };
        let application = Arc::new(Application { app: api(app_key), viewer: api(viewer_key) });
        self.tasks.spawn(colleague::run(api(operator_key)));
        self.tasks.spawn(traffic::run(application.clone(), self.stage.clone()));
        self.tasks.spawn(script::run(application, self.stage.clone()));
    }
}

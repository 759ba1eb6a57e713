//! A running Seawall: its parts, started and stopped in order.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::Level;
use tracing_subscriber::filter::{EnvFilter, LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use crate::config::Config;
use crate::engine::Engine;
use crate::http::snapshots::{Snapshots, feed_live_streams};
use crate::http::summaries::ShownFields;
use crate::http::wait::{Waiters, release_waiters};
use crate::http::{self, AppState, Auth, Services};
use crate::node::Node;
use crate::store::{Db, ServeLock, copy};
use crate::{alerts, mender};

/// Connections that the system holds for us during a burst; past it, a client waits a second to try again.
const LISTEN_BACKLOG: u32 = 4096;
/// An expired session is refused at once; this only frees its row.
const SESSION_SWEEP_EVERY: Duration = Duration::from_secs(3600);
const LEAVE_WITHIN: Duration = Duration::from_secs(2);

pub struct Service {
    state: AppState,
    http: JoinHandle<()>,
    engine: JoinHandle<anyhow::Result<()>>,
    alerts: JoinHandle<()>,
    hangup: Signal,
    terminate: Signal,
    interrupt: Signal,
    _lock: ServeLock,
}

impl Service {
    /// Requests are being answered when this returns. `demo`'s routes are served under `/api/v1`.
    pub async fn start(config: Config, listener: TcpListener, demo: Option<Router<AppState>>) -> anyhow::Result<Self> {
        start_logging();
        raise_open_file_limit();
        // Caught before any work is accepted, so that no signal cuts work short.
        let hangup = signal(SignalKind::hangup())?;
        let lock = ServeLock::take(&config.database)?;
        let db = Db::open(&config.database).await?;
        copy::ensure_not_moved(&db).await?;
        let auth = Auth::open(&db).await?;
        let node = Node::join(db.clone(), config, listener.local_addr()?).await?;
        let (terminate, interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let shutdown = CancellationToken::new();
        let (engine, engine_task) = Engine::start(db.clone(), node.clone()).await?;
        let alerts = alerts::start(db.clone(), node.clone(), shutdown.clone()).await?;
        tokio::spawn(
            shutdown.clone().run_until_cancelled_owned(alerts::watch_self(&db, node.clone(), engine.clone()).await?),
        );
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(node.clone().stay_present()));
        let state = AppState::new(Services {
            db,
            node,
            auth,
            engine,
            snapshots: Snapshots::default(),
            shown_fields: ShownFields::default(),
            waiters: Waiters::default(),
            demo: demo.is_some(),
            shutdown: shutdown.clone(),
        });
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(sweep_sessions(state.clone())));
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(feed_live_streams(state.clone())));
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(release_waiters(state.clone())));
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(state.db.clone().upkeep()));
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(state.engine.clone().keep_purging()));
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(state.engine.clone().watch_other_nodes()));
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(mender::run(state.db.clone())));
        let http = tokio::spawn(http::connections::serve(listener, http::router(state.clone(), demo), shutdown));
        Ok(Self { state, http, engine: engine_task, alerts, hangup, terminate, interrupt, _lock: lock })
    }

    pub fn state(&self) -> AppState {
        self.state.current()
    }

    /// Serves, and reloads at each SIGHUP, until SIGTERM or Ctrl-C. Then it finishes what is under way.
    pub async fn run_until_signal(self) -> anyhow::Result<()> {
        let Self { state, http, mut engine, alerts, mut hangup, mut terminate, mut interrupt, _lock } = self;
        let reload = async {
            while hangup.recv().await.is_some() {
                state.node.reload().await;
                state.engine.wake().await;
            }
        };
        let failure = tokio::select! {
            _ = terminate.recv() => None,
            _ = interrupt.recv() => None,
            () = reload => None,
            ended = &mut engine => Some(ended),
        };
        // Better to exit than to go on answering with no engine.
        if let Some(ended) = failure {
            state.engine.stop();
            state.shutdown.cancel();
            http.await?;
            _ = state.node.leave().await;
            return ended.context("the batch loop stopped")?.context("this node has stopped");
        }
        tracing::info!("stopping once the work under way is done; Ctrl-C stops at once");
        let stop = async {
            state.engine.drain();
            state.node.begin_to_stop();
            // Past its lease a call counts as unknown anyway, so a failed database is not waited for any longer.
            let drained =
                timeout(Duration::from_millis(state.node.longest_lease() as u64), state.engine.drained()).await;
            state.shutdown.cancel();
            http.await?;
            drained.context("the database did not take the last answers")?;
            state.engine.stop();
            engine.await??;
            alerts.await?;
            // The others would take it for silent, which does no harm.
            _ = timeout(LEAVE_WITHIN, state.node.leave()).await;
            state.db.close().await;
            Ok(())
        };
        tokio::select! {
            stopped = stop => stopped,
            _ = interrupt.recv() => anyhow::bail!("stopped without waiting for the work under way"),
        }
    }
}

pub fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket
        .bind(address)
        .and_then(|()| socket.listen(LISTEN_BACKLOG))
        .with_context(|| format!("cannot listen on {address}; stop what uses it, or choose another `listen` address"))
}

async fn sweep_sessions(state: AppState) {
    loop {
        if let Err(error) = state.auth.sessions.delete_expired().await {
            tracing::warn!(%error, "cannot delete expired sessions");
        }
        tokio::time::sleep(SESSION_SWEEP_EVERY).await;
    }
}

/// Text for a person at a terminal, JSON lines for a collector. A caller that has set up its own log keeps it.
fn start_logging() {
    let chosen = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    // Below warnings, libraries log addresses and headers, whatever `RUST_LOG` was meant to show.
    let permitted = Targets::new().with_default(Level::WARN).with_target("seawall", Level::TRACE);
    // Its warning about a malformed line of `.pgpass` quotes the line, password and all.
    let permitted = permitted.with_target("sqlx_postgres::options::pgpass", LevelFilter::OFF);
    let lines = fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = if std::io::stderr().is_terminal() { lines.boxed() } else { lines.json().flatten_event(true).boxed() };
    _ = tracing_subscriber::registry().with(lines).with(chosen).with(permitted).try_init();
}

/// The usual soft limit of 1,024 is less than a few vendors' pools.
pub fn raise_open_file_limit() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
}

//! The HTTP side: one file per resource, and what they share.
//!
//! A handler's arguments check the caller's role and read the request. It reads the store directly, but changes it only
//! through the engine. A new route is a handler with a `utoipa::path`, which is then listed in `resources`.

pub mod assets;
mod audit;
mod auth;
mod body;
mod callbacks;
mod change_request;
pub mod connections;
mod declined;
mod desk;
mod error;
mod files;
mod guard;
mod head_timer;
mod interventions;
mod metrics;
mod openapi;
mod overrides;
mod overview;
mod paging;
mod params;
mod processes;
mod proxy;
mod queue_wait;
mod reports;
mod session;
mod single_sign_on;
pub mod snapshots;
mod submit;
pub mod summaries;
mod system;
mod text;
mod trace;
mod upload;
pub mod wait;

use std::convert::Infallible;
use std::ops::Deref;
use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{from_fn_with_state, map_response_with_state};
use axum::routing::{any, get};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use auth::{Admin, App, AppOrOperator, AppOrViewer, Auth, Caller, Operator, Viewer};
pub use body::{Body, MAX_BODY_BYTES, RawBody};
use change_request::{AdminRequest, OperatorRequest};
pub use error::{ApiError, Result};
pub use params::Params;

use crate::config::Config;
use crate::engine::Engine;
use crate::node::Node;
use crate::store::Db;
use crate::store::audit::By;

/// A handler's has the config that was in force when its request came, and keeps it throughout. The router's and a
/// background task's grow old, so whoever has one of those asks for `current`.
#[derive(Clone)]
pub struct AppState {
    services: Arc<Services>,
    pub config: Arc<Config>,
}

pub struct Services {
    pub db: Db,
    pub node: Arc<Node>,
    pub auth: Auth,
    pub engine: Engine,
    pub snapshots: snapshots::Snapshots,
    pub shown_fields: summaries::ShownFields,
    pub waiters: wait::Waiters,
    /// Whether the demo's routes are served.
    pub demo: bool,
    /// Cancelled when the service closes its port. Live streams end on it.
    pub shutdown: CancellationToken,
}

impl AppState {
    pub fn new(services: Services) -> Self {
        Self { config: services.node.config(), services: Arc::new(services) }
    }

    pub fn current(&self) -> Self {
        Self { services: self.services.clone(), config: self.node.config() }
    }

    /// For a request that the config refuses. Another node may have put a new one in force a moment ago.
    async fn newer(&self) -> Option<Self> {
        let has_newer = self.db.has_other_nodes() && Box::pin(self.node.catch_up(self.config.number)).await.ok()?;
        has_newer.then(|| self.current())
    }

    /// The caller, with a reason that is checked and fit for the audit log.
    fn by(&self, caller: &Caller, reason: &str) -> Result<By> {
        Ok(By { actor: caller.name.to_string(), reason: self.config.blank(&text::reason(reason)?) })
    }
}

impl Deref for AppState {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.services
    }
}

impl FromRequestParts<Self> for AppState {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, state: &Self) -> Result<Self, Infallible> {
        Ok(state.current())
    }
}

/// Every address is served both under the path of `public_url` and without it.
pub fn router(state: AppState, demo: Option<Router<AppState>>) -> impl connections::Routes {
    let node = state.node.clone();
    ServiceExt::<Request>::map_request(routes(state, demo), move |request| {
        proxy::without_base_path(request, node.config().base_path())
    })
}

fn routes(state: AppState, demo: Option<Router<AppState>>) -> Router {
    let (resources, described) = resources().split_for_parts();
    let described = Arc::new(described);
    let document = move |state: AppState| {
        let described = (*described).clone();
        async move { axum::Json(openapi::document(described, &state.cookie().name, state.config.base_path())) }
    };
    let api = Router::new()
        .nest("/v1", resources.route("/openapi.json", get(document)).merge(demo.unwrap_or_default()))
        .fallback(unknown_path)
        .layer(from_fn_with_state(state.clone(), guard::api));
    let for_account = get(callbacks::for_account).post(callbacks::for_account).put(callbacks::for_account);
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics::get))
        .route("/cb/{token}", get(callbacks::for_call).post(callbacks::for_call).put(callbacks::for_call))
        .route("/cb/file/{token}", get(files::for_vendor))
        .route("/cb/vendor/{vendor}", for_account.clone())
        .route("/cb/vendor/{vendor}/{*secret}", for_account)
        .fallback(assets::serve)
        .layer(map_response_with_state(state.clone(), guard::page))
        .nest("/api", api)
        // Nesting leaves this one path out, and it is no page of the dashboard.
        .route("/api/", any(unknown_path))
        .with_state(state)
}

/// A handler's `utoipa::path` gives both its route and its description. Handlers that share a path stand together.
fn resources() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(session::sign_in, session::identity, session::sign_out))
        .routes(routes!(session::methods))
        .routes(routes!(single_sign_on::begin))
        .routes(routes!(single_sign_on::finish))
        .routes(routes!(submit::submit, processes::list))
        .routes(routes!(processes::get))
        .routes(routes!(processes::reveal))
        .routes(routes!(files::get))
        .routes(routes!(interventions::cancel))
        .routes(routes!(interventions::republish))
        .routes(routes!(interventions::retry))
        .routes(routes!(interventions::resolve))
        .routes(routes!(interventions::confirm))
        .routes(routes!(overrides::set_priority, overrides::restore_priority))
        .routes(routes!(overrides::pause))
        .routes(routes!(overrides::resume))
        .routes(routes!(overrides::set_pool, overrides::restore_pool))
        .routes(routes!(overview::get))
        .routes(routes!(overview::live))
        .routes(routes!(audit::list))
        .routes(routes!(system::get))
        .merge(desk::routes())
        .merge(reports::routes())
}

async fn ready(state: AppState) -> Result<&'static str> {
    if state.engine.draining().is_cancelled() {
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "stopping", "This node is stopping."));
    }
    if state.engine.is_committing() { Ok("ready\n") } else { Err(ApiError::database_down()) }
}

async fn unknown_path() -> ApiError {
    ApiError::not_found("There is nothing at this path. /api/v1/openapi.json lists what there is.")
}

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
mod queue_wait;
mod reports;
mod session;
pub mod snapshots;
mod submit;
pub mod summaries;
mod text;
mod trace;
mod upload;
pub mod wait;

use std::ops::Deref;
use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, State};
use axum::middleware::{from_fn_with_state, map_response_with_state};
use axum::routing::{any, get};
use tokio_util::sync::CancellationToken;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use auth::{Admin, App, AppOrOperator, AppOrViewer, Auth, Caller, Operator, Viewer};
pub use body::{Body, MAX_BODY_BYTES, RawBody};
use change_request::{AdminRequest, OperatorRequest};
pub use error::{ApiError, Result};
pub use params::Params;

use crate::config::Config;
use crate::engine::Engine;
use crate::store::Db;
use crate::store::audit::By;

/// One pointer, since axum clones it several times for each request.
#[derive(Clone, FromRequestParts)]
#[from_request(via(State))]
pub struct AppState(Arc<Services>);

pub struct Services {
    pub db: Db,
    pub config: Arc<Config>,
    pub auth: Auth,
    pub engine: Engine,
    pub snapshots: snapshots::Snapshots,
    pub shown_fields: summaries::ShownFields,
    pub waiters: wait::Waiters,
    /// Whether the demo's routes are served.
    pub demo: bool,
    /// Cancelled when the service begins to stop. Live streams end on it.
    pub shutdown: CancellationToken,
}

impl AppState {
    pub fn new(services: Services) -> Self {
        Self(Arc::new(services))
    }

    /// The caller, with a reason that is checked and fit for the audit log.
    fn by(&self, caller: &Caller, reason: &str) -> Result<By> {
        Ok(By { actor: caller.name.to_string(), reason: self.config.blank(&text::reason(reason)?) })
    }
}

impl Deref for AppState {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.0
    }
}

pub fn router(state: AppState, demo: Option<Router<AppState>>) -> Router {
    let (resources, described) = resources().split_for_parts();
    let document = axum::Json(openapi::document(described, &state.auth.cookie.name));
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
        .merge(desk::routes())
        .merge(reports::routes())
}

async fn ready(state: AppState) -> Result<&'static str> {
    if state.engine.is_committing() { Ok("ready\n") } else { Err(ApiError::database_down()) }
}

async fn unknown_path() -> ApiError {
    ApiError::not_found("There is nothing at this path. /api/v1/openapi.json lists what there is.")
}

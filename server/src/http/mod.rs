//! The HTTP side: one file per resource, and what they share.

pub mod assets;
mod audit;
mod auth;
mod body;
mod callbacks;
pub mod connections;
mod desk;
mod error;
mod guard;
mod head_timer;
mod interventions;
mod keyed;
mod metrics;
mod openapi;
mod overrides;
mod overview;
mod paging;
mod params;
mod processes;
mod queue_wait;
mod reports;
pub mod rows;
mod session;
pub mod snapshots;
mod submit;
mod text;
mod trace;

use std::ops::Deref;
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::middleware::{from_fn_with_state, map_response_with_state};
use axum::routing::{get, post, put};
use tokio_util::sync::CancellationToken;

pub use auth::{Admin, App, AppOrViewer, Auth, Caller, Operator, Viewer};
pub use body::{Body, MAX_BODY_BYTES, MAX_JSON_DEPTH, RawBody};
pub use error::ApiError;
pub use keyed::Keyed;
pub use params::Params;

use crate::config::Config;
use crate::engine::Engine;
use crate::store::Db;

/// One pointer, since axum clones it several times for each request.
#[derive(Clone)]
pub struct AppState(Arc<Shared>);

pub struct Shared {
    pub db: Db,
    pub config: Arc<Config>,
    pub auth: Auth,
    pub engine: Engine,
    pub snapshots: snapshots::Snapshots,
    pub shown_fields: rows::ShownFields,
    /// Whether the demo's routes are served.
    pub demo: bool,
    /// Cancelled when the service begins to stop. Live streams end on it.
    pub shutdown: CancellationToken,
}

impl AppState {
    pub fn new(shared: Shared) -> Self {
        Self(Arc::new(shared))
    }
}

impl Deref for AppState {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

pub fn router(state: AppState, demo: Option<Router<AppState>>) -> Router {
    let api = Router::new()
        .nest("/v1", resources().merge(demo.unwrap_or_default()))
        .fallback(unknown_path)
        .layer(from_fn_with_state(state.clone(), guard::api));
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics::get))
        .route("/cb/{token}", get(callbacks::for_call).post(callbacks::for_call).put(callbacks::for_call))
        .route(
            "/cb/vendor/{vendor}",
            get(callbacks::for_account).post(callbacks::for_account).put(callbacks::for_account),
        )
        .fallback(assets::serve)
        .layer(map_response_with_state(state.clone(), guard::page))
        .nest("/api", api)
        // Nesting leaves this one path out, and it is no page of the dashboard.
        .route("/api/", axum::routing::any(unknown_path))
        .with_state(state)
}

/// Each of these is also listed in `openapi`.
fn resources() -> Router<AppState> {
    Router::new()
        .route("/openapi.json", get(openapi::document))
        .route("/session", post(session::sign_in).get(session::identity).delete(session::sign_out))
        .route("/processes", post(submit::submit).get(processes::list))
        .route("/processes/{id}", get(processes::get))
        .route("/processes/{id}/reveal", post(processes::reveal))
        .route("/processes/{id}/cancel", post(interventions::cancel))
        .route("/processes/{id}/republish", post(interventions::republish))
        .route("/processes/{id}/retry", post(interventions::retry))
        .route("/processes/{id}/resolve", post(interventions::resolve))
        .route("/flows/{flow}/priority", put(overrides::set_priority).delete(overrides::restore_priority))
        .route("/vendors/{vendor}/pause", post(overrides::pause))
        .route("/vendors/{vendor}/resume", post(overrides::resume))
        .route("/vendors/{vendor}/pool", put(overrides::set_pool).delete(overrides::restore_pool))
        .route("/overview", get(overview::get))
        .route("/live", get(overview::live))
        .route("/audit", get(audit::list))
        .merge(desk::routes())
        .merge(reports::routes())
}

async fn ready(State(state): State<AppState>) -> Result<&'static str, ApiError> {
    if state.engine.is_committing() { Ok("ready\n") } else { Err(ApiError::database_down()) }
}

async fn unknown_path() -> ApiError {
    ApiError::not_found("There is nothing at this path. /api/v1/openapi.json lists what there is.")
}

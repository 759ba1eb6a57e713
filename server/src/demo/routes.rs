//! The routes behind the dashboard's demo panel.

use std::sync::Arc;

use axum::extract::Path;
use axum::routing::{get, put};
use axum::{Extension, Json, Router};
use seawall_api::{Demo, SetDemoMode, SetDemoRush};

use super::cast::CAST;
use super::stage::{Change, Stage};
use crate::http::{ApiError, AppState, Body, Operator, Result, Viewer};

pub fn router(stage: Arc<Stage>) -> Router<AppState> {
    Router::new()
        .route("/demo", get(describe))
        .route("/demo/vendors/{vendor}", put(set_mode))
        .route("/demo/rush", put(set_rush))
        .layer(Extension(stage))
}

async fn describe(_: Viewer, Extension(stage): Extension<Arc<Stage>>) -> Json<Demo> {
    Json(stage.describe())
}

async fn set_mode(
    _: Operator,
    Extension(stage): Extension<Arc<Stage>>,
    Path(vendor): Path<String>,
    Body(wanted): Body<SetDemoMode>,
) -> Result<Json<Demo>> {
    let Some(member) = CAST.iter().find(|member| member.name == vendor) else {
        let names = CAST.map(|member| member.name).join(", ");
        return Err(ApiError::not_found(format!("The demo has no vendor {vendor:?}. It has {names}.")));
    };
    let Some(&mode) = member.modes.iter().find(|mode| mode.describe().id == wanted.mode) else {
        let ids: Vec<_> = member.modes.iter().map(|mode| mode.describe().id).collect();
        return Err(ApiError::invalid(format!("{vendor} has no mode {:?}. It has {}.", wanted.mode, ids.join(", "))));
    };
    stage.change_by_visitor(Change::Mode(member.name, mode));
    Ok(Json(stage.describe()))
}

async fn set_rush(_: Operator, Extension(stage): Extension<Arc<Stage>>, Body(wanted): Body<SetDemoRush>) -> Json<Demo> {
    stage.change_by_visitor(Change::Rush(wanted.rush));
    Json(stage.describe())
}

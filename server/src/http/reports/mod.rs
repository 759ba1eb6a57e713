//! The lead's view: SLAs, vendors' history, exports and alerts.

mod alerts;
mod attempts;
mod exports;
mod sheet;
mod sla;
mod vendors;
mod wrong;

use axum::Router;
use axum::routing::{get, post};
use seawall_api::reports::{AlertMessage, Period, RangeQuery};
use seawall_policy::shared::Shared;
use utoipa::OpenApi;

use super::overrides::{flow_vendors, known_vendor};
use super::{ApiError, AppState};
use crate::store::reports::listings::{self, Listing};
use crate::store::{self, Tx};
use crate::view::reports::Calendar;

#[derive(OpenApi)]
#[openapi(
    paths(
        sla::get,
        vendors::report,
        vendors::compare,
        wrong::get,
        wrong::mark,
        wrong::unmark,
        exports::sla,
        attempts::export,
        exports::audit,
        alerts::list,
        alerts::test,
    ),
    components(schemas(AlertMessage, Period))
)]
pub(super) struct Routes;

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/sla", get(sla::get))
        .route("/vendors/{vendor}/report", get(vendors::report))
        .route("/flows/{flow}/vendors", get(vendors::compare))
        .route("/processes/{id}/wrong", get(wrong::get).post(wrong::mark).delete(wrong::unmark))
        .route("/sla.csv", get(exports::sla))
        .route("/vendors/{vendor}/attempts.csv", get(attempts::export))
        .route("/audit.csv", get(exports::audit))
        .route("/alerts", get(alerts::list))
        .route("/alerts/test", post(alerts::test))
}

/// One moment of the database, from which all of a report is read.
struct Reading {
    tx: Tx,
    shared: Shared,
    calendar: Calendar,
    listings: Vec<Listing>,
}

impl Reading {
    async fn begin(state: &AppState, range: &RangeQuery) -> Result<Self, ApiError> {
        let mut tx = state.db.read().await?;
        let shared = store::shared::load(&mut tx).await?;
        let calendar = Calendar::new(range, tx.now().await?).map_err(ApiError::invalid)?;
        let listings = listings::all(&mut tx).await?;
        Ok(Self { tx, shared, calendar, listings })
    }

    /// One that has left the config keeps its history.
    fn ensure_vendor(&self, state: &AppState, name: &str) -> Result<(), ApiError> {
        if self.shared.vendors.contains_key(name) { Ok(()) } else { known_vendor(state, name.to_owned()).map(drop) }
    }

    /// So does a flow.
    fn ensure_flow(&self, state: &AppState, name: &str) -> Result<(), ApiError> {
        let was_listed = self.listings.iter().any(|listing| listing.flow == name);
        if was_listed { Ok(()) } else { flow_vendors(state, name).map(drop) }
    }
}

//! The lead's view: SLAs, vendors' history, exports and alerts.

mod alerts;
mod attempts;
mod exports;
mod sheet;
mod sla;
mod vendors;
mod wrong;

use seawall_api::reports::RangeQuery;
use seawall_policy::shared::Shared;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::overrides::{flow_vendors, known_vendor};
use super::{ApiError, AppState, Result};
use crate::store::reports::listings::{self, Listing};
use crate::store::{self, Tx};
use crate::view::reports::Calendar;

pub(super) fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(sla::get))
        .routes(routes!(vendors::report))
        .routes(routes!(vendors::compare))
        .routes(routes!(wrong::get, wrong::mark, wrong::unmark))
        .routes(routes!(exports::sla))
        .routes(routes!(attempts::export))
        .routes(routes!(exports::audit))
        .routes(routes!(alerts::list))
        .routes(routes!(alerts::test))
}

/// One moment of the database, from which all of a report is read.
struct ReportReader {
    tx: Tx,
    shared: Shared,
    calendar: Calendar,
    listings: Vec<Listing>,
}

impl ReportReader {
    async fn begin(state: &AppState, range: &RangeQuery) -> Result<Self> {
        let mut tx = state.db.read().await?;
        let shared = store::shared::load(&mut tx).await?;
        let calendar = Calendar::new(range, tx.now().await?).map_err(ApiError::invalid)?;
        let listings = listings::all(&mut tx).await?;
        Ok(Self { tx, shared, calendar, listings })
    }

    /// One that has left the config keeps its history.
    fn ensure_vendor(&self, state: &AppState, name: &str) -> Result<()> {
        if self.shared.vendors.contains_key(name) { Ok(()) } else { known_vendor(state, name).map(drop) }
    }

    /// So does a flow.
    fn ensure_flow(&self, state: &AppState, name: &str) -> Result<()> {
        let was_listed = self.listings.iter().any(|listing| listing.flow == name);
        if was_listed { Ok(()) } else { flow_vendors(state, name).map(drop) }
    }
}

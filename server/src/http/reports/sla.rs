use std::collections::BTreeMap;

use axum::Json;
use seawall_api::reports::{FlowSla, SlaQuery, SlaReport};
use seawall_policy::health::LONG_BURN_WINDOW;

use super::ReportReader;
use crate::http::{AppState, Params, Result, Viewer};
use crate::store::reports::history;
use crate::store::rollups::Of;
use crate::view::reports::Calendar;
use crate::view::reports::sla::{self, FlowHistory};

/// How the processes accepted in a range fared against their SLA
#[utoipa::path(get, path = "/sla", operation_id = "sla", tag = "reports", params(SlaQuery),
    responses((status = 200, description = "The report, for one flow or for all", body = SlaReport)))]
pub async fn get(state: AppState, _: Viewer, Params(query): Params<SlaQuery>) -> Result<Json<SlaReport>> {
    let (calendar, flows) = read(&state, &query).await?;
    Ok(Json(sla::report(&calendar, flows)))
}

pub(super) async fn read(state: &AppState, query: &SlaQuery) -> Result<(Calendar, Vec<FlowSla>)> {
    let reader = ReportReader::begin(state, &query.range()).await?;
    query.flow.iter().try_for_each(|flow| reader.ensure_flow(state, flow))?;
    let ReportReader { mut tx, shared, calendar, listings } = reader;
    let (pending, now, configured) = (&shared.global.tallies, calendar.now, &state.config.settings.flows);
    // A flow that has left the config is held to its last target.
    let mut targets = BTreeMap::from_iter(listings.iter().map(|listing| (&listing.flow, listing.sla)));
    targets.extend(configured.iter().map(|(name, flow)| (name, flow.sla)));
    let mut flows = Vec::new();
    for (name, target) in targets.into_iter().filter(|(name, _)| query.flow.as_ref().is_none_or(|flow| flow == *name)) {
        let (of, last_hour) = (Of::Flow(name), history::covering(now - LONG_BURN_WINDOW..now + 1, now));
        let history = FlowHistory {
            steps: history::sums(&mut tx, pending, of, &calendar.steps).await?,
            last_hour: history::sum(&mut tx, pending, of, last_hour).await?,
            at_risk: history::sum(&mut tx, pending, of, sla::at_risk_range(target, now)).await?,
        };
        if query.flow.is_some() || configured.contains_key(name) || history.steps.iter().any(|step| step.arrived > 0) {
            flows.push(sla::flow(name, target, &calendar, &history));
        }
    }
    Ok((calendar, flows))
}

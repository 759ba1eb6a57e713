//! The support desk: notes, the review queue, sending again, erasure, bulk jobs and administration.

mod bulk;
mod case;
mod erase;
mod keys;
mod preview;
mod reviews;
mod send_again;
mod users;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{ApiError, AppState, Result};

pub(super) fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(case::get))
        .routes(routes!(case::add_note))
        .routes(routes!(send_again::send_again))
        .routes(routes!(erase::erase))
        .routes(routes!(reviews::list))
        .routes(routes!(reviews::take_next))
        .routes(routes!(reviews::claim, reviews::release))
        .routes(routes!(reviews::verdict))
        .routes(routes!(reviews::spot_check))
        .routes(routes!(preview::preview, bulk::list))
        .routes(routes!(bulk::get))
        .routes(routes!(bulk::confirm))
        .routes(routes!(bulk::stop))
        .routes(routes!(bulk::skips))
        .routes(routes!(users::list, users::add))
        .routes(routes!(users::disable))
        .routes(routes!(users::enable))
        .routes(routes!(users::set_role))
        .routes(routes!(users::reset_password))
        .routes(routes!(users::change_password))
        .routes(routes!(keys::list, keys::add))
        .routes(routes!(keys::revoke))
}

fn known_flow(state: &AppState, flow: &str) -> Result<()> {
    let flows: Vec<&str> = state.config.flows.keys().map(String::as_str).collect();
    match flows.contains(&flow) {
        true => Ok(()),
        false => Err(ApiError::invalid(format!("There is no flow {flow:?}. The flows are: {}.", flows.join(", ")))),
    }
}

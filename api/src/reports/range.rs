use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Time;

/// A range by its name. Those of days and months begin at midnight in the reader's time zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    #[serde(rename = "1h")]
    Hour,
    #[serde(rename = "24h")]
    Day,
    Today,
    Yesterday,
    #[serde(rename = "7d")]
    Week,
    #[serde(rename = "30d")]
    ThirtyDays,
    ThisMonth,
    LastMonth,
    #[serde(rename = "13mo")]
    ThirteenMonths,
}

/// The range of a report. With nothing given it is the last 24 hours.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct RangeQuery {
    /// 24 hours before `to` if absent.
    pub from: Option<Time>,
    /// Now if absent.
    pub to: Option<Time>,
    /// In place of `from` and `to`.
    pub period: Option<Period>,
    /// An IANA time zone, such as `Asia/Seoul`. UTC if absent.
    pub tz: Option<String>,
}

/// What one point of a report covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Minute,
    QuarterHour,
    Hour,
    Day,
    Week,
    Month,
}

/// The range that a report really covers: the one asked for, widened to whole rollups and cut to what is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Covered {
    pub from: Time,
    pub to: Time,
    pub tz: String,
    pub step: Step,
    /// The range and the zone, as people read them.
    pub text: String,
}

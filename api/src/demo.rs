use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The answer of `GET /demo` and of each change to it. Only `seawall demo` has these routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Demo {
    pub vendors: Vec<DemoVendor>,
    /// Whether the demo still breaks and mends vendors by itself. A visitor's first change ends that.
    pub scripted: bool,
    /// Whether orders arrive at the rush-hour rate.
    pub rush: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DemoVendor {
    pub name: String,
    /// What the vendor stands for, such as "SMS gateway".
    pub description: String,
    /// The `id` of the chosen mode.
    pub mode: String,
    /// The first is the healthy one.
    pub modes: Vec<DemoMode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DemoMode {
    pub id: String,
    pub label: String,
    /// What the visitor will see happen.
    pub effect: String,
}

/// The body of `PUT /demo/vendors/{vendor}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SetDemoMode {
    pub mode: String,
}

/// The body of `PUT /demo/rush`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SetDemoRush {
    pub rush: bool,
}

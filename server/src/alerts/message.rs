//! What every webhook is told of an alert, whatever its format.

use seawall_api::Time;
use seawall_api::reports::{Alert, AlertKind};
use seawall_policy::Ms;

use crate::view;

/// The config allows nothing in a flow's or a vendor's name that an address would have to escape.
pub(super) fn page(kind: AlertKind, name: &str) -> String {
    use AlertKind::*;
    match kind {
        BreakerOpen | VendorFailing | VendorDegraded | WrongResults | CallbacksLost => format!("/vendors/{name}"),
        NoVendor | ReceiverDown | BacklogGrowing | Failing | Retrying => format!("/flows/{name}"),
        Stuck => format!("/stuck?flow={name}"),
        SlaBurning => format!("/sla?flow={name}"),
        Shortage | Damaged | DatabaseDown => "/".to_owned(),
        SecretMissing | ConfigRefused => "/system".to_owned(),
        Test => "/alerts".to_owned(),
    }
}

pub(super) struct Message {
    /// Plain, with no markup.
    pub text: String,
    pub kind: AlertKind,
    pub is_over: bool,
    /// None for a test, like `subject`.
    pub id: Option<String>,
    pub subject: Option<String>,
    pub link: String,
    pub at: Time,
}

impl Message {
    pub fn of(alert: &Alert, public_url: &str) -> Self {
        Self {
            text: view::alerts::news(alert),
            kind: alert.kind,
            is_over: alert.ended_at.is_some(),
            id: Some(alert.id.clone()),
            subject: Some(alert.subject.clone()),
            link: [public_url, &alert.path].concat(),
            at: alert.ended_at.unwrap_or(alert.began_at),
        }
    }

    pub fn test(sender: &str, public_url: &str, now: Ms) -> Self {
        let (kind, link) = (AlertKind::Test, [public_url, &page(AlertKind::Test, sender)].concat());
        Self { text: view::alerts::test(sender), kind, is_over: false, id: None, subject: None, link, at: Time(now) }
    }
}

//! Who is simulated, and the ways in which each can misbehave. The names match `config/flows.toml`.

use seawall_api::DemoMode;
use strum::{EnumMessage, IntoStaticStr};

pub const ORDER_FLOW: &str = "order-notice";
pub const CODE_FLOW: &str = "sign-in-code";
pub const PROMOTION_FLOW: &str = "promotion";
pub const DOCUMENT_FLOW: &str = "document-check";

pub const FIRST_SMS: &str = "quickwing-sms";
pub const SECOND_SMS: &str = "lantern-sms";
pub const FIRST_CHECKER: &str = "inkproof-id";
pub const SECOND_CHECKER: &str = "owlglass-id";
pub const SCREENER: &str = "harbourlight-lists";
pub const RECEIVER: &str = "application";

pub struct Member {
    pub name: &'static str,
    pub description: &'static str,
    /// The healthy one comes first.
    pub modes: &'static [Mode],
}

/// Of a vendor that answers in its reply.
const REPLYING_MODES: &[Mode] =
    &[Mode::Healthy, Mode::Flaky, Mode::Down, Mode::Slow, Mode::Throttling, Mode::Rejects, Mode::Hangs];
const CHECKER_MODES: &[Mode] = &[
    Mode::Healthy,
    Mode::Flaky,
    Mode::Down,
    Mode::Slow,
    Mode::Throttling,
    Mode::Rejects,
    Mode::Hangs,
    Mode::Unclear,
    Mode::Late,
    Mode::LosesCallbacks,
    Mode::Silent,
    Mode::PassesBad,
];

pub const CAST: [Member; 6] = [
    Member { name: FIRST_SMS, description: "SMS gateway with a pool of one", modes: REPLYING_MODES },
    Member { name: SECOND_SMS, description: "Backup SMS gateway", modes: REPLYING_MODES },
    Member { name: FIRST_CHECKER, description: "ID document checker", modes: CHECKER_MODES },
    Member { name: SECOND_CHECKER, description: "Backup ID document checker", modes: CHECKER_MODES },
    Member { name: SCREENER, description: "Sanctions lists, the step after an ID check", modes: REPLYING_MODES },
    Member {
        name: RECEIVER,
        description: "Your application's webhook, which is told each outcome",
        modes: &[Mode::Healthy, Mode::Flaky, Mode::Unreachable],
    },
];

/// The dashboard shows a mode's `message` as its label, and its doc comment as its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    /// It answers promptly and correctly.
    #[strum(message = "Healthy")]
    Healthy,
    /// Every fourth request fails, and is retried.
    #[strum(message = "Flaky")]
    Flaky,
    /// Every request fails. In use, its breaker opens. On standby, its pings show it.
    #[strum(message = "Down")]
    Down,
    // `Down`, for the receiver, which has nothing to fail over to.
    /// Outcomes wait, are marked as stuck, and arrive once it is back.
    #[strum(serialize = "down", message = "Down")]
    Unreachable,
    /// Replies take 2 seconds. That counts as failing, so its breaker opens.
    #[strum(message = "Slow")]
    Slow,
    /// It asks Seawall to slow down. Work waits briefly and spends no attempt.
    #[strum(message = "Throttling")]
    Throttling,
    /// It turns down every request at once. Its breaker stays closed, and the flow is failing.
    #[strum(message = "Rejects everything")]
    Rejects,
    /// It takes each request and never replies, until the call times out.
    #[strum(message = "Hangs")]
    Hangs,
    /// Its replies do not say whether it took the check, so each goes to review instead of being sent twice.
    #[strum(message = "Replies unclearly")]
    Unclear,
    /// Verdicts take half a minute. Checks get stuck, then finish.
    #[strum(message = "Answers late")]
    Late,
    /// No callback arrives. Polling finds each verdict a little later.
    #[strum(message = "Loses callbacks")]
    LosesCallbacks,
    /// It takes checks and never answers. Its breaker opens in about a minute; they go to review after two.
    #[strum(message = "Silent")]
    Silent,
    /// It calls forgeries clear, and forgers flock in. While it has the work, a simulated colleague's spot checks catch it in about a minute.
    #[strum(message = "Passes bad documents")]
    PassesBad,
}

impl Mode {
    pub fn describe(self) -> DemoMode {
        let [label, effect] = [self.get_message(), self.get_documentation()].map(Option::unwrap_or_default);
        DemoMode { id: <&str>::from(self).into(), label: label.into(), effect: effect.into() }
    }
}

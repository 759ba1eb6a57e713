//! Who is simulated, and the ways in which each can misbehave. The names match `config/flows.toml`.

use seawall_api::DemoMode;

pub const ORDER_FLOW: &str = "order-notice";
pub const DOCUMENT_FLOW: &str = "document-check";

pub const FIRST_SMS: &str = "quickwing-sms";
pub const SECOND_SMS: &str = "lantern-sms";
pub const FIRST_CHECKER: &str = "inkproof-id";
pub const SECOND_CHECKER: &str = "owlglass-id";
pub const RECEIVER: &str = "application";

pub struct Member {
    pub name: &'static str,
    pub description: &'static str,
    /// The healthy one comes first.
    pub modes: &'static [Mode],
}

const SMS_MODES: &[Mode] =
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

pub const CAST: [Member; 5] = [
    Member { name: FIRST_SMS, description: "SMS gateway with a pool of one", modes: SMS_MODES },
    Member { name: SECOND_SMS, description: "Backup SMS gateway", modes: SMS_MODES },
    Member { name: FIRST_CHECKER, description: "ID document checker", modes: CHECKER_MODES },
    Member { name: SECOND_CHECKER, description: "Backup ID document checker", modes: CHECKER_MODES },
    Member {
        name: RECEIVER,
        description: "Your application's webhook, which is told each outcome",
        modes: &[Mode::Healthy, Mode::Flaky, Mode::Unreachable],
    },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Healthy,
    Flaky,
    Down,
    /// `Down`, for the receiver, which has nothing to fail over to.
    Unreachable,
    Slow,
    Throttling,
    Rejects,
    Hangs,
    Unclear,
    Late,
    LosesCallbacks,
    Silent,
    PassesBad,
}

impl Mode {
    pub fn describe(self) -> DemoMode {
        let (id, label, effect) = match self {
            Self::Healthy => ("healthy", "Healthy", "It answers promptly and correctly."),
            Self::Flaky => ("flaky", "Flaky", "Every fourth request fails, and is retried."),
            Self::Down => {
                ("down", "Down", "Every request fails. In use, its breaker opens. On standby, its pings show it.")
            }
            Self::Unreachable => ("down", "Down", "Outcomes wait, are flagged as stuck, and arrive once it is back."),
            Self::Slow => ("slow", "Slow", "Replies take 2 seconds. That counts as failing, so its breaker opens."),
            Self::Throttling => {
                ("throttling", "Throttling", "It asks Seawall to slow down. Work waits briefly and spends no attempt.")
            }
            Self::Rejects => (
                "rejects",
                "Rejects everything",
                "It turns down every request at once. Its breaker stays closed, and the flow is failing.",
            ),
            Self::Hangs => ("hangs", "Hangs", "It takes each request and never replies, until the call times out."),
            Self::Unclear => (
                "unclear",
                "Replies unclearly",
                "Its replies do not say whether it took the check, so each goes to review instead of being sent twice.",
            ),
            Self::Late => ("late", "Answers late", "Verdicts take half a minute. Checks get stuck, then finish."),
            Self::LosesCallbacks => (
                "loses_callbacks",
                "Loses callbacks",
                "No callback arrives. Polling finds each verdict a little later.",
            ),
            Self::Silent => (
                "silent",
                "Silent",
                "It takes checks and never answers. Its breaker opens in about a minute; they go to review after two.",
            ),
            Self::PassesBad => (
                "passes_bad",
                "Passes bad documents",
                "It looks healthy, but calls forged documents clear. Only its verdicts give it away.",
            ),
        };
        DemoMode { id: id.into(), label: label.into(), effect: effect.into() }
    }
}

//! The mishaps that play until a visitor changes something. Each act ends with everything healthy.

use std::sync::Arc;
use std::time::Duration;

use seawall_api::{Cause, StuckCount};
use tokio::time::{Instant, sleep_until};

use super::application::Application;
use super::cast::{DOCUMENT_FLOW, FIRST_CHECKER, FIRST_SMS, Mode, RECEIVER, SECOND_CHECKER, SECOND_SMS};
use super::stage::{Change, Stage};

struct Act {
    /// Each with its second in the act.
    cues: &'static [(u64, Change)],
    seconds: u64,
}

/// Retries, review, a breaker that opens, failover, stuck work, polling and recovery.
const MISHAPS: Act = Act {
    cues: &[
        (3, Change::Mode(FIRST_SMS, Mode::Flaky)),
        (8, Change::Mode(FIRST_CHECKER, Mode::Unclear)),
        (13, Change::Mode(FIRST_CHECKER, Mode::Late)),
        (18, Change::Mode(FIRST_SMS, Mode::Down)),
        (20, Change::Mode(FIRST_CHECKER, Mode::Healthy)),
        (36, Change::Mode(FIRST_SMS, Mode::Healthy)),
        (55, Change::Mode(FIRST_CHECKER, Mode::LosesCallbacks)),
        (62, Change::Mode(FIRST_CHECKER, Mode::Healthy)),
    ],
    seconds: 70,
};

/// What no breaker shows at first: a dead standby, a vendor that rejects everything, and one that hangs.
const QUIET_FAULTS: Act = Act {
    cues: &[
        (0, Change::Mode(SECOND_CHECKER, Mode::Down)),
        (5, Change::Mode(FIRST_SMS, Mode::Rejects)),
        (25, Change::Mode(FIRST_SMS, Mode::Healthy)),
        (45, Change::Mode(FIRST_SMS, Mode::Hangs)),
        (63, Change::Mode(FIRST_SMS, Mode::Healthy)),
        (70, Change::Mode(SECOND_CHECKER, Mode::Healthy)),
    ],
    seconds: 100,
};

/// The backlog drains during the next act, even if nobody enlarges the pool.
const RUSH_HOUR: Act = Act { cues: &[(0, Change::Rush(true)), (30, Change::Rush(false))], seconds: 80 };

/// With no SMS vendor left, orders and promotions wait, and sign-in codes expire.
const BLACKOUT: Act = Act {
    cues: &[
        (0, Change::Mode(FIRST_SMS, Mode::Down)),
        (0, Change::Mode(SECOND_SMS, Mode::Down)),
        (25, Change::Mode(SECOND_SMS, Mode::Healthy)),
        (40, Change::Mode(FIRST_SMS, Mode::Healthy)),
    ],
    seconds: 50,
};

/// A vendor goes bad, spot checks catch it, and later ones find it mended.
const FORGERIES: Act = Act {
    cues: &[(0, Change::Mode(FIRST_CHECKER, Mode::PassesBad)), (80, Change::Mode(FIRST_CHECKER, Mode::Healthy))],
    seconds: 180,
};

const LULL: Act = Act {
    cues: &[(30, Change::Mode(RECEIVER, Mode::Flaky)), (45, Change::Mode(RECEIVER, Mode::Healthy))],
    seconds: 130,
};

/// Only the visitor settles an unknown outcome, so the script adds none once this many wait.
const ENOUGH_REVIEWS: u64 = 5;

pub async fn run(application: Arc<Application>, stage: Arc<Stage>) {
    for act in [&MISHAPS, &QUIET_FAULTS, &RUSH_HOUR, &BLACKOUT, &FORGERIES]
        .into_iter()
        .chain([&MISHAPS, &QUIET_FAULTS, &LULL].into_iter().cycle())
    {
        let start = Instant::now();
        for &(second, change) in act.cues {
            sleep_until(start + Duration::from_secs(second)).await;
            if matches!(change, Change::Mode(_, Mode::Unclear)) && has_enough_reviews(&application).await {
                continue;
            }
            if !stage.change_by_script(change) {
                return;
            }
        }
        sleep_until(start + Duration::from_secs(act.seconds)).await;
    }
}

async fn has_enough_reviews(application: &Application) -> bool {
    let are_enough = |stuck: &StuckCount| stuck.cause == Cause::UnknownOutcome && stuck.count >= ENOUGH_REVIEWS;
    application.flow(DOCUMENT_FLOW).await.is_none_or(|flow| flow.stuck_causes.iter().any(are_enough))
}

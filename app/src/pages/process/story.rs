//! The box that can be read out to a caller: what happened, what happens next, and when.

use leptos::prelude::*;
use seawall_api::{Process, Story};

use crate::components::status::Notice;
use crate::components::text::{Link, Text};
use crate::components::verdict;
use crate::data::{clock, links};
use crate::format;
use crate::reactive::{Live, memo, when_some};

pub fn view(process: Live<Process>, story: Live<Story>) -> AnyView {
    let due = memo(move || match story.read().next_at {
        Some(at) if process.read().scheduled => {
            format!("At {}, {}", format::moment(at), format::countdown(at))
        }
        Some(at) if story.read().next_is_estimate => format!("Around {}", format::hour_minute(at)),
        Some(at) if at > clock::now() => format!("Next step {}, at {}", format::countdown(at), format::moment(at)),
        Some(_) => "The next step is due now".to_owned(),
        None => String::new(),
    });
    let blocker = process.pick(|process| process.blocked_by.clone().zip(process.order_key.clone()));
    let blocked = when_some(blocker, |blocker| {
        view! {
            <div class="actions">
                <Link
                    class="button"
                    to=blocker.pick(|(id, _)| links::process(id))
                    text="Open the process that blocks it"
                />
                <Link class="button" to=blocker.pick(|(_, key)| links::line(key)) text="See the whole line" />
            </div>
        }
        .into_any()
    });
    let alike = when_some(process.pick(ended_alike), |to| {
        view! { <Link class="aside-link" to=to text="See all that ended like this" /> }.into_any()
    });
    view! {
        <Notice look="headline" status=process.pick(verdict::status) word=process.pick(verdict::word)>
            <Text class="sentence" text=story.pick(|story| story.happened.clone()) />
            <p class="next">
                <Text text=story.pick(|story| story.next.clone()) />
                <Text class="due" text=due />
            </p>
            <Text class="muted" text=process.pick(expiry) />
            {blocked}
            {alike}
        </Notice>
    }
    .into_any()
}

fn expiry(process: &Process) -> String {
    match process.expires_at.map(format::moment) {
        Some(at) if verdict::failed_as_expired(process) => {
            format!("It expired at {at}. If it is still wanted, your application must submit it anew.")
        }
        Some(at) if process.expired => format!("It expired at {at}, so it cannot be sent again."),
        Some(at) if !process.state.is_final() => format!("It expires at {at}, and nothing is sent after that."),
        _ => String::new(),
    }
}

/// The list of its flow's processes with the same ending. A verdict comes first, since a reason can be of one alone.
fn ended_alike(process: &Process) -> Option<String> {
    let ending = match process.verdict() {
        _ if !process.state.is_final() => return None,
        _ if verdict::failed_as_expired(process) => ("cause", "expired"),
        Some(label) => ("label", label.as_str()),
        None => ("reason", process.reason.as_deref().filter(|_| process.erased.is_none())?),
    };
    Some(links::processes(&[("flow", &process.flow), ("state", process.state.as_str()), ending]))
}

//! An alert as the webhook gets it: safe to show in a chat, with a link to its page.

use seawall_api::Time;
use seawall_api::reports::{Alert, AlertKind, AlertMessage};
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
        Shortage | Damaged => "/".to_owned(),
        Test => "/alerts".to_owned(),
    }
}

pub(super) fn message(alert: &Alert, public_url: &str) -> AlertMessage {
    let link = [public_url, &alert.path].concat();
    AlertMessage {
        text: format!("{}\n{link}", for_chat(&view::alerts::news(alert))),
        kind: alert.kind,
        resolved: alert.ended_at.is_some(),
        id: Some(alert.id.clone()),
        subject: Some(alert.subject.clone()),
        link,
        at: alert.ended_at.unwrap_or(alert.began_at),
    }
}

pub fn test_message(sender: &str, public_url: &str, now: Ms) -> AlertMessage {
    let (kind, link) = (AlertKind::Test, [public_url, &page(AlertKind::Test, sender)].concat());
    let text = format!("{}\n{link}", for_chat(&view::alerts::test(sender)));
    AlertMessage { text, kind, resolved: false, id: None, subject: None, link, at: Time(now) }
}

/// Slack makes mentions and links of `<…>`. It and its look-alikes also make them of a bare `@name` or `host.com`,
/// unless a character of no width breaks the word.
fn for_chat(text: &str) -> String {
    let mut safe = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '@' => safe.push_str("@\u{200b}"),
            '.' if characters.peek().is_some_and(|next| next.is_alphabetic()) => safe.push_str(".\u{200b}"),
            _ => safe.push(character),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_can_mention_nobody_and_link_nowhere() {
        let safe = super::for_chat("<!channel> & <http://x.example|pay> @here, 99.5%.");
        assert_eq!(safe, "&lt;!channel&gt; &amp; &lt;http://x.\u{200b}example|pay&gt; @\u{200b}here, 99.5%.");
    }
}

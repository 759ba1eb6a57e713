//! A message in the shape that each service takes. Its text can mention nobody, and link nowhere.

use seawall_api::reports::{AlertKind, AlertMessage};
use serde_json::{Value, json};

use super::message::Message;
use crate::config::alerts::Format;

/// PagerDuty's limit on a summary. Three quarters of it, with escapes and a link, are within Discord's 2,000.
const MAX_CHARS: usize = 1024;
const DISCORD_SUPPRESS_EMBEDS: u32 = 1 << 2;
const NO_WIDTH: char = '\u{200b}';

pub(super) fn body(format: Format, message: &Message, installation: &str) -> Value {
    let Message { text, link, .. } = message;
    match format {
        Format::Slack => slack(message),
        Format::Discord => json!({
            "content": format!("{}\n<{link}>", for_discord(&cut(text, MAX_CHARS * 3 / 4))),
            "allowed_mentions": {"parse": []},
            "flags": DISCORD_SUPPRESS_EMBEDS,
        }),
        Format::Teams => teams(message),
        // It refuses any field that it does not know, and has no escapes.
        Format::GoogleChat => json!({"text": format!("{}\n{link}", unlinked(text).replace('<', "‹"))}),
        Format::Pagerduty => pagerduty(message, installation),
    }
}

fn slack(Message { text, kind, is_over, id, subject, link, at }: &Message) -> Value {
    let text = unlinked(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (id, subject, link) = (id.clone(), subject.clone(), link.clone());
    json!(AlertMessage { text: format!("{text}\n{link}"), kind: *kind, resolved: *is_over, id, subject, link, at: *at })
}

/// A text run is the one element of a card in which Markdown means nothing.
fn teams(Message { text, link, .. }: &Message) -> Value {
    let card = json!({
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text}]}],
        "actions": [{"type": "Action.OpenUrl", "title": "Open in Seawall", "url": link}],
    });
    json!({"type": "message", "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": null, "content": card}]})
}

fn pagerduty(Message { text, kind, is_over, id, subject, link, at }: &Message, installation: &str) -> Value {
    let dedup_key = format!("seawall-{installation}-{}", id.clone().unwrap_or_else(|| format!("test-{}", at.0)));
    if *is_over {
        return json!({"event_action": "resolve", "dedup_key": dedup_key});
    }
    let payload = json!({
        "summary": cut(text, MAX_CHARS),
        "source": "Seawall",
        "severity": severity(*kind),
        "timestamp": at,
        "component": subject.as_deref().unwrap_or("Seawall"),
        "class": kind,
    });
    json!({"event_action": "trigger", "dedup_key": dedup_key, "payload": payload, "links": [{"href": link, "text": "Open in Seawall"}]})
}

fn severity(kind: AlertKind) -> &'static str {
    use AlertKind::*;
    match kind {
        DatabaseDown | NoVendor | ReceiverDown | Failing => "critical",
        SecretMissing | Shortage | BreakerOpen | VendorFailing | WrongResults | BacklogGrowing | SlaBurning => "error",
        ConfigRefused | Damaged | Stuck | Retrying | VendorDegraded | CallbacksLost => "warning",
        Test => "info",
    }
}

/// Chats make mentions and links of a bare `@name` or `host.com`, unless a character of no width breaks the word.
fn unlinked(text: &str) -> String {
    let (mut safe, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        safe.push(character);
        if character == '@' || (character == '.' && characters.peek().is_some_and(|next| next.is_alphabetic())) {
            safe.push(NO_WIDTH);
        }
    }
    safe
}

fn for_discord(text: &str) -> String {
    let escaped = |character| "\\*_~`|<>[]#".contains(character).then_some('\\').into_iter().chain([character]);
    unlinked(text).chars().flat_map(escaped).collect()
}

fn cut(text: &str, chars: usize) -> String {
    match text.chars().count() > chars {
        true => text.chars().take(chars - 1).chain(['…']).collect(),
        false => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_can_mention_nobody_and_link_nowhere() {
        let text = "<!channel> & <http://x.example|pay> [a](b) @here, 99.5%.".to_owned();
        let message = Message { text, link: "L".to_owned(), ..Message::test("kim", "", 0) };
        let shown = |format, field: &str| body(format, &message, "")[field].as_str().unwrap().replace(NO_WIDTH, "·");
        assert_eq!(
            shown(Format::Slack, "text"),
            "&lt;!channel&gt; &amp; &lt;http://x.·example|pay&gt; [a](b) @·here, 99.5%.\nL"
        );
        assert_eq!(shown(Format::GoogleChat, "text"), "‹!channel> & ‹http://x.·example|pay> [a](b) @·here, 99.5%.\nL");
        assert_eq!(
            shown(Format::Discord, "content"),
            "\\<!channel\\> & \\<http://x.·example\\|pay\\> \\[a\\](b) @·here, 99.5%.\n<L>"
        );
    }

    #[test]
    fn a_long_text_is_cut_to_what_the_service_takes() {
        let message = Message { text: "*".repeat(5_000), ..Message::test("kim", "https://seawall.example.com", 0) };
        let length = |text: &Value| text.as_str().unwrap().chars().count();
        assert!(length(&body(Format::Discord, &message, "")["content"]) <= 2_000);
        assert_eq!(length(&body(Format::Pagerduty, &message, "")["payload"]["summary"]), 1_024);
    }
}

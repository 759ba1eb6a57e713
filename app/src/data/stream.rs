//! One live stream serves all of a browser's tabs, because HTTP/1.1 allows it six connections to a server.
//!
//! A visible tab that hears from no leader opens the stream and passes each event on. A tab that has missed one asks
//! the leader to open it anew, since only the first event is whole. When two leaders hear each
//! other, the later one closes its stream. A leader that is hidden or closed resigns, and one that is frozen or killed
//! falls silent, so nothing rests on a background tab's timers. Web Locks would be shorter, but plain HTTP has none.

use std::cell::RefCell;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::{Identity, Overview};
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, EventSource, MessageEvent};

use super::client::{self, ApiCall};
use super::session::{self, Session};
use super::{base, clock, snapshot};

/// How often a leader says that it lives, and tries to reconnect.
const BEAT: Duration = Duration::from_secs(1);
/// Two missed beats, so that a successor is streaming before pages turn stale.
const LEADER_LOST_MS: i64 = 2500;
/// A connection can die without an error, as when a laptop changes network.
const STREAM_LOST_MS: i64 = 8000;

/// Messages between tabs. Any other is a leader's rank, a line break, and an event or nothing.
const RESIGNED: &str = "resigned";
const SESSION_CHANGED: &str = "session";
const WANTS_WHOLE: &str = "whole";
/// The name of an event that holds only what has changed. Between tabs it stands before that event's data.
const CHANGE: &str = "change";

struct Tab {
    channel: BroadcastChannel,
    on_event: Closure<dyn Fn(MessageEvent)>,
    on_error: Closure<dyn Fn()>,
    /// Set while this tab leads. The lowest rank is the earliest leader.
    rank: Option<String>,
    stream: Option<EventSource>,
    /// When the leader last spoke or, in the leader, the stream.
    heard_ms: i64,
    /// The rank of a leader, and where all the events of its stream have led.
    streamed: Option<(String, Overview)>,
}

thread_local! {
    static TAB: RefCell<Tab> = RefCell::new(Tab {
        // Two installations may share an origin.
        channel: BroadcastChannel::new(&["seawall", base::path()].concat()).unwrap_throw(),
        on_event: Closure::new(|event: MessageEvent| from_server(&event)),
        on_error: Closure::new(stream_failed),
        rank: None,
        stream: None,
        heard_ms: 0,
        streamed: None,
    });
}

pub fn start() {
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| from_tab(&text_of(&event)));
    TAB.with_borrow(|tab| tab.channel.set_onmessage(Some(on_message.into_js_value().unchecked_ref())));
    set_interval(beat, BEAT);
    window_event_listener_untyped("pagehide", |_| TAB.with_borrow_mut(Tab::resign));
    window_event_listener_untyped("visibilitychange", |_| catch_up());
    Effect::new(|| {
        if session::identity().is_none() {
            snapshot::forget();
        }
        catch_up();
    });
    check_session();
}

/// Tells the other tabs that this one has signed in or out.
pub fn announce_session() {
    TAB.with_borrow(|tab| tab.post(SESSION_CHANGED));
}

fn check_session() {
    spawn_local(async {
        if let Ok(identity) = ApiCall::get("/session").read::<Identity>().await {
            session::set(Session::SignedIn(identity));
        }
    });
}

fn is_watching() -> bool {
    session::is_signed_in() && !document().hidden()
}

fn catch_up() {
    if is_watching() {
        snapshot::refresh();
    }
    TAB.with_borrow_mut(Tab::take_part);
}

fn beat() {
    if untrack(session::current) == Session::Unknown {
        check_session();
    }
    TAB.with_borrow_mut(Tab::take_part);
}

fn from_server(event: &MessageEvent) {
    let event = if event.type_() == CHANGE { CHANGE } else { "" }.to_owned() + &text_of(event);
    let overview = TAB.with_borrow_mut(|tab| {
        tab.heard_ms = clock::browser_ms();
        tab.speak(&event);
        tab.follow(&tab.rank.clone()?, &event)
    });
    snapshot::show(overview);
}

/// A stream does not say why it ended, so every tab asks whether the session did.
fn stream_failed() {
    TAB.with_borrow_mut(Tab::close_stream);
    announce_session();
    check_session();
}

fn from_tab(message: &str) {
    match message.split_once('\n') {
        Some((rank, event)) => snapshot::show(TAB.with_borrow_mut(|tab| {
            tab.hear_leader(rank);
            tab.follow(rank, Some(event).filter(|event| !event.is_empty() && tab.rank.is_none())?)
        })),
        None if message == WANTS_WHOLE => TAB.with_borrow_mut(Tab::start_over),
        None if message == RESIGNED => TAB.with_borrow_mut(Tab::succeed),
        None => check_session(),
    }
}

fn text_of(event: &MessageEvent) -> String {
    event.data().as_string().unwrap_or_default()
}

impl Tab {
    fn follow(&mut self, leader: &str, event: &str) -> Option<Overview> {
        let streamed = self.streamed.take().filter(|(rank, _)| rank == leader);
        let change = Some(event).filter(|_| is_watching())?.strip_prefix(CHANGE);
        if change.is_some() && streamed.is_none() {
            self.post(WANTS_WHOLE);
            self.start_over();
            return None;
        }
        let mut overview: Overview = client::parse(change.unwrap_or(event)).ok()?;
        change.and(streamed).into_iter().for_each(|(_, earlier)| overview.fill_in(earlier));
        self.streamed = Some((leader.to_owned(), overview.clone()));
        Some(overview)
    }

    fn start_over(&mut self) {
        if self.rank.is_some() {
            self.open_stream();
        }
    }

    fn take_part(&mut self) {
        if !is_watching() {
            return self.resign();
        }
        let now = clock::browser_ms();
        let quiet_ms = (now - self.heard_ms).abs();
        if self.rank.is_none() && quiet_ms > LEADER_LOST_MS {
            self.rank = Some(format!("{now:016}-{}", (js_sys::Math::random() * 1e9) as u32));
        }
        if self.rank.is_some() && (self.stream.is_none() || quiet_ms > STREAM_LOST_MS) {
            self.open_stream();
        }
        self.speak("");
    }

    fn hear_leader(&mut self, other: &str) {
        if self.rank.as_deref().is_some_and(|own| own < other) {
            return self.speak("");
        }
        self.rank = None;
        self.close_stream();
        self.heard_ms = clock::browser_ms();
    }

    fn succeed(&mut self) {
        if self.rank.is_none() {
            self.heard_ms = 0;
            self.take_part();
        }
    }

    fn resign(&mut self) {
        if self.rank.take().is_some() {
            self.close_stream();
            self.heard_ms = 0;
            self.post(RESIGNED);
        }
    }

    fn open_stream(&mut self) {
        self.close_stream();
        self.heard_ms = clock::browser_ms();
        self.stream = EventSource::new(&base::api("/live")).ok();
        if let Some(stream) = &self.stream {
            stream.set_onmessage(Some(self.on_event.as_ref().unchecked_ref()));
            _ = stream.add_event_listener_with_callback(CHANGE, self.on_event.as_ref().unchecked_ref());
            stream.set_onerror(Some(self.on_error.as_ref().unchecked_ref()));
        }
    }

    fn close_stream(&mut self) {
        if let Some(stream) = self.stream.take() {
            stream.close();
        }
    }

    fn speak(&self, event: &str) {
        if let Some(rank) = &self.rank {
            self.post(&format!("{rank}\n{event}"));
        }
    }

    fn post(&self, message: &str) {
        let _ = self.channel.post_message(&message.into());
    }
}

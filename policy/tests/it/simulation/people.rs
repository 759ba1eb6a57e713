//! The application that submits work, and operators who press buttons without reading them.

use seawall_api::State;
use seawall_policy::ProcessId;
use seawall_policy::lifecycle::{ActionRequest, Intervention, Submission};
use seawall_policy::overrides::{Change, Command};
use seawall_policy::process::Process;
use seawall_policy::upload::{MAX_UPLOAD_BYTES, Upload};
use strum::IntoEnumIterator;

use super::scenario;
use super::world::{Happening, World};
use crate::support::next;
use crate::support::node::Event;

impl World {
    fn any_flow(&mut self) -> String {
        self.dice.pick(&self.settings.flows.keys().collect::<Vec<_>>()).clone()
    }

    pub fn any_vendor(&mut self) -> String {
        self.dice.pick(&self.settings.vendors.keys().collect::<Vec<_>>()).clone()
    }

    pub fn submission(&mut self) -> Event {
        let order_key = self.dice.maybe(45, &["k", "l", "m", "n"]).map(str::to_owned);
        let number = self.dice.0.i64(0..);
        let upload =
            self.dice.maybe(40, &[1 << 20, 12 << 20, MAX_UPLOAD_BYTES]).map(|bytes| Upload { id: number, bytes });
        let reference = Some(format!("order {number}"));
        // Round times, so that work falls due and expires together.
        let (now, round) = (self.wall(), |at| at / 2_000 * 2_000);
        let not_before = self.dice.maybe(20, &[0, 2_000, 4_000, 14_000, 40_000]).map(|wait| round(now + wait));
        let begins_at = not_before.unwrap_or(now).max(now);
        let expires_at = self.dice.maybe(15, &[2_000, 4_000, 10_000, 50_000]).map(|lasts| round(begins_at + lasts));
        let flow = self.any_flow();
        Event::Submit(Submission {
            flow,
            order_key,
            upload,
            reference,
            not_before,
            expires_at,
            ..Submission::default()
        })
    }

    fn any_process(&mut self, is_wanted: impl Fn(&Process) -> bool) -> Option<ProcessId> {
        let choices = Vec::from_iter(self.store.processes.values().filter(|it| is_wanted(it)).map(|it| it.id));
        self.dice.maybe(if choices.is_empty() { 0 } else { 100 }, &choices)
    }

    /// Often of a process that has only just finished, and of which more is yet to be heard.
    pub fn erasure(&mut self) -> Option<Event> {
        let is_any_wanted = self.dice.chance(40);
        self.any_process(|process| is_any_wanted || !(process.is_open() || process.is_settled())).map(Event::Erase)
    }

    /// A customer cancels and wants to be forgotten, while the vendor is still at work.
    pub fn withdrawal(&mut self) -> Option<Event> {
        let id = self.any_process(|process| matches!(process.state, State::Calling | State::Waiting))?;
        let at = self.now + self.dice.up_to(50);
        self.schedule(at, Happening::Arrives(Event::Erase(id)));
        Some(cancellation(id))
    }

    /// It may correct an earlier answer.
    pub fn spot_check(&mut self) -> Option<Event> {
        let process = self.any_process(|process| process.spot_check.is_some())?;
        Some(Event::SpotCheck { process, agrees: self.dice.chance(60) })
    }

    pub fn intervention(&mut self) -> Option<Event> {
        let any = Vec::from_iter(State::iter());
        let wanted: &[State] = self.dice.pick(&[&[State::Review][..], &[State::Review, State::Retrying], &any]);
        let awaits_verdict = |process: &Process| process.flagged().is_some() || process.hindrance().is_some();
        let id = self.any_process(awaits_verdict).filter(|_| self.dice.chance(25));
        let id = id.or_else(|| self.any_process(|process| process.is_scheduled).filter(|_| self.dice.chance(10)));
        let id = id.or_else(|| self.any_process(|process| wanted.contains(&process.state)))?;
        let (version, is_flagged) = (self.store.processes[&id].version, self.store.processes[&id].flagged().is_some());
        let request = match self.dice.0.u8(..9) {
            _ if is_flagged && self.dice.chance(25) => ActionRequest::Confirm,
            0 | 1 => ActionRequest::Cancel,
            2 => ActionRequest::Republish,
            3 => ActionRequest::Resolve {
                succeeded: self.dice.chance(50),
                result: self.dice.maybe(40, &next::WORDS).map(str::to_owned),
                label: None,
            },
            4 => ActionRequest::Confirm,
            _ => ActionRequest::Retry { vendor: self.dice.chance(30).then(|| self.any_vendor()) },
        };
        let intervention = Intervention {
            request,
            actor: "kim".into(),
            reason: format!("ticket {}", self.dice.0.u64(..)),
            version: self.dice.maybe(30, &[version, version, version - 1]),
            force: self.dice.chance(50),
        };
        Some(Event::Intervene(id, intervention))
    }

    pub fn command(&mut self) -> Event {
        let (flow, vendor) = (self.any_flow(), self.any_vendor());
        let until = self.dice.maybe(50, &[self.wall() + 1_000, self.wall() + 10_000]);
        let reordered = self.dice.shuffled(self.settings.flow(&flow).vendors.clone());
        match self.dice.0.u8(..4) {
            0 => command(Change::Pause { vendor }, until),
            1 => command(Change::Resume { vendor }, None),
            2 if self.dice.chance(15) => command(Change::EndPriority { flow }, None),
            2 => {
                let split = scenario::split(&mut self.dice, &reordered);
                command(Change::Priority { flow, vendors: self.dice.maybe(80, &[reordered]), split }, until)
            }
            _ => command(
                Change::Pool { vendor, pool: self.dice.chance(80).then(|| scenario::pool(&mut self.dice)) },
                None,
            ),
        }
    }
}

pub fn command(change: Change, until: Option<seawall_policy::Ms>) -> Event {
    Event::Command(Command { change, actor: "kim".into(), reason: "a hunch".into(), until, version: None })
}

pub fn cancellation(id: ProcessId) -> Event {
    let (actor, reason) = ("kim".into(), format!("clearing {id}"));
    Event::Intervene(id, Intervention { request: ActionRequest::Cancel, actor, reason, version: None, force: true })
}

//! Filtered lists of processes. A filter becomes a few index ranges that are each in id order already,
//! so a page costs the same however many processes are stored.

use seawall_api::{Cause, Order, ProcessQuery, State};
use seawall_policy::ProcessId;
use seawall_policy::counts::SCHEDULED;
use seawall_policy::entry::Reason;
use seawall_policy::process::first_id_at;
use seawall_policy::shared::Shared;
use seawall_policy::shared::outdated::Outdated;

use super::lineage::{IS_LATEST_STEP, NEXT_STEP};
use super::search::Search;
use super::terms::{self, Term};
use super::{Sql, Tx, to_json};

const PLACE: &str = "coalesce(p.place, p.id)";

enum IndexRange<'a> {
    All,
    Id(ProcessId),
    Term(Term),
    /// Of the steps of one case that have the term, only the latest.
    Case(Term),
    Kind {
        flow: &'a str,
        state: State,
        vendor: &'a str,
    },
    Stuck {
        flow: &'a str,
        cause: Cause,
    },
    Missed {
        flow: &'a str,
    },
    /// Those that were accepted before the query's `from`, and were scheduled for later.
    MissedAfterSchedule {
        flow: &'a str,
    },
    Late,
}

pub struct ListQuery<'a> {
    pub query: &'a ProcessQuery,
    /// The query's `q`, if it reads as an id.
    pub q_as_id: Option<ProcessId>,
    /// The stored reasons that read as the query's `reason`.
    pub reasons: Vec<Reason>,
    /// Only processes of these.
    pub flows: Option<&'a [String]>,
    /// The last id of the page before.
    pub after: Option<ProcessId>,
    pub limit: usize,
}

/// The page's ids, in the query's order. Its `q` matches only exactly, so these may be acted on.
pub async fn ids(tx: &mut Tx, shared: &Shared, list_query: &ListQuery<'_>) -> sqlx::Result<Vec<ProcessId>> {
    match &list_query.query.q {
        Some(text) => {
            let search = Search::exact(tx, text, list_query.q_as_id).await?;
            ids_with(tx, search.exact.into_iter().map(IndexRange::Term).collect(), list_query).await
        }
        None => ids_in(tx, list_query.ranges(shared), list_query).await,
    }
}

/// The first of the flow's work that has yet to follow a new config.
pub async fn outdated(
    tx: &mut Tx,
    shared: &Shared,
    flow: &str,
    outdated: &Outdated,
    limit: usize,
) -> sqlx::Result<Vec<ProcessId>> {
    let query = ProcessQuery { order: Some(Order::Oldest), ..ProcessQuery::default() };
    let states = shared.flow(flow).counts.processes.iter().filter(|(state, _)| outdated.concerns(**state));
    let kinds = states
        .flat_map(|(state, vendors)| vendors.keys().map(|vendor| IndexRange::Kind { flow, state: *state, vendor }));
    let ids = ids_in(tx, kinds.collect(), &ListQuery { after: Some(outdated.after), ..ListQuery::new(&query, limit) })
        .await?;
    Ok(ids.into_iter().filter(|id| outdated.covers(*id)).collect())
}

/// For people to look at, with these terms standing for `q`. A case is one row, unless a filter asks about its steps.
pub async fn cases_with(tx: &mut Tx, terms: Vec<Term>, list_query: &ListQuery<'_>) -> sqlx::Result<Vec<ProcessId>> {
    let ProcessQuery { q, loose, from, to, order, limit, cursor, .. } = list_query.query.clone();
    let is_about_cases =
        *list_query.query == ProcessQuery { q, loose, from, to, order, limit, cursor, ..ProcessQuery::default() };
    let range = if is_about_cases { IndexRange::Case } else { IndexRange::Term };
    ids_with(tx, terms.into_iter().map(range).collect(), list_query).await
}

async fn ids_with(
    tx: &mut Tx,
    mut terms: Vec<IndexRange<'_>>,
    list_query: &ListQuery<'_>,
) -> sqlx::Result<Vec<ProcessId>> {
    terms.extend(list_query.q_as_id.map(IndexRange::Id));
    ids_in(tx, terms, list_query).await
}

async fn ids_in(tx: &mut Tx, ranges: Vec<IndexRange<'_>>, list_query: &ListQuery<'_>) -> sqlx::Result<Vec<ProcessId>> {
    let mut found: Vec<(i64, ProcessId)> = Vec::new();
    for range in ranges {
        found.extend(tx.fetch_as(list_query.select(tx, range), |row| Ok((row.get(0)?, row.get(1)?))).await?);
    }
    found.sort_unstable();
    found.dedup();
    if !list_query.is_oldest_first() {
        found.reverse();
    }
    Ok(found.into_iter().take(list_query.limit).map(|(_, id)| id).collect())
}

impl<'a> ListQuery<'a> {
    /// For the first page of a query without `q` or `reason`.
    pub fn new(query: &'a ProcessQuery, limit: usize) -> Self {
        Self { query, q_as_id: None, reasons: Vec::new(), flows: None, after: None, limit }
    }

    /// For each filter on the outcome, the terms of which a process must have one.
    fn outcome_terms(&self) -> impl Iterator<Item = Vec<Term>> {
        let expired = self.query.cause.filter(|cause| *cause == Cause::Expired).map(|cause| Reason::Cause { cause });
        let reasons = self.query.reason.as_ref().map(|_| self.reasons.iter().map(terms::of_reason).collect());
        let label = self.query.label.as_deref().map(terms::of_label);
        reasons
            .into_iter()
            .chain(label.into_iter().chain(expired.as_ref().map(terms::of_reason)).map(|term| vec![term]))
    }

    fn is_oldest_first(&self) -> bool {
        self.query.order == Some(Order::Oldest)
    }

    /// The open work of one order key is listed in the order in which it runs.
    fn is_line(&self) -> bool {
        self.is_oldest_first() && self.query.order_key.is_some() && self.query.open == Some(true)
    }

    /// The counts tell which ranges have anything in them.
    fn ranges<'s>(&self, shared: &'s Shared) -> Vec<IndexRange<'s>> {
        let query = self.query;
        let flows = shared.flows.iter().filter(|(name, _)| query.flow.as_ref().is_none_or(|flow| flow == *name));
        if let Some(name) = query.reference.as_ref().or(query.order_key.as_ref()) {
            return Vec::from_iter(terms::of_name(name).map(IndexRange::Term));
        }
        if let Some(terms) = self.outcome_terms().next() {
            return terms.into_iter().map(IndexRange::Term).collect();
        }
        if query.late == Some(true) {
            return vec![IndexRange::Late];
        }
        if query.missed.is_some() {
            let earlier = |flow| query.from.map(|_| IndexRange::MissedAfterSchedule { flow });
            return flows.flat_map(|(flow, _)| [Some(IndexRange::Missed { flow }), earlier(flow)]).flatten().collect();
        }
        // All that is in review is stuck, and is found sooner by its state.
        if (query.stuck == Some(true) && query.state != Some(State::Review)) || query.cause.is_some() {
            let causes = flows.flat_map(|(flow, state)| state.counts.stuck.keys().map(move |cause| (flow, *cause)));
            let wanted = causes.filter(|(_, cause)| query.cause.is_none_or(|wanted| wanted == *cause));
            return wanted.map(|(flow, cause)| IndexRange::Stuck { flow, cause }).collect();
        }
        if query.flow.is_none()
            && query.vendor.is_none()
            && query.state.is_none()
            && query.open.or(query.scheduled).is_none()
        {
            return vec![IndexRange::All];
        }
        let mut ranges = Vec::new();
        for (flow, state) in flows {
            for (state, vendors) in state.counts.processes.iter().filter(|(state, _)| self.wants(**state)) {
                let vendors = vendors.keys().filter(|name| query.vendor.as_ref().is_none_or(|vendor| vendor == *name));
                let vendors =
                    vendors.filter(|name| query.scheduled.is_none_or(|wanted| wanted == (*name == SCHEDULED)));
                ranges.extend(vendors.map(|vendor| IndexRange::Kind { flow, state: *state, vendor }));
            }
        }
        ranges
    }

    fn wants(&self, state: State) -> bool {
        self.query.state.is_none_or(|wanted| wanted == state)
            && self.query.open.is_none_or(|open| open != state.is_final())
    }

    fn select(&self, tx: &Tx, range: IndexRange<'_>) -> Sql {
        let place = if self.is_line() { PLACE } else { "0" };
        let place = format!("CAST({place} AS BIGINT)");
        let from = |clause: &str| Sql::new(format!("SELECT {place}, p.id FROM processes p WHERE {clause}"));
        let is_scheduled_in = matches!(range, IndexRange::MissedAfterSchedule { .. });
        let is_case = matches!(range, IndexRange::Case(_));
        let id = if is_case || matches!(range, IndexRange::Term(_)) { "t.process" } else { "p.id" };
        let mut sql = match range {
            IndexRange::All => from("true"),
            IndexRange::Id(id) => from("p.id = $1").bind(id),
            IndexRange::Term(Term { text, country }) | IndexRange::Case(Term { text, country }) => {
                let processes = tx.join("processes", "p", "p.id = t.process");
                let select = format!(
                    "SELECT {place}, t.process FROM terms t {processes} WHERE t.term = $1 AND ($2 = 0 OR t.country IN (0, $2))"
                );
                Sql::new(select).bind((text, country))
            }
            IndexRange::Kind { flow, state, vendor } => {
                from("p.flow = $1 AND p.state = $2 AND p.vendor = $3").bind((flow, state.as_str(), vendor))
            }
            IndexRange::Stuck { flow, cause } => from("p.flow = $1 AND p.stuck = $2").bind((flow, cause.as_str())),
            IndexRange::Missed { flow } | IndexRange::MissedAfterSchedule { flow } => from("p.flow = $1").bind(flow),
            IndexRange::Late => from("p.late = 1"),
        };
        match self.query.to.filter(|_| is_case) {
            // A case that has gone on since is found at the step where it was.
            Some(to) => sql.push(&format!("AND ({IS_LATEST_STEP} OR {NEXT_STEP} >= ?)"), first_id_at(to.0)),
            None if is_case => sql.push_text(&format!("AND {IS_LATEST_STEP}")),
            None => {}
        }
        self.narrow(&mut sql);
        let (from, to) = (self.query.from.map(|from| first_id_at(from.0)), self.query.to.map(|to| first_id_at(to.0)));
        // An SLA's report counts a process when it began.
        if is_scheduled_in {
            sql.push("AND p.place >= ?", from);
            sql.push("AND p.place < ?", to.unwrap_or(i64::MAX));
        } else if let Some(to) = to.filter(|_| self.query.missed.is_some()) {
            sql.push(&format!("AND {PLACE} < ?"), to);
        }
        // The sum keeps the planner from reading all earlier misses in the order of their ids.
        let (id, from, to) = if is_scheduled_in { ("p.id + 0", None, from) } else { (id, from, to) };
        self.page(&mut sql, id, from, to);
        sql
    }

    /// Keeps to the ids from `from` and before `to`.
    fn page(&self, sql: &mut Sql, id: &str, from: Option<ProcessId>, to: Option<ProcessId>) {
        let oldest_first = self.is_oldest_first();
        let after = self.after.filter(|_| !self.is_line());
        let after = after.map(|last| if oldest_first { last.saturating_add(1) } else { last });
        let lowest = from.max(after.filter(|_| oldest_first));
        let beyond = to.into_iter().chain(after.filter(|_| !oldest_first)).min();
        sql.push(&format!("AND {id} >= ?"), lowest.unwrap_or(0));
        sql.push(&format!("AND {id} < ?"), beyond.unwrap_or(i64::MAX));
        if let Some(last) = self.after.filter(|_| self.is_line()) {
            let place = format!("coalesce((SELECT place FROM processes WHERE id = {last}), {last})");
            sql.push(&format!("AND ({PLACE}, p.id) > ({place}, ?)"), last);
        }
        let order = match oldest_first {
            true if self.is_line() => format!("{PLACE}, {id}"),
            true => format!("{id} ASC"),
            false => format!("{id} DESC"),
        };
        sql.push(&format!("ORDER BY {order} LIMIT ?"), self.limit);
    }

    /// The whole filter, whichever part of it the range covers.
    fn narrow(&self, sql: &mut Sql) {
        let query = self.query;
        sql.push_text("AND p.state <> 'set_aside'");
        let texts = [
            ("AND p.flow = ?", query.flow.as_deref()),
            ("AND p.state = ?", query.state.map(State::as_str)),
            ("AND p.vendor = ?", query.vendor.as_deref()),
            ("AND p.stuck = ?", query.cause.filter(|cause| *cause != Cause::Expired).map(Cause::as_str)),
            ("AND p.missed = ?", query.missed.map(Cause::as_str)),
            ("AND p.order_key = ?", query.order_key.as_deref()),
        ];
        for (clause, text) in texts.into_iter().filter(|(_, text)| text.is_some()) {
            sql.push(clause, text);
        }
        if let Some(reference) = &query.reference {
            // No column repeats it. Inside a JSON string these quotes would be escaped, so only the field matches.
            sql.push("AND replace(p.data, ?, '') <> p.data", format!(r#""reference":{}"#, to_json(reference)));
        }
        for terms in self.outcome_terms() {
            // PostgreSQL may turn an EXISTS into a join that reads all of a term's rows for each process.
            let lookup = "(SELECT 1 FROM terms o WHERE o.term = ? AND o.process = p.id)";
            sql.push_any("AND 1", lookup, terms.iter().map(|term| &term.text));
        }
        if let Some(flows) = self.flows {
            sql.push_any("AND p.flow", "?", flows);
        }
        let is_scheduled = format!("p.vendor = '{SCHEDULED}'");
        let flags = [
            (is_scheduled.as_str(), query.scheduled),
            ("p.stuck IS NOT NULL", query.stuck),
            ("p.late IS NOT NULL", query.late),
            ("p.state NOT IN ('succeeded', 'failed', 'cancelled')", query.open),
        ];
        for (clause, wanted) in flags {
            if let Some(wanted) = wanted {
                sql.push_text(&format!("AND {}({clause})", if wanted { "" } else { "NOT " }));
            }
        }
    }
}

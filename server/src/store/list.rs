//! Filtered lists of processes. A filter becomes a few index ranges that are each in id order already,
//! so a page costs the same however many processes are stored.

use std::collections::BTreeMap;

use seawall_api::{Cause, Order, ProcessQuery, State};
use seawall_policy::ProcessId;
use seawall_policy::counts::SCHEDULED;
use seawall_policy::entry::Reason;
use seawall_policy::process::first_id_at;
use seawall_policy::shared::Shared;

use super::lineage::{IS_LATEST_STEP, NEXT_STEP};
use super::search::Search;
use super::terms::{self, Term};
use super::{Rows, Sql, Tx, to_json};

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
    let mut ids: Vec<ProcessId> = Vec::new();
    for range in ranges {
        ids.extend(tx.fetch_as(list_query.select(tx, range), |row| row.get::<ProcessId>(0)).await?);
    }
    ids.sort_unstable();
    ids.dedup();
    if !list_query.is_oldest_first() {
        ids.reverse();
    }
    ids.truncate(list_query.limit);
    Ok(ids)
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
            return flows.map(|(flow, _)| IndexRange::Missed { flow }).collect();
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
        let from = |clause: &str| Sql::new(format!("SELECT p.id FROM processes p WHERE {clause}"));
        let is_case = matches!(range, IndexRange::Case(_));
        let id = if is_case || matches!(range, IndexRange::Term(_)) { "t.process" } else { "p.id" };
        let mut sql = match range {
            IndexRange::All => from("true"),
            IndexRange::Id(id) => from("p.id = $1").bind(id),
            IndexRange::Term(Term { text, country }) | IndexRange::Case(Term { text, country }) => {
                let processes = tx.join("processes", "p", "p.id = t.process");
                let select = format!(
                    "SELECT t.process FROM terms t {processes} WHERE t.term = $1 AND ($2 = 0 OR t.country IN (0, $2))"
                );
                Sql::new(select).bind((text, country))
            }
            IndexRange::Kind { flow, state, vendor } => {
                from("p.flow = $1 AND p.state = $2 AND p.vendor = $3").bind((flow, state.as_str(), vendor))
            }
            IndexRange::Stuck { flow, cause } => from("p.flow = $1 AND p.stuck = $2").bind((flow, cause.as_str())),
            IndexRange::Missed { flow } => from("p.flow = $1").bind(flow),
            IndexRange::Late => from("p.late = 1"),
        };
        match self.query.to.filter(|_| is_case) {
            // A case that has gone on since is found at the step where it was.
            Some(to) => sql.push(&format!("AND ({IS_LATEST_STEP} OR {NEXT_STEP} >= ?)"), first_id_at(to.0)),
            None if is_case => sql.push_text(&format!("AND {IS_LATEST_STEP}")),
            None => {}
        }
        self.narrow(&mut sql);
        let (query, oldest_first) = (self.query, self.is_oldest_first());
        let after = self.after.map(|last| if oldest_first { last.saturating_add(1) } else { last });
        let lowest = query.from.map(|from| first_id_at(from.0)).max(after.filter(|_| oldest_first));
        let beyond = query.to.map(|to| first_id_at(to.0)).into_iter().chain(after.filter(|_| !oldest_first)).min();
        sql.push(&format!("AND {id} >= ?"), lowest.unwrap_or(0));
        sql.push(&format!("AND {id} < ?"), beyond.unwrap_or(i64::MAX));
        sql.push(&format!("ORDER BY {id} {} LIMIT ?", if oldest_first { "ASC" } else { "DESC" }), self.limit);
        sql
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
        let flags = [
            ("p.scheduled_for IS NOT NULL", query.scheduled),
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

/// The oldest queued process of each flow that has one, scheduled work aside.
pub async fn oldest_queued(tx: &mut Tx, shared: &Shared) -> sqlx::Result<BTreeMap<String, ProcessId>> {
    let mut kinds = Rows::default();
    for (flow, state) in &shared.flows {
        let queued = state.counts.processes.get(&State::Queued).into_iter().flatten();
        queued.filter(|(vendor, _)| *vendor != SCHEDULED).for_each(|(vendor, _)| kinds.push((flow, vendor)));
    }
    let select = "SELECT flow, (SELECT id FROM processes p
                      WHERE p.flow = given.flow AND p.state = 'queued' AND p.vendor = given.vendor ORDER BY id LIMIT 1)
                  FROM given";
    let mut oldest = BTreeMap::<String, ProcessId>::new();
    for row in tx.read_rows("flow TEXT, vendor TEXT", kinds, select).await? {
        // The counts still include a process that was set aside a moment ago.
        let Some(id) = row.get(1)? else { continue };
        oldest.entry(row.get(0)?).and_modify(|first| *first = (*first).min(id)).or_insert(id);
    }
    Ok(oldest)
}

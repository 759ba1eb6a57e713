//! The flow `check`: its photos, its flagged results, and the step `enrolment` that follows it.

use std::collections::HashMap;

use seawall::store::uploads::PIECE_BYTES;
use seawall::store::{Db, Sql};
use serde_json::Value;

use super::outside::Record;
use crate::harness::eventually;

pub const RULES: &str =
    r#"review_when = "label == 'suspect'", next = [{ when = 'input.n % 3 > 0', flow = 'enrolment' }]"#;

pub fn is_suspect(n: usize) -> bool {
    n % 7 < 2
}

/// The clerk fails these, and confirms the other suspect ones.
pub fn is_forged(n: usize) -> bool {
    n % 7 == 1
}

/// One in 16 takes two pieces.
pub fn photo(n: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(n as u64);
    let mut bytes = vec![0; random.usize(1..4_000) + if n.is_multiple_of(16) { PIECE_BYTES } else { 0 }];
    random.fill(&mut bytes);
    bytes
}

/// The content type and body of a submission with its photo.
pub fn with_photo(n: usize, process: &Value) -> (&'static str, Vec<u8>) {
    let part = |name| format!("--a-boundary\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
    let start = format!("{}{process}\r\n{}", part(r#""process""#), part(r#""photo"; filename="id.bin""#));
    ("multipart/form-data; boundary=a-boundary", [start.as_bytes(), &photo(n), b"\r\n--a-boundary--\r\n"].concat())
}

/// `steps` are by the number of their case.
pub fn check_step(n: usize, check: &Value, steps: &HashMap<usize, Value>, record: &Record) -> Result<(), String> {
    let is_wanted = check["state"] == "succeeded" && !n.is_multiple_of(3);
    let Some(step) = steps.get(&n) else {
        let is_right = !is_wanted && check["next"].is_null() && !record.enrolled.contains(&n);
        return if is_right { Ok(()) } else { Err("its step is not stored".to_owned()) };
    };
    let published = record.final_states(step["id"].as_str().unwrap());
    match () {
        () if !is_wanted => Err(format!("it has a step that it does not call for, {step}")),
        () if check["next"] != step["id"] || step["previous"] != check["id"] => Err(format!("{step} is not linked")),
        () if step["state"] != "succeeded" || !record.enrolled.contains(&n) => Err(format!("{step} was not done")),
        () if published != ["succeeded"] => Err(format!("its step's final publications were {published:?}")),
        () => Ok(()),
    }
}

/// Waits until the database holds the photos of `checks`, and no other piece. Returns how many uploads were left over.
pub async fn await_only_accepted_uploads(db: &Db, checks: &[usize]) -> u64 {
    let bytes: usize = checks.iter().map(|n| photo(*n).len()).sum();
    let expire = async || {
        // An upload whose node died expires within a minute, which the run does not wait for.
        let mut tx = db.write().await.unwrap();
        let expired = tx.execute(Sql::new("UPDATE uploads SET expires_at = 0 WHERE expires_at > 0")).await.unwrap();
        tx.commit().await.unwrap();
        expired
    };
    let left_over = expire().await;
    eventually("the database to hold the accepted uploads alone", async || {
        expire().await;
        let select = "SELECT (SELECT count(*) FROM uploads), CAST(sum(length(bytes)) AS BIGINT) FROM file_pieces";
        let rows = db.read().await.unwrap().fetch(Sql::new(select)).await.unwrap();
        (rows[0].columns::<(i64, i64)>().unwrap() == (checks.len() as i64, bytes as i64)).then_some(())
    })
    .await;
    left_over
}

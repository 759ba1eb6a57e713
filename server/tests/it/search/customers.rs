//! Customers are drawn from so few names and digits that each has near twins. Whatever one of them can tell an agent
//! finds their process, and opens no other.

use std::collections::HashSet;

use fastrand::Rng;
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::desk;

const SEED: u64 = 7;
const CUSTOMERS: usize = 120;
/// As stored, and as an agent types what they hear.
const FAMILY_NAMES: [(&str, &str); 6] =
    [("Núñez", "nunez"), ("Nunez", "nunez"), ("Kim", "kim"), ("O'Neil", "oneil"), ("김", "김"), ("Müller", "muller")];
const GIVEN_NAMES: [(&str, &str); 8] = [
    ("José", "jose"),
    ("Jose", "jose"),
    ("Min-jun", "minjun"),
    ("Minjun", "minjun"),
    ("민준", "민준"),
    ("민주", "민주"),
    ("Zoë", "zoe"),
    ("Łucja", "lucja"),
];

struct Customer {
    reference: String,
    name: String,
    /// The first is stored, and the last is the same for no two customers.
    phone: Vec<String>,
    /// These may fit other customers too.
    hints: Vec<String>,
}

fn digits(random: &mut Rng, count: usize) -> String {
    (0..count).map(|_| random.choice(['0', '1', '2']).unwrap()).collect()
}

fn customer(random: &mut Rng) -> Customer {
    let (ending, line) = (digits(random, 4), digits(random, 4));
    let (code, trunk, area) = random
        .choice([("82", "0", "10-5550"), ("81", "0", "90-5550"), ("1", "", "415-555"), ("44", "0", "20-7946")])
        .unwrap();
    let national = format!("{trunk}{area}-{ending}");
    let international = format!("+{code} {area}-{ending}");
    let mut phone =
        vec![national.replace('-', ""), national.replace('-', " "), international.replace([' ', '-'], ""), national];
    random.shuffle(&mut phone);
    phone.push(international);

    let (head, tail) = line.split_at(random.usize(1..4));
    let reference = match random.usize(..7) {
        0 => line.clone(),
        1 => format!("{head}-{tail}"),
        2 => format!("{}{}234567", "0".repeat(random.usize(..6)), random.usize(..3)),
        3 => format!("{}{line}", area.replace('-', "")),
        4 => format!("{trunk}{}{line}", area.replace('-', "")),
        5 => format!("555{head}-{tail}000"),
        _ => format!("ORD-{line}"),
    };
    let (family, given) = (random.choice(FAMILY_NAMES).unwrap(), random.choice(GIVEN_NAMES).unwrap());
    let name = format!("{} {}", family.0, given.0);
    let heard = [format!("{} {}", family.1, given.1), format!("{} {}", given.1, family.1), name.to_uppercase()];
    let hints = heard.into_iter().chain([ending, reference.replace("ORD-", "ord")]).collect();
    Customer { reference, name, phone, hints }
}

#[tokio::test]
async fn no_search_for_one_customer_opens_anothers_process() {
    let (world, mut random, mut taken) = (&desk().await, Rng::with_seed(SEED), HashSet::new());
    let drawn = std::iter::repeat_with(|| customer(&mut random));
    let distinct = drawn.filter(|one| taken.insert(one.reference.clone()) && taken.insert(one.phone[4].clone()));
    let customers = Vec::from_iter(distinct.take(CUSTOMERS));
    let submit = |one: &Customer| (one.reference.clone(), json!({"to": one.phone[0], "name": one.name}));
    let submitted = stream::iter(customers.iter().map(submit));
    let ids: Vec<String> =
        submitted.map(async |(reference, input)| world.order(&reference, input).await).buffered(16).collect().await;

    let (mut opened, mut held_back) = (0, 0);
    for (customer, id) in customers.iter().zip(&ids) {
        let whole = [&customer.reference, random.choice(&customer.phone).unwrap()];
        for text in whole.into_iter().chain(&customer.hints) {
            let found = world.search_with(text, "loose=true&limit=500").await;
            let case = format!("seed {SEED}: {text:?} for {id} gave {found:?}");
            assert!(found.exact.contains(id) || found.loose.contains(id), "{case}");
            assert!(found.opens.as_ref().is_none_or(|opens| opens == id), "{case}");
            // Whoever else matches a reference or a phone exactly has that very text.
            for (other, _) in
                customers.iter().zip(&ids).filter(|(_, id)| whole.contains(&text) && found.exact.contains(id))
            {
                assert!(other.reference == *text || other.phone.contains(text), "{case}");
            }
            opened += usize::from(found.opens.is_some());
            held_back += usize::from(found.exact.len() == 1 && found.opens.is_none());
        }
    }
    assert!(opened > CUSTOMERS && held_back > 10, "{opened} opened, and {held_back} single matches were held back");
}

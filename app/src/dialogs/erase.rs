use seawall_api::desk::EraseOffer;

use super::simple::{self, Simple, reason_only};
use crate::data::links;

const CAUTION: &str =
    "Nobody can undo this. Your reason stays in the audit log, so leave the customer's details out of it.";

pub fn open(id: String, name: String, offer: EraseOffer) {
    simple::open(Box::new(move || {
        let prepare = reason_only(links::process(&id) + "/erase", format!("The personal data of {name} is erased."));
        let (title, consequence) = (format!("Erase {name} for good?"), format!("{}\n\n{CAUTION}", offer.consequence));
        Simple { danger: true, ..Simple::new(title, &consequence, "Erase for good", prepare) }
    }));
}

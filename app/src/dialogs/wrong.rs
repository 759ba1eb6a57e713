//! Marking a vendor's result as wrong, and taking the mark back.

use seawall_api::reports::MarkResult;

use super::simple::{self, Simple};
use crate::data::client::{ApiCall, Method};

pub fn mark(path: String, vendor: &str) {
    let effect = format!("It counts against {vendor} when vendors are compared.");
    open(Method::POST, path, effect, ["Mark this result as wrong?", "Mark as wrong", "Marked as wrong."]);
}

pub fn unmark(path: String, vendor: &str) {
    let effect = format!("It no longer counts against {vendor} when vendors are compared.");
    open(Method::DELETE, path, effect, ["Take the mark back?", "Take it back", "The mark is taken back."]);
}

fn open(method: Method, path: String, effect: String, [title, confirm, done]: [&'static str; 3]) {
    let consequence = effect + " The process keeps its state, and neither your application nor the vendor is told.";
    simple::open(Box::new(move || {
        let (method, path) = (method.clone(), path.clone());
        let prepare =
            move |reason| Ok((ApiCall::json(method.clone(), path.clone(), &MarkResult { reason }), done.into()));
        Simple::new(title.into(), &consequence, confirm, Box::new(prepare))
    }));
}

//! A dialog for a change that has no version to go stale.

use leptos::prelude::*;
use seawall_api::desk::Because;

use crate::components::dialog::{self, Confirmed, Prepared, ReasonDialog};
use crate::components::text::Text;
use crate::data::client::{ApiCall, Method};

/// Takes the reason.
pub type Prepare = Box<dyn Fn(String) -> Prepared + Send + Sync>;

pub struct Simple {
    pub title: String,
    pub consequence: String,
    pub confirm: &'static str,
    pub danger: bool,
    pub suggested_reason: &'static str,
    pub fields: Option<AnyView>,
    pub prepare: Prepare,
    /// Takes the server's answer.
    pub then: Option<Callback<String>>,
}

impl Simple {
    pub fn new(title: String, consequence: &str, confirm: &'static str, prepare: Prepare) -> Self {
        Self {
            title,
            consequence: consequence.into(),
            confirm,
            danger: false,
            suggested_reason: "",
            fields: None,
            prepare,
            then: None,
        }
    }

    #[inline(never)]
    fn view(self) -> AnyView {
        let Self { title, consequence, confirm, danger, suggested_reason, fields, prepare, then } = self;
        let prepare = move |confirmed: Confirmed| prepare(confirmed.reason);
        view! {
            <ReasonDialog
                title=title
                confirm=confirm
                danger=danger
                suggested_reason=suggested_reason.to_owned()
                prepare=prepare
                then=then
            >
                <Text class="consequence" text=consequence />
                {fields}
            </ReasonDialog>
        }
        .into_any()
    }
}

/// `describe` runs inside the dialog, which so owns the signals of its fields.
pub fn open(describe: Box<dyn Fn() -> Simple + Send + Sync>) {
    dialog::open(move || describe().view());
}

/// For a request that takes nothing but a reason.
pub fn reason_only(path: String, done: String) -> Prepare {
    Box::new(move |reason| Ok((ApiCall::json(Method::POST, path.clone(), &Because { reason }), done.clone())))
}

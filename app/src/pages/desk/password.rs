//! Changing one's own password. It is a page and no dialog, so that nothing is being read while the session is replaced.

use leptos::prelude::*;
use seawall_api::desk::ChangePassword;

use crate::components::fields::Input;
use crate::components::form::Form;
use crate::components::layout::{PageHead, Panel};
use crate::components::toast::toast;
use crate::data::client::{ApiCall, Method};
use crate::data::stream;

pub fn page() -> AnyView {
    let fields @ [current, new, again] = [(); 3].map(|()| RwSignal::new(String::new()));
    let prepare = Callback::new(move |()| {
        if new.get() != again.get() {
            return Err("The two new passwords differ.".to_owned());
        }
        let body = ChangePassword { current: current.get(), password: new.get() };
        Ok(ApiCall::json(Method::PUT, "/session/password".into(), &body))
    });
    let done = Callback::new(move |()| {
        fields.iter().for_each(|field| field.set(String::new()));
        stream::announce_session();
        toast("Your password is changed.".into());
    });
    view! {
        <PageHead title="Your account" />
        <Panel class="panel narrow" title="Password" about="Changing it signs you out everywhere but here.">
            <Form submit="Change password" prepare=prepare done=done>
                <Input label="Current password" value=current kind="password" autocomplete="current-password" />
                <Input label="New password (8 characters or more)" value=new kind="password" autocomplete="new-password" />
                <Input label="New password again" value=again kind="password" autocomplete="new-password" />
            </Form>
        </Panel>
    }
    .into_any()
}

//! The config that is measured.

use crate::vendor::{Behaviour, Vendor};

const HOOK_SECRET: &str = "whsec_YmVuY2htYXJrLXNlY3JldC0wMTIzNDU2Nzg5";

/// Durability, authentication and every limit are as they are by default, unless `behaviour` sets a pool.
pub fn config(top: &str, vendor: &Vendor, behaviour: Behaviour) -> String {
    let url = format!("http://{}", vendor.address);
    let pool = behaviour.pool;
    let publish = format!("[flows.notice.publish]\nurl = '{url}/hooks'\nsecret = '{HOOK_SECRET}'\n{pool}");
    let publish = if behaviour.publishes { &publish } else { "" };
    format!(
        r#"listen = "127.0.0.1:0"
{top}
flows.held = {{ vendors = ["stopped"], safe_to_repeat = true }}
flows.line = {{ vendors = ["sms"], safe_to_repeat = true }}
vendors.stopped = {{ base_url = "{url}", submit = {{ method = "POST", path = "/messages" }} }}

[flows.notice]
vendors = ["sms"]
safe_to_repeat = true
{publish}

[vendors.sms]
base_url = "{url}"
{pool}
secrets = {{ token = "the-benchmark-token" }}
headers = {{ Authorization = "Bearer {{{{ secrets.token }}}}" }}

[vendors.sms.submit]
method = "POST"
path = "/messages"
json = {{ to = "{{{{ input.to }}}}", text = "{{{{ input.text }}}}", order = "{{{{ input.order }}}}", step = "{{{{ input.step }}}}" }}
"#
    )
}

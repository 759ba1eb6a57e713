//! `[vendors.NAME.callback]`.

use minijinja::Value;
use strum::{IntoStaticStr, VariantArray};

use super::node::Node;
use super::rules;
use super::source::Mistake;
use super::template::{Constants, suggest_field};
use crate::vendor::callback::Callback;
use crate::vendor::expression::Purpose;
use crate::vendor::mac::Algorithm;
use crate::vendor::verify::{Encoding, Verify};

const HMAC_KEYS: [&str; 6] = ["scheme", "secret", "header", "algorithm", "encoding", "prefix"];

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Scheme {
    Url,
    Header,
    Hmac,
    Twilio,
    Stripe,
    StandardWebhooks,
}

pub fn read(node: &Node, Constants { vars, secrets }: &Constants, has_poll: bool) -> Result<Callback, Mistake> {
    let table = node.table(&["verify", "each", "ref", "call", "rules"])?;
    let mut visible = vec!["body", "headers"];
    let each = table.read("each", |node| node.expression(Purpose::Pick, &visible))?;
    visible.extend(each.is_some().then_some("item"));
    let vendor_ref = table.read("ref", |node| node.expression(Purpose::Pick, &visible))?;
    let call = table.read("call", |node| node.expression(Purpose::Pick, &visible))?;
    visible.push("input");
    Ok(Callback {
        verify: verify(&table.require("verify", "verify = { scheme = \"url\" }, or another scheme")?, secrets)?,
        each,
        vendor_ref,
        call,
        rules: rules::required(&table, &visible, vars, has_poll)?,
    })
}

fn verify(node: &Node, secrets: &Value) -> Result<Verify, Mistake> {
    let of_any_scheme = node.table(&[&HMAC_KEYS[..], &["digest"]].concat())?;
    let scheme = of_any_scheme.require("scheme", "scheme = \"url\", or another")?.variant(Scheme::VARIANTS)?;
    let table = node.table(match scheme {
        Scheme::Url => &["scheme"],
        Scheme::Header => &["scheme", "secret", "header", "digest"],
        Scheme::Hmac => &HMAC_KEYS,
        Scheme::Twilio | Scheme::Stripe | Scheme::StandardWebhooks => &["scheme", "secret"],
    })?;
    let header = || {
        let node = table.require("header", "header = \"X-Signature\", the header that carries the proof")?;
        node.header_name(node.text()?)
    };
    let secret = || {
        let node = table.require("secret", "secret = \"NAME\", the name of one of the vendor's `secrets`")?;
        let name = node.text()?;
        // The name is not quoted, in case it is the secret itself.
        secrets.get_attr(name).ok().and_then(|secret| secret.as_str().map(str::to_owned)).ok_or_else(|| {
            node.mistake(format_args!("this must name one of the vendor's `secrets`; {}", suggest_field(name, secrets)))
        })
    };
    Ok(match scheme {
        Scheme::Url => Verify::Url,
        Scheme::Header => {
            let secret = match table.read("digest", |node| node.variant(Algorithm::VARIANTS))? {
                Some(algorithm) => hex::encode(algorithm.digest(secret()?.as_bytes())),
                None => secret()?,
            };
            node.source.secrets.borrow_mut().push(secret.clone());
            Verify::Header { header: header()?, secret }
        }
        Scheme::Hmac => Verify::Hmac {
            header: header()?,
            prefix: table.read("prefix", Node::text)?.unwrap_or_default().to_owned(),
            algorithm: table.read("algorithm", |node| node.variant(Algorithm::VARIANTS))?.unwrap_or(Algorithm::Sha256),
            encoding: table.read("encoding", |node| node.variant(Encoding::VARIANTS))?.unwrap_or(Encoding::Hex),
            secret: secret()?,
        },
        Scheme::Twilio => Verify::Twilio { secret: secret()? },
        Scheme::Stripe => Verify::Stripe { secret: secret()? },
        Scheme::StandardWebhooks => Verify::StandardWebhooks(node.webhook_key(&secret()?)?),
    })
}

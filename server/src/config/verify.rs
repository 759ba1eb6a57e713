//! `[vendors.NAME.callback.verify]`.

use minijinja::Value;
use reqwest::header::HeaderName;
use seawall_policy::Ms;
use strum::{IntoStaticStr, VariantArray};

use super::node::{Node, Table};
use super::secret::STAND_IN;
use super::source::Mistake;
use super::template::Constants;
use crate::vendor::expression::{Expression, Purpose};
use crate::vendor::mac::{Algorithm, Encoding};
use crate::vendor::public_key::PublicKey;
use crate::vendor::signature::{Key, Place, REQUEST_FIELDS, Signature};
use crate::vendor::verify::{TOLERANCE_SECONDS, Verify};

const SIGNATURE_KEYS: [&str; 10] =
    ["scheme", "header", "signature", "signed", "timestamp", "tolerance", "algorithm", "encoding", "prefix", "when"];
const VISIBLE: [&str; 6] = ["body", "headers", "query", "request", "vars", "secrets"];
/// Anyone may try addresses, as fast as Seawall answers.
const SHORTEST_URL_SECRET: usize = 16;

#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Scheme {
    Url,
    SecretUrl,
    Header,
    Hmac,
    Digest,
    PublicKey,
    Twilio,
    Stripe,
    StandardWebhooks,
}

/// One for each secret that a callback may be signed with, the newest first.
pub fn read_each(node: &Node, vars: &Value, generations: &[Value]) -> Result<Vec<Verify>, Mistake> {
    let names = node.child("secret").map_or(Ok(1), |secret| secret.rotating().map(|names| names.len()))?;
    let all = generations.iter().flat_map(|secrets| (0..names).map(move |place| (secrets, place)));
    all.map(|(secrets, place)| read(node, &Constants { vars: vars.clone(), secrets: secrets.clone() }, place)).collect()
}

/// `place` chooses among the names in `secret`.
fn read(node: &Node, constants: &Constants, place: usize) -> Result<Verify, Mistake> {
    let of_any_scheme = node.table(&[&SIGNATURE_KEYS[..], &["secret", "secret_encoding", "digest", "key"]].concat())?;
    let scheme = of_any_scheme.require("scheme", "scheme = \"url\", or another")?.variant(Scheme::VARIANTS)?;
    let table = node.table(&match scheme {
        Scheme::Url => vec!["scheme"],
        Scheme::Header => vec!["scheme", "secret", "header", "digest"],
        Scheme::Hmac => [&SIGNATURE_KEYS[..], &["secret", "secret_encoding"]].concat(),
        Scheme::Digest => SIGNATURE_KEYS.to_vec(),
        Scheme::PublicKey => [&SIGNATURE_KEYS[..], &["key"]].concat(),
        Scheme::SecretUrl | Scheme::Twilio | Scheme::Stripe | Scheme::StandardWebhooks => vec!["scheme", "secret"],
    })?;
    let secret = || secret_node(&table, place)?.named_secret(&constants.secrets);
    Ok(match scheme {
        Scheme::Url => Verify::Url,
        Scheme::SecretUrl => secret_url(&secret_node(&table, place)?, secret()?)?,
        Scheme::Header => {
            let secret = match table.read("digest", |node| node.variant(Algorithm::VARIANTS))? {
                Some(algorithm) => hex::encode(algorithm.digest(secret()?.as_bytes())),
                None => secret()?,
            };
            node.source.secrets.borrow_mut().push(secret.clone());
            Verify::Header { header: header(&table)?, secret }
        }
        Scheme::Hmac | Scheme::Digest | Scheme::PublicKey => {
            Verify::Signature(Box::new(signature(&table, scheme, constants, place)?))
        }
        Scheme::Twilio => Verify::Twilio { secret: secret()? },
        Scheme::Stripe => Verify::Stripe { secret: secret()? },
        Scheme::StandardWebhooks => Verify::StandardWebhooks(node.webhook_key(&secret()?)?),
    })
}

fn secret_node<'a>(table: &Table<'a>, place: usize) -> Result<Node<'a>, Mistake> {
    let names = table.require("secret", "secret = \"NAME\", the name of one of the vendor's `secrets`")?;
    Ok(names.rotating()?.swap_remove(place))
}

fn header(table: &Table) -> Result<HeaderName, Mistake> {
    let node = table.require("header", "header = \"X-Signature\", the header that carries the proof")?;
    node.header_name(node.text()?)
}

fn secret_url(node: &Node, secret: String) -> Result<Verify, Mistake> {
    const REMEDY: &str = "make one with: openssl rand -hex 24";
    if !secret.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~+=/!$&*,:;@".contains(&byte)) {
        return Err(node.mistake(format_args!("this secret has a character that an address cannot hold; {REMEDY}")));
    }
    if secret.len() < SHORTEST_URL_SECRET {
        node.warn(format_args!("this secret is short enough to be guessed; {REMEDY}"), false);
    }
    Ok(Verify::SecretUrl { name: node.text()?.to_owned(), secret })
}

fn signature(
    table: &Table,
    scheme: Scheme,
    Constants { vars, secrets }: &Constants,
    secret: usize,
) -> Result<Signature, Mistake> {
    let request = Value::from_pairs(REQUEST_FIELDS.map(|name| (name, "")));
    let expression = |name: &str, purpose| {
        table.read(name, |node| {
            let expression = node.expression(purpose, &VISIBLE)?;
            let tables = [("vars", vars), ("secrets", secrets), ("request", &request)];
            tables.into_iter().try_for_each(|(name, fields)| node.check_fields(&expression, name, fields))?;
            Ok(expression)
        })
    };
    let place = match (expression("signature", Purpose::Pick)?, table.get("header")) {
        (Some(_), Some(header)) => {
            return Err(header.mistake("`signature` says where the signature is; remove one of the two"));
        }
        (Some(expression), None) => Place::Expression(expression.into()),
        (None, _) => Place::Header(header(table)?),
    };
    let signed = expression("signed", Purpose::Request)?;
    if signed.as_ref().is_some_and(Expression::is_constant) {
        return Err(
            table.mistake("signed", "this is the same for every callback; name what the vendor signs, such as `body`")
        );
    }
    if scheme == Scheme::Digest && !signed.as_ref().is_some_and(|signed| signed.reads("secrets")) {
        let problem =
            "anyone can make a digest that holds no secret; write signed = \"body ~ secrets.NAME\", or the like";
        return Err(table.mistake("signed", problem));
    }
    let timestamp = expression("timestamp", Purpose::Pick)?;
    if timestamp.is_none() && table.get("tolerance").is_some() {
        return Err(table.mistake("tolerance", "this needs `timestamp`, an expression for the time of signing"));
    }
    let usual_encoding = if scheme == Scheme::PublicKey { Encoding::Base64 } else { Encoding::Hex };
    Ok(Signature {
        key: key(table, scheme, secrets, secret)?,
        place,
        prefix: table.read("prefix", Node::text)?.unwrap_or_default().to_owned(),
        encoding: table.read("encoding", |node| node.variant(Encoding::VARIANTS))?.unwrap_or(usual_encoding),
        signed,
        timestamp,
        tolerance: table.read("tolerance", Node::duration)?.unwrap_or(TOLERANCE_SECONDS as Ms * 1000),
        when: expression("when", Purpose::Condition)?,
        vars: vars.clone(),
        secrets: secrets.clone(),
    })
}

fn key(table: &Table, scheme: Scheme, secrets: &Value, place: usize) -> Result<Key, Mistake> {
    let algorithm = table.read("algorithm", |node| node.variant(Algorithm::VARIANTS))?.unwrap_or(Algorithm::Sha256);
    if scheme == Scheme::Digest {
        return Ok(Key::Digest(algorithm));
    }
    if scheme == Scheme::PublicKey {
        let node = table.require("key", "key = { file = \"vendor.pem\" }, the vendor's public key")?;
        let Some(pem) = node.pem(secrets)? else { return Ok(Key::Public(PublicKey::default())) };
        return PublicKey::parse(&pem, algorithm).map(Key::Public).map_err(|problem| node.mistake(problem));
    }
    let secret = secret_node(table, place)?.named_secret(secrets)?;
    let key = match table.read("secret_encoding", |node| node.variant(Encoding::VARIANTS))? {
        Some(encoding) if secret != *STAND_IN => encoding.decode(&secret).ok_or_else(|| {
            let name: &str = encoding.into();
            table.mistake("secret_encoding", format_args!("the secret is not {name}; correct it, or remove this key"))
        })?,
        _ => secret.into_bytes(),
    };
    Ok(Key::Hmac(algorithm, key))
}

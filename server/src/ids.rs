//! The names by which others know a process and its calls. Each holds the process's number, so none needs an index.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use seawall_policy::ProcessId;
use seawall_policy::bulk::JobId;
use seawall_policy::call::CallName;
use sha2::Sha256;

/// Crockford's alphabet: nothing in it is mistaken for something else when read out.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const ID_DIGITS: usize = 11;
/// A token is 8 bytes of process, 2 of call and 14 of MAC: 32 characters, short enough for any vendor.
const TOKEN_CLAIM_BYTES: usize = 10;
const TOKEN_BYTES: usize = 24;
/// A file's token begins so and goes on in hex. That lets any node find it in a vendor's text, however that is escaped.
pub const FILE_TOKEN_START: &str = "swfile";
pub const FILE_TOKEN_DIGITS: usize = 2 * (FILE_CLAIM_BYTES + FILE_MAC_BYTES);
/// A call's claim, and the file's place in its upload.
const FILE_CLAIM_BYTES: usize = TOKEN_CLAIM_BYTES + 1;
const FILE_MAC_BYTES: usize = 16;

pub fn process_id(id: ProcessId) -> String {
    let digits = (0..ID_DIGITS).rev().map(|place| char::from(ALPHABET[(id >> (5 * place)) as usize % 32]));
    "p_".chars().chain(digits).collect()
}

pub fn parse_process_id(text: &str) -> Option<ProcessId> {
    let text = text.trim().to_ascii_lowercase();
    let digits = text.strip_prefix("p_").filter(|digits| digits.len() == ID_DIGITS)?;
    digits.bytes().try_fold(0, |id, digit| Some(id << 5 | ALPHABET.iter().position(|known| *known == digit)? as i64))
}

/// Spelled like a process's id, with `b` for `p`.
pub fn bulk_id(id: JobId) -> String {
    process_id(id).replacen('p', "b", 1)
}

pub fn parse_bulk_id(text: &str) -> Option<JobId> {
    parse_process_id(&["p", text.strip_prefix('b')?].concat())
}

/// From the system's own source, so they are fit for secrets.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    bytes
}

pub enum CallbackToken {
    Genuine(CallName),
    /// It names a call, but its MAC is wrong.
    Forged(CallName),
    Unreadable,
}

/// Makes the names that depend on this installation's secret.
#[derive(Clone)]
pub struct Ids {
    mac: Hmac<Sha256>,
    /// Keeps two installations that share a vendor account from sending the same `call_id`.
    tag: String,
}

impl Ids {
    pub fn new(secret: &str) -> Self {
        let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
        let tag = hex::encode(&mac.clone().chain_update("tag").finalize().into_bytes()[..4]);
        Self { mac, tag }
    }

    pub fn call_id(&self, CallName { process, call }: CallName) -> String {
        format!("{}-{}-{}", process_id(process), call + 1, self.tag)
    }

    pub fn parse_call_id(&self, text: &str) -> Option<CallName> {
        let (process, call) = text.strip_suffix(&self.tag)?.strip_suffix('-')?.split_once('-')?;
        Some(CallName { process: parse_process_id(process)?, call: call.parse::<usize>().ok()?.checked_sub(1)? })
    }

    pub fn webhook_id(&self, process: ProcessId, number: u32) -> String {
        format!("msg_{}_{number}_{}", process_id(process), self.tag)
    }

    pub fn token(&self, name: CallName) -> String {
        let mut token = claim_of(name);
        token.extend(self.token_mac(&token).finalize().into_bytes());
        URL_SAFE_NO_PAD.encode(&token[..TOKEN_BYTES])
    }

    pub fn read_token(&self, text: &str) -> CallbackToken {
        let Some(token) = URL_SAFE_NO_PAD.decode(text).ok().and_then(|bytes| <[u8; TOKEN_BYTES]>::try_from(bytes).ok())
        else {
            return CallbackToken::Unreadable;
        };
        let (claim, mac) = token.split_at(TOKEN_CLAIM_BYTES);
        let name = claimed(claim);
        match self.token_mac(claim).verify_truncated_left(mac) {
            Ok(()) => CallbackToken::Genuine(name),
            Err(_) => CallbackToken::Forged(name),
        }
    }

    fn token_mac(&self, claim: &[u8]) -> Hmac<Sha256> {
        self.mac.clone().chain_update("token").chain_update(claim)
    }

    pub fn file_token(&self, name: CallName, place: usize) -> String {
        let mut token = [claim_of(name), vec![place as u8]].concat();
        token.extend(&self.file_mac(&token).finalize().into_bytes()[..FILE_MAC_BYTES]);
        FILE_TOKEN_START.to_owned() + &hex::encode(token)
    }

    /// The call, and the file's place.
    pub fn read_file_token(&self, text: &str) -> Option<(CallName, usize)> {
        let digits = text.strip_prefix(FILE_TOKEN_START).filter(|digits| digits.len() == FILE_TOKEN_DIGITS)?;
        let token = hex::decode(digits).ok()?;
        let (claim, mac) = token.split_at(FILE_CLAIM_BYTES);
        self.file_mac(claim).verify_truncated_left(mac).ok()?;
        Some((claimed(claim), claim[TOKEN_CLAIM_BYTES].into()))
    }

    fn file_mac(&self, claim: &[u8]) -> Hmac<Sha256> {
        self.mac.clone().chain_update("file").chain_update(claim)
    }

    pub fn idempotency_hash(&self, flow: &str, key: &str) -> i64 {
        let mac = self.mac.clone().chain_update("key/").chain_update(flow).chain_update("/").chain_update(key);
        let hash = mac.finalize().into_bytes();
        i64::from_be_bytes(std::array::from_fn(|index| hash[index]))
    }
}

fn claim_of(CallName { process, call }: CallName) -> Vec<u8> {
    [&process.to_be_bytes()[..], &(call as u16).to_be_bytes()].concat()
}

fn claimed(claim: &[u8]) -> CallName {
    let process = i64::from_be_bytes(std::array::from_fn(|index| claim[index]));
    CallName { process, call: u16::from_be_bytes([claim[8], claim[9]]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back_and_an_altered_token_is_never_genuine() {
        let (ids, other) = (Ids::new("one"), Ids::new("two"));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let name = CallName { process: random.i64(0..1 << 55), call: random.usize(..3000) };
            assert_eq!(parse_process_id(&process_id(name.process).to_uppercase()), Some(name.process));
            assert_eq!(ids.parse_call_id(&ids.call_id(name)), Some(name));
            assert_eq!(other.parse_call_id(&ids.call_id(name)), None);

            let (place, mut link) = (name.call % 10, ids.file_token(name, name.call % 10));
            assert_eq!((ids.read_file_token(&link), other.read_file_token(&link)), (Some((name, place)), None));
            let digit = random.usize(..link.len());
            link.replace_range(digit..=digit, if &link[digit..=digit] == "0" { "1" } else { "0" });
            assert_eq!(ids.read_file_token(&link), None);

            let mut token = ids.token(name);
            assert!(matches!(ids.read_token(&token), CallbackToken::Genuine(read) if read == name));
            assert!(matches!(other.read_token(&token), CallbackToken::Forged(_)));
            let place = random.usize(..token.len());
            token.replace_range(place..=place, if &token[place..=place] == "A" { "B" } else { "A" });
            assert!(!matches!(ids.read_token(&token), CallbackToken::Genuine(_)));
        }
    }
}

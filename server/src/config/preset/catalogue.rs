//! The presets in the binary.
//!
//! A preset's file has the keys of a vendor's table. `init` copies its opening comment. A value that holds `YOUR_` must
//! come from the user, and the comment at the end of its line says what to put there.

use toml::de::{DeTable, DeValue};

pub const PLACEHOLDER: &str = "YOUR_";

#[derive(PartialEq)]
pub struct Preset {
    pub name: &'static str,
    /// Other names that `init --vendor` takes.
    pub aliases: &'static [&'static str],
    pub about: &'static str,
    /// The vendor's hosts are under this domain.
    pub domain: &'static str,
    /// The flow that `init` writes for it alone.
    pub(super) flow: &'static str,
    text: &'static str,
}

macro_rules! preset {
    ($name:literal, $aliases:expr, $flow:literal, $domain:literal, $about:literal) => {
        Preset {
            name: $name,
            aliases: &$aliases,
            about: $about,
            domain: $domain,
            flow: include_str!(concat!("../../../../examples/flows/", $flow, ".toml")),
            text: include_str!(concat!("../../../presets/", $name, ".toml")),
        }
    };
}

pub static PRESETS: &[Preset] = &[
    preset!("twilio", [], "sms", "api.twilio.com", "SMS"),
    preset!("vonage", [], "sms", "rest.nexmo.com", "SMS"),
    preset!("solapi", [], "sms", "api.solapi.com", "SMS, from Korea"),
    preset!("sens", ["naver-sens", "ncloud-sens"], "sms", "sens.apigw.ntruss.com", "SMS, by Naver Cloud"),
    preset!(
        "nhn",
        ["nhn-alimtalk", "alimtalk"],
        "alimtalk",
        "kakaotalk-bizmessage.api.nhncloudservice.com",
        "KakaoTalk AlimTalk, by NHN Cloud"
    ),
    preset!(
        "azure",
        ["azure-document-intelligence", "azure-di"],
        "document-analysis",
        "cognitiveservices.azure.com",
        "Document analysis, by Azure Document Intelligence"
    ),
    preset!("mindee", [], "document-analysis", "api-v2.mindee.net", "Document analysis"),
    preset!(
        "textract",
        ["aws-textract", "amazon-textract"],
        "document-analysis",
        "textract.us-east-1.amazonaws.com",
        "Analysis of US identity documents, by Amazon Textract"
    ),
    preset!("onfido", [], "identity-check", "onfido.com", "Identity checks"),
    preset!("sumsub", [], "identity-check", "api.sumsub.com", "Identity checks"),
    preset!("stripe", [], "payment", "api.stripe.com", "Payments"),
    preset!(
        "toss",
        ["tosspayments", "toss-payments"],
        "payment-confirmation",
        "api.tosspayments.com",
        "Payments, in Korea"
    ),
    preset!("fcm", ["firebase"], "push", "fcm.googleapis.com", "Push notifications, by Firebase Cloud Messaging"),
];

/// A value that only the user knows.
pub struct Placeholder {
    pub name: String,
    /// It is in `vars`, and not a key of the vendor itself.
    pub is_var: bool,
    pub value: String,
    pub hint: &'static str,
}

impl Preset {
    pub(super) fn table(&self) -> DeTable<'static> {
        DeTable::parse(self.text).expect("a preset is valid TOML").into_inner()
    }

    pub fn introduction(&self) -> &'static str {
        self.text.split("\n\n").next().unwrap_or_default()
    }

    pub fn placeholders(&self) -> Vec<Placeholder> {
        let table = self.table();
        let vars = table.get("vars").and_then(|vars| vars.get_ref().as_table()).into_iter().flatten();
        let entries = table.iter().map(|entry| (entry, false)).chain(vars.map(|entry| (entry, true)));
        let placeholders = entries.filter_map(|((name, value), is_var)| {
            let text = value.get_ref().as_str().filter(|text| text.contains(PLACEHOLDER))?;
            let comment = self.text[value.span().end..].lines().next().and_then(|rest| rest.split_once("# "));
            let (_, hint) = comment.expect("a placeholder's line says what to put there");
            Some(Placeholder { name: name.get_ref().to_string(), is_var, value: text.to_owned(), hint })
        });
        placeholders.collect()
    }

    /// The environment variables that hold its secrets.
    pub fn variables(&self) -> Vec<String> {
        let table = self.table();
        let secrets = table.get("secrets").and_then(|secrets| secrets.get_ref().as_table());
        let variable = |secret: &DeValue| Some(secret.get("env")?.get_ref().as_str()?.to_owned());
        secrets.into_iter().flatten().filter_map(|(_, secret)| variable(secret.get_ref())).collect()
    }

    pub fn takes_callbacks(&self) -> bool {
        self.table().contains_key("callback")
    }
}

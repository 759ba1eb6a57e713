//! The API's description. It is made from the routes themselves, and the access tests walk it.

use seawall_api::reports::{AlertMessage, Period};
use seawall_api::{Order, Problem};
use utoipa::OpenApi;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, ObjectBuilder, Ref, RefOr, Required, ResponseBuilder, Schema, Type};

use super::error::PROBLEM_JSON;
use super::text::MAX_NAME_BYTES;

#[derive(OpenApi)]
#[openapi(
    info(title = "Seawall", description = "Hand over work for outside vendors, follow it, and step in."),
    components(schemas(Problem, Order, AlertMessage, Period)),
    security(("key" = []), ("session" = []))
)]
struct Document;

const PROBLEMS_OF_ALL: &[(&str, &str)] = &[
    ("400", "The request is malformed"),
    ("401", "Not signed in, or the key or password is wrong"),
    ("403", "The wrong role, or a change sent from another origin"),
    ("404", "There is no such thing"),
    ("422", "A field or parameter is missing, unknown or wrong"),
    ("503", "The database cannot be used just now"),
];
const PROBLEMS_OF_CHANGES: &[(&str, &str)] = &[
    ("408", "The body arrived too slowly"),
    ("409", "A stale version, a state that does not allow it, or an action that needs `force`"),
    ("413", "The body is over 1 MiB, or the files are over their limits"),
    ("429", "Try again after `Retry-After` seconds"),
];

/// An absent body reads as `{}`, which is all that these need.
const WITH_OPTIONAL_BODY: [&str; 2] = ["claim", "take_next"];

/// Like all that are tagged as interventions, their handlers take an `OperatorRequest`.
const WITH_IDEMPOTENCY_KEY: [&str; 5] = ["add_note", "send_again", "verdict", "spot_check", "stop_bulk"];

pub fn document(routes: openapi::OpenApi, cookie: &str, base_path: &str) -> openapi::OpenApi {
    let mut document = Document::openapi().nest("/api/v1", routes);
    document.info.license = None;
    document.servers = (!base_path.is_empty()).then(|| vec![openapi::Server::new(base_path)]);
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("key", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.schemas.values_mut().for_each(bound_reason);
    let cookie = ApiKey::Cookie(ApiKeyValue::new(cookie));
    components.add_security_scheme("session", SecurityScheme::ApiKey(cookie));
    for path in document.paths.paths.values_mut() {
        if let Some(read) = &mut path.get {
            add_problems(read, PROBLEMS_OF_ALL);
        }
        for change in [&mut path.post, &mut path.put, &mut path.patch, &mut path.delete].into_iter().flatten() {
            add_problems(change, PROBLEMS_OF_ALL);
            add_problems(change, PROBLEMS_OF_CHANGES);
            add_idempotency_key(change);
            if WITH_OPTIONAL_BODY.contains(&change.operation_id.as_deref().unwrap_or_default())
                && let Some(RefOr::T(body)) = &mut change.request_body
            {
                body.required = Some(Required::False);
            }
        }
    }
    // It shares the list's filters, but not its paging.
    let export = document.paths.paths.get_mut("/api/v1/audit.csv").and_then(|path| path.get.as_mut());
    if let Some(parameters) = export.and_then(|export| export.parameters.as_mut()) {
        parameters.retain(|each| !matches!(each, RefOr::T(named) if ["limit", "cursor"].contains(&&*named.name)));
    }
    document
}

/// Every intervention takes its reason by one rule. Only requests refuse unknown fields, which tells them apart.
fn bound_reason(schema: &mut RefOr<Schema>) {
    if let RefOr::T(Schema::Object(request)) = schema
        && request.additional_properties.is_some()
        && let Some(RefOr::T(Schema::Object(reason))) = request.properties.get_mut("reason")
    {
        (reason.min_length, reason.max_length) = (Some(1), Some(seawall_api::MAX_REASON_BYTES));
        reason.pattern = Some(r"\S".to_owned());
    }
}

fn add_idempotency_key(change: &mut Operation) {
    let is_intervention = change.tags.iter().flatten().any(|tag| tag == "interventions");
    if is_intervention || WITH_IDEMPOTENCY_KEY.contains(&change.operation_id.as_deref().unwrap_or_default()) {
        let text = ObjectBuilder::new().schema_type(Type::String).min_length(Some(1)).max_length(Some(MAX_NAME_BYTES));
        let header = ParameterBuilder::new()
            .name("Idempotency-Key")
            .parameter_in(ParameterIn::Header)
            .description(Some("Makes a repeat of this request harmless"))
            .schema(Some(text));
        change.parameters.get_or_insert_default().push(header.build().into());
    }
}

/// A handler's own description of a status stands.
fn add_problems(operation: &mut Operation, problems: &[(&str, &str)]) {
    for &(status, description) in problems {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(description).content(PROBLEM_JSON, content);
        operation.responses.responses.entry(status.to_owned()).or_insert(response.build().into());
    }
}

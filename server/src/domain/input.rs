//! The building blocks of requests: values that carry their limits, and parsing that names the field at fault.

use std::{borrow::Cow, ops::Deref, str::FromStr};

use chrono::NaiveDate;
use holdco_entities::Object;
use serde::{Deserialize, Deserializer, de, de::DeserializeOwned};
use serde_json::Value;
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

use crate::error::{Error, Result};

pub const MICROS_PER_CENT: i64 = 10_000;
const DEEPEST: usize = 48;

/// A request body whose optional fields may be left out or `null`. Use it as `#[apply(input)]`.
macro_rules! input {
    ($($item:tt)+) => {
        #[derive(serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

/// The fields of a record, for creating or changing it. A field that is left out stays as it is, and only an
/// `Option<Option<_>>` may be `null`. Use it as `#[apply(fields)]`.
macro_rules! fields {
    ($($item:tt)+) => {
        #[serde_with::apply(Option => #[serde(default, deserialize_with = "crate::domain::input::present")])]
        #[derive(Default, serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

/// The parameters of a query string. Use it as `#[apply(filter)]`.
macro_rules! filter {
    ($($item:tt)+) => {
        #[derive(Default, serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

/// Something that the API shows. Use it as `#[apply(view)]`.
macro_rules! view {
    ($($item:tt)+) => {
        #[derive(serde::Serialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

pub(crate) use {fields, filter, input, view};

pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Changes `field` if the request gave a value for it.
pub fn set<T>(field: &mut T, given: Option<impl Into<T>>) {
    if let Some(value) = given {
        *field = value.into();
    }
}

/// Like [`set`], for a field that `null` clears.
pub fn set_or_clear<T>(field: &mut Option<T>, given: Option<Option<impl Into<T>>>) {
    set(field, given.map(|value| value.map(Into::into)));
}

pub fn required<T>(field: &str, given: Option<T>) -> Result<T> {
    given.ok_or_else(|| Error::invalid(field, "is required"))
}

/// Parses `value`, and tells `unknown` the path of each field that `T` does not have.
pub fn parse<'de, T: Deserialize<'de>>(value: impl Deserializer<'de>, mut unknown: impl FnMut(String)) -> Result<T> {
    parse_under("", value, &mut unknown)
}

/// An error's path starts with `field`, unless that is empty.
fn parse_under<'de, T: Deserialize<'de>>(
    field: &str,
    value: impl Deserializer<'de>,
    unknown: &mut dyn FnMut(String),
) -> Result<T> {
    // With the closure's own type in it, the deserialiser would be compiled anew for each caller: megabytes in all.
    let mut note: &mut dyn FnMut(serde_ignored::Path) = &mut |path| unknown(path.to_string().replace(".?", ""));
    serde_path_to_error::deserialize(serde_ignored::Deserializer::new(value, &mut note))
        .map_err(|error| misshapen(field, &error.path().to_string(), &error.inner().to_string()))
}

fn misshapen(field: &str, inner: &str, problem: &str) -> Error {
    let missing = problem.strip_prefix("missing field `").map(|name| name.trim_end_matches('`'));
    let parts = [field, inner, missing.unwrap_or_default()];
    let path = parts.into_iter().filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join(".");
    match missing {
        Some(_) => Error::invalid(&path, "is required"),
        None => Error::invalid(&path, problem.chars().take(400).collect::<String>()),
    }
}

/// Parses a part of a request that lives under `field`, and refuses what `T` does not have.
pub fn parse_strictly<T: DeserializeOwned>(field: &str, value: &Value) -> Result<T> {
    let mut unknown = None;
    let parsed = parse_under(field, value, &mut |path| unknown = Some(path))?;
    unknown.map_or(Ok(parsed), |path| Err(unknown_field(&format!("{field}.{path}"))))
}

pub fn unknown_field(path: &str) -> Error {
    Error::invalid(path, "is not a field of this request; /api/openapi.json lists them")
}

/// Refuses what the databases could not store or read back.
pub fn require_storable(value: &Value) -> Result<()> {
    check(value, 0).map_err(|(mut path, problem)| {
        path.reverse();
        Error::invalid(&path.join("."), problem)
    })
}

/// Fails with the path, innermost first.
fn check(value: &Value, depth: usize) -> Result<(), (Vec<String>, String)> {
    let within = |name: &dyn ToString, value| {
        check(value, depth + 1).map_err(|(mut path, problem)| {
            path.push(name.to_string());
            (path, problem)
        })
    };
    match value {
        _ if depth > DEEPEST => Err((Vec::new(), format!("is nested more than {DEEPEST} deep"))),
        Value::String(text) if text.contains('\0') => Err((Vec::new(), "must not contain NUL".into())),
        Value::Object(fields) if fields.keys().any(|key| key.contains('\0')) => {
            Err((Vec::new(), "has a key with NUL".into()))
        }
        Value::Object(fields) => fields.iter().try_for_each(|(key, value)| within(key, value)),
        Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| within(&index, item)),
        _ => Ok(()),
    }
}

/// Lays `patch` over `base` at every depth. `null` removes a key.
pub fn merge(base: &mut Object, patch: Object) {
    for (key, value) in patch {
        match (base.get_mut(&key), value) {
            (_, Value::Null) => drop(base.remove(&key)),
            // An object that names another `type` is another thing, such as a secret in place of a plain value.
            (Some(Value::Object(old)), Value::Object(new))
                if new.get("type").is_none_or(|kind| old.get("type") == Some(kind)) =>
            {
                merge(old, new);
            }
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

macro_rules! texts {
    ($($name:ident, $least:literal..=$most:literal $(, $rule:literal, $holds:expr)?;)+) => {$(
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name(pub String);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                if text.chars().count() > $most {
                    return Err(de::Error::custom(concat!("may have at most ", $most, " characters")));
                }
                if $least > 0 && text.trim().is_empty() {
                    return Err(de::Error::custom("must not be blank"));
                }
                $(let holds: fn(&str) -> bool = $holds;
                if !holds(&text) {
                    return Err(de::Error::custom(concat!("must be ", $rule)));
                })?
                Ok(Self(text))
            }
        }

        impl PartialSchema for $name {
            fn schema() -> RefOr<Schema> {
                let text = ObjectBuilder::new().schema_type(Type::String).min_length(Some($least)).max_length(Some($most));
                text$(.description(Some($rule)))?.into()
            }
        }

        impl ToSchema for $name {}

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl From<$name> for String {
            fn from(text: $name) -> Self {
                text.0
            }
        }
    )+};
}

texts! {
    Name, 1..=200;
    Title, 1..=1000;
    Note, 0..=20000;
    NoteBody, 1..=2000;
    Prose, 0..=500000;
    Message, 1..=500000;
    DocumentBody, 0..=1000000;
    SecretValue, 1..=65536;
    Password, 8..=1000, "at least 8 characters", |text| text.chars().count() >= 8;
    Email, 3..=254, "an email address", |text| text.trim().parse::<lettre::Address>().is_ok();
    Color, 7..=7, "a colour such as #3b82f6", |text| {
        text.strip_prefix('#').is_some_and(|digits| digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit()))
    };
    Date, 10..=10, "a date such as 2027-01-31", |text| text.len() == 10 && NaiveDate::from_str(text).is_ok();
}

impl Email {
    /// The one spelling under which an address is stored and looked up.
    pub fn canonical(&self) -> String {
        self.trim().to_lowercase()
    }
}

macro_rules! numbers {
    ($($name:ident, $least:literal..=$most:literal;)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub i64);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let number = i64::deserialize(deserializer).ok().filter(|number| ($least..=$most).contains(number));
                number.map(Self).ok_or_else(|| de::Error::custom(format!("must be a whole number from {} to {}", $least, $most)))
            }
        }

        impl PartialSchema for $name {
            fn schema() -> RefOr<Schema> {
                ObjectBuilder::new().schema_type(Type::Integer).minimum(Some($least)).maximum(Some($most)).into()
            }
        }

        impl ToSchema for $name {}

        impl From<$name> for i64 {
            fn from(number: $name) -> Self {
                number.0
            }
        }
    )+};
}

numbers! {
    BudgetCents, 0i64..=1_000_000_000_000i64;
    CostCents, 0i64..=100_000_000i64;
    CostMicros, 0i64..=1_000_000_000_000i64;
    Tokens, 0i64..=10_000_000_000i64;
    Percent, 1i64..=100i64;
    Hours, 1i64..=8784i64;
    Seconds, 1i64..=86_400i64;
    Attempts, 1i64..=10i64;
    ReplayWindow, 30i64..=86_400i64;
    Limit, 1i64..=1000i64;
    Offset, 0i64..=1_000_000_000i64;
}

/// Several values in one query parameter, with commas between them.
#[derive(Clone, Debug)]
pub struct CommaList<T>(pub Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for CommaList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Cow::<str>::deserialize(deserializer)?;
        let values = text.split(',').map(|value| T::deserialize(de::value::StrDeserializer::new(value.trim())));
        values.collect::<Result<_, _>>().map(Self)
    }
}

/// An id in a query parameter, or the word `null` for "none".
#[derive(Clone, Copy, Debug)]
pub struct IdOrNull<T>(pub Option<T>);

impl<'de, T: FromStr> Deserialize<'de> for IdOrNull<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match &*Cow::<str>::deserialize(deserializer)? {
            "null" => Ok(Self(None)),
            id => id.parse().map(|id| Self(Some(id))).map_err(|_| de::Error::custom("must be a UUID or `null`")),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Asc,
    Desc,
}

impl From<Direction> for sea_orm::Order {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Asc => Self::Asc,
            Direction::Desc => Self::Desc,
        }
    }
}

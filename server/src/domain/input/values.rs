//! The values of requests. Each carries its limits, so its check and its schema cannot differ.

use std::{borrow::Cow, ops::Deref, str::FromStr};

use chrono::NaiveDate;
use serde::{Deserialize, Deserializer, de, de::DeserializeOwned};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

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
    // Well within what a URL holds, in any script.
    Keywords, 0..=2000;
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

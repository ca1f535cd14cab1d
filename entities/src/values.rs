//! Column types that are stored alike on both databases: times, JSON and encrypted bytes.

use std::{
    fmt,
    ops::{Add, Deref, Sub},
    time::Duration,
};

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, SecondsFormat, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, de::DeserializeOwned};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::column::stored_as;

/// ISO 8601 with a time zone, or a plain date for midnight UTC. Replies are in UTC, with milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Timestamp(i64);

impl Timestamp {
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    pub const fn millis(self) -> i64 {
        self.0
    }

    /// Ids sort by the time they were made, so this one stands in for the time in an index.
    pub fn first_id(self) -> uuid::Uuid {
        uuid::Builder::from_unix_timestamp_millis(self.millis().max(0) as u64, &[0; 10]).into_uuid()
    }

    pub fn start_of(date: NaiveDate) -> Self {
        Self(date.and_time(NaiveTime::MIN).and_utc().timestamp_millis())
    }

    pub fn date(self) -> NaiveDate {
        self.utc().date_naive()
    }

    fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }

    fn parse(text: &str) -> Option<Self> {
        let instant = DateTime::parse_from_rfc3339(text).map(|time| Self(time.timestamp_millis()));
        let time = instant.or_else(|_| text.parse().map(Self::start_of)).ok()?;
        (1970..=9999).contains(&time.date().year()).then_some(time)
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0 + duration.as_millis() as i64)
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0 - duration.as_millis() as i64)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.utc().to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("expected a time from 1970 on, such as 2027-01-31T09:00:00Z, or a date"))
    }
}

stored_as!(for Timestamp as i64, |time| time.0, |millis| Ok(Self(millis)));

/// A value stored as JSON text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Stored<T>(pub T);

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

stored_as!(
    [T: Serialize + DeserializeOwned] for Stored<T> as String,
    |value| serde_json::to_string(&value.0).expect("stored types have string keys"),
    |text| serde_json::from_str(&text).map(Self).map_err(|error| error.to_string())
);

/// Any JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// JSON that goes from the database to the reply byte for byte.
#[derive(Clone, Debug, Serialize)]
pub struct RawJson(pub Box<RawValue>);

impl PartialEq for RawJson {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

stored_as!(for RawJson as String, |json| Box::<str>::from(json.0).into(), |text| {
    RawValue::from_string(text).map(Self).map_err(|error| error.to_string())
});

/// Bytes that only the master key opens.
#[derive(Clone, Debug, PartialEq)]
pub struct Sealed(pub Vec<u8>);

stored_as!(for Sealed as Vec<u8>, |sealed| sealed.0, |bytes| Ok(Self(bytes)));

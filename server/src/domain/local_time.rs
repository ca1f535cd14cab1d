//! Time zones, and the instant that a time on a wall clock means.

use chrono::{DateTime, MappedLocalTime, NaiveDate, NaiveDateTime, TimeZone};
use chrono_tz::{GapInfo, TZ_VARIANTS, Tz};

use super::prelude::*;

pub fn zone(field: &str, name: &str) -> Result<Tz> {
    let in_any_case = || TZ_VARIANTS.iter().find(|zone| zone.name().eq_ignore_ascii_case(name.trim())).copied();
    name.parse().ok().or_else(in_any_case).ok_or_else(|| {
        let problem = format!("{field}: `{name:.80}` is no IANA time zone. Give one such as Europe/Berlin, or UTC.");
        Error::broken_rule("unknown_timezone", problem)
    })
}

pub fn in_zone(time: Timestamp, zone: Tz) -> DateTime<Tz> {
    DateTime::from_timestamp_millis(time.millis()).unwrap_or_default().with_timezone(&zone)
}

/// The local days from the one before `time` on. What starts on that one may reach past midnight.
pub fn days_around(time: Timestamp, zone: Tz) -> impl Iterator<Item = NaiveDate> {
    in_zone(time, zone).date_naive().pred_opt().unwrap_or_default().iter_days()
}

/// Each instant at which the clocks show `local`: none when they skip it, and two when they go back over it.
pub fn instants(local: NaiveDateTime, zone: Tz) -> [Option<Timestamp>; 2] {
    match zone.from_local_datetime(&local) {
        MappedLocalTime::None => [None, None],
        MappedLocalTime::Single(only) => [Some(stamp(only)), None],
        MappedLocalTime::Ambiguous(first, second) => [Some(stamp(first)), Some(stamp(second))],
    }
}

/// The first instant at which the clocks show `local`, or jump past it.
pub fn first_instant(local: NaiveDateTime, zone: Tz) -> Option<Timestamp> {
    instants(local, zone)[0].or_else(|| GapInfo::new(&local, &zone)?.end.map(stamp))
}

fn stamp(time: DateTime<Tz>) -> Timestamp {
    Timestamp::from_millis(time.timestamp_millis())
}

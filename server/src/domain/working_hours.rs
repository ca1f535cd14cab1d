//! Working hours: outside them no run starts, and wakes wait.

use chrono::{Datelike, NaiveDate, NaiveTime};
use chrono_tz::Tz;

use super::{local_time, prelude::*};

const MOST_WINDOWS: usize = 21;
/// Two weeks and the days around them, because a change of the clocks can swallow a window whole.
const DAYS_AHEAD: usize = 17;

/// The hours to store, spelt in the one way.
pub fn checked(given: Option<WorkingHours>) -> Result<Option<Stored<WorkingHours>>> {
    let Some(mut hours) = given else { return Ok(None) };
    hours.timezone = local_time::zone("workingHours.timezone", &hours.timezone)?.name().to_owned();
    if !(1..=MOST_WINDOWS).contains(&hours.windows.len()) {
        let problem = format!("must have from 1 to {MOST_WINDOWS} windows; for no working hours, send null");
        return Err(Error::invalid("workingHours.windows", problem));
    }
    for (index, window) in hours.windows.iter_mut().enumerate() {
        let invalid = |field, problem| Error::invalid(&format!("workingHours.windows.{index}.{field}"), problem);
        window.days.sort_unstable();
        window.days.dedup();
        if window.days.is_empty() {
            return Err(invalid("days", "must name a day"));
        }
        if window.end == "24:00" {
            window.end = "00:00".to_owned();
        }
        for (field, text) in [("start", &mut window.start), ("end", &mut window.end)] {
            let time = time_of_day(text).ok_or_else(|| invalid(field, "must be a time such as 09:00 or 17:30"))?;
            *text = time.format("%H:%M").to_string();
        }
    }
    Ok(Some(Stored(hours)))
}

/// When the hours next open, or `None` while they are open.
pub fn closed_until(hours: &WorkingHours, now: Timestamp) -> Option<Timestamp> {
    let zone: Tz = hours.timezone.parse().ok()?;
    let days = local_time::days_around(now, zone).take(DAYS_AHEAD);
    let spans = days.flat_map(|day| hours.windows.iter().filter_map(move |window| span(window, day, zone)));
    let (opens, _) = spans.filter(|(start, end)| start < end && now < *end).min()?;
    (now < opens).then_some(opens)
}

fn span(window: &WorkingWindow, day: NaiveDate, zone: Tz) -> Option<(Timestamp, Timestamp)> {
    window.days.iter().find(|listed| **listed as u32 == day.weekday().num_days_from_monday())?;
    let (start, end) = (time_of_day(&window.start)?, time_of_day(&window.end)?);
    let last_day = if end > start { day } else { day.succ_opt()? };
    local_time::first_instant(day.and_time(start), zone).zip(local_time::first_instant(last_day.and_time(end), zone))
}

fn time_of_day(text: &str) -> Option<NaiveTime> {
    NaiveTime::parse_from_str(text.trim(), "%H:%M").ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn hours_follow_the_local_clock() {
        let time = |text: &str| serde_json::from_value::<Timestamp>(json!(format!("2027-{text}:00Z"))).unwrap();
        for (day, start, end, now, opens) in [
            ("mon", "09:00", "17:00", "01-04T07:59", Some("01-04T08:00")),
            ("mon", "09:00", "17:00", "01-04T08:00", None),
            ("mon", "09:00", "17:00", "01-04T16:00", Some("01-11T08:00")),
            ("mon", "09:00", "17:00", "03-27T12:00", Some("03-29T07:00")),
            ("fri", "22:00", "06:00", "01-09T04:59", None),
            ("fri", "22:00", "06:00", "01-09T05:00", Some("01-15T21:00")),
            ("sat", "0:00", "24:00", "01-09T22:59", None),
            ("sun", "02:30", "04:00", "03-27T12:00", Some("03-28T01:00")),
            ("sun", "02:10", "02:50", "03-21T12:00", Some("04-04T00:10")),
        ] {
            let hours =
                json!({ "timezone": "europe/berlin", "windows": [{ "days": [day], "start": start, "end": end }] });
            let hours = checked(serde_json::from_value(hours).unwrap()).unwrap().unwrap();
            assert_eq!(closed_until(&hours, time(now)), opens.map(time), "{day} {start}-{end} at {now}");
        }
    }

    #[test]
    fn fuzz_hours_are_open_at_the_time_that_they_open() {
        let time = || fuzzing::token("0:00|00:00|02:10|02:50|9:5| 17:30 |23:59|24:00|12:60");
        let (days, zones) = (fuzzing::one_of("mon|sat|sun"), fuzzing::one_of("Europe/Berlin|America/Santiago"));
        fuzzing::check((zones, days, time(), time(), 0..4_000_000_000_000_i64), |(zone, day, start, end, millis)| {
            let hours = json!({ "timezone": zone, "windows": [{ "days": [day], "start": start, "end": end }] });
            let Ok(Some(hours)) = checked(serde_json::from_value(hours).ok()) else { return };
            assert_eq!((hours.windows[0].start.len(), hours.windows[0].end.len()), (5, 5));
            let now = Timestamp::from_millis(millis);
            if let Some(opens) = closed_until(&hours, now) {
                assert!(opens > now);
                assert_eq!(closed_until(&hours, opens), None);
            }
        });
    }
}

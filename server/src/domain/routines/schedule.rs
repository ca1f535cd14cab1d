//! The instants that a cron expression means in a time zone.
//!
//! croner says which dates and times match. Its own search is not used: it drops `30 2,14 * * *` on the night that
//! skips 02:30, and from within a repeated hour it returns times that have passed.

use chrono::{Datelike, NaiveDate, NaiveTime};
use chrono_tz::Tz;
use croner::{
    Cron, Weekday,
    parser::{CronParser, Seconds},
};

use crate::domain::{local_time, prelude::*};

/// The rarest schedule, a given weekday on 29 February, can be 40 years apart.
const DAYS_AHEAD: usize = 41 * 366;
const PREVIEWED: usize = 10;

#[apply(input)]
#[derive(Clone)]
pub struct ScheduleFields {
    /// Minute, hour, day of the month, month and day of the week, such as `0 9 * * mon-fri`.
    pub cron_expression: Title,
    /// An IANA name, such as `Europe/Berlin`. The default is `UTC`.
    pub timezone: Option<Name>,
}

#[apply(filter)]
pub struct PreviewStart {
    /// The default is now.
    pub after: Option<Timestamp>,
}

#[apply(view)]
pub struct SchedulePreview {
    pub timezone: &'static str,
    /// The next ten slots.
    pub next_run_at: Vec<Timestamp>,
}

pub struct Schedule {
    pub expression: String,
    pub zone: Tz,
    cron: Cron,
    times: Vec<NaiveTime>,
    runs_every_hour: bool,
}

impl Schedule {
    /// Refuses one that never comes round.
    pub fn new(expression: &str, timezone: Option<&str>) -> Result<Self> {
        let zone = local_time::zone("timezone", timezone.unwrap_or("UTC"))?;
        let expression = expression.split_whitespace().collect::<Vec<_>>().join(" ");
        let refuse = |problem: String| {
            Error::broken_rule("invalid_cron", format!("cronExpression: `{expression:.80}` {problem}"))
        };
        // People write `5/10` for every tenth minute from the fifth.
        let parser = CronParser::builder().seconds(Seconds::Disallowed).sloppy_ranges(true).build();
        let cron = parser.parse(&expression).map_err(|error| {
            refuse(format!("must be minute, hour, day, month and weekday, such as `0 9 * * mon-fri`. {error}"))
        })?;
        let hours: Vec<_> = (0..24).filter(|hour| cron.pattern.hour_match(*hour).unwrap_or(false)).collect();
        let minutes: Vec<_> = (0..60).filter(|minute| cron.pattern.minute_match(*minute).unwrap_or(false)).collect();
        let times = hours
            .iter()
            .flat_map(|hour| minutes.iter().filter_map(|minute| NaiveTime::from_hms_opt(*hour, *minute, 0)))
            .collect();
        let schedule = Self { expression: expression.clone(), zone, cron, times, runs_every_hour: hours.len() == 24 };
        if schedule.after(Timestamp::from_millis(0)).next().is_none() {
            return Err(refuse("names a date or time that never comes.".to_owned()));
        }
        Ok(schedule)
    }

    pub fn given(fields: &ScheduleFields) -> Result<Self> {
        Self::new(&fields.cron_expression, fields.timezone.as_deref())
    }

    pub fn of(trigger: &routine_trigger::Model) -> Result<Self> {
        Self::new(required("cronExpression", trigger.cron_expression.as_deref())?, trigger.timezone.as_deref())
    }

    /// The slots that are later than `time`, in order and each once.
    pub fn after(&self, mut time: Timestamp) -> impl Iterator<Item = Timestamp> {
        let days = local_time::days_around(time, self.zone).take(DAYS_AHEAD).filter(|day| self.runs_on(*day));
        days.flat_map(|day| self.slots_on(day)).filter(move |slot| {
            let is_later = *slot > time;
            time = time.max(*slot);
            is_later
        })
    }

    pub fn preview(&self, after: Timestamp) -> SchedulePreview {
        SchedulePreview { timezone: self.zone.name(), next_run_at: self.after(after).take(PREVIEWED).collect() }
    }

    fn runs_on(&self, day: NaiveDate) -> bool {
        let pattern = &self.cron.pattern;
        let weekday = Weekday::from_days_from_sunday(day.weekday().num_days_from_sunday());
        pattern.month_match(day.month()).unwrap_or(false)
            && pattern.day_match(day.year(), day.month(), day.day(), weekday).unwrap_or(false)
    }

    /// When the clocks change, what runs every hour keeps its pace, and a fixed time comes exactly once.
    fn slots_on(&self, day: NaiveDate) -> Vec<Timestamp> {
        let instants = |time: &NaiveTime| match self.runs_every_hour {
            true => local_time::instants(day.and_time(*time), self.zone),
            false => [local_time::first_instant(day.and_time(*time), self.zone), None],
        };
        let mut slots: Vec<_> = self.times.iter().flat_map(instants).flatten().collect();
        slots.sort_unstable();
        slots
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn slots_on_the_days_that_the_clocks_change() {
        let time = |text: &str| serde_json::from_value::<Timestamp>(json!(format!("2027-{text}:00Z"))).unwrap();
        for (cron, zone, after, slots) in [
            ("30 2 * * *", "America/New_York", "03-13T12:00", ["03-14T07:00", "03-15T06:30", "03-16T06:30"]),
            ("30 2,14 * * *", "America/New_York", "03-14T00:00", ["03-14T07:00", "03-14T18:30", "03-15T06:30"]),
            ("0 2,3 * * *", "America/New_York", "03-14T00:00", ["03-14T07:00", "03-15T06:00", "03-15T07:00"]),
            ("30 * * * *", "America/New_York", "03-14T06:00", ["03-14T06:30", "03-14T07:30", "03-14T08:30"]),
            ("30 1 * * *", "America/New_York", "11-06T12:00", ["11-07T05:30", "11-08T06:30", "11-09T06:30"]),
            ("30 1 * * *", "America/New_York", "11-07T06:10", ["11-08T06:30", "11-09T06:30", "11-10T06:30"]),
            ("*/30 * * * *", "America/New_York", "11-07T05:30", ["11-07T06:00", "11-07T06:30", "11-07T07:00"]),
            ("5/20 9 * * fri", "UTC", "01-06T00:00", ["01-08T09:05", "01-08T09:25", "01-08T09:45"]),
            ("0 0 * * *", "America/Santiago", "09-04T12:00", ["09-05T04:00", "09-06T03:00", "09-07T03:00"]),
            ("15 2 * * *", "Australia/Lord_Howe", "10-02T00:00", ["10-02T15:30", "10-03T15:15", "10-04T15:15"]),
        ] {
            let schedule = Schedule::new(cron, Some(zone)).unwrap();
            let found: Vec<_> = schedule.after(time(after)).take(3).collect();
            assert_eq!(found, slots.map(time), "{cron} in {zone} after {after}");
        }
    }

    #[test]
    fn fuzz_each_slot_leads_to_the_next() {
        let fields = fuzzing::vec(fuzzing::token("*|*|*|1|2|2,5|*/2|1-5|5/10|0|L|31|5#2"), 5);
        let zones = fuzzing::one_of("UTC|America/New_York|America/Santiago|Australia/Lord_Howe");
        fuzzing::check((fields, zones, 0..4_000_000_000_000_i64), |(fields, zone, millis)| {
            let Ok(schedule) = Schedule::new(&fields.join(" "), Some(zone.as_str())) else { return };
            let mut time = Timestamp::from_millis(millis);
            for slot in schedule.after(time).take(2).collect::<Vec<_>>() {
                assert!(slot > time);
                assert_eq!(schedule.after(time).next(), Some(slot));
                time = slot;
            }
        });
    }
}

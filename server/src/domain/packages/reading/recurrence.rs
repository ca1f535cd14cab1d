//! The older `schedule.recurrence`, as a cron expression.

use chrono::{Datelike, NaiveDateTime, Timelike};

use super::*;
use crate::domain::local_time;

const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// What the recurrence leaves open comes from `startsAt`.
pub fn cron(schedule: &Fields) -> Result<String, String> {
    let recurrence = schedule.within("recurrence");
    let zone = local_time::zone("timezone", &schedule.text("timezone").unwrap_or_else(|| "UTC".into()));
    let zone = zone.map_err(|error| error.message)?;
    let start = schedule.text("startsAt").and_then(|text| match chrono::DateTime::parse_from_rfc3339(&text) {
        Ok(instant) => Some(instant.with_timezone(&zone).naive_local()),
        Err(_) => {
            [text.clone(), format!("{text}:00"), format!("{text}T00:00:00")].iter().find_map(|text| text.parse().ok())
        }
    });
    let from_start = |what: &str, part: fn(&NaiveDateTime) -> u32| {
        start.as_ref().map(|start| part(start).to_string()).ok_or(format!("it gives neither `{what}` nor `startsAt`"))
    };
    let listed = |key: &str, part| match recurrence.names(key) {
        values if values.is_empty() => from_start(key, part),
        values => Ok(values.into_iter().map(weekday_number).collect::<Vec<_>>().join(",")),
    };
    let clock = recurrence.within("time");
    let typed = recurrence.value("time").and_then(Value::as_str).and_then(|time| time.split_once(':'));
    let minute = typed.map(|(_, minute)| minute.into()).or_else(|| clock.text("minute"));
    let minute = minute.or_else(|| from_start("time", Timelike::minute).ok()).unwrap_or_else(|| "0".into());
    let hour = typed.map(|(hour, _)| hour.into()).or_else(|| clock.text("hour"));
    let hour = hour.map_or_else(|| from_start("time", Timelike::hour), Ok);
    let interval: u32 = recurrence.get("interval").unwrap_or(1);
    let step = if interval > 1 { format!("*/{interval}") } else { "*".into() };
    let frequency =
        recurrence.text("frequency").or_else(|| schedule.text("recurrence")).unwrap_or_default().to_lowercase();
    for limit in ["until", "count"].into_iter().filter(|limit| recurrence.value(limit).is_some()) {
        schedule.warn(format!("the schedule's `{limit}` is left out, so it does not end."));
    }
    let weekday = |start: &NaiveDateTime| start.weekday().num_days_from_sunday();
    Ok(match (frequency.as_str(), interval) {
        ("hourly", 1..=23) => format!("{minute} {step} * * *"),
        ("daily", 1) if recurrence.value("weekdays").is_some() => {
            format!("{minute} {} * * {}", hour?, listed("weekdays", weekday)?)
        }
        ("daily", 1..=28) => format!("{minute} {} {step} * *", hour?),
        ("weekly", 1) => format!("{minute} {} * * {}", hour?, listed("weekdays", weekday)?),
        ("monthly", 1) => format!("{minute} {} {} * *", hour?, listed("monthDays", Datelike::day)?),
        ("yearly", 1) => {
            let (days, months) = (listed("monthDays", Datelike::day)?, listed("months", Datelike::month)?);
            format!("{minute} {} {days} {months} *", hour?)
        }
        _ => return Err(format!("cron cannot say `{frequency:.40}` with an interval of {interval}")),
    })
}

/// Anything but a weekday's name stays as it is.
fn weekday_number(name: String) -> String {
    WEEKDAYS.iter().position(|day| name.to_lowercase().starts_with(day)).map_or(name, |number| number.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn a_recurrence_becomes_cron_or_says_why_not() {
        // A Tuesday, 03:30 in Tokyo.
        let start = "timezone: Asia/Tokyo\nstartsAt: '2026-06-22T18:30:00Z'\nrecurrence: ";
        for (recurrence, expected) in [
            ("{frequency: hourly, interval: 6}", Some("30 */6 * * *")),
            ("{frequency: daily, time: {hour: 9, minute: 0}}", Some("0 9 * * *")),
            ("{frequency: Daily, weekdays: [Mon, friday], time: '7:15'}", Some("15 7 * * 1,5")),
            ("weekly", Some("30 3 * * 2")),
            ("{frequency: monthly, monthDays: [1, 15]}", Some("30 3 1,15 * *")),
            ("{frequency: yearly}", Some("30 3 23 6 *")),
            ("{frequency: weekly, interval: 2}", None),
        ] {
            let (schedule, warnings) = (yaml::read(&format!("{start}{recurrence}")).unwrap(), RefCell::default());
            assert_eq!(cron(&Fields::new("", &schedule, &warnings)).ok().as_deref(), expected, "{recurrence}");
        }
    }

    #[test]
    fn fuzz_a_recurrence_has_five_fields_and_takes_its_time_from_its_start() {
        let frequency = fuzzing::one_of("daily|Weekly|monthly|yearly");
        let noise = fuzzing::object("time|hour|minute|weekdays|monthDays|months|interval|until|mon|9:30");
        fuzzing::check((frequency, 0..24_u32, 0..60_u32, noise), |(frequency, hour, minute, mut noise)| {
            let cron_of = |recurrence: Value| {
                let start = format!("2027-01-08T{hour:02}:{minute:02}");
                let (schedule, warnings) = (json!({ "startsAt": start, "recurrence": recurrence }), RefCell::default());
                cron(&Fields::new("", schedule.as_object().unwrap(), &warnings))
            };
            assert!(cron_of(json!(frequency)).unwrap().starts_with(&format!("{minute} {hour} ")));
            noise.insert("frequency".to_owned(), json!(frequency));
            match cron_of(Value::Object(noise)) {
                // A field that holds a space is refused later, with the rest of the expression.
                Ok(expression) => assert!(expression.split(' ').count() >= 5, "{expression}"),
                Err(problem) => assert!(problem.contains("interval"), "{problem}"),
            }
        });
    }
}
